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
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// run carries out a plan. Pruning comes after all else, since any failure calls it off.
func (p *pass) run(ctx context.Context, steps []children.Step) {
	var pruning []children.Step
	for _, step := range steps {
		switch c := p.byKey[keyOf(step)]; {
		case p.isOwnerLeaving() && step.Action != children.Keep:
			p.wait(c, step, "its owner is being deleted", 0)
		case c == nil:
			pruning = append(pruning, step)
		default:
			p.runStep(ctx, c, step)
		}
	}
	for _, step := range pruning {
		p.prune(ctx, step)
	}
}

func (p *pass) runStep(ctx context.Context, c *child, step children.Step) {
	switch step.Action {
	case children.Keep:
		// A receipt that renewed itself would never lapse.
		if p.record(step); c.isVerified && !p.memory.isCovered(c) {
			p.memory.keepReceipt(c)
		}
	case children.Create, children.Update, children.Apply:
		if p.write(ctx, c, step) {
			p.memory.keepReceipt(c)
		}
	case children.Patch:
		p.handOver(ctx, c, step)
	case children.Delete:
		p.keepOwnership(c)
		p.replace(ctx, c, step)
	case children.Wait, children.Reread:
		p.keepOwnership(c)
		if p.wait(c, step, step.Why, 0); !metav1.IsControlledBy(c.live, p.owner) {
			p.incomplete = true
			p.requeue(later)
		}
	case children.Refuse:
		p.keepOwnership(c)
		p.refuse(c, step, refusal(step))
	}
}

func refusal(step children.Step) error {
	if step.Report.Empty() {
		return errors.New(step.Why)
	}
	return fmt.Errorf("%s (%s)", step.Why, step.Report.Summary())
}

// keepOwnership spares later passes the reread of a child that may stay as it is.
func (p *pass) keepOwnership(c *child) {
	if c.isVerified && c.live != nil {
		p.memory.keepOwnership(c.live)
	}
}

// handOver takes over a former manager's fields, and goes on with what that brings to light.
func (p *pass) handOver(ctx context.Context, c *child, step children.Step) {
	if !p.write(ctx, c, step) {
		return
	}
	p.requeue(soon) // the plan has held back pruning for this child
	switch next, err := p.decideOne(c); {
	case err != nil:
		p.refuse(c, next, err)
	case next.Action == children.Patch:
		p.refuse(c, next, errors.New("the server did not keep the managedFields that take over from a former manager"))
	default:
		p.runStep(ctx, c, next)
	}
}

// write sends a step, and reports whether c.live is now the server's answer.
func (p *pass) write(ctx context.Context, c *child, step children.Step) bool {
	response, err := p.send(ctx, step)
	if c.live == nil && (err == nil || isRace(step, err)) {
		p.memory.existing.put(c.key, struct{}{})
	}
	if err != nil {
		p.keepOwnership(c)
		p.fail(c, step, err)
		return false
	}
	p.wrote(ctx, step)
	if versionOf(response) != c.cached {
		p.memory.outdate(c.cached)
	}
	if c.key.GroupKind == crdKind.GroupKind() {
		p.forgetDefinition(response)
	}
	if c.live, err = c.kind.fromResponse(response); err != nil {
		p.refuse(c, step, err)
	}
	return err == nil
}

// fail records a request's error. If the object has only changed since it was read, the next pass takes it up.
func (p *pass) fail(c *child, step children.Step, err error) {
	if isRace(step, err) {
		p.postpone(c, step, "it has changed since it was read")
	} else {
		p.refuse(c, step, err)
	}
}

// postpone leaves a child whose state is not known to a pass that comes soon.
func (p *pass) postpone(c *child, step children.Step, why string) {
	p.wait(c, step, why, soon)
	p.incomplete = true
}

func isRace(step children.Step, err error) bool {
	// For a new object, what is not found is its namespace.
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) && !creates(step)
}

func creates(step children.Step) bool {
	return step.Action == children.Create || step.Action == children.Apply && step.ResourceVersion == ""
}

// send makes a step's request, and returns the answer. Bodies go as
// they are, since a Go type could drop a field or add a zero.
func (s *Syncer) send(ctx context.Context, step children.Step, dryRun ...string) (*unstructured.Unstructured, error) {
	object := s.kind(schema.FromAPIVersionAndKind(step.APIVersion, step.Kind)).named(step.Namespace, step.Name)
	if step.Action == children.Create || step.Action == children.Update {
		if object.UnmarshalJSON(step.Body) != nil {
			return nil, errors.New("its body is no object") // the decoder's words quote the body
		}
	}
	var err error
	doing, manager := "writing it", s.policy.Manager
	switch step.Action {
	case children.Create:
		err = s.client.Create(ctx, object, &client.CreateOptions{FieldManager: manager, DryRun: dryRun})
	case children.Update:
		err = s.client.Update(ctx, object, &client.UpdateOptions{FieldManager: manager, DryRun: dryRun})
	case children.Apply:
		patch := client.RawPatch(types.ApplyPatchType, step.Body)
		err = s.client.Patch(ctx, object, patch, &client.PatchOptions{FieldManager: manager, DryRun: dryRun}, client.ForceOwnership)
	case children.Patch:
		patch := client.RawPatch(types.JSONPatchType, step.Body)
		err = s.client.Patch(ctx, object, patch, &client.PatchOptions{FieldManager: manager, DryRun: dryRun})
	case children.Delete:
		doing, err = "deleting it", s.client.Delete(ctx, object, deleteOptions(step))
	default:
		err = fmt.Errorf("%s is no request", step.Action)
	}
	if err == nil {
		return object, nil
	}
	if creates(step) {
		doing = "creating it"
	}
	return nil, failed(doing, err)
}

func deleteOptions(step children.Step) *client.DeleteOptions {
	propagation := metav1.DeletePropagationBackground // a Job's default would leave its pods
	if step.Orphan {
		propagation = metav1.DeletePropagationOrphan
	}
	return &client.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: new(types.UID(step.UID)), ResourceVersion: &step.ResourceVersion},
		PropagationPolicy: &propagation,
	}
}
