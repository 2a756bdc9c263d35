package children

import (
	"fmt"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// A Planner decides one pass, a child at a time, and is told what came of each step. So a workload can follow its
// ConfigMap within the pass, and what admission does is learned. Package kubesync drives one; its users need none.
//
// For each index in [Planner.Order], take [Planner.Step], carry it out, and call [Planner.Wrote] or [Planner.Hold].
// Then carry out [Planner.Prune]. An index is a child's position in desired.
type Planner struct {
	policy   Policy
	rules    rule.Rule
	kinds    kindsByGoType
	children []child
	byRef    map[Ref]*child
	others   map[Ref]*object // live, and not desired
	scaled   map[Ref]bool    // by a desired autoscaler

	seen map[Ref]bool // past any cache

	ownerLabel string
	witness    *string // see [Planner.witnessFor]
	isOffline  bool    // nobody will try a write by dry run, or tell what came of it
}

// child is a desired object, the live one if that exists, and what this pass has found out.
type child struct {
	Child
	index   int
	desired object
	rules   rule.Rule
	err     error // why it cannot be judged

	live   *object
	first  *object // live, before this pass wrote it
	memory Memory
	admission
	progress
}

// NewPlanner takes the same as [Decide], and returns the same errors.
func NewPlanner(p Policy, desired, live []any, rules ...normalize.Rule) (_ *Planner, err error) {
	defer view.Recover("children", &err)
	planner := &Planner{
		policy: p, kinds: kindsByGoType{}, children: make([]child, len(desired)),
		byRef: make(map[Ref]*child, len(desired)), others: map[Ref]*object{}, scaled: map[Ref]bool{}, seen: map[Ref]bool{},
	}
	if err := planner.gather(desired, live, rules); err != nil {
		return nil, fmt.Errorf("children: %w", err)
	}
	return planner, nil
}

func (p *Planner) gather(desired, live []any, rules []normalize.Rule) error {
	if err := p.policy.validate(); err != nil {
		return err
	}
	shared, err := normalize.Compile(rules...)
	if err != nil {
		return err
	}
	p.rules = rule.Rule(shared)
	for i, x := range desired {
		c := &p.children[i]
		c.index = i
		if err := p.want(c, asChild(x)); err != nil {
			return fmt.Errorf("desired[%d]: %w", i, err)
		}
		if twin := p.byRef[c.desired.Ref]; twin != nil {
			return fmt.Errorf("desired[%d] and desired[%d] are both %v", twin.index, i, c.desired.Ref)
		}
		p.byRef[c.desired.Ref] = c
	}
	objects := make([]object, len(live))
	for i, x := range live {
		o := &objects[i]
		if *o, err = p.kinds.object(x, p.rules); err != nil {
			return fmt.Errorf("live[%d]: %w", i, err)
		}
		if p.live(o.Ref) == nil {
			p.setLive(o.Ref, o)
		}
	}
	if p.policy.OwnerName == (Ref{}) && len(p.children) > 0 {
		p.policy.OwnerName = p.children[0].desired.controllerName()
	}
	p.ownerLabel = p.policy.OwnerName.Label()
	return nil
}

func (p *Planner) want(c *child, given Child) (err error) {
	if c.Child, c.rules, c.err = given, p.rules, nil; len(given.Rules) > 0 {
		var compiled normalize.Rule
		if compiled, c.err = normalize.Compile(append([]normalize.Rule{normalize.Rule(p.rules)}, given.Rules...)...); c.err == nil {
			c.rules = rule.Rule(compiled)
		}
	}
	if c.desired, err = p.kinds.object(given.Object, c.rules); err != nil {
		return err
	}
	if !c.desired.isControlledBy(p.policy.Owner) {
		return fmt.Errorf("%v has no controller reference to Policy.Owner", c.desired.Ref)
	}
	for _, target := range c.desired.references(scaleLinks) {
		p.scaled[target.Ref] = true
	}
	return nil
}

// live returns what is stored under a name, desired or not, or nil.
func (p *Planner) live(ref Ref) *object {
	if c := p.byRef[ref]; c != nil {
		return c.live
	}
	return p.others[ref]
}

func (p *Planner) setLive(ref Ref, o *object) {
	switch c := p.byRef[ref]; {
	case c != nil:
		c.live, c.verdict = o, health.Verdict{}
		if !c.wasWritten {
			c.first = o
		}
	case o == nil:
		delete(p.others, ref)
	default:
		if was := p.others[ref]; was != nil {
			o.createdIn = was.createdIn
		}
		p.others[ref] = o
	}
}

// See tells what is stored under a name, as read past any cache. Live is nil if there is nothing.
// Steps that were taken before do not change. It is an error if live is no object.
func (p *Planner) See(ref Ref, live any) (err error) {
	defer view.Recover("children", &err)
	p.seen[ref] = true
	if live == nil {
		p.setLive(ref, nil)
		return nil
	}
	o, err := p.kinds.object(live, p.rules)
	if err != nil {
		return fmt.Errorf("children: %v: %w", ref, err)
	}
	o.Ref, o.isComplete = ref, true
	p.setLive(ref, &o)
	return nil
}

// Want puts another desired object of the same name in a child's place. If it is none, the child is refused.
func (p *Planner) Want(i int, desired Child) {
	c := &p.children[i]
	defer view.Recover("children", &c.err)
	next := *c
	if c.err = p.want(&next, asChild(desired)); c.err == nil {
		*c = next
	}
}

// Step decides what to do with a child, from what is known now. Ask again after [Planner.See], a Patch or a trial.
func (p *Planner) Step(i int) Step {
	c := &p.children[i]
	step, err := p.decide(c)
	if err != nil {
		step, c.holdsPruning = c.step(Refuse, err.Error()), true
	}
	c.action = step.Action
	return step
}

// Hold tells that a child is not known to be as desired, such as after a failed request.
// What needs it waits, and nothing is pruned.
func (p *Planner) Hold(i int) {
	p.children[i].action, p.children[i].holdsPruning = Wait, true
}

// Skip tells that the server does not serve the kind of an [Optional] child.
func (p *Planner) Skip(i int) {
	c := &p.children[i]
	c.action, c.verdict = Keep, health.Verdict{Object: c.desired.String(), State: health.Ready}
}

// Health returns the health of what is stored under a child's name. A custom
// resource whose CRD has no status field is Ready once it exists.
func (p *Planner) Health(i int) health.Verdict { return p.health(&p.children[i]) }

func (p *Planner) health(c *child) health.Verdict {
	switch {
	case c.verdict.State != "":
	case c.live == nil:
		c.verdict = health.Verdict{Object: c.desired.String(), State: health.Progressing, Reason: "Missing", Message: "it does not exist"}
	default:
		c.verdict, _ = health.Of(c.live.given, p.policy.Probes...) // what cannot be read is Unknown, with the cause
		if c.verdict.State == health.Unknown && c.hasNoStatus() && !p.isProbed(c) {
			c.verdict = health.Verdict{Object: c.verdict.Object, State: health.Ready}
		}
	}
	return c.verdict
}

func (c *child) hasNoStatus() bool {
	t := schemaOf(c.desired.whole, c.rules)
	return t != nil && t.Closed && t.Field("status") == nil
}

func (p *Planner) isProbed(c *child) bool {
	for _, probe := range p.policy.Probes {
		if (groupKind{probe.Group, probe.Kind}) == c.desired.groupKind() {
			return true
		}
	}
	return false
}

func (c *child) step(action Action, why string) Step {
	step := c.desired.step(action, why)
	step.UID, step.ResourceVersion = "", "" // desired may have been copied from a live object
	if c.live != nil {
		step.UID, step.ResourceVersion = c.live.uid(), c.live.resourceVersion()
	}
	return step
}
