package kubesync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// reconciler is a Controller at work.
type reconciler[T client.Object] struct {
	*Syncer
	ownerKind   *kind
	conditions  *condition.Set
	work        func(context.Context, T, *Pass) error
	metrics     counters
	statusLoops *diff.Watchdog
	statuses    sync.Map // client.ObjectKey → *statusHistory; the work queue gives each to one pass at a time
}

func (r *reconciler[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	owner, _ := r.ownerKind.empty().(T)
	if err := r.client.Get(ctx, request.NamespacedName, owner); err != nil {
		if apierrors.IsNotFound(err) {
			r.Forget(request.NamespacedName)
			r.statuses.Delete(request.NamespacedName)
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	known, _ := r.statuses.LoadOrStore(request.NamespacedName, new(statusHistory))
	history, _ := known.(*statusHistory)
	if history.isTooSoon(owner, r.clock.Now()) {
		return reconcile.Result{RequeueAfter: soon}, nil
	}

	before, _ := owner.DeepCopyObject().(T)
	pass := &Pass{sync: func(ctx context.Context, desired []any) (Result, error) { return r.Sync(ctx, owner, desired...) }}
	var writeErr error
	transitions, err := r.conditions.Reconcile(owner, func(m *condition.Machine) error {
		pass.Machine = m
		return pass.conclude(owner, r.run(ctx, owner, pass))
	}, func() error {
		writeErr = r.writeStatus(ctx, before, owner, history, pass.result)
		return writeErr
	})
	r.tell(ctx, owner, pass.result, transitions)

	switch {
	case errors.Is(writeErr, errStatusConflict):
		return reconcile.Result{RequeueAfter: soon}, nil // the next pass fails again, if this one did
	case writeErr != nil:
		return reconcile.Result{}, writeErr // alone, so that a terminal error does not end the retries
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: pass.requeueAfter}, nil
}

// run does the work of a pass, and returns all that went wrong.
func (r *reconciler[T]) run(ctx context.Context, owner T, pass *Pass) error {
	if owner.GetDeletionTimestamp() != nil {
		if slices.Contains(owner.GetFinalizers(), r.finalizer) {
			_, _ = pass.Sync(ctx) // the pass keeps the error
		}
		return pass.err
	}
	err := r.work(ctx, owner, pass)
	if pass.err == nil || errors.Is(err, pass.err) {
		return err
	}
	return errors.Join(err, pass.err)
}

// tell logs, counts and announces what a pass has done.
func (r *reconciler[T]) tell(ctx context.Context, owner T, result *Result, transitions []condition.Transition) {
	if result != nil {
		r.metrics.count(result)
		if slices.ContainsFunc(result.Plan.Steps, isWrite) {
			log.FromContext(ctx).Info("Synced the children", "plan", result.Plan)
		}
	}
	for _, t := range transitions {
		if t.To.Type != typeReady || t.To.Status == t.From.Status && t.To.Reason == t.From.Reason {
			continue
		}
		eventType := corev1.EventTypeNormal
		if t.To.Reason == checkReconcile || t.To.Reason == reasonFailed {
			eventType = corev1.EventTypeWarning
		}
		r.event(owner, eventType, t.To.Reason, fmt.Sprintf("Ready is %s: %s", t.To.Status, t.To.Message))
	}
}

func (r *reconciler[T]) event(owner T, eventType, reason, note string) {
	if !isNil(r.recorder) && owner.GetDeletionTimestamp() == nil {
		r.recorder.Eventf(owner, nil, eventType, reason, "Reconcile", "%s", cutTo(note, maxNote))
	}
}

func isWrite(step children.Step) bool {
	return step.Action != children.Keep && step.Action != children.Wait && step.Action != children.Refuse
}
