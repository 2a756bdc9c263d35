package condition

import "fmt"

// Apply writes the conditions into target, and reports whether that changed it.
// Target is a pointer to an object or to a slice of conditions, or a decoded
// object. With nothing new, Apply modifies nothing and allocates nothing.
//
// A condition is updated in its place or else appended, and its repeats are
// removed. Other conditions and fields, such as a heartbeat, are kept. So is the
// stored transition time if the status is the same and the Machine has not seen
// it change since. Apply claims no new generation; [Set.Reconcile] does that.
func (m *Machine) Apply(target any) (changed bool, err error) {
	if m == nil {
		return false, errNilMachine
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	doc, err := open(target, writing)
	if err == nil {
		changed, err = m.apply(&doc, false)
	}
	if err != nil {
		return changed, fmt.Errorf("condition: apply to %T: %w", target, err)
	}
	return changed, nil
}

// apply writes what is new. Only at the end of a pass does it claim a generation.
func (m *Machine) apply(doc *document, claim bool) (changed bool, err error) {
	for i := range m.states {
		st := &m.states[i]
		c, old := st.Condition, doc.find(st.Type)

		changedSince := st.moved && c.LastTransitionTime.After(old.LastTransitionTime)
		if old.Status == c.Status && !old.LastTransitionTime.IsZero() && !changedSince {
			c.LastTransitionTime = old.LastTransitionTime
		}
		if old.lacksGeneration || c.ObservedGeneration == 0 && !claim {
			c.ObservedGeneration = old.ObservedGeneration
		}
		if old.Condition == c && !old.repeated && old.unreadable == "" {
			continue
		}
		if err := doc.put(c); err != nil {
			return changed, err
		}
		changed = true
	}
	return changed, nil
}
