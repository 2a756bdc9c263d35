package condition

import (
	"errors"
	"fmt"
	"slices"
)

// Restore takes up the conditions stored in source, an object, a slice of
// conditions or [At] of an object, so that a restart changes no status, reason or
// time. Types that source lacks, or that are omitted, stay as they are, so call
// [Machine.Omit] first. Source is not modified.
//
// A healthy condition restores a pass for each of its checks, and a failure
// restores the check that its reason names. Where the condition does not say
// which check it came from, it stands until each has reported. Roll-ups follow
// their needs. What is stored but invalid is mended: an unknown status counts as
// no result, a reason that contradicts the status is replaced, and repeats that
// disagree are Unknown.
//
// Restore may be called again and again, to follow a plugin in another process
// that sends its [Machine.Conditions] as JSON. With StaleAfter, the conditions turn
// Unknown when those calls stop.
//
// Inside [Set.Reconcile], which has restored already, Restore is an error.
func (m *Machine) Restore(source any) error {
	if m == nil {
		return errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inPass {
		return m.misuse(errors.New("condition: Restore is not for use inside Reconcile"))
	}
	doc, err := open(source, reading)
	if err != nil {
		return fmt.Errorf("condition: restore from %s: %w", describe(source), err)
	}
	now := m.set.reading()
	m.expire(now)
	for _, i := range m.set.order {
		if stored := doc.find(m.set.definitions[i].Type); stored.Status.valid() && !m.states[i].omitted {
			st := &m.states[i]
			if st.stale && st.Status != stored.Status {
				st.revived = m.set.now()
			}
			st.Condition, st.provisional, st.moved = stored.Condition, false, false
			if st.revived.After(st.LastTransitionTime) {
				st.LastTransitionTime = st.revived
			}
			m.restoreChecks(i, stored.Condition)
			st.heard(now)
		}
		m.update(i)
	}
	return nil
}

// restoreChecks works out what the checks of condition i must have found for it
// to have been stored as c. Its needs must be up to date.
func (m *Machine) restoreChecks(i int, c Condition) {
	def, checks := &m.set.definitions[i], m.states[i].checks
	message := validMessage(c.Message)
	_, awaiting := m.set.awaited[message]

	var each check
	switch {
	case c.Status == def.healthy:
		each = check{outcome: passed, restored: true}
	case c.Status == Unknown && awaiting && !m.states[i].assumeHealthy:
		// "no result yet for check X" is the lack of a result, not an unsure one.
	case c.Status == Unknown:
		each = restoredCheck(unsure, "", message, true)
	case m.failsByNeed(def, c):
		// Ready=False DiskFull, from its need, says nothing of Ready's own checks.
	case slices.Contains(def.Checks, c.Reason):
		clear(checks)
		checks[slices.Index(def.Checks, c.Reason)] = restoredCheck(failed, c.Reason, message, false)
		return
	case slices.Contains(def.Reasons, c.Reason) || m.set.usableAsFailure(c.Reason):
		each = restoredCheck(failed, c.Reason, message, true)
	default:
		for n, name := range def.Checks {
			checks[n] = restoredCheck(failed, name, message, true)
		}
		return
	}
	for n := range checks {
		checks[n] = each
	}
}

// failsByNeed reports whether c is a failure that def's needs account for.
func (m *Machine) failsByNeed(def *definition, c Condition) bool {
	own := slices.Contains(def.Checks, c.Reason) || slices.Contains(def.Reasons, c.Reason)
	for _, n := range def.needs {
		need := &m.states[n]
		if need.Status == m.set.definitions[n].unhealthy && need.Reason == c.Reason && (!own || need.Message == c.Message) {
			return true
		}
	}
	return false
}

// usableAsFailure reports whether a stored reason, perhaps one that an earlier
// version of the program wrote, can go on being shown for a failure.
func (s *Set) usableAsFailure(reason string) bool {
	for i := range s.definitions {
		if s.definitions[i].validateDistinct(reason) != nil {
			return false
		}
	}
	return validateReason(reason) == nil
}
