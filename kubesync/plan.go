package kubesync

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// plan decides on what the cache has, and again if some of that was worth reading from the server.
func (p *pass) plan(ctx context.Context) []children.Step {
	steps := p.decideAll(false)
	if p.isOwnerLeaving() {
		return steps
	}
	// In this order, since only managedFields may show that a write is due.
	for _, verify := range []func(context.Context, *child, children.Step) bool{p.verifyOwnership, p.verifyDefinition} {
		var again bool
		for _, step := range steps {
			if c := p.byKey[keyOf(step)]; c != nil && verify(ctx, c, step) {
				again = true
			}
		}
		if again {
			steps = p.decideAll(true)
		}
	}
	return steps
}

func (p *pass) isOwnerLeaving() bool { return p.owner.GetDeletionTimestamp() != nil }

// verifyOwnership gets the managedFields that a step needs and the cache lacks, and reports whether it did.
// A write needs them even where its report does not, so as to claim nothing that is another's.
func (p *pass) verifyOwnership(ctx context.Context, c *child, step children.Step) bool {
	isNeeded := step.Action == children.Reread || step.Action == children.Apply || step.Action == children.Update
	if c.live == nil || len(c.live.GetManagedFields()) > 0 || !isNeeded && !p.mayRestOnOldDefinition(c, step) {
		return false
	}
	if err := p.completeOwnership(ctx, c); err != nil {
		p.refuse(c, step, err)
	}
	return true
}

// verifyDefinition reads the CRD that a step rests on, if that may be old, and reports whether it did.
func (p *pass) verifyDefinition(ctx context.Context, c *child, step children.Step) bool {
	if !p.mayRestOnOldDefinition(c, step) {
		return false
	}
	used := c.definition
	c.definition, c.isVerified = p.redefine(ctx, c.kind), true
	return c.definition != used
}

// mayRestOnOldDefinition guards against a CRD that has gained a field since it was read. Under the
// old one a write would leave that field out, and a report would have a note on it but no change.
func (p *pass) mayRestOnOldDefinition(c *child, step children.Step) bool {
	if !c.isDefined() || c.live == nil {
		return false
	}
	if step.Action == children.Keep {
		return len(step.Report.Notes) > 0 && !p.memory.isCovered(c)
	}
	return step.Action == children.Apply || step.Action == children.Update || step.Action == children.Patch
}

// decideAll plans for the children that are still open. One that cannot be judged is refused, and the others go on.
func (p *pass) decideAll(guess bool) []children.Step {
	var open []*child
	for i := range p.children {
		if c := &p.children[i]; c.isOpen() {
			open = append(open, c)
		}
	}
	steps, err := p.decide(open, p.unwanted, guess)
	if err == nil {
		return steps
	}
	open = slices.DeleteFunc(open, func(c *child) bool {
		_, err := p.decide([]*child{c}, nil, guess)
		if err != nil {
			p.refuse(c, c.step(), withoutPlace(err))
		}
		return err != nil
	})
	if steps, err = p.decide(open, p.unwanted, guess); err != nil {
		p.errs = append(p.errs, err)
		for _, c := range open {
			p.wait(c, c.step(), "no plan could be made", 0)
		}
	}
	return steps
}

func (p *pass) decide(some []*child, unwanted []any, guess bool) ([]children.Step, error) {
	policy := p.policy
	policy.Owner, policy.Guess, policy.Receipts = string(p.reference.UID), guess, make(map[string]diff.Receipt, len(some))
	desired, live := make([]any, len(some)), make([]any, 0, len(some)+len(unwanted))
	for i, c := range some {
		desired[i] = children.Child{Object: c.desired, Rules: c.allRules()}
		if c.live == nil {
			continue
		}
		live = append(live, c.live)
		if receipt, ok := p.memory.receiptFor(c); ok {
			policy.Receipts[string(c.live.GetUID())] = receipt
		}
	}
	plan, err := children.Decide(policy, desired, append(live, unwanted...))
	return plan.Steps, err
}

// decideOne returns the next step for a child whose live object is known in full.
func (p *pass) decideOne(c *child) (children.Step, error) {
	steps, err := p.decide([]*child{c}, nil, true)
	if err != nil {
		return c.step(), withoutPlace(err)
	}
	return steps[0], nil
}

// withoutPlace drops the "children: desired[0]:" of an error about a lone child, which is named anyway.
func withoutPlace(err error) error { return cmp.Or(errors.Unwrap(errors.Unwrap(err)), err) }
