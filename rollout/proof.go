package rollout

import (
	"fmt"
	"slices"
	"time"
)

// Until some target has proved the revision, it may be one that breaks whatever it reaches. So offline: Ignore does not
// yet excuse those that went offline with it, an empty partition with a soak stays closed, and the rollout is not done.

// noteProof sets d.proved once it is so, and reports whether that is news.
func (d *decider) noteProof() bool {
	if d.proved || d.proofs == 0 && !slices.ContainsFunc(d.partitions, d.keepsRecord) {
		return false
	}
	d.proved = true
	if d.offline == IgnoreOffline {
		for _, p := range d.partitions {
			d.weigh(p, -1)
			p.excuseOffline()
			d.weigh(p, +1)
		}
	}
	return true
}

// keepsRecord reports whether p has passed before, and stays passed if that counts as proof.
func (d *decider) keepsRecord(p *partition) bool {
	if !p.recorded {
		return false
	}
	unexcused := slices.DeleteFunc(p.find(faults), func(m *member) bool { return m.offline && d.offline == IgnoreOffline })
	return len(unexcused) <= p.tolerance()
}

func (p *partition) excuseOffline() {
	for _, m := range p.members {
		if m.offline && m.standing != paused {
			p.record(m, -1)
			m.standing, m.due = excused, time.Time{}
			p.record(m, +1)
		}
	}
}

// unproved is the cause for a rollout that would otherwise be done. It is empty if there is proof, or nobody to give it.
func (d *decider) unproved() string {
	if d.proved || d.size == 0 {
		return ""
	}
	var counted []*member
	for _, p := range d.partitions {
		counted = append(counted, p.find(everyone)...)
	}
	return fmt.Sprintf("no target has proved revision %s: %s.", showName(d.revision), list(counted))
}
