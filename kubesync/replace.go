package kubesync

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// replace carries out a Refuse or a Delete. If the cause is an immutable change, it first asks the
// server, which may be newer than the plan and take the write. A deleted child is created by a later pass.
func (p *pass) replace(ctx context.Context, c *child, step children.Step) error {
	if step.Action == children.Delete {
		if err := p.permit(ctx, &c.object, step); err != nil {
			return err
		}
	}
	write, isAccepted, err := p.tryInPlace(ctx, c, step)
	switch {
	case isAccepted:
		return p.act(ctx, c, write)
	case step.Action == children.Refuse && !isRace(step, err) && !isOverload(err) && !errors.As(err, &delay{}):
		step.Temporary = step.Temporary || err != nil // the server has not confirmed it
		p.refuse(c, step, refusal(step))
		return nil
	case err == nil:
		err = p.makeWay(ctx, c, step)
	}
	if err != nil {
		return fmt.Errorf("it is not replaced: %w", err)
	}
	p.wrote(ctx, step)
	if c.live, c.whole, c.isVerified = nil, nil, true; p.isPreview {
		p.assumeReplaced(c, step)
	} else {
		p.planner.Wrote(c.index, step, nil)
	}
	p.requeue(soon)
	c.conclude(health.Progressing, "Replacing", "it was deleted, and is created again once it has gone")
	return nil
}

// tryInPlace tries by dry run the write that the plan expects the server to refuse. That refusal is no error.
func (p *pass) tryInPlace(ctx context.Context, c *child, step children.Step) (write children.Step, isAccepted bool, _ error) {
	write, ok := step.InPlace()
	if !ok {
		return step, false, nil
	}
	// What the server allows may depend on the status, as for a suspended Job.
	asked := rejection{versionOf(c.live), step.Wanted, c.note.rejected.at}
	if step.Action == children.Refuse && asked == c.note.rejected && p.now.Sub(asked.at) < lifetime {
		return step, false, nil
	}
	_, err := p.try(ctx, write)
	if apierrors.IsInvalid(err) {
		asked.at = p.now
		c.note.rejected = asked
		return step, false, nil
	}
	if err != nil {
		return step, false, err
	}
	return write, true, nil
}

// makeWay deletes a child, if nothing but the child itself stands in the way of its successor.
func (p *pass) makeWay(ctx context.Context, c *child, step children.Step) error {
	successor, _ := step.Successor()
	create := successor
	if successor.Action == children.Apply {
		// An apply goes to the object that exists. It ends in a conflict there, but only once the server has
		// read the body as an apply, which is stricter than a create. The write in place has shown the same.
		if _, wasTried := step.InPlace(); !wasTried {
			if _, err := p.try(ctx, successor); err != nil && !apierrors.IsConflict(err) && !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) {
				return err
			}
		}
		create.Action, create.Body = children.Create, withoutVersion(successor.Body)
	}
	if _, err := p.try(ctx, create); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if c.kind.GroupKind() == statefulSetKind {
		if err := p.growPVCs(ctx, c.live, successor.Body); err != nil {
			return err
		}
	}
	_, err := p.write(ctx, &c.object, step)
	return err
}

// assumeReplaced tells the planner of a preview what a replacement would leave.
func (p *pass) assumeReplaced(c *child, step children.Step) {
	if successor, ok := step.Successor(); ok && !c.Paused {
		p.planner.Wrote(c.index, step, nil)
		p.planner.Wrote(c.index, successor, nil)
	}
}

func withoutVersion(body []byte) []byte {
	var object unstructured.Unstructured
	_ = object.UnmarshalJSON(body) // the plan has made it
	object.SetResourceVersion("")
	body, _ = object.MarshalJSON()
	return body
}
