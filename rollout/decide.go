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
// a rollout that is stuck is not an error. The time is needed only for soaks and deadlines.
func Decide(s Strategy, state State, now time.Time) (Plan, error) {
	d, err := newDecider(&s, &state, now)
	if err != nil {
		return Plan{}, fmt.Errorf("rollout: %w", err)
	}
	if state.Repair == state.Revision {
		for _, p := range d.partitions {
			p.repair()
		}
	}
	for _, p := range d.partitions {
		d.proofs += p.tally[done]
	}
	for _, p := range d.partitions {
		d.advance(p)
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

	gates   []*Block // what closes the gates met so far
	proofs  int      // members that are done, in all partitions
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
		judge: judge{policy, state.Revision, now},
		plan:  Plan{Passed: map[string]string{}, revision: state.Revision, deadline: policy.deadline},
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

// advance starts what may start in p, tells its other members what holds them, and judges its gate.
func (d *decider) advance(p *partition) {
	reached := len(d.gates) == 0
	if reached && p.mayStart() {
		d.proofs -= p.tally[done]
		p.fill()
		d.proofs += p.tally[done]
	}
	holds := d.holds(p)
	d.hold(p, holds)

	passed := p.open() && (reached || p.recorded)
	if passed && (p.size > 0 || p.recorded) {
		d.plan.Passed[p.name] = d.revision
	}
	d.plan.Partitions = append(d.plan.Partitions, PartitionStatus{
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
	if !p.open() && p.name != restName && len(d.gates) < maxInherited {
		d.gates = append(d.gates, d.gateBlocks(p, holds)...)
		d.gates = d.gates[:min(len(d.gates), maxInherited)]
	}
	if d.trouble == "" && p.troubled() {
		d.trouble = "partition " + showName(p.name) + " has " + list(p.find(failures|1<<silent)) + "."
	}
}

func (d *decider) couldPassOver(p *partition) bool {
	provedElsewhere := d.proofs > p.tally[done] || len(d.plan.Passed) > 0
	return provedElsewhere && p.heldOnlyByFailures()
}

// hold gives each waiting member of p its blocks. Members that are held alike share one slice.
func (d *decider) hold(p *partition, h holds) {
	slotless := slices.Concat(d.gates, h.approval)
	byStanding := [...][]*Block{
		outdated: slices.Clip(slices.Concat(slotless, h.healthy)),
		broken:   slices.Clip(slices.Concat(slotless, h.broken)),
	}
	for _, m := range p.members {
		if !m.standing.in(waiting) {
			continue
		}
		if m.blocks = slices.Clip(slotless); m.needsSlot() {
			m.blocks = byStanding[m.standing]
		}
		d.plan.cause = cmp.Or(d.plan.cause, m.blocks[0].account)
	}
}

// conclude writes the decisions, and what follows from all of them together.
func (d *decider) conclude() {
	plan := &d.plan
	plan.Targets = make([]Decision, len(plan.members))
	moving := false
	for i := range plan.members {
		m := &plan.members[i]
		plan.Targets[i] = Decision{Name: m.name, Partition: m.rule.name, Reason: m.reason(), Blocks: m.blocks}
		if m.assigned {
			plan.Update = append(plan.Update, m.name)
		}
		if m.timed() && (plan.Recheck.IsZero() || m.due.Before(plan.Recheck)) {
			plan.Recheck = m.due
		}
		moving = moving || m.moving()
	}

	plan.cause = cmp.Or(plan.cause, d.trouble)
	switch {
	case moving:
		plan.Phase = PhaseProgressing
	case plan.cause != "":
		plan.Phase = PhaseStuck
	default:
		plan.Phase = PhaseDone
	}
}
