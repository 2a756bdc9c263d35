package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/steady/steady/rollout/internal/byname"
)

// Decide works out which targets to hand the revision now, and what holds each of the others.
//
// The plan depends only on the arguments, which are not modified, and not on the order of the targets. Carrying it
// out and deciding again assigns nothing more. An invalid strategy or state is an error that names the field;
// a rollout that is stuck is not an error. The time is needed only for soaks, deadlines and windows.
//
// Within a partition, broken targets go first and then the others, each in order of name. Updating a broken target makes
// nothing unavailable, so only targets that have the revision and have not proved it stand in its way. A target that
// already reports ready on the revision needs no slot unless it must soak.
//
// A target's partition is found through an index of names and matchLabels, and by trying each partition that has
// neither. The rest of the work is linear.
func Decide(s Strategy, state State, now time.Time) (Plan, error) {
	d, err := newDecider(&s, &state, now)
	if err != nil {
		return Plan{}, fmt.Errorf("rollout: %w", err)
	}
	if d.repairing {
		for _, p := range d.partitions {
			p.repair()
		}
	}
	for _, p := range d.partitions {
		d.size += p.size
		d.weigh(p, +1)
	}
	d.noteProof()
	// A later partition can affect an earlier one: it may take or free the last slot under maxUnavailableTotal, or bring
	// the first proof by a target that already runs the revision. So the walk is repeated until neither happens.
	for settled := false; !settled; {
		d.walk = walk{overTotal: d.totalBlocks(), passed: map[string]string{}}
		for _, p := range d.partitions {
			d.advance(p)
		}
		settled = !d.noteProof() && (!d.plan.hasTotal || !d.started)
	}
	for _, p := range d.partitions {
		d.hold(p)
	}
	d.conclude()
	return d.plan, nil
}

// maxInherited bounds the blocks that a target takes from earlier partitions. Without it, a plan's size would be
// quadratic in the number of partitions.
const maxInherited = 32

// A decider walks the partitions in order and writes the plan.
type decider struct {
	judge
	partitions []*partition
	plan       Plan
	repairing  bool // broken members pass gates, approvals and limits
	proved     bool // some target has proved the revision, now or when a gate was recorded

	// The sums of all partitions.
	size, proofs, down int

	walk
}

// A walk is what one round of the partitions has found so far.
type walk struct {
	statuses  []PartitionStatus
	passed    map[string]string
	overTotal []*Block // the block of maxUnavailableTotal as the walk began, or none
	started   bool     // it has assigned the revision

	gates   []*Block // what closes the gates met so far
	failing int      // partitions met so far that maxUnavailablePartitions could pass over
	trouble string   // describes the first partition with failed or silent members, which matter even if nobody waits

	// ignoreCloses means that offline: Ignore is no fix. Say a canary failed and then went offline, and is passed over
	// for that failure. Ignore would excuse it, and leave its partition closed with no failure to pass over.
	ignoreCloses bool
}

func newDecider(s *Strategy, state *State, now time.Time) (*decider, error) {
	policy, err := s.compile()
	if err != nil {
		return nil, err
	}
	if state.Revision == "" {
		return nil, errors.New("revision: is empty")
	}
	d := &decider{
		judge:     judge{policy, state.Revision, now},
		plan:      Plan{revision: state.Revision, offline: policy.offline, deadline: policy.deadline, hasTotal: s.MaxUnavailableTotal != ""},
		repairing: state.Repair == state.Revision,
	}
	for i := range policy.rules {
		r := &policy.rules[i]
		d.partitions = append(d.partitions, &partition{
			rule:     r,
			approved: state.Approved[r.name] == state.Revision,
			recorded: state.Passed[r.name] == state.Revision,
		})
	}
	return d, d.enroll(state.Targets)
}

// enroll makes a member of each target, in order of name.
func (d *decider) enroll(targets []Target) error {
	ranks, err := byname.Rank(targets, func(t *Target) string { return t.Name })
	if err != nil {
		return err
	}
	members := make([]member, len(targets))
	faulty := len(targets) // of several faults, that of the first target by name is reported, whatever the input's order
	for i, rank := range ranks {
		t := &targets[i]
		for _, named := range d.shortlist.Named(t.Name) {
			d.partitions[named].nameFound = true
		}
		var fault error
		if members[rank], fault = d.member(t, &d.rules[d.place(t)]); fault != nil && rank < faulty {
			faulty, err = rank, fault
		}
	}
	for i := range members {
		d.partitions[members[i].rule.index].add(&members[i])
	}
	d.plan.members = members
	return err
}

