package condition

import (
	"errors"
	"fmt"
)

// Reconcile runs one pass of a controller over object, a pointer, a decoded
// object or [At] of either. It notes the generation, restores a [Machine] and
// hands it to work.
// Whatever work returns, it then applies the conditions and sets
// observedGeneration on each and on the status, where the type has that field.
// It calls write only if the JSON of the whole status has changed, the caller's
// own fields included.
//
// A check that work does not report keeps its stored result if that is from this
// generation, and otherwise makes its condition Unknown. If work fails or misuses
// the Machine, a roll-up that would have turned healthy is Unknown instead, with
// the error as its message, until a pass reports a result and succeeds. To leave
// what is not reported as it is, work calls [Machine.Hold].
//
// Reconcile returns the transitions that were written, in the order of their
// definitions, and the errors of work, of any misuse of the Machine and of
// write, joined. If write fails, the status in object is put back as it was, so
// that another pass over the same object writes again. The error is then never
// controller-runtime's TerminalError, even if work's was, so the write is retried.
//
// A stored failure whose reason is no longer declared stands until each check of
// its condition has reported. An unstructured object gets observedGeneration in
// both places; if its schema prunes either, every pass writes.
//
// Handle finalizers outside work: updating the object there replaces the status
// that is being built.
func (s *Set) Reconcile(object any, work func(*Machine) error, write func() error) ([]Transition, error) {
	if work == nil || write == nil {
		return nil, errors.New("condition: Reconcile needs both a work and a write function")
	}
	wrap := func(err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("condition: reconcile %s: %w", describe(object), err)
	}
	p, err := begin(s, object)
	if err != nil {
		return nil, wrap(err)
	}

	workErr := p.conclude(work(p.Machine))

	transitions, changed, err := p.commit()
	if err != nil {
		return nil, errors.Join(workErr, wrap(err), wrap(p.undo()))
	}
	if !changed {
		return nil, workErr
	}
	if err := write(); err != nil {
		return nil, errors.Join(retriable(workErr), err, wrap(p.undo()))
	}
	return transitions, workErr
}

// Hold marks this pass of [Set.Reconcile] as paused: the spec was not applied. So
// status.observedGeneration stays, and so does each condition that the pass does
// not report or omit, byte for byte and with its old generation.
//
// A roll-up counts as reported if a need that the pass reports is not healthy, or
// has just recovered, so that a pause hides no failure. As in a pass that fails,
// one that would have turned healthy is Unknown instead.
//
// Hold may come before or after the reports. Outside Reconcile it has no effect.
func (m *Machine) Hold() {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.held = true
}
