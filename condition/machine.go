package condition

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

var errNilMachine = errors.New("condition: the Machine is nil; make one with Set.NewMachine")

// Machine holds the latest result of each check in a [Set], and the conditions
// that follow from them. It is safe for concurrent use, and made to be embedded
// by pointer. The zero Machine has no conditions.
type Machine struct {
	set    Set
	inPass bool // Reconcile made it

	mu      sync.Mutex
	states  []state // by position in the Set
	misuses []error // for Reconcile to return
}

// state is one condition and what it follows from.
type state struct {
	Condition
	checks        []check
	assumeHealthy bool

	// previous gives the transition time and a message to keep. It is the Condition
	// itself, or in a pass the stored one: True, False, True within a pass is no
	// transition, since only its end is written.
	previous *Condition
	// doubt keeps a roll-up Unknown though its needs are healthy, as after a pass
	// that failed.
	doubt verdict

	provisional bool // the status is only for want of a result, as at start
	moved       bool // it went from True to False, say, and not just from provisional to known
}

// NewMachine returns a Machine with no results, whose conditions are Unknown,
// or healthy where they say AssumeHealthy.
func (s *Set) NewMachine() *Machine {
	m := newMachine(s)
	m.updateAll()
	return m
}

func newMachine(s *Set) *Machine {
	m := &Machine{set: s.orEmpty()}
	m.states = make([]state, len(m.set.definitions))
	for i, def := range m.set.definitions {
		m.states[i] = state{
			checks:        make([]check, len(def.Checks)),
			assumeHealthy: def.AssumeHealthy,
			previous:      &m.states[i].Condition,
			provisional:   true,
		}
	}
	return m
}

func (m *Machine) updateAll() {
	for _, i := range m.set.order {
		m.update(i)
	}
}

// Report records the result of a check: nil passes, an error from [Unsure]
// could not tell, and any other error fails. It returns the transitions that
// follow, needs before their roll-ups, and allocates nothing if there are none.
//
// The error's text becomes the message, cut to 32 KiB of valid UTF-8.
//
// An undefined type or check is an error and changes nothing. So that no
// failure is lost, one that [Because] gave an undeclared reason is recorded
// under the check's name, and its transitions are returned beside the error.
func (m *Machine) Report(conditionType, check string, result error) ([]Transition, error) {
	if m == nil {
		return nil, errNilMachine
	}
	// The result's methods are the caller's code, so they run outside the lock.
	o, why := classify(result)
	var text string
	if result != nil {
		text = errorText(result)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	id, err := m.set.find(conditionType, check)
	if err != nil {
		return nil, m.misuse(err)
	}
	def := &m.set.definitions[id.condition]
	reason := check
	switch {
	case o != failed || why.reason == "" || why.reason == check:
	case slices.Contains(def.Reasons, why.reason):
		reason = why.reason
	case !why.offered:
		err = m.misuse(fmt.Errorf("condition: check %s of %s failed for the undeclared reason %.80q; its Reasons are %v",
			check, def.Type, why.reason, def.Reasons))
	}
	m.states[id.condition].checks[id.check].record(def, o, reason, text)

	var transitions []Transition
	for _, i := range m.set.order {
		if i == id.condition || len(m.set.definitions[i].needs) > 0 {
			from := m.states[i].Condition
			m.states[i].doubt = verdict{}
			m.update(i)
			transitions = appendTransition(transitions, from, m.states[i].Condition)
		}
	}
	return transitions, err
}

// misuse returns err, and keeps it for Reconcile, whose work need not look.
func (m *Machine) misuse(err error) error {
	if m.inPass {
		m.misuses = append(m.misuses, err)
	}
	return err
}

// Conditions returns a copy of the conditions, in the order of their
// definitions.
func (m *Machine) Conditions() []Condition {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	conditions := make([]Condition, len(m.states))
	for i := range m.states {
		conditions[i] = m.states[i].Condition
	}
	return conditions
}
