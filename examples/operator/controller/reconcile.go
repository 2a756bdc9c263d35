package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/rollout"
)

// Ready needs both, and shows the reason of one that fails.
var conditions = []condition.Definition{
	{Type: "Accepted", Reason: "Accepted", Checks: []string{"InvalidSpec", "PoolTaken"}},
	{Type: "RolledOut", Reason: "RolledOut", Checks: []string{"RolloutStuck", "Progressing"}},
}

type reconciler struct {
	client.Client
	uncached client.Reader
}

// reconcile brings the pool in line with proxy. What trying again would not mend is a terminal error, which sets Stalled.
func (r *reconciler) reconcile(ctx context.Context, proxy *v1alpha1.Proxy, pass *kubesync.Pass) error {
	p, err := newPool(proxy)
	if report(pass, "Accepted", "InvalidSpec", err) != nil {
		return reconcile.TerminalError(err)
	}
	if err := p.read(ctx, r); err != nil {
		return err
	}
	taken := when(p.winner != proxy.Name, fmt.Sprintf("Proxy %s runs pool %s", p.winner, p.ref))
	if report(pass, "Accepted", "PoolTaken", taken) != nil {
		return reconcile.TerminalError(taken)
	}

	plan, deployments, err := p.rollOut(ctx, r, time.Now())
	if err == nil && plan.Phase != rollout.PhaseDone {
		// What a node was handed is read from its Deployment, and the cache may not have our last write yet.
		plan, deployments, err = p.rollOut(ctx, r.uncached, time.Now())
	}
	if err != nil {
		return err
	}
	if _, err := pass.Sync(ctx, append(deployments, children.With(p.configMap(), nginxRule), p.service())...); err != nil {
		return err
	}
	if err := p.dropInherited(ctx, r); err != nil {
		return err
	}

	proxy.Status.Partitions, proxy.Status.Passed = plan.Partitions, plan.Passed
	if !plan.Recheck.IsZero() {
		pass.RequeueAfter(max(time.Until(plan.Recheck), time.Millisecond))
	}
	_ = report(pass, "RolledOut", "Progressing", when(plan.Phase == rollout.PhaseProgressing, plan.Summary()))
	if err := report(pass, "RolledOut", "RolloutStuck", when(plan.Phase == rollout.PhaseStuck, plan.Summary())); err != nil {
		return reconcile.TerminalError(err)
	}
	return nil
}

// report records the result of a check, and returns it. A misspelt check fails the pass by itself.
func report(pass *kubesync.Pass, conditionType, check string, result error) error {
	_, _ = pass.Report(conditionType, check, result)
	return result
}

// when returns the result of a check that fails with message if failed is true.
func when(failed bool, message string) error {
	if !failed {
		return nil
	}
	return errors.New(message)
}
