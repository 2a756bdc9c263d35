package condition

import (
	"cmp"
	"reflect"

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

// cause is the reason that a failure gives for itself, if any.
type cause struct {
	reason  string
	offered bool // it need not be declared
}

// classify returns the outcome that err stands for, and the cause of a failure.
// Unlike errors.As it does not allocate, and it weighs every branch of a joined
// error.
func classify(err error) (outcome, cause) {
	if err == nil {
		return passed, cause{}
	}
	if isNilPointer(err) {
		return failed, cause{}
	}
	switch e := err.(type) { //nolint:errorlint // This is the walk over wrapped errors.
	case *markedError:
		if e.unsure {
			return unsure, cause{}
		}
		inner, why := classify(e.err)
		return inner, cmp.Or(cause{reason: e.reason}, why)
	case *offer.Error:
		return failed, cause{reason: e.Reason, offered: true}
	case interface{ Errors() []error }: // Kubernetes' Aggregate
		return classifyWrapped(e.Errors()...)
	case interface{ WrappedErrors() []error }: // go-multierror, whose Unwrap gives a chain and not the branches
		return classifyWrapped(e.WrappedErrors()...)
	case interface{ Unwrap() error }:
		return classifyWrapped(e.Unwrap())
	case interface{ Unwrap() []error }:
		return classifyWrapped(e.Unwrap()...)
	}
	return failed, cause{}
}

// classifyWrapped classifies an error by the worst of the errors that it wraps.
func classifyWrapped(wrapped ...error) (worst outcome, why cause) {
	for _, err := range wrapped {
		o, c := classify(err)
		worst = max(worst, o)
		if o == failed {
			why = cmp.Or(why, c)
		}
	}
	if worst == unsure {
		return unsure, cause{}
	}
	return failed, why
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
