package kubesync

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/steady/steady/diff/children"
)

func (p *pass) identifyOwner() error {
	gvk, err := p.kindOf(p.owner)
	if err != nil {
		return err
	}
	p.ownerKind = p.kind(gvk)
	p.ownerRef = p.ownerKind.ref(p.owner)
	if p.owner.GetUID() == "" {
		return fmt.Errorf("%v has no UID: read it from the server, or give it one in a test", p.ownerRef)
	}
	p.reference = *metav1.NewControllerRef(p.owner, gvk)
	return nil
}

func (p *pass) isOwnerLeaving() bool { return p.owner.GetDeletionTimestamp() != nil }

// readOwner gets the owner past the cache. It returns nil if that has gone.
func (p *pass) readOwner(ctx context.Context) (*unstructured.Unstructured, error) {
	current := p.ownerKind.named(p.ownerRef.Namespace, p.ownerRef.Name)
	err := p.bounded(ctx, p.ownerKind, func(ctx context.Context) error {
		return p.reader.Get(ctx, client.ObjectKeyFromObject(current), current)
	})
	switch {
	case apierrors.IsNotFound(err), err == nil && current.GetUID() != p.owner.GetUID():
		return nil, nil
	case err != nil:
		return nil, awaitRight(failed("reading its owner", err, nil))
	}
	return current, nil
}

// awaitRight turns a refusal by RBAC, whose words name the right, into a reason to wait.
func awaitRight(err error) error {
	if apierrors.IsForbidden(err) {
		return missingRight{err}
	}
	return err
}

// missingRight is a delay that keeps its cause.
type missingRight struct{ error }

func (m missingRight) Unwrap() []error { return []error{m.error, delay{after: later}} }

// confirmOwner comes before whatever cannot be undone. If the owner that this pass was given is out of date, nothing more is written.
func (p *pass) confirmOwner(ctx context.Context) error {
	if p.current != nil || p.isOwnerLeaving() {
		return nil
	}
	current, err := p.readOwner(ctx)
	isStored := p.owner.GetResourceVersion() != "" // a test may have made it up
	switch {
	case err != nil, current == nil && !isStored:
		return err
	case current == nil:
		p.halted = "its owner has gone"
	case current.GetDeletionTimestamp() != nil:
		p.halted = ownerLeaving
	case !isStored, p.owner.GetGeneration() == current.GetGeneration() &&
		(current.GetGeneration() != 0 || p.owner.GetResourceVersion() == current.GetResourceVersion()):
		p.current = current
	default:
		p.halted = ownerChanged
	}
	return p.stopped(ctx)
}

const (
	ownerLeaving = "its owner is being deleted"
	ownerChanged = "its owner has changed since it was read"
)

func (p *pass) hasFinalizer() bool {
	return p.finalizer != "" && controllerutil.ContainsFinalizer(p.owner, p.finalizer)
}

func (p *pass) needsFinalizer(c *child) bool { return p.isOutside(c.ref) && !c.Retained }

// protect puts the finalizer on the owner, if a child needs that.
func (p *pass) protect(ctx context.Context, c *child) error {
	if !p.needsFinalizer(c) || p.hasFinalizer() || p.isPreview || p.isOwnerLeaving() {
		return nil
	}
	if err := p.confirmOwner(ctx); err != nil {
		return err
	}
	if p.current == nil {
		return fmt.Errorf("its owner %v is not stored, so it can have no finalizer", p.ownerRef)
	}
	return p.editFinalizers(ctx, p.current, controllerutil.AddFinalizer)
}

// editFinalizers adds or removes the finalizer, and copies the outcome into the caller's owner.
func (p *pass) editFinalizers(ctx context.Context, current *unstructured.Unstructured, edit func(client.Object, string) bool) error {
	before := current.DeepCopy()
	if edit(current, p.finalizer) {
		patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
		err := p.client.Patch(ctx, current, patch, client.FieldOwner(p.policy.Manager))
		if err != nil && (!apierrors.IsNotFound(err) || !p.isOwnerLeaving()) {
			p.current = nil
			if apierrors.IsConflict(err) {
				return delay{ownerChanged, soon}
			}
			return awaitRight(failed("writing its owner's finalizers", err, nil))
		}
	}
	// An owner that was out of date must stay so, or the caller's next update would undo another's.
	if p.owner.GetResourceVersion() == before.GetResourceVersion() {
		p.owner.SetResourceVersion(current.GetResourceVersion())
	}
	p.owner.SetFinalizers(current.GetFinalizers())
	edit(p.owner, p.finalizer) // the answer to the patch that lets an object go still has the finalizer
	return nil
}

// cleanUp deletes the children that the garbage collector cannot, and then lets the owner go.
func (p *pass) cleanUp(ctx context.Context) {
	if !p.hasFinalizer() {
		return
	}
	if !p.isOrphaning() {
		before := len(p.done)
		p.prune(ctx, p.planner.Cleanup)
		// To be sure that they have gone takes a list that comes back empty.
		if len(p.done) > before || p.isUnlisted {
			p.requeue(soon)
			return
		}
	}
	if p.isPreview {
		return
	}
	current, err := p.readOwner(ctx)
	if current != nil {
		err = p.editFinalizers(ctx, current, controllerutil.RemoveFinalizer)
	}
	if err != nil {
		p.fail(nil, (&object{ref: p.ownerRef, kind: p.ownerKind}).step(), err)
	}
}

// isOrphaning reports whether the owner was seen to be deleted with orphan propagation. The garbage collector soon removes that sign.
func (p *pass) isOrphaning() bool {
	if !p.isPreview {
		p.noteOrphaning(p.ownerRef, p.owner)
	}
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	return p.known.orphaned == p.reference.UID || isOrphaning(p.owner)
}

func isOrphaning(owner client.Object) bool {
	return owner.GetDeletionTimestamp() != nil && slices.Contains(owner.GetFinalizers(), metav1.FinalizerOrphanDependents)
}

func (s *Syncer) noteOrphaning(ref children.Ref, owner client.Object) {
	if isOrphaning(owner) {
		s.memory.mu.Lock()
		defer s.memory.mu.Unlock()
		f := s.memory.family(ref, true)
		f.orphaned, f.lastPass = owner.GetUID(), s.clock.Now()
	}
}
