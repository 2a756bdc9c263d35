package rollout

import (
	"fmt"
	"slices"
	"time"
)

// holds are the blocks that hold a partition's members.
type holds struct {
	gates                            []*Block // of earlier partitions
	approval, broken, healthy, total []*Block // each is one block or none
}

func (d *decider) holds(p *partition) (h holds) {
	h.gates = d.gates
	if !p.mayStart() {
		b := p.block(p.path+".manual", nil)
		b.Fix = d.approveAction(p)
		b.account = fmt.Sprintf("partition %s is not approved (%s). To start it, %s.", showName(p.name), b.Setting, b.Fix)
		h.approval = []*Block{b}
	}
	startable := len(d.gates) == 0 && p.mayStart()
	anyBroken, anyHealthy := p.inLine()
	if anyHealthy {
		h.total = d.overTotal
	}
	if anyBroken && !d.repairing && p.full(brokenQueue) {
		h.broken = []*Block{p.paceBlock(brokenQueue, startable && p.tally[broken] > 0)}
	}
	if anyHealthy && p.full(healthyQueue) {
		h.healthy = []*Block{p.paceBlock(healthyQueue, startable && p.tally[outdated] > 0 && h.total == nil)}
	}
	return h
}

// inLine reports which queues have members, or will have once the windows open.
func (p *partition) inLine() (anyBroken, anyHealthy bool) {
	anyBroken, anyHealthy = p.tally[broken] > 0, p.tally[outdated] > 0
	for _, m := range p.find(1 << early) {
		anyBroken, anyHealthy = anyBroken || m.down, anyHealthy || !m.down
	}
	return anyBroken, anyHealthy
}

// block starts a Block that blames members of p.
func (p *partition) block(setting string, by []*member) *Block {
	b := blame(setting, by)
	b.Partition = p.name
	return b
}

func blame(setting string, by []*member) *Block {
	b := &Block{Setting: setting, Used: len(by)}
	b.By = slices.Grow(b.By, len(by))
	for _, m := range by {
		b.By = append(b.By, m.name)
	}
	return b
}

func (p *partition) paceBlock(q queue, startable bool) *Block {
	// With three failures and tolerate: 2, one holds a slot. Any would do, so the last by name is blamed.
	tolerated := p.tolerance()
	by := slices.DeleteFunc(p.find(q.holders|failures), func(m *member) bool {
		if m.standing.in(failures) {
			tolerated--
			return tolerated >= 0
		}
		return false
	})

	b := p.block(p.pace.setting, by)
	b.Limit = p.slots()
	b.Until = p.released(by, b.Used-b.Limit+1)

	// The fix is partitions[p].maxUnavailable even where the limit came from the strategy: that affects p alone.
	b.Fix = fmt.Sprintf("maxUnavailable: %d", b.Used+1)
	what, effect := "unavailable", "start one more"
	if p.path != "" {
		b.Fix = p.path + "." + b.Fix
	}
	if q == brokenQueue {
		what = "unproven"
	}
	if p.path != "" {
		what += " in " + showName(p.name)
	}
	switch {
	case !startable:
		effect = "make room for one more"
	case q == healthyQueue && p.tally[broken] > 0:
		effect += ", after the broken ones"
	}
	b.account = fmt.Sprintf("%d %s, %s%s. %s would %s.%s",
		b.Used, what, p.pace.describe(p.size), afterColon(list(by)), b.Fix, effect, lifts(b.Until))
	return b
}

func (p *partition) released(members []*member, n int) time.Time {
	return released(members, n, p.tolerance()-p.count(failures))
}

// released returns when time alone will have taken n of the members out of the way, or zero if it never will.
// A soak does so when it ends, and a deadline when it falls, as long as more failures are tolerable.
func released(members []*member, n, tolerable int) time.Time {
	timed := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !m.timed() })
	slices.SortFunc(timed, func(a, b *member) int { return a.due.Compare(b.due) })
	for _, m := range timed {
		if m.standing != soaking {
			if tolerable--; tolerable < 0 {
				continue
			}
		}
		if n--; n == 0 {
			return m.due
		}
	}
	return time.Time{}
}

func lifts(until time.Time) string {
	if until.IsZero() {
		return ""
	}
	return " Time alone lifts this at " + showTime(until) + "."
}
