package condition

import "fmt"

// Apply writes the conditions into target, and reports whether that changed it.
// Target is a pointer to an object or to a slice of conditions, a decoded object,
// or [At] of an object. With nothing new, Apply modifies nothing, and without At
// it allocates nothing.
//
// A condition is updated in its place or else appended, and its repeats are
// removed. Other conditions and fields, such as a heartbeat, are kept. So is the
// stored transition time if the status is the same and the Machine has not seen
// it change since.
//
// Unlike [Set.Reconcile], Apply does not set observedGeneration, so it also suits
// an object whose status belongs to someone else, such as a pod with a readiness
// gate. It never lowers a stored observedGeneration, and a healthy condition that
// was only restored does not replace one from a later generation.
func (m *Machine) Apply(target any) (changed bool, err error) {
	if m == nil {
		return false, errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refresh()
	doc, err := open(target, writing)
	if err == nil {
		changed, err = m.apply(&doc, false)
	}
	if err != nil {
		return changed, fmt.Errorf("condition: apply to %s: %w", describe(target), err)
	}
	return changed, nil
}

// apply writes what is new. Only at the end of a pass does it set the generation.
func (m *Machine) apply(doc *document, endsPass bool) (changed bool, err error) {
	changed, err = m.removeRetired(doc)
	for i := 0; i < len(m.states) && err == nil; i++ {
		var wrote bool
		wrote, err = m.states[i].apply(doc, endsPass)
		changed = changed || wrote && err == nil
	}
	return changed, err
}

func (st *state) apply(doc *document, endsPass bool) (changed bool, err error) {
	c, old := st.Condition, doc.find(st.Type)
	switch {
	case st.frozen, st.omitted && !old.found:
		return false, nil
	case st.omitted:
		return true, doc.remove(st.Type)
	case !endsPass && st.restored && c.ObservedGeneration != 0 && c.ObservedGeneration < old.ObservedGeneration:
		return false, nil // Health at generation 1 is no answer to a failure at 2.
	}

	changedSince := st.moved && c.LastTransitionTime.After(old.LastTransitionTime)
	if old.Status == c.Status && !old.LastTransitionTime.IsZero() && !changedSince {
		c.LastTransitionTime = old.LastTransitionTime
	}
	if old.lacksGeneration || !endsPass && c.ObservedGeneration < old.ObservedGeneration {
		c.ObservedGeneration = old.ObservedGeneration
	}
	if old.Condition == c && !old.repeated && old.unreadable == "" {
		return false, nil
	}
	return true, doc.put(c)
}