// weigh counts p in or out of the sums that an assignment changes.
func (d *decider) weigh(p *partition, sign int) {
	d.proofs += sign * p.tally[done]
	d.down += sign * p.down
}

// advance starts what may start in p, finds what holds its other members, and judges its gate.
func (d *decider) advance(p *partition) {
	reached := len(d.gates) == 0
	if reached && p.mayStart() {
		spare, waited := d.spare(), p.count(waiting)
		d.weigh(p, -1)
		p.fill(spare)
		d.weigh(p, +1)
		d.started = d.started || p.count(waiting) < waited
	}
	p.holds = d.holds(p)

	open := p.open(d.proved)
	passed := open && (reached || p.recorded)
	if passed && (p.size > 0 || p.recorded) {
		d.passed[p.name] = d.revision
	}
	d.statuses = append(d.statuses, PartitionStatus{
		Name:           p.name,
		Size:           int32(p.size),
		Done:           int32(p.tally[done]),
		Unavailable:    int32(p.used(healthyQueue)),
		MaxUnavailable: int32(p.slots()),
		Passed:         passed,
	})

	if d.couldPassOver(p) {
		d.ignoreCloses = d.ignoreCloses || p.closedByIgnore()
		if d.failing++; d.failing <= d.passOver.of(len(d.partitions)) {
			return
		}
	}
	if !open && p.name != restName && len(d.gates) < maxInherited {
		d.gates = join(d.gates, d.gateBlocks(p))
		d.gates = d.gates[:min(len(d.gates), maxInherited)]
	}
	if d.trouble == "" && p.troubled() {
		d.trouble = "partition " + showName(p.name) + " has " + list(p.find(failures|1<<silent)) + "."
	}
}

func (d *decider) couldPassOver(p *partition) bool {
	provedElsewhere := d.proofs > p.tally[done] || len(d.passed) > 0
	return provedElsewhere && !p.open(d.proved) && p.heldOnlyByFailures()
}

// hold gives each member of p that is held its blocks. Members that are held alike share one slice.
func (d *decider) hold(p *partition) {
	h := p.holds
	slotless := join(h.gates, h.approval)
	ofBroken, ofHealthy := join(slotless, h.broken), join(join(slotless, h.healthy), h.total)
	for _, m := range p.members {
		switch {
		case !m.standing.in(held):
			continue
		case m.down && d.repairing: // only its window holds it
		case !m.needsSlot():
			m.blocks = slotless
		case m.down:
			m.blocks = ofBroken
		default:
			m.blocks = ofHealthy
		}
		if m.standing == early {
			m.blocks = slices.Clip(slices.Concat([]*Block{p.windowBlock(m)}, m.blocks))
		}
		d.plan.cause = cmp.Or(d.plan.cause, m.blocks[0].account)
	}
}

// join returns blocks and those of more that it lacks, with no room to append to. Only the block of
// maxUnavailableTotal can be in both.
func join(blocks, more []*Block) []*Block {
	blocks = slices.Clip(blocks)
	for _, b := range more {
		if !slices.Contains(blocks, b) {
			blocks = append(blocks, b)
		}
	}
	return slices.Clip(blocks)
}

// conclude writes the decisions, and what follows from all of them together.
func (d *decider) conclude() {
	plan := &d.plan
	plan.Targets = make([]Decision, len(plan.members))
	moving, timed := false, false
	for i := range plan.members {
		m := &plan.members[i]
		plan.Targets[i] = Decision{Name: m.name, Partition: m.rule.name, Reason: m.reason(), Blocks: m.blocks}
		if m.assigned {
			plan.Update = append(plan.Update, m.name)
		}
		if m.timed() && (plan.Recheck.IsZero() || m.due.Before(plan.Recheck)) {
			plan.Recheck = m.due
		}
		moving, timed = moving || m.moving(), timed || m.timed()
	}

	plan.Partitions, plan.Passed, plan.cause = d.statuses, d.passed, cmp.Or(plan.cause, d.trouble)
	if !moving && plan.cause == "" {
		plan.cause = d.unproved()
	}
	switch {
	case moving, timed && plan.cause != "":
		plan.Phase = PhaseProgressing
	case plan.cause != "":
		plan.Phase = PhaseStuck
	default:
		plan.Phase = PhaseDone
	}
}
