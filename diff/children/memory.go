package children

import (
	"encoding/json"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Memory is what a [Planner] has learned about a child, for the next pass. The zero Memory knows nothing.
// It holds digests and no secret, and is of no use to another process.
type Memory struct {
	// CreatedIn numbers the pass that created the child, from 1, if the caller keeps that. It tells
	// which of two workloads is newer where creationTimestamp, in whole seconds, cannot.
	CreatedIn int

	uid      string
	admitted []uint64 // by [digestOf]
	settled  settled
	quiet    quiet
	tried    quiet   // the latest state in which a doubt was put to the server
	expiring uint64  // the digest of a desired Job whose stored form has a TTL
	handedOn carried // by an object that was deleted to be replaced
}

// settled records that a live object needs no write. It spares a cache without managedFields the next read.
type settled struct {
	receipt diff.Receipt
	// A CRD may have changed, and a Go type may lack a field that has. So for a custom resource these must match too.
	withoutCRD diff.Receipt
	generation int64
}

// quiet is all that a Keep was decided on. While it stays the same, the child is not judged again.
type quiet struct {
	uid, resourceVersion string
	desired              uint64
	marks                marks
	isScaled             bool
}

func (p *Planner) quiet(d *draft) quiet {
	if d.Fingerprint == 0 || d.live.uid() == "" {
		return quiet{}
	}
	return quiet{d.live.uid(), d.live.resourceVersion(), d.Fingerprint, d.marks, p.scaled[d.desired.Ref]}
}

// Lapsed returns m without the shortcuts that rest on a CRD or on admission as they were. Use it now and then.
func (m Memory) Lapsed() Memory {
	m.settled, m.quiet = settled{}, quiet{}
	return m
}

func (m *Memory) admits(c compare.Change) bool { return slices.Contains(m.admitted, digestOf(c)) }

func (m *Memory) admit(live *object, changes []compare.Change) {
	m.uid, m.admitted = live.uid(), nil
	for _, c := range changes {
		m.admitted = append(m.admitted, digestOf(c))
	}
}

// Recall gives the planner what an earlier one has learned about an object, desired or not.
func (p *Planner) Recall(ref Ref, m Memory) {
	live := p.live(ref)
	if live == nil || live.uid() != m.uid {
		m.admitted = nil
	}
	if c := p.byRef[ref]; c != nil {
		c.memory = m
	} else if live != nil {
		live.createdIn = m.CreatedIn
	}
}

// Remember returns what to keep of a child until the next pass.
//
// If the server was asked about the child, pass the live object as the cache will have it, such as in a Go type:
// the next pass then needs no request. That costs about as much as a judgement, so otherwise pass nil.
func (p *Planner) Remember(i int, cached any) (m Memory) {
	var err error
	defer view.Recover("children", &err)
	c := &p.children[i]
	m = c.memory
	m.quiet = quiet{}
	if c.action == Keep && !c.wasWritten {
		m.quiet = c.quiet
	}
	if c.live == nil || cached == nil {
		return m
	}
	m.settled = settled{}
	if len(c.excused) > 0 && !c.wasWritten {
		m.admit(c.live, c.excused)
	}
	// Objects of a fake client have no UID to tell them apart.
	if c.action == Keep && c.live.uid() != "" {
		m.settled = p.draft(c).settle(cached)
	}
	return m
}

func (d *draft) settle(live any) (s settled) {
	s.receipt, _ = diff.NewReceipt(d.wanted, live, normalize.Rule(d.rules)) // after an error it covers nothing
	if d.desired.builtIn() == nil {
		s.withoutCRD, _ = diff.NewReceipt(d.wanted, live, normalize.Rule(d.rules.WithoutCRDs()))
		s.generation = number(value.Of(live).Resolve(), "metadata", "generation")
	}
	return s
}

// IsSettled reports whether the child's latest step was a Keep that its Memory vouches for.
// Any other step for a custom resource may rest on a CRD that has changed since it was read.
func (p *Planner) IsSettled(i int) bool { return p.children[i].isSettled }

func (p *Planner) isCovered(d *draft) bool {
	if has := d.memory.settled; has != (settled{}) && has.receipt != (diff.Receipt{}) && has == d.settle(d.live.given) {
		d.isSettled = true
		return true
	}
	receipt, covered := p.policy.Receipts[d.live.uid()]
	if covered {
		covered, _ = receipt.Covers(d.desired.given, d.live.given, normalize.Rule(d.child.rules)) // the judgement reports what cannot be read
	}
	return covered
}

// Wrote tells that the server has taken a child's step, or one that came with it, and returns the step as the answer
// shows it: without the changes that admission undid, and as a Keep if that was all of them.
//
// For a preview, pass the answer to a dry run, or nil to assume that the body is stored as it is.
func (p *Planner) Wrote(i int, step Step, answer any) (done Step) {
	c := &p.children[i]
	defer view.Recover("children", &c.err)
	done, before := step, c.live
	c.wasWritten = true
	if step.Action == Delete {
		c.memory = Memory{handedOn: step.successor.carried}
		p.setLive(c.desired.Ref, nil)
		return done
	}
	isAssumed := answer == nil
	if isAssumed {
		_ = json.Unmarshal(step.Body, &answer)
	}
	if c.err = p.See(c.desired.Ref, answer); c.err != nil || step.Action == Patch {
		return done
	}
	c.memory.handedOn = carried{}
	p.draft(c).noteExpiry()
	if !c.isGated {
		c.action = Keep
	}
	left, ok := p.leftIn(c, answer)
	c.memory.admit(c.live, left)
	if !ok || isAssumed || before == nil || step.found == nil {
		return done
	}

	made := *step.found
	made.Changes = slices.DeleteFunc(slices.Clone(made.Changes), c.memory.admits)
	made.Restarts = restarted(before, c.live)
	if len(made.Changes) == 0 && !step.found.Empty() && !made.Restarts {
		done.Action, done.Why, made = Keep, "the server stores what it stored before", judge.Findings{}
	}
	return done.reporting(made)
}

// restarted reports whether a write has replaced a workload's pods, or a Pod's containers.
func restarted(before, after *object) bool {
	if after.groupKind() == podKind {
		return !slices.Equal(before.images(), after.images())
	}
	if !after.rollsOut(after.whole) {
		return false
	}
	only := func(o *object) value.Value {
		return value.Of(map[string]any{"apiVersion": o.apiVersion, "kind": o.Kind, "metadata": map[string]any{"name": o.Name}}).With(o.template(), usualTemplate...)
	}
	same, _ := diff.Equal(only(before), only(after), asSent(rule.Rule{})) // what cannot be compared is announced
	return !same
}

func (o *object) images() (images []string) {
	for _, list := range containerLists {
		visit(o.whole, []string{"spec", list, "image"}, func(image value.Value) { images = append(images, image.Text()) })
	}
	return images
}
