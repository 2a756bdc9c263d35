package kubesync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// loopPause is the time between the writes of a status that does not settle. It is short enough that the loop stays one.
const loopPause = 5 * time.Second

// statusHistory is what is kept of the last write of one owner's status.
type statusHistory struct {
	at         time.Time
	written    version
	generation int64
	health     health.Verdict // of the children
	isLooping  bool
	loop       loop
}

// isAheadOf holds while the cache has not seen the last write. A pass would act on an old status, and then meet a conflict.
func (h *statusHistory) isAheadOf(owner client.Object, now time.Time) bool {
	return owner.GetUID() == h.written.uid && versionOf(owner).isBefore(h.written) && now.Sub(h.at) < maxLag
}

// hasCause reports whether the spec or the children explain a change of the status, which is then no part of a loop.
// A pass that failed says nothing of the children, since their verdicts repeat its error, whose text may vary.
func (h *statusHistory) hasCause(owner client.Object, pass *Pass) bool {
	return owner.GetGeneration() != h.generation ||
		pass.result != nil && pass.err == nil && (pass.result.Health != h.health || pass.result.hasWritten())
}

var (
	errOwnerGone     = delay{why: "it has gone"}
	errInvalidStatus = errors.New("kubesync: the status is not valid")
	onlyStatus       = normalize.MustCompile(normalize.Ignore("apiVersion", "kind", "metadata", "spec"), normalize.AsJSON())
)

// writeStatus writes the status that a pass has left in owner, unless it means what it meant before. The error may be a delay.
func (r *reconciler[T]) writeStatus(ctx context.Context, before, owner T, h *statusHistory, pass *Pass) error {
	report, err := diff.Diff(before, owner, onlyStatus)
	if err != nil || report.Empty() {
		return err
	}
	hasCause := h.hasCause(owner, pass)
	if rest := loopPause - r.clock.Since(h.at); h.isLooping && !hasCause && rest > 0 {
		return delay{"writes to the status do not settle", rest}
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) { // a pass that has run out of time must still say so
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), later)
		defer cancel()
	}

	// The Go type shows zeros that the server lacks at first, and may require, also after its schema has gained a field.
	isFirst := !hasConditions(before)
	err = r.patchStatus(ctx, before, owner, isFirst)
	if apierrors.IsInvalid(err) && !isFirst {
		err = r.patchStatus(ctx, before, owner, true)
	}
	switch {
	case apierrors.IsConflict(err):
		return errConflict
	case apierrors.IsNotFound(err):
		return r.explainNotFound(ctx, owner)
	case apierrors.IsInvalid(err):
		return fmt.Errorf("%w: %w", errInvalidStatus, failed("writing it", err, nil)) // in words that do not vary
	case err != nil:
		return fmt.Errorf("kubesync: writing the status: %w", err)
	}

	h.at, h.written, h.generation, h.isLooping = r.clock.Now(), versionOf(owner), owner.GetGeneration(), false
	if pass.result != nil {
		h.health = pass.result.Health
	}
	if !hasCause {
		r.watchForLoop(ctx, owner, report, h)
	}
	return nil
}

// patchStatus sends the fields in which owner's status differs from before's, and gives owner the new resourceVersion.
func (r *reconciler[T]) patchStatus(ctx context.Context, before, owner T, withZeros bool) error {
	from, fromErr := r.statusOf(before)
	to, toErr := r.statusOf(owner)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	if withZeros {
		dropZeros(from.Object)
	}
	// The version is a precondition, since a patch replaces the whole list of conditions. Sync may have added a finalizer.
	from.SetResourceVersion(owner.GetResourceVersion())
	patch := client.MergeFromWithOptions(from, client.MergeFromWithOptimisticLock{})
	if err := r.client.Status().Patch(ctx, to, patch, client.FieldOwner(r.policy.Manager)); err != nil {
		return err
	}
	owner.SetResourceVersion(to.GetResourceVersion())
	return nil
}

// statusOf returns an object with nothing but the owner's name and status.
func (r *reconciler[T]) statusOf(owner T) (*unstructured.Unstructured, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(owner)
	object := r.ownerKind.named(owner.GetNamespace(), owner.GetName())
	if status := content["status"]; status != nil {
		object.Object["status"] = status
	}
	return object, err
}

// explainNotFound tells an owner that has gone from a CRD without the status subresource, which get the same answer.
func (r *reconciler[T]) explainNotFound(ctx context.Context, owner T) error {
	current := r.ownerKind.named("", "")
	switch err := r.reader.Get(ctx, client.ObjectKeyFromObject(owner), current); {
	case apierrors.IsNotFound(err), err == nil && current.GetUID() != owner.GetUID():
		return errOwnerGone
	case err != nil:
		return fmt.Errorf("kubesync: writing the status: %w", err)
	}
	return fmt.Errorf("kubesync: writing the status: the kind %s has no status subresource", r.ownerKind.Kind)
}

func dropZeros(object map[string]any) {
	maps.DeleteFunc(object, func(_ string, x any) bool {
		switch x := x.(type) {
		case map[string]any:
			dropZeros(x)
			return len(x) == 0
		case []any:
			return len(x) == 0
		}
		return slices.Contains([]any{"", false, int64(0), 0.0}, x)
	})
}

// watchForLoop reports a status that keeps changing, once.
func (r *reconciler[T]) watchForLoop(ctx context.Context, owner T, report diff.Report, h *statusHistory) {
	key := fmt.Sprintf("the status of %v, in generation %d,", r.ownerKind.ref(owner), h.generation)
	loop := r.statusLoops.Observe(key, report, h.at)
	if h.isLooping = loop != nil; h.isLooping && h.loop.isNews(h.at) {
		counted().loops.WithLabelValues(r.name, r.ownerKind.Kind).Inc()
		log.FromContext(ctx).Error(loop, "Writes to the status do not settle")
		r.event(owner, corev1.EventTypeWarning, reasonLoop, loop.Error())
	}
}
