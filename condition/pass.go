package condition

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/value"
)

// pass is one call of Reconcile: a Machine, and the object as it was found.
type pass struct {
	*Machine
	object     any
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
	found   bool
	current bool // it describes the pass's generation
}

// begin restores a Machine from object.
func begin(s *Set, object any) (p *pass, err error) {
	p = &pass{Machine: newMachine(s), object: object}
	p.inPass, p.stored = true, make([]baseline, len(p.states))
	for _, def := range p.set.definitions {
		if def.FailAfter > 1 || def.RecoverAfter > 1 {
			return nil, fmt.Errorf("%s has FailAfter or RecoverAfter above 1, but counts do not last "+
				"from one pass to the next; keep a Machine from NewMachine instead", def.Type)
		}
		if def.StaleAfter > 0 {
			return nil, fmt.Errorf("%s has StaleAfter, but the time of a result does not last "+
				"from one pass to the next; keep a Machine from NewMachine instead", def.Type)
		}
	}
	if p.doc, err = open(object, writing); err != nil && !errors.Is(err, errNoHolder) { // Work may add it.
		return nil, err
	}
	if p.doc.isSlice() {
		return nil, errors.New("want an object with status.conditions, not a slice of conditions")
	}
	if p.generation, err = p.doc.generation(); err != nil {
		return nil, err
	}
	observed, err := p.doc.observedGeneration()
	if err != nil {
		return nil, err
	}
	for _, i := range p.set.order {
		p.restore(i, observed)
	}
	if p.statusJSON, err = marshalStatus(&p.doc); err != nil {
		return nil, err
	}
	p.restoreStatus, err = p.doc.status().Save()
	return p, err
}

// restore takes up condition i if it is stored for this generation. Observed is
// status.observedGeneration.
func (p *pass) restore(i int, observed int64) {
	def, st, b := &p.set.definitions[i], &p.states[i], &p.stored[i]
	b.Condition = Condition{Type: def.Type, Status: Unknown}
	if c := p.doc.find(def.Type); c.Status.valid() {
		b.Condition, b.found = c.Condition, true
		b.current = cmp.Or(c.ObservedGeneration, observed) == p.generation && !c.badGeneration
	}
	st.ObservedGeneration, st.previous, st.assumeHealthy = p.generation, &b.Condition, false
	if b.current {
		p.restoreChecks(i, b.Condition)
	}
	// The last pass may have failed or been held, and one that reports nothing proves nothing.
	switch {
	case b.current && b.Status == Unknown:
		p.doubt(i, b.Message)
	case !b.current && observed != p.generation:
		p.doubt(i, "no pass has applied this generation")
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
	switch {
	case err != nil:
		p.leaveUnapplied(err.Error())
	case p.held:
		p.leaveUnapplied("reconciliation is paused")
	}
	return err
}

// leaveUnapplied ends a pass that did not apply the spec, and says why.
func (p *pass) leaveUnapplied(why string) {
	for _, i := range p.set.order {
		def, st := &p.set.definitions[i], &p.states[i]
		if b := &p.stored[i]; !b.current || b.Status != def.healthy {
			p.doubt(i, why)
		}
		p.update(i)
		st.frozen = p.held && !st.reported && !slices.ContainsFunc(def.needs, p.concernsRollUps)
	}
}

// concernsRollUps reports whether a held pass must also write the roll-ups that need
// condition i: it writes i, and i is not healthy or has just recovered.
func (p *pass) concernsRollUps(i int) bool {
	wasUnmet := p.stored[i].found && p.stored[i].Status != p.set.definitions[i].healthy
	return !p.states[i].frozen && (wasUnmet || !p.isMet(i))
}

// commit puts the outcome into the object, and reports whether its status now
// differs from before.
func (p *pass) commit() (transitions []Transition, changed bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	doc, err := open(p.object, writing) // Again: work may have replaced any part of it.
	if err != nil {
		return nil, false, err
	}
	if steps := doc.holder.steps; len(steps) == 0 || steps[0] != toStatus[0] {
		return nil, false, fmt.Errorf("want conditions within the status, not at %v", doc.listPlace())
	}
	if _, err := p.apply(&doc, true); err != nil {
		return nil, false, err
	}
	if !p.held && !doc.hasPath {
		if err := doc.setObservedGeneration(p.generation); err != nil {
			return nil, false, err
		}
	}
	for i := range p.states {
		if st := &p.states[i]; !st.frozen && !st.omitted {
			transitions = appendTransition(transitions, p.stored[i].Condition, st.Condition)
		}
	}
	after, err := marshalStatus(&doc)
	return transitions, !bytes.Equal(after, p.statusJSON), err
}

// undo puts the status back as the pass found it.
func (p *pass) undo() error { return p.doc.edit(toStatus, p.restoreStatus) }

func marshalStatus(doc *document) ([]byte, error) {
	data, err := json.Marshal(doc.status().Addr())
	if err != nil {
		return nil, fmt.Errorf("status: %w", err)
	}
	return data, nil
}
