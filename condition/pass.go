package condition

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/value"
)

// pass is one call of Reconcile: a Machine, and the object as it was found.
type pass struct {
	*Machine
	doc        document
	generation int64
	stored     []baseline // by position in the Set

	// JSON is compared, since a cache inside a value, as in a Quantity, is no change.
	// A copy is put back, since JSON would lose Go types and unexported fields.
	statusJSON    []byte
	restoreStatus func(value.Ref) error
}

// baseline is a condition as a pass found it.
type baseline struct {
	Condition
	current bool // it describes the pass's generation
}

// begin restores a Machine from object.
func begin(s *Set, object any) (p *pass, err error) {
	p = &pass{Machine: newMachine(s)}
	p.inPass, p.stored = true, make([]baseline, len(p.states))
	for _, def := range p.set.definitions {
		if def.FailAfter > 1 || def.RecoverAfter > 1 {
			return nil, fmt.Errorf("%s has FailAfter or RecoverAfter above 1, but counts do not last "+
				"from one pass to the next; keep a Machine from NewMachine instead", def.Type)
		}
	}
	if p.doc, err = open(object, writing); err != nil {
		return nil, err
	}
	if p.doc.isSlice() {
		return nil, errors.New("want an object with status.conditions, not a slice of conditions")
	}
	if p.generation, err = p.doc.generation(); err != nil {
		return nil, err
	}
	if _, err := p.doc.generationOf(Condition{}); err != nil {
		return nil, err
	}
	for _, i := range p.set.order {
		p.restore(i)
	}
	if p.statusJSON, err = marshalStatus(&p.doc); err != nil {
		return nil, err
	}
	p.restoreStatus, err = p.doc.status.Save()
	return p, err
}

// restore takes up condition i if it is stored for this generation.
func (p *pass) restore(i int) {
	def, st, b := &p.set.definitions[i], &p.states[i], &p.stored[i]
	b.Condition = Condition{Type: def.Type, Status: Unknown}
	if c := p.doc.find(def.Type); c.Status.valid() {
		observed, err := p.doc.generationOf(c.Condition)
		b.Condition, b.current = c.Condition, err == nil && observed == p.generation
	}
	st.ObservedGeneration, st.previous, st.assumeHealthy = p.generation, &b.Condition, false
	if b.current {
		p.restoreChecks(i, b.Condition)
	}
	if b.current && b.Status == Unknown {
		// The last pass may have failed, and one that reports nothing proves nothing.
		p.doubt(i, b.Message)
	}
	p.update(i)
}

// doubt keeps condition i from turning healthy, if it is a roll-up.
func (p *pass) doubt(i int, message string) {
	if len(p.set.definitions[i].needs) > 0 {
		p.states[i].doubt = verdict{severity: needUnknown, message: validMessage(message)}
	}
}

// conclude ends the work of a pass, and returns all that went wrong in it.
func (p *pass) conclude(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if isNilPointer(err) {
		err = errors.New(errorText(err)) // Its methods might panic.
	}
	misuses := slices.DeleteFunc(p.misuses, func(misuse error) bool { return errors.Is(err, misuse) })
	if len(misuses) > 0 {
		err = errors.Join(err, errors.Join(misuses...))
	}
	if err == nil {
		return nil
	}
	for _, i := range p.set.order {
		if b := &p.stored[i]; !b.current || b.Status != p.set.definitions[i].healthy {
			p.doubt(i, err.Error())
		}
		p.update(i)
	}
	return err
}

// commit puts the outcome into the object, and reports whether its status now
// differs from before.
func (p *pass) commit() (transitions []Transition, changed bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	doc, err := open(p.doc.source, writing) // Again: work may have replaced any part of it.
	if err != nil {
		return nil, false, err
	}
	if _, err := p.apply(&doc, true); err != nil {
		return nil, false, err
	}
	if err := doc.setObservedGeneration(p.generation); err != nil {
		return nil, false, err
	}
	for i := range p.states {
		transitions = appendTransition(transitions, p.stored[i].Condition, p.states[i].Condition)
	}
	after, err := marshalStatus(&doc)
	return transitions, !bytes.Equal(after, p.statusJSON), err
}

// undo puts the status back as the pass found it.
func (p *pass) undo() error { return p.doc.editStatus(p.restoreStatus) }

func marshalStatus(doc *document) ([]byte, error) {
	data, err := json.Marshal(doc.status.Addr())
	if err != nil {
		return nil, fmt.Errorf("status: %w", err)
	}
	return data, nil
}
