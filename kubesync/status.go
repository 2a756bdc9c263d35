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

// statusHistory is what is kept of the writes of one owner's status.
type statusHistory struct {
	replaced  version // by the last
	at        time.Time
	health    health.Verdict // of the children, then
	loop      loop
	isLooping bool
}

// isTooSoon holds if a pass would only meet a conflict, since the cache has not seen our last write, or would feed a loop.
func (h *statusHistory) isTooSoon(owner client.Object, now time.Time) bool {
	return now.Sub(h.at) < soon && (h.isLooping || versionOf(owner) == h.replaced)
}

var (
	errStatusConflict = errors.New("the owner has changed since it was read")
	onlyStatus        = normalize.Ignore("apiVersion", "kind", "metadata", "spec")
)

// writeStatus patches the fields of the status that a pass has changed, unless it means what it meant before.
func (r *reconciler[T]) writeStatus(ctx context.Context, before, owner T, history *statusHistory, result *Result) error {
	report, err := diff.Diff(before, owner, onlyStatus, normalize.AsJSON())
	if err != nil || report.Empty() {
		return err
	}
	from, fromErr := r.statusOf(before, owner)
	to, toErr := r.statusOf(owner, owner)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	if !hasConditions(before) {
		dropZeros(from.Object) // the Go type shows them, but the server has none yet, and may require them
	}
	// The version is a precondition, since the patch replaces the whole list of conditions.
	patch := client.MergeFromWithOptions(from, client.MergeFromWithOptimisticLock{})
	switch err := r.client.Status().Patch(ctx, to, patch, client.FieldOwner(r.policy.Manager)); {
	case apierrors.IsConflict(err):
		return errStatusConflict
	case apierrors.IsNotFound(err):
		if r.reader.Get(ctx, client.ObjectKeyFromObject(to), to) != nil || to.GetUID() != owner.GetUID() {
			return errStatusConflict
		}
		return fmt.Errorf("kubesync: writing the status: %s has no status subresource", r.ownerKind.Kind)
	case err != nil:
		return fmt.Errorf("kubesync: writing the status: %w", err)
	}
	if history.at, history.replaced = r.clock.Now(), (version{}); to.GetResourceVersion() != owner.GetResourceVersion() {
		history.replaced = versionOf(owner)
	}
	owner.SetResourceVersion(to.GetResourceVersion())
	r.observeStatus(ctx, owner, report, history, result)
	return nil
}

// statusOf returns an object with the status of one state of the owner, and the version of another.
func (r *reconciler[T]) statusOf(state, current T) (*unstructured.Unstructured, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(state)
	object := r.ownerKind.named(current.GetNamespace(), current.GetName())
	object.SetResourceVersion(current.GetResourceVersion())
	if status := content["status"]; status != nil {
		object.Object["status"] = status
	}
	return object, err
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

// observeStatus reports a status that keeps changing while the children and the spec do not.
func (r *reconciler[T]) observeStatus(ctx context.Context, owner T, report diff.Report, history *statusHistory, result *Result) {
	history.isLooping = false
	if result != nil && (result.Health != history.health || slices.ContainsFunc(result.Plan.Steps, isWrite)) {
		history.health = result.Health
		return
	}
	key := fmt.Sprintf("the status of %v, in generation %d,", r.ownerKind.ref(owner), owner.GetGeneration())
	loop := r.statusLoops.Observe(key, report, history.at)
	if history.isLooping = loop != nil; history.isLooping && history.loop.isNews(history.at) {
		r.metrics.loops.WithLabelValues(r.ownerKind.Kind).Inc()
		log.FromContext(ctx).Error(loop, "Writes to the status do not settle")
		r.event(owner, corev1.EventTypeWarning, reasonLoop, loop.Error())
	}
}
