package condition

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/steady/steady/condition/internal/offer"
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
	retired []retired
	held    bool    // Hold was called
	misuses []error // for Reconcile to return
}

// state is one condition and what it follows from.
type state struct {
	Condition
	checks        []check
	assumeHealthy bool
	message       *string // from SetMessage

	omitted  bool
	reported bool // a check was reported, or the condition omitted
	frozen   bool // a held pass leaves it as it is stored

	// previous gives the transition time and a message to keep. It is the Condition
	// itself, or in a pass the stored one: True, False, True within a pass is no
	// transition, since only its end is written.
	previous *Condition
	// doubt keeps a roll-up Unknown though its needs are healthy, as after a pass
	// that failed.
	doubt verdict

	// revived is when Restore last ended a stale result. What is restored from then on
	// may state an earlier transition, since its source never saw the condition Unknown.
	revived time.Time

	restored    bool // it is healthy partly because Restore found it so
	stale       bool // it is Unknown, and some check, perhaps of a need, is stale
	provisional bool // the status is only for want of a result, as at start
	moved       bool // it went from True to False, say, and not just from provisional to known
}

// NewMachine returns a Machine with no results, whose conditions are Unknown,
// or healthy where they say AssumeHealthy.
func (s *Set) NewMachine() *Machine {
	m := newMachine(s)
	now := m.set.reading()
	for i := range m.states {
		m.states[i].heard(now)
	}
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
// They include those of results that have gone stale since the Machine was last used.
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
	id, err := m.set.find(conditionType, check)
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		return nil, m.misuse(err)
	}
	def := &m.set.definitions[id.condition]
	// The result's methods are the caller's code, so they run outside the lock.
	o, reason := classify(result, def.Reasons)
	var text string
	if result != nil {
		text = errorText(result)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case o != failed || reason == "":
		reason = check
	case reason != check && !slices.Contains(def.Reasons, reason):
		err = m.misuse(fmt.Errorf("condition: check %s of %s failed for the undeclared reason %.80q; its Reasons are %v",
			check, def.Type, reason, def.Reasons))
		reason = check
	}
	now := m.set.reading()
	expired := m.expire(now)
	m.include(id.condition, now)
	m.endDoubt()
	m.states[id.condition].reported = true
	c := &m.states[id.condition].checks[id.check]
	c.record(def, id.check, o, reason, text)
	c.heard = now

	var transitions []Transition
	for _, i := range m.set.order {
		if expired || i == id.condition || len(m.set.definitions[i].needs) > 0 {
			from := m.states[i].Condition
			m.update(i)
			transitions = appendTransition(transitions, from, m.states[i].Condition)
		}
	}
	return transitions, err
}

func (m *Machine) endDoubt() {
	for i := range m.states {
		m.states[i].doubt = verdict{}
	}
}

// SetMessage sets what a condition shows while it is healthy, such as "3 of 3
// ready", in place of its [Definition]'s Message and whatever KeepMessage says.
// The empty message brings that Message back. It is cut as an error's text is.
//
// SetMessage reports no result, and under [Set.Reconcile] it lasts for one pass,
// unless KeepMessage keeps what is stored. An undefined type is an error.
func (m *Machine) SetMessage(conditionType, message string) error {
	if m == nil {
		return errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	i, err := m.set.findType(conditionType)
	if err != nil {
		return m.misuse(err)
	}
	shown := cmp.Or(validMessage(message), m.set.definitions[i].Message)
	m.states[i].message = &shown
	m.update(i)
	return nil
}

// Err returns the worst condition as a result for another Machine's
// [Machine.Report]: nil if all are healthy, a failure if one is unhealthy, and
// otherwise unsure. Its text is that condition's type and message. Among equals
// the first defined wins, but a need before its roll-up.
//
// A failure offers its reason. The other Machine shows that if it is among the
// Reasons of the condition reported to, and otherwise the check's name, with no
// error. So a host need not know its plugins' reasons.
func (m *Machine) Err() error {
	if m == nil {
		return errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refresh()
	var unsure error
	for _, i := range m.set.order {
		if m.isMet(i) {
			continue
		}
		c := &m.states[i].Condition
		text := c.Type + ": " + cmp.Or(c.Message, c.Reason)
		if c.Status != Unknown {
			return &offer.Error{Reason: c.Reason, Message: text}
		}
		unsure = cmp.Or(unsure, Unsure(errors.New(text)))
	}
	return unsure
}

// isMet reports whether condition i is healthy, or does not apply.
func (m *Machine) isMet(i int) bool {
	return m.states[i].omitted || m.states[i].Status == m.set.definitions[i].healthy
}

// misuse returns err, and keeps it for Reconcile, whose work need not look.
func (m *Machine) misuse(err error) error {
	if m.inPass {
		m.misuses = append(m.misuses, err)
	}
	return err
}

// Conditions returns a copy of the conditions, in the order of their
// definitions, without those that are omitted.
func (m *Machine) Conditions() []Condition {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refresh()
	conditions := make([]Condition, 0, len(m.states))
	for i := range m.states {
		if !m.states[i].omitted {
			conditions = append(conditions, m.states[i].Condition)
		}
	}
	return conditions
}
