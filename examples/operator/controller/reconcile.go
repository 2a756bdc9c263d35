package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/rollout"
)

// kstatus, and so Flux and Helm, read Stalled as failed and Reconciling as in progress. The first that is true wins.
var conditions = condition.MustDefine(
	condition.Definition{Type: "Ready", Reason: "RolledOut", Needs: []string{"Stalled", "Reconciling"}},
	condition.Definition{Type: "Stalled", Problem: true, Reason: "NotStalled", Checks: []string{"InvalidSpec", "PoolTaken", "RolloutStuck"}},
	condition.Definition{Type: "Reconciling", Problem: true, Reason: "Settled", Checks: []string{"SyncFailed", "Progressing"}},
)

type reconciler struct {
	client.Client
	events   events.EventRecorder
	watchdog diff.Watchdog
}

// Reconcile makes one pass over a Proxy, and writes its status if that has changed.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	proxy := &v1alpha1.Proxy{}
	if err := r.Get(ctx, request.NamespacedName, proxy); err != nil || !proxy.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	var recheck time.Time
	transitions, err := conditions.Reconcile(proxy, func(m *condition.Machine) (err error) {
		// Reconcile returns the transitions, and the error for a misspelt check.
		report := func(conditionType, check string, result error) { _, _ = m.Report(conditionType, check, result) }
		recheck, err = r.work(ctx, proxy, report)
		switch {
		case apierrors.IsConflict(err): // That says only that the cache is behind.
		case err != nil && alreadyFailing(proxy):
			// Keep the stored error. The text may differ on each attempt, and every status write starts another at
			// once, past the back-off.
		default:
			report("Reconciling", "SyncFailed", err)
		}
		return err
	}, func() error { return r.Status().Update(ctx, proxy) })

	for _, t := range transitions {
		r.announce(proxy, t.To)
	}
	if err != nil || recheck.IsZero() {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: max(time.Until(recheck), time.Millisecond)}, nil
}

// work brings the pool in line with proxy, and returns when to look again. What trying again would not mend is
// reported, and is no error.
func (r *reconciler) work(ctx context.Context, proxy *v1alpha1.Proxy, report func(conditionType, check string, result error)) (time.Time, error) {
	p, invalid := newPool(proxy)
	report("Stalled", "InvalidSpec", invalid)
	if invalid != nil {
		return time.Time{}, nil
	}
	if err := p.read(ctx, r); err != nil {
		return time.Time{}, err
	}

	winner := p.claim()
	report("Stalled", "PoolTaken", when(winner != proxy.Name, fmt.Sprintf("Proxy %s runs pool %s", winner, p.ref)))
	if winner != proxy.Name {
		return time.Time{}, nil
	}

	plan, err := r.sync(ctx, p, time.Now())
	if err != nil {
		return time.Time{}, err
	}
	proxy.Status.Partitions, proxy.Status.Passed = plan.Partitions, plan.Passed
	report("Stalled", "RolloutStuck", when(plan.Phase == rollout.PhaseStuck, plan.Summary()))
	report("Reconciling", "Progressing", when(plan.Phase == rollout.PhaseProgressing, plan.Summary()))
	return plan.Recheck, nil
}

// alreadyFailing reports whether the status holds an error for this generation.
func alreadyFailing(proxy *v1alpha1.Proxy) bool {
	stored, err := condition.Get(proxy, "Reconciling")
	return err == nil && stored.Reason == "SyncFailed"
}

// when returns the result of a check that fails with message if failed is true.
func when(failed bool, message string) error {
	if !failed {
		return nil
	}
	return errors.New(message)
}

// announce records an event for a change of Ready, which repeats the reason and message of the others.
func (r *reconciler) announce(proxy *v1alpha1.Proxy, c condition.Condition) {
	if c.Type != "Ready" {
		return
	}
	kind := corev1.EventTypeNormal
	if c.Status == condition.False && c.Reason != "Progressing" {
		kind = corev1.EventTypeWarning
	}
	// The server refuses a note of more than 1,024 bytes.
	r.events.Eventf(proxy, nil, kind, c.Reason, "Reconcile", "Ready is %s. %.250s", c.Status, c.Message)
}
