package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/kubesync"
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
	uncached client.Reader
	events   events.EventRecorder
	// A Sync goes on past a child that fails. So the file has a Syncer of its own: no pod may restart before it is in place.
	file, servers *kubesync.Syncer
}

// Reconcile makes one pass over a Proxy, and writes its status if that has changed.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	proxy := &v1alpha1.Proxy{}
	if err := r.Get(ctx, request.NamespacedName, proxy); err != nil || !proxy.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var after time.Duration
	transitions, err := conditions.Reconcile(proxy, func(m *condition.Machine) (err error) {
		after, err = r.work(ctx, proxy, m)
		return err
	}, func() error { return r.Status().Update(ctx, proxy) })
	for _, t := range transitions {
		r.announce(proxy, t.To)
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: after}, nil
}

// work brings the pool in line with proxy, and returns when to look again. What trying again would not mend is
// reported, and is no error.
func (r *reconciler) work(ctx context.Context, proxy *v1alpha1.Proxy, m *condition.Machine) (time.Duration, error) {
	p, invalid := newPool(proxy)
	if report(m, "Stalled", "InvalidSpec", invalid); invalid != nil {
		return 0, nil
	}
	if err := p.read(ctx, r); err != nil {
		return 0, err
	}
	taken := when(p.winner != proxy.Name, fmt.Sprintf("Proxy %s runs pool %s", p.winner, p.ref))
	if report(m, "Stalled", "PoolTaken", taken); taken != nil {
		return 0, nil
	}

	plan, wait, err := r.sync(ctx, p)
	if err == nil && wait > 0 {
		m.Hold() // The spec is not applied yet, so the status claims no new generation.
		return wait, nil
	}
	if report(m, "Reconciling", "SyncFailed", err); err != nil {
		return 0, err
	}
	proxy.Status.Partitions, proxy.Status.Passed = plan.Partitions, plan.Passed
	report(m, "Stalled", "RolloutStuck", when(plan.Phase == rollout.PhaseStuck, plan.Summary()))
	report(m, "Reconciling", "Progressing", when(plan.Phase == rollout.PhaseProgressing, plan.Summary()))
	if plan.Recheck.IsZero() {
		return 0, nil
	}
	return max(time.Until(plan.Recheck), time.Millisecond), nil
}

// sync writes the children that need it. It has carried out the plan unless it asks to wait, as after a conflict.
func (r *reconciler) sync(ctx context.Context, p *pool) (plan rollout.Plan, wait time.Duration, err error) {
	file, err := r.file.Sync(ctx, p.proxy, children.With(p.configMap(), nginxRule))
	if err != nil || file.RequeueAfter > 0 {
		return plan, file.RequeueAfter, err
	}
	if err := file.Health.Err(); err != nil {
		return plan, 0, err // It is being deleted.
	}

	plan, deployments, err := p.rollOut(ctx, r, time.Now())
	if err == nil && plan.Phase != rollout.PhaseDone {
		// What a node was handed is read from its Deployment, and the cache may not have our last write yet.
		plan, deployments, err = p.rollOut(ctx, r.uncached, time.Now())
	}
	if err != nil {
		return plan, 0, err
	}
	servers, err := r.servers.Sync(ctx, p.proxy, append(deployments, p.service())...)
	if err != nil || servers.RequeueAfter > 0 {
		return plan, servers.RequeueAfter, err
	}
	return plan, 0, p.dropInherited(ctx, r)
}

// report drops what Set.Reconcile returns anyway: the transitions, and the error for a misspelt check.
func report(m *condition.Machine, conditionType, check string, result error) {
	_, _ = m.Report(conditionType, check, result)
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
