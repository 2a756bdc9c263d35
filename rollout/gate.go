package rollout

import (
	"fmt"
	"slices"
)

// gateBlocks says why the gate after p is closed, the gravest cause first. It never returns none.
func (d *decider) gateBlocks(p *partition) []*Block {
	switch {
	case p.size == 0 && p.namesGone():
		return []*Block{p.namesBlock()}
	case p.size == 0:
		return []*Block{d.emptyBlock(p)}
	}
	var blocks []*Block
	if p.excess() > 0 {
		blocks = append(blocks, d.tolerateBlock(p))
	}
	blocks = append(blocks, d.offlineBlocks(p)...)
	if p.count(held) > 0 {
		blocks = append(blocks, p.holds.approval...)
		if len(blocks) == 0 && p.count(underway) == 0 {
			blocks = slices.Concat(p.holds.broken, p.holds.healthy) // nothing will free a slot, so the pace is the cause
		}
		blocks = append(blocks, p.holds.total...)
	}
	// A member that waits for an approval, say, is not listed again as unfinished.
	if p.tally[updating] > 0 || p.count(waiting) > 0 && len(blocks) == 0 {
		blocks = append(blocks, p.unfinishedBlock())
	}
	if p.tally[soaking] > 0 {
		blocks = append(blocks, p.soakBlock())
	}
	if p.tally[early] > 0 {
		blocks = append(blocks, p.windowsBlock())
	}
	if len(blocks) == 0 {
		blocks = append(blocks, d.unprovedBlock(p))
	}
	if d.couldPassOver(p) && d.passOver.n > 0 {
		blocks = append(blocks, d.passOverBlock(p))
	}
	return blocks
}

// canProve reports whether a member has proved the revision or is in line to. If not, no leniency opens the gate.
func (p *partition) canProve() bool { return p.count(held|underway|1<<done) > 0 }

// closedByIgnore reports whether excusing every offline member would leave p with nobody to prove the revision, and
// no failure for which to pass over it.
func (p *partition) closedByIgnore() bool {
	return !p.recorded && !p.canProve() && !slices.ContainsFunc(p.find(failures), func(m *member) bool { return !m.offline })
}

// closed sets the Fix of a gate's block, and words it: "partition canary has 1 soaking. For now, wait."
func (p *partition) closed(b *Block, has, fix, advice string) *Block {
	b.Fix = fix
	b.account = fmt.Sprintf("partition %s has %s. %s.%s", showName(p.name), has, fmt.Sprintf(advice, fix), lifts(b.Until))
	return b
}

// Advice is a sentence around a Fix.
const (
	toOpen       = "To open its gate, %s"
	wouldPassBy  = "%s would pass over it"
	wouldExcuse  = "%s would excuse that"
	toGoOn       = "For now, %s"
	repairAction = "repair the failed targets, or roll out another revision"
	returnAction = "bring the offline targets back"
)

func (p *partition) namesBlock() *Block {
	b := p.block(p.path+".names", nil)
	b.By, b.Used = slices.Clone(p.names), len(p.names)
	has := fmt.Sprintf("none of the targets that it names (%s): %s", b.Setting, abridge(len(p.names), func(i int) string {
		return showName(p.names[i])
	}))
	return p.closed(b, has, "restore one of them, name another, or remove the partition", toOpen)
}

// emptyBlock is for a partition without members that has a soak or needs an approval.
func (d *decider) emptyBlock(p *partition) *Block {
	b := p.block(p.soak.setting, nil)
	if p.manual {
		b.Setting = p.path + ".manual"
	}
	has := "no members, since nobody matches it"
	if len(p.members) > 0 {
		has = "only exempt members, since nobody else matches it"
	}
	return p.closed(b, fmt.Sprintf("%s (%s)", has, b.Setting), d.approveAction(p), "If that is intended, %s")
}

func (d *decider) approveAction(p *partition) string {
	return fmt.Sprintf("approve revision %s for partition %s", showName(d.revision), showName(p.name))
}

