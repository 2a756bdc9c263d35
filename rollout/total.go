package rollout

import "fmt"

// countsInTotal reports whether m counts against maxUnavailableTotal. That is more than takes a slot in a partition:
// a quorum lacks a member that has failed or is offline, however well that is excused.
func (m *member) countsInTotal() bool {
	return !m.exempt && (m.down || m.standing.in(onTrial|failures))
}

// spare returns how many available targets maxUnavailableTotal lets start.
func (d *decider) spare() int { return d.total.of(d.size) - d.down }

// totalBlocks returns the block of maxUnavailableTotal, or none if there is room.
func (d *decider) totalBlocks() []*Block {
	if d.spare() > 0 {
		return nil
	}
	var by, soakers []*member
	for i := range d.plan.members {
		if m := &d.plan.members[i]; m.countsInTotal() {
			if by = append(by, m); m.standing == soaking {
				soakers = append(soakers, m)
			}
		}
	}
	b := blame(d.total.setting, by)
	b.Limit = d.total.of(d.size)
	b.Until = released(soakers, b.Used-b.Limit+1, 0)
	b.Fix = fmt.Sprintf("%s: %d", b.Setting, b.Used+1)
	b.account = fmt.Sprintf("%d unavailable in all partitions, %s%s. %s would make room for one more.%s",
		b.Used, d.total.describe(d.size), afterColon(list(by)), b.Fix, lifts(b.Until))
	return []*Block{b}
}
