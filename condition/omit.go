package condition

import (
	"fmt"
	"slices"
	"time"
)

// Omit says that conditions do not apply, as when a feature is off. Their results
// are forgotten, needs on them are met, and [Machine.Apply] or [Set.Reconcile]
// removes them from the object. A removal is no [Transition].
//
// A condition returns when one of its checks is reported, and a roll-up with no
// checks when an omitted need returns. Reconcile keeps no state, so there Omit
// lasts for one pass.
//
// A type need not be defined: Omit also clears a retired condition, or that of an
// uninstalled plugin, until another Machine applies it anew. A name that is no
// valid type is an error, and changes nothing.
func (m *Machine) Omit(conditionTypes ...string) error {
	if m == nil {
		return errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range conditionTypes {
		if err := validateType(name); err != nil {
			return m.misuse(fmt.Errorf("condition: omit: %w", err))
		}
	}
	for _, name := range conditionTypes {
		if i, ok := m.set.types[name]; ok {
			m.omit(i)
			continue
		}
		m.retired = slices.DeleteFunc(m.retired, func(r retired) bool { return r.conditionType == name })
		m.retired = append(m.retired, retired{conditionType: name, since: m.set.now()})
	}
	// Doubt lasts until a check is reported, so it must end if there is none to report.
	if !slices.ContainsFunc(m.states, func(st state) bool { return !st.omitted && len(st.checks) > 0 }) {
		m.endDoubt()
	}
	m.expire(m.set.reading())
	m.updateAll()
	return nil
}

func (m *Machine) omit(i int) {
	st := &m.states[i]
	// A roll-up that was stored as Unknown may have been waiting for just this need.
	if st.previous.Status == Unknown && st.previous.Reason != "" {
		m.endDoubt()
	}
	clear(st.checks)
	st.Condition = Condition{Type: st.Type, Status: Unknown, ObservedGeneration: st.ObservedGeneration}
	st.omitted, st.reported, st.provisional, st.message = true, true, true, nil
}

// include undoes Omit for condition i, and for the roll-ups that have no other
// way back.
func (m *Machine) include(i int, now time.Time) {
	if !m.states[i].omitted {
		return
	}
	m.states[i].omitted = false
	m.states[i].heard(now)
	for n := range m.set.definitions {
		if def := &m.set.definitions[n]; len(def.Checks) == 0 && slices.Contains(def.needs, i) {
			m.include(n, now)
		}
	}
}

// retired is an omitted type that the Set does not define.
type retired struct {
	conditionType string
	since         time.Time
	first         *Condition // what the first Apply found
}

// isBack reports whether c was applied after Omit, as by a plugin that was
// installed again. If the write of the removal failed, c is what it was at first.
func (r *retired) isBack(c stored) bool {
	if r.first == nil {
		first := c.Condition
		r.first = &first
	}
	return c.found && c.Condition != *r.first && !c.LastTransitionTime.Before(r.since)
}

// removeRetired removes the omitted types that the Set does not define.
func (m *Machine) removeRetired(doc *document) (changed bool, err error) {
	for i := len(m.retired) - 1; i >= 0 && err == nil; i-- {
		switch c := doc.find(m.retired[i].conditionType); {
		case m.retired[i].isBack(c):
			m.retired = slices.Delete(m.retired, i, i+1)
		case c.found:
			changed, err = true, doc.remove(c.Type)
		}
	}
	return changed, err
}