func (d *decider) tolerateBlock(p *partition) *Block {
	by := p.find(failures)
	b := p.block(p.tolerate.setting, by)
	b.Limit = p.tolerance()
	what := "failed"
	if p.tally[gone] > 0 {
		what = "failed or offline"
	}
	has := fmt.Sprintf("%d %s, %s: %s", b.Used, what, p.tolerate.describe(p.size), list(by))
	switch {
	case p.canProve():
		return p.closed(b, has, fmt.Sprintf("%s: %d", b.Setting, b.Used), wouldExcuse)
	case d.couldPassOver(p):
		return p.closed(b, has, d.passOverFix(), wouldPassBy)
	case p.count(faults) == 0:
		return p.closed(b, has, returnAction, toOpen)
	}
	return p.closed(b, has, repairAction, toOpen)
}

// offlineBlocks are for the offline members that are not excused, and do not count against tolerate yet.
func (d *decider) offlineBlocks(p *partition) (blocks []*Block) {
	groups := []standings{offline}
	if d.deadline.length > 0 { // Then tolerate will cover those that have the revision, so they get other advice.
		groups = []standings{1 << absent, offline &^ (1 << absent)}
	}
	for _, group := range groups {
		if by := p.find(group); len(by) > 0 {
			blocks = append(blocks, d.offlineBlock(p, by))
		}
	}
	return blocks
}

func (d *decider) offlineBlock(p *partition, by []*member) *Block {
	b := p.block("offline", by)
	has := fmt.Sprintf("%d offline and not excused: %s", b.Used, list(by))
	if !p.canProve() {
		return p.closed(b, has, returnAction, toOpen)
	}
	b.Until = p.released(by, len(by))
	switch {
	case !slices.ContainsFunc(by, func(m *member) bool { return m.standing != absent }):
		return p.closed(b, has, "offline: "+string(SkipOffline), wouldExcuse)
	case !b.Until.IsZero():
		return p.closed(b, has, "wait for the deadline, after which tolerate covers them", toGoOn)
	case d.deadline.length > 0:
		fix := fmt.Sprintf("raise %s to %d, and wait for the deadline", p.tolerate.setting, p.count(failures)+len(by))
		return p.closed(b, has, fix, toOpen)
	case d.ignoreCloses, !d.proved:
		return p.closed(b, has, returnAction, toOpen)
	}
	return p.closed(b, has, "offline: "+string(IgnoreOffline), wouldExcuse)
}

func (p *partition) unfinishedBlock() *Block {
	by := p.find(waiting | 1<<updating)
	b := p.block(p.path, by)
	if p.count(1<<soaking|1<<done) > 0 {
		b.Until = p.released(by, len(by))
	}
	return p.closed(b, fmt.Sprintf("%d still to finish: %s", b.Used, list(by)), "wait for them to become ready", toGoOn)
}

func (p *partition) soakBlock() *Block {
	by := p.find(1 << soaking)
	b := p.block(p.soak.setting, by)
	b.Until = p.released(by, len(by))
	return p.closed(b, fmt.Sprintf("%d soaking (%s): %s", b.Used, p.soak, list(by)), "wait for the soak to end", toGoOn)
}

// unprovedBlock is for a partition whose members are all paused, excused or tolerated failures.
func (d *decider) unprovedBlock(p *partition) *Block {
	by := p.find(everyone)
	b, has := p.block(p.path, by), "nobody who proved the revision: "+list(by)
	switch {
	case d.couldPassOver(p):
		return p.closed(b, has, d.passOverFix(), wouldPassBy)
	case p.tally[paused] > 0:
		return p.closed(b, has, "resume a paused target", toOpen)
	case p.count(1<<excused|1<<gone) > 0:
		return p.closed(b, has, "bring an offline target back", toOpen)
	}
	return p.closed(b, has, repairAction, toOpen)
}

func (d *decider) passOverBlock(p *partition) *Block {
	b := p.block(d.passOver.setting, p.find(failures))
	b.Used, b.Limit = d.failing, d.passOver.of(len(d.partitions))
	has := fmt.Sprintf("failures and makes %d such partitions, %s", d.failing, d.passOver.describe(len(d.partitions)))
	return p.closed(b, has, d.passOverFix(), wouldPassBy)
}

func (d *decider) passOverFix() string {
	return fmt.Sprintf("%s: %d", d.passOver.setting, d.failing)
}
