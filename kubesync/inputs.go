package kubesync

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/steady/steady/diff/children"
)

// readInputs gets the inputs of a child that this pass has not read yet.
func (p *pass) readInputs(ctx context.Context, c *child) error {
	for _, ref := range p.planner.Inputs(c.index) {
		if p.find(ref) != nil {
			continue
		}
		o := p.other(p.kind(corev1.SchemeGroupVersion.WithKind(ref.Kind)), ref)
		if err := p.readInput(ctx, o); err != nil {
			delete(p.others, ref) // so that the next child to ask does not take it for missing
			return failed("its input "+ref.String(), err, nil)
		}
	}
	return nil
}

func (p *pass) readInput(ctx context.Context, o *object) error {
	if err := p.fetch(ctx, o); err != nil {
		return err
	}
	if o.live != nil || o.note.kind == nil && p.now.Sub(o.note.absent) < lifetime {
		return p.planner.See(o.ref, o.stored())
	}
	err := p.reread(ctx, o)
	if o.live != nil {
		p.requeue(later) // the cache may have a selector, and then no watch shows its changes
	}
	return err
}

// verifyInputs reads inputs past the cache, and reports whether it did. Before a write it reads
// all, so that pods never restart for content that is out of date, and before a wait those that are missing.
func (p *pass) verifyInputs(ctx context.Context, c *child, step children.Step) (hasRead bool, _ error) {
	writes := isWrite(step) && step.Action != children.Patch
	if !c.RestartsOnChange || !writes && (step.Action != children.Wait || !step.Poll) {
		return false, nil
	}
	for _, ref := range p.planner.Inputs(c.index) {
		o, input := p.find(ref), p.byRef[ref]
		if o == nil || o.isVerified || !writes && (o.live != nil || input != nil) || input != nil && input.isOver {
			continue
		}
		var err error
		if input == nil {
			err = p.reread(ctx, o)
		} else if err = p.refresh(ctx, input); err == nil && p.planner.Step(input.index).Action != children.Keep {
			p.run(ctx, input) // another writer has changed it since its own step
		}
		if err != nil {
			return false, failed("its input "+ref.String(), err, nil)
		}
		hasRead = true
	}
	return hasRead, nil
}
