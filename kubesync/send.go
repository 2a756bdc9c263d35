package kubesync

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

var jobKind = schema.GroupKind{Group: "batch", Kind: "Job"}

// permit returns a reason why a write must not be sent now.
func (p *pass) permit(ctx context.Context, o *object, step children.Step) error {
	if o.isBehind {
		return errBehind // the cached owner may be as old, and ask for what was just replaced
	}
	if err := p.throttle(ctx, o, step); err != nil {
		return err
	}
	switch {
	case step.Action == children.Delete || step.Adopts:
		return p.confirmOwner(ctx)
	case creates(step) && o.kind.GroupKind() == jobKind:
		return p.confirmRun(ctx, o)
	}
	return nil
}

// confirmRun comes before a Job is created, since an outdated owner may desire one that has run and gone.
func (p *pass) confirmRun(ctx context.Context, job *object) error {
	switch err := p.confirmOwner(ctx); {
	case apierrors.IsForbidden(err): // a first run should not need that right
		return nil
	case err != nil:
		return err
	case job.note.deleted != "" && p.current != nil && p.current.GetResourceVersion() != p.owner.GetResourceVersion():
		return delay{why: ownerChanged, after: soon} // its status may record the run
	}
	return nil
}

// write sends a step if that is permitted, and notes what the cache must come to show.
func (p *pass) write(ctx context.Context, o *object, step children.Step) (*unstructured.Unstructured, error) {
	if err := p.permit(ctx, o, step); err != nil {
		return nil, err
	}
	answer, err := p.send(ctx, step)
	if err != nil {
		if creates(step) && isOverload(err) {
			o.note.kind = o.kind // it may exist all the same
		}
		return nil, err
	}
	o.note.loop.add(step, p.now)
	if !p.isPreview {
		o.kind.unserved.Store(nil)
	}
	o.note.changed, o.note.whole = p.now, nil
	if step.Action == children.Delete {
		o.note.deleted, o.note.kind = types.UID(step.UID), nil
	} else {
		o.note.written = versionOf(answer)
	}
	return answer, nil
}

// send makes a step's request, and returns the answer. A preview only tries it.
func (p *pass) send(ctx context.Context, step children.Step) (*unstructured.Unstructured, error) {
	switch {
	case !p.isPreview:
		return p.request(ctx, step, nil)
	case step.Action == children.Delete:
		return nil, p.stopped(ctx)
	}
	return p.try(ctx, step)
}

// try makes a step's request as a dry run.
func (p *pass) try(ctx context.Context, step children.Step) (*unstructured.Unstructured, error) {
	return p.request(ctx, step, []string{metav1.DryRunAll})
}

// request sends a body as it is, since a Go type could drop a field or add a zero.
func (p *pass) request(ctx context.Context, step children.Step, dryRun []string) (*unstructured.Unstructured, error) {
	k := p.kind(schema.FromAPIVersionAndKind(step.APIVersion, step.Kind))
	object := k.named(step.Namespace, step.Name)
	if step.Action == children.Create || step.Action == children.Update {
		if object.UnmarshalJSON(step.Body) != nil {
			return nil, errors.New("its body is no object") // the decoder's words quote the body
		}
	}
	err := p.stopped(ctx)
	if err != nil {
		return nil, err
	}
	doing, manager := "writing it", p.policy.Manager
	switch {
	case isNotServed(p.unreadable[k]):
		err = p.unreadable[k]
	case step.Action == children.Create:
		err = p.client.Create(ctx, object, &client.CreateOptions{FieldManager: manager, DryRun: dryRun})
	case step.Action == children.Update:
		err = p.client.Update(ctx, object, &client.UpdateOptions{FieldManager: manager, DryRun: dryRun})
	case step.Action == children.Apply:
		patch := client.RawPatch(types.ApplyPatchType, step.Body)
		err = p.client.Patch(ctx, object, patch, &client.PatchOptions{FieldManager: manager, DryRun: dryRun}, client.ForceOwnership)
	case step.Action == children.Patch:
		patch := client.RawPatch(types.JSONPatchType, step.Body)
		err = p.client.Patch(ctx, object, patch, &client.PatchOptions{FieldManager: manager, DryRun: dryRun})
	case step.Action == children.Delete:
		doing, err = "deleting it", p.client.Delete(ctx, object, deleteOptions(step))
	default:
		err = fmt.Errorf("%s is no request", step.Action)
	}
	if err == nil {
		return object, nil
	}
	p.noteUnserved(k, err)
	if creates(step) {
		doing = "creating it"
	}
	return nil, failed(doing, err, func(text string) string { return p.planner.Redact(step.Ref(), text) })
}

func deleteOptions(step children.Step) *client.DeleteOptions {
	propagation := metav1.DeletePropagationBackground // a Job's default would leave its pods
	switch {
	case step.Orphan:
		propagation = metav1.DeletePropagationOrphan
	case step.Foreground:
		propagation = metav1.DeletePropagationForeground
	}
	return &client.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: ptr.To(types.UID(step.UID)), ResourceVersion: &step.ResourceVersion},
		PropagationPolicy: &propagation,
	}
}
