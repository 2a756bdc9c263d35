package kubesync

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// prune carries out the steps for the objects that are to go.
func (p *pass) prune(ctx context.Context, decide func() []children.Step) {
	steps := decide()
	for p.rereadAll(ctx, steps) {
		steps = decide()
	}
	isHeld := p.isUnlisted || p.isIncomplete && !p.isOwnerLeaving()
	for _, step := range steps {
		switch {
		case step.Action == children.Reread: // the failure is recorded
		case step.Action == children.Wait && step.Unless == nil:
			p.await(nil, step)
		case isHeld && step.Action != children.Patch:
			step.Why = "it is no longer desired, but nothing is pruned until every child is in place"
			p.wait(nil, step)
		default:
			if err := p.remove(ctx, step, decide); err != nil {
				p.fail(nil, step, err)
			}
		}
	}
}

// rereadAll carries out the Reread steps, and reports whether there were some and all succeeded.
func (p *pass) rereadAll(ctx context.Context, steps []children.Step) (again bool) {
	for _, step := range steps {
		if step.Action != children.Reread {
			continue
		}
		o := p.find(step.Ref())
		if o == nil {
			o = p.other(p.kind(schema.FromAPIVersionAndKind(step.APIVersion, step.Kind)), step.Ref())
		}
		err := p.reread(ctx, o)
		if isNotServed(err) { // it has gone with its CRD
			err = p.planner.See(o.ref, nil)
		}
		if err != nil {
			p.isUnlisted = true
			p.fail(nil, step, err)
			return false
		}
		o.keepWhole()
		again = true
	}
	return again
}

func (p *pass) find(ref children.Ref) *object {
	if c := p.byRef[ref]; c != nil {
		return &c.object
	}
	return p.others[ref]
}

// remove deletes an unwanted object. After a conflict it decides again on what the server holds.
func (p *pass) remove(ctx context.Context, step children.Step, decide func() []children.Step) error {
	if pending, ok := step.Pending(); ok {
		if err := p.confirmEmpty(ctx, step.Unless); err != nil {
			return fmt.Errorf("it is no longer desired, but %w", err)
		}
		step = pending
	}
	o := p.find(step.Ref())
	for range maxAttempts {
		_, err := p.write(ctx, o, step)
		switch {
		case err == nil:
			p.wrote(ctx, step)
			return nil
		case apierrors.IsNotFound(err): // the cache lags, and it has gone already
			o.note.deleted, o.note.changed, o.note.kind = versionOf(o.live).uid, p.now, nil
			return nil
		case !apierrors.IsConflict(err):
			return err
		}
		if err := p.reread(ctx, o); err != nil {
			return err
		}
		again := false
		for _, next := range decide() {
			if next.Ref() == step.Ref() && next.Action == children.Delete && next.UID == step.UID {
				step, again = next, true
			}
		}
		if !again {
			break
		}
	}
	return errConflict
}

// confirmEmpty returns a reason to wait, unless the server has nothing for any of the queries.
func (p *pass) confirmEmpty(ctx context.Context, queries []children.Query) error {
	for _, q := range queries {
		if err := p.stopped(ctx); err != nil {
			return err
		}
		selector, err := labels.Parse(q.LabelSelector)
		if err != nil {
			return err
		}
		list := p.kind(schema.FromAPIVersionAndKind(q.APIVersion, q.Kind)).unstructuredList()
		err = p.reader.List(ctx, list, client.InNamespace(q.Namespace), client.MatchingLabelsSelector{Selector: selector}, client.Limit(1))
		switch {
		case isNotServed(err) && q.Namespace != "": // a retained object has gone with its CRD
		case isOverload(err):
			return failed("listing "+q.Kind, err, nil)
		case err != nil:
			return delay{failed("listing "+q.Kind, err, nil).Error(), later}
		case len(list.Items) > 0:
			item := &list.Items[0]
			return delay{fmt.Sprintf("%v would go with it", children.Ref{Kind: q.Kind, Namespace: item.GetNamespace(), Name: item.GetName()}), later}
		case list.GetContinue() != "":
			return delay{fmt.Sprintf("a %s may go with it", q.Kind), later}
		}
	}
	return nil
}
