package kubesync

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// replace deletes a child for a later pass to create, once the server has
// confirmed by dry run that it refuses the write and would take the new object.
func (p *pass) replace(ctx context.Context, c *child, step children.Step) {
	if write, ok := step.InPlace(); ok {
		switch _, err := p.send(ctx, write, metav1.DryRunAll); {
		case err == nil:
			p.runStep(ctx, c, write)
			return
		case !apierrors.IsInvalid(err):
			p.fail(c, step, notReplaced(err))
			return
		}
	}

	successor, err := p.tryCreate(ctx, c)
	if err == nil && c.key.GroupKind == statefulSetKind {
		err = p.growClaims(ctx, c.live, successor)
	}
	if err == nil {
		_, err = p.send(ctx, step)
	}
	if err != nil {
		p.fail(c, step, notReplaced(err))
		return
	}
	p.wrote(ctx, step)
	p.memory.outdate(c.cached)
	p.requeue(soon)
	c.conclude(health.Progressing, "Replacing", "it was deleted, and is created again once it has gone")
}

func notReplaced(err error) error { return fmt.Errorf("it is not replaced: %w", err) }

// tryCreate returns the body of c's successor, if nothing but c itself stands in its way.
func (p *pass) tryCreate(ctx context.Context, c *child) ([]byte, error) {
	// An apply would go to the object that exists, so this is a create under either policy.
	policy := p.policy
	policy.Owner, policy.Apply = string(p.reference.UID), false
	plan, err := children.Decide(policy, []any{c.desired}, nil, c.allRules()...)
	if err != nil {
		return nil, err
	}
	create := plan.Steps[0]
	if _, err := p.send(ctx, create, metav1.DryRunAll); err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, err
	}
	return create.Body, nil
}
