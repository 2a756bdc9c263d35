package condition

import "time"

// reading returns the time by which results age. Unlike a transition time, it keeps its fraction and its monotonic
// part. It is zero if no result ages, and then the clock is not read.
func (s *Set) reading() time.Time {
	if !s.ages {
		return time.Time{}
	}
	return s.read()
}

// heard starts the age of each check anew.
func (st *state) heard(now time.Time) {
	for n := range st.checks {
		st.checks[n].heard = now
	}
}

// expire makes each check that has been silent for too long unsure, and reports whether there was one. It leaves the
// conditions to be updated.
func (m *Machine) expire(now time.Time) (expired bool) {
	for i := range m.states {
		def, st := &m.set.definitions[i], &m.states[i]
		if def.StaleAfter == 0 || st.omitted {
			continue
		}
		for n := range st.checks {
			c := &st.checks[n]
			// A check that has never had a result is Unknown already, unless it is assumed healthy.
			awaited := c.outcome == missing && c.pending == "" && !st.assumeHealthy
			if !awaited && (!c.stale || c.pending != "") && now.Sub(c.heard) >= def.StaleAfter {
				c.record(def, n, unsure, "", def.silent[n])
				c.stale, expired = true, true
			}
		}
	}
	return expired
}

// refresh brings the conditions up to date with the clock.
func (m *Machine) refresh() {
	if m.set.ages && m.expire(m.set.read()) {
		m.updateAll()
	}
}
