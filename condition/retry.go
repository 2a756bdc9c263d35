package condition

import (
	"errors"
	"reflect"
)

// retriable returns the error of a pass whose status could not be written. It still is whatever err is, but no longer
// controller-runtime's TerminalError, which would end the retries and leave the old status in place for good.
func retriable(err error) error {
	if err == nil {
		return nil
	}
	return retriableError{err}
}

// A retriableError has no Unwrap, since errors.Is would go on to find the terminal error.
type retriableError struct{ err error }

func (e retriableError) Error() string      { return e.err.Error() }
func (e retriableError) As(target any) bool { return errors.As(e.err, target) }

func (e retriableError) Is(target error) bool {
	t := reflect.TypeOf(target)
	isTerminal := t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "sigs.k8s.io/controller-runtime/pkg/reconcile"
	return !isTerminal && errors.Is(e.err, target)
}
