package condition

import (
	"cmp"
	"reflect"
)

// Unsure marks err as meaning that the check could not tell, so the condition
// becomes Unknown rather than unhealthy. The mark survives wrapping, but a
// failure joined to it still fails. Unsure(nil) is nil.
func Unsure(err error) error {
	if err == nil {
		return nil
	}
	return &markedError{err: err, unsure: true}
}

// Because gives a failure one of its [Definition]'s Reasons in place of the
// check's name. The outermost reason wins, and an [Unsure] error stays unsure.
// Because(reason, nil) is nil.
func Because(reason string, err error) error {
	if err == nil {
		return nil
	}
	return &markedError{err: err, reason: reason}
}

type markedError struct {
	err    error
	reason string
	unsure bool
}

func (e *markedError) Error() string { return errorText(e.err) }
func (e *markedError) Unwrap() error { return e.err }

// outcome is what a check found.
type outcome uint8

const (
	missing outcome = iota
	passed
	unsure
	failed
)

// classify returns the outcome that err stands for, and the reason that Because
// gave it, if any. Unlike errors.As it does not allocate, and it weighs every
// branch of a joined error.
func classify(err error) (outcome, string) {
	if err == nil {
		return passed, ""
	}
	if isNilPointer(err) {
		return failed, ""
	}
	switch e := err.(type) { //nolint:errorlint // This is the walk over wrapped errors.
	case *markedError:
		if e.unsure {
			return unsure, ""
		}
		inner, reason := classify(e.err)
		return inner, cmp.Or(e.reason, reason)
	case interface{ Unwrap() error }:
		return classifyCauses(e.Unwrap())
	case interface{ Unwrap() []error }:
		return classifyCauses(e.Unwrap()...)
	}
	return failed, ""
}

// classifyCauses classifies an error by the worst of the errors that it wraps.
func classifyCauses(causes ...error) (worst outcome, reason string) {
	for _, cause := range causes {
		o, r := classify(cause)
		worst = max(worst, o)
		if o == failed {
			reason = cmp.Or(reason, r)
		}
	}
	if worst == unsure {
		return unsure, ""
	}
	return failed, reason
}

// errorText is err.Error, but safe for a nil pointer in a non-nil interface.
func errorText(err error) string {
	if isNilPointer(err) {
		return "error is a nil " + reflect.TypeOf(err).String()
	}
	return err.Error()
}

func isNilPointer(err error) bool {
	v := reflect.ValueOf(err)
	return v.Kind() == reflect.Pointer && v.IsNil()
}
