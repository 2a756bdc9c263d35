package rollout

// A partition is a rule with its members, and the arithmetic of pace and gate.
type partition struct {
	*rule
	members []*member          // sorted by name
	tally   [standingCount]int // exempt members aside
	size    int                // likewise
	down    int                // members that count against maxUnavailableTotal
	holds   holds

	nameFound bool // one of the rule's names exists, here or in another partition
	approved  bool
	recorded  bool // State.Passed holds it for this revision
}

func (p *partition) add(m *member) {
	p.members = append(p.members, m)
	p.record(m, +1)
}

// record counts m in or out.
func (p *partition) record(m *member, sign int) {
	if m.exempt {
		return
	}
	p.tally[m.standing] += sign
	p.size += sign
	if m.countsInTotal() {
		p.down += sign
	}
}

func (p *partition) count(set standings) int {
	n := 0
	for s := range standingCount {
		if s.in(set) {
			n += p.tally[s]
		}
	}
	return n
}

// find returns the members that count counts.
func (p *partition) find(set standings) []*member {
	found := make([]*member, 0, p.count(set))
	for _, m := range p.members {
		if len(found) == cap(found) {
			break
		}
		if !m.exempt && m.standing.in(set) {
			found = append(found, m)
		}
	}
	return found
}

func (p *partition) slots() int     { return p.pace.of(p.size) }
func (p *partition) tolerance() int { return p.tolerate.of(p.size) }

// excess is the number of failures that are not tolerated.
func (p *partition) excess() int { return max(0, p.count(failures)-p.tolerance()) }

// A queue is one of the two lines in which members wait for a slot.
type queue struct {
	standing standing
	holders  standings // who fills the slots, beside the failures in excess
}

var (
	// Updating a broken member makes nothing unavailable, so only those on trial stand in its way.
	brokenQueue  = queue{broken, onTrial}
	healthyQueue = queue{outdated, onTrial | 1<<absent | 1<<broken}
)

func (p *partition) used(q queue) int  { return p.count(q.holders) + p.excess() }
func (p *partition) free(q queue) int  { return p.slots() - p.used(q) }
func (p *partition) full(q queue) bool { return p.free(q) <= 0 }

// needsSlot is false for a member that is not counted, or that an assignment finishes.
func (m *member) needsSlot() bool { return !m.exempt && m.next != done }

// fill assigns the revision to as many members as the pace allows, the broken ones first. Of the healthy ones, at
// most spare take a slot.
func (p *partition) fill(spare int) {
	p.serve(brokenQueue, p.free(brokenQueue))
	p.serve(healthyQueue, min(p.free(healthyQueue), spare))
}

func (p *partition) serve(q queue, free int) {
	for _, m := range p.members {
		switch {
		case m.standing != q.standing:
		case !m.needsSlot():
			p.assign(m)
		case free > 0:
			p.assign(m)
			free--
		}
	}
}

// repair assigns the revision to every broken member.
func (p *partition) repair() {
	for _, m := range p.members {
		if m.standing == broken {
			p.assign(m)
		}
	}
}

func (p *partition) assign(m *member) {
	p.record(m, -1)
	m.standing, m.assigned, m.down = m.next, true, false
	p.record(m, +1)
}

func (p *partition) mayStart() bool  { return !p.manual || p.approved }
func (p *partition) namesGone() bool { return len(p.names) > 0 && !p.nameFound }

// open reports whether the gate after p is open. Proved means that some target, here or elsewhere, has proved the revision.
func (p *partition) open(proved bool) bool {
	switch {
	case p.recorded:
		return p.count(faults) <= p.tolerance()
	case p.size == 0: // Perhaps its selector is misspelt, which must not skip an approval or the only soak.
		return !p.namesGone() && (p.approved || !p.manual && (proved || p.soak.length == 0))
	}
	return p.excess() == 0 && p.count(held|underway|offline) == 0 && p.tally[done] > 0
}

// heldOnlyByFailures reports whether failures are all that closes a closed gate. Members may still be waiting, but only
// because failures fill every slot.
func (p *partition) heldOnlyByFailures() bool {
	if p.count(failures) == 0 || p.count(1<<early|underway|offline) > 0 {
		return false
	}
	failuresFillSlots := p.slots() > 0 && p.excess() >= p.slots()
	return p.count(waiting) == 0 || p.mayStart() && failuresFillSlots
}

// troubled reports whether the revision's outcome here needs attention, even if nobody waits for it.
func (p *partition) troubled() bool {
	proved := p.tally[done] > 0 || p.recorded
	onlyFailed := p.count(faults) > 0 && !proved
	return p.tally[silent] > 0 || p.count(faults) > p.tolerance() || onlyFailed
}
