// Package offer lets a failure suggest a reason to a machine whose definitions
// it does not know.
package offer

// Error is a failure for condition.Machine.Report. Its Reason is shown if the
// condition declares it, and otherwise the check's name is. Unlike a reason from
// condition.Because, an undeclared one is no misuse.
type Error struct{ Reason, Message string }

func (e *Error) Error() string { return e.Message }
