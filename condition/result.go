package condition

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/steady/steady/condition/internal/offer"
)

// Unsure marks err as meaning that the check could not tell, so the condition
// becomes Unknown rather than unhealthy. The mark survives wrapping, joining
// and Kubernetes' NewAggregate, but a failure joined to it still fails.
// Unsure(nil) is nil.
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

// classify returns the outcome that err stands for, and the reason that a failure
// gives for itself, if any. A reason from Machine.Err or health counts only if it is declared.
// Unlike errors.As it does not allocate, and it weighs every branch of a joined
// error.
func classify(err error, declared []string) (_ outcome, reason string) {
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
		inner, reason := classify(e.err, declared)
		return inner, cmp.Or(e.reason, reason)
	case *offer.Error:
		if slices.Contains(declared, e.Reason) {
			return failed, e.Reason
		}
	case interface{ Errors() []error }: // Kubernetes' Aggregate
		return classifyWrapped(declared, e.Errors()...)
	case interface{ WrappedErrors() []error }: // go-multierror, whose Unwrap gives a chain and not the branches
		return classifyWrapped(declared, e.WrappedErrors()...)
	case interface{ Unwrap() error }:
		return classifyWrapped(declared, e.Unwrap())
	case interface{ Unwrap() []error }:
		return classifyWrapped(declared, e.Unwrap()...)
	}
	return failed, ""
}

// classifyWrapped classifies an error by the worst of the errors that it wraps.
func classifyWrapped(declared []string, wrapped ...error) (worst outcome, reason string) {
	for _, err := range wrapped {
		o, given := classify(err, declared)
		worst = max(worst, o)
		if o == failed {
			reason = cmp.Or(reason, given)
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

func isNilPointer(x any) bool {
	v := reflect.ValueOf(x)
	return v.Kind() == reflect.Pointer && v.IsNil()
}
