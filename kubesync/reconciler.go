package kubesync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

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
	name        string // in metrics
	ownerKind   *kind
	hasCache    bool // the owner comes from a manager's cache
	conditions  *condition.Set
	work        func(context.Context, T, *Pass) error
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
	if r.hasCache && history.isAheadOf(owner, r.clock.Now()) {
		return reconcile.Result{RequeueAfter: soon}, nil
	}

	// A pass that panics, or whose status the server refuses, has stored nothing. The owner must not stay Ready.
	storeFailure := func(err error) {
		_, _ = r.runPass(ctx, owner, history, func(context.Context, T, *Pass) error { return err })
	}
	isPanicking := true
	defer func() {
		if isPanicking {
			storeFailure(errors.New("Reconcile has panicked"))
		}
	}()
	after, err := r.runPass(ctx, owner, history, r.work)
	isPanicking = false
	if errors.Is(err, errInvalidStatus) {
		storeFailure(err)
	}

	switch {
	case isTerminal(err) && after > 0: // controller-runtime takes a time or an error, and not both
		log.FromContext(ctx).Error(err, "Reconciler error")
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: after}, nil
}

// runPass does work on a copy of before, writes the status, and returns when to make the next pass.
func (r *reconciler[T]) runPass(ctx context.Context, before T, history *statusHistory, work func(context.Context, T, *Pass) error) (time.Duration, error) {
	owner, _ := before.DeepCopyObject().(T)
	pass := &Pass{sync: func(ctx context.Context, desired []any) (Result, error) { return r.Sync(ctx, owner, desired...) }}
	var postponed delay // why the status was not written, if that is no failure
	transitions, err := r.conditions.Reconcile(owner, func(m *condition.Machine) (err error) {
		pass.Machine = m
		switch {
		case owner.GetDeletionTimestamp() == nil:
			err = work(ctx, owner, pass)
		case slices.Contains(owner.GetFinalizers(), r.finalizer):
			_, err = pass.Sync(ctx)
		}
		if pass.err != nil && !errors.Is(err, pass.err) {
			err = errors.Join(err, pass.err)
			pass.RequeueAfter(later) // even if work's own error is terminal
		}
		pass.conclude(before, err)
		return err
	}, func() error {
		err := r.writeStatus(ctx, before, owner, history, pass)
		if errors.As(err, &postponed) {
			return nil
		}
		return err
	})
	if pass.result != nil {
		r.account(ctx, pass.result)
	}
	pass.RequeueAfter(postponed.after)
	switch postponed {
	case delay{}:
		r.announceReady(owner, transitions, pass.hasFailed)
	case errConflict, errOwnerGone:
		err = nil // it was about an owner that is out of date; if it still holds, the next pass has it too
	}
	return pass.requeueAfter, err
}

// account counts and logs what Sync has done.
func (r *reconciler[T]) account(ctx context.Context, result *Result) {
	counted().add(r.name, result)
	if result.hasWritten() {
		log.FromContext(ctx).Info("Synced the children", "plan", result.Plan)
	}
}

func (r *reconciler[T]) announceReady(owner T, transitions []condition.Transition, hasFailed bool) {
	eventType := corev1.EventTypeNormal
	if hasFailed {
		eventType = corev1.EventTypeWarning
	}
	for _, t := range transitions {
		if t.To.Type == typeReady && (t.To.Status != t.From.Status || t.To.Reason != t.From.Reason) {
			r.event(owner, eventType, t.To.Reason, fmt.Sprintf("Ready is %s: %s", t.To.Status, t.To.Message))
		}
	}
}

func (r *reconciler[T]) event(owner T, eventType, reason, note string) {
	if !isNil(r.recorder) {
		r.recorder.Eventf(owner, nil, eventType, reason, "Reconcile", "%s", cutTo(note, maxNote))
	}
}

func (r *Result) hasWritten() bool { return slices.ContainsFunc(r.Plan.Steps, isWrite) }

func isWrite(step children.Step) bool {
	return step.Action != children.Keep && step.Action != children.Wait && step.Action != children.Refuse
}
