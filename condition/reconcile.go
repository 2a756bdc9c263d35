package condition

import (
	"errors"
	"fmt"
	"slices"
)

// Reconcile runs one pass of a controller over object, a pointer or a decoded
// object. It notes the generation, restores a [Machine] and hands it to work.
// Whatever work returns, it then applies the conditions and sets
// observedGeneration on each and on the status, where the type has that field.
// It calls write only if the JSON of the whole status has changed, the caller's
// own fields included.
//
// A check that work does not report keeps its stored result if that is from this
// generation, and otherwise makes its condition Unknown. If work fails or misuses
// the Machine, a roll-up that would have turned healthy is Unknown instead, with
// the error as its message, until a pass reports a result and succeeds.
//
// Reconcile returns the transitions that were written, in the order of their
// definitions, and the errors of work, of any misused [Machine.Report] and of
// write, joined. If write fails, the status in object is put back as it was, so
// that another pass over the same object writes again.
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
		return fmt.Errorf("condition: reconcile %T: %w", object, err)
	}
	m := newMachine(s)
	before, err := m.begin(object)
	if err != nil {
		return nil, wrap(err)
	}

	workErr := m.conclude(work(m))

	transitions, changed, err := m.commit(object, before)
	if err != nil {
		return nil, errors.Join(workErr, wrap(err), wrap(before.putBack(object)))
	}
	if !changed {
		return nil, workErr
	}
	if err := write(); err != nil {
		return nil, errors.Join(workErr, err, wrap(before.putBack(object)))
	}
	return transitions, workErr
}

// pass is what a Machine knows about the Reconcile that made it.
type pass struct {
	generation int64
	stored     []baseline // by position in the Set
	reported   bool
	misuses    []error
	failed     bool
	failure    string // the message for a roll-up that is held back
}

// baseline is a condition as a pass found it.
type baseline struct {
	Condition
	current bool // it describes the pass's generation
}

// holdsBack reports whether roll-up i may not be healthy, and with what message.
func (p *pass) holdsBack(i int, def *definition) (message string, held bool) {
	stored := &p.stored[i]
	if p.failed {
		return p.failure, !stored.current || stored.Status != def.healthy
	}
	// A pass that checks nothing cannot clear the doubt left by one that failed.
	return validMessage(stored.Message), !p.reported && stored.current && stored.Status == Unknown
}

// begin restores m from object for a pass.
func (m *Machine) begin(object any) (snapshot, error) {
	for _, def := range m.set.definitions {
		if def.FailAfter > 1 || def.RecoverAfter > 1 {
			return snapshot{}, fmt.Errorf("%s has FailAfter or RecoverAfter above 1, but counts do not last "+
				"from one pass to the next; keep a Machine from NewMachine instead", def.Type)
		}
	}
	doc, err := openTarget(object)
	if err != nil {
		return snapshot{}, err
	}
	if doc.bare {
		return snapshot{}, errors.New("want an object with status.conditions, not a slice of conditions")
	}
	generation, err := doc.generation()
	if err != nil {
		return snapshot{}, err
	}
	if _, err := doc.observedGeneration(); err != nil {
		return snapshot{}, err
	}

	m.pass = &pass{generation: generation, stored: make([]baseline, len(m.states))}
	for _, i := range m.set.order {
		conditionType := m.set.definitions[i].Type
		b := baseline{Condition: Condition{Type: conditionType, Status: Unknown}}
		if stored := doc.conditions.find(conditionType); stored.Status.valid() {
			observed, err := doc.generationOf(stored.Condition)
			b = baseline{Condition: stored.Condition, current: err == nil && observed == generation}
		}
		if b.current {
			m.restoreChecks(i, b.Condition)
		}
		m.pass.stored[i] = b
		m.states[i].ObservedGeneration = generation
		m.settle(i)
	}
	return takeSnapshot(&doc)
}

// conclude ends the work of a pass, and returns all that went wrong in it.
func (m *Machine) conclude(err error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil && isNilPointer(err) {
		err = errors.New(errorText(err)) // Its methods might panic.
	}
	misuses := slices.DeleteFunc(m.pass.misuses, func(misuse error) bool { return errors.Is(err, misuse) })
	if len(misuses) > 0 {
		err = errors.Join(err, errors.Join(misuses...))
	}
	m.pass.misuses = nil
	if err != nil {
		m.pass.failed, m.pass.failure = true, validMessage(err.Error())
		m.settleAll()
	}
	return err
}

// commit puts the outcome of a pass into object, and reports whether its status
// now differs from before.
func (m *Machine) commit(object any, before snapshot) (transitions []Transition, changed bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	doc, err := openTarget(object) // Again: work may have replaced any part of it.
	if err != nil {
		return nil, false, err
	}
	if _, err := m.apply(&doc); err != nil {
		return nil, false, err
	}
	if err := doc.setObservedGeneration(m.pass.generation); err != nil {
		return nil, false, err
	}
	for i := range m.states {
		transitions = appendTransition(transitions, m.pass.stored[i].Condition, m.states[i].Condition)
	}
	changed, err = before.differs(&doc)
	return transitions, changed, err
}
