package kubesync

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// The conditions that kstatus reads. A check's name is also the reason that it gives.
const (
	typeReady       = "Ready"
	typeReconciling = "Reconciling"
	typeStalled     = "Stalled"

	checkReconcile = "ReconcileFailed"
	checkChildren  = "ChildrenNotReady"
	checkProgress  = "Progressing"

	reasonFailed = string(health.Failed)
)

func defineConditions(own []condition.Definition) (*condition.Set, error) {
	ready := condition.Definition{
		Type: typeReady, Reason: "Reconciled", Message: "every child is as desired and ready", Checks: []string{checkReconcile, checkChildren},
		Reasons: []string{reasonFailed, string(health.Terminating), string(health.Progressing), string(health.Suspended)},
	}
	for _, d := range own {
		if d.Type == typeReady || d.Type == typeReconciling || d.Type == typeStalled {
			return nil, fmt.Errorf("%s is built in, and cannot be defined again", d.Type)
		}
		ready.Needs = append(ready.Needs, d.Type)
	}
	return condition.Define(slices.Concat([]condition.Definition{
		ready,
		{Type: typeReconciling, Problem: true, Reason: "Idle", Checks: []string{checkProgress}},
		{Type: typeStalled, Problem: true, Reason: "NotStalled", Checks: []string{checkReconcile}, Reasons: []string{reasonRefused, reasonFailed}},
	}, own)...)
}

// conclude reports the built-in conditions of a pass whose work has ended with err, which it returns.
func (p *Pass) conclude(owner client.Object, err error) error {
	var ofChildren, stall error
	switch {
	case owner.GetDeletionTimestamp() != nil:
		ofChildren = condition.Because(string(health.Terminating), errors.New("it is being deleted"))
	case p.result != nil:
		ofChildren, stall = p.result.Health.Err(), p.result.stall()
	case p.isHeld:
		ofChildren = condition.Because(string(health.Suspended), errors.New("reconciliation is paused"))
	default:
		ofChildren = condition.Unsure(errors.New("Reconcile has not called Sync"))
	}
	isFine := err == nil && (p.result == nil || ofChildren == nil)
	if p.isHeld && isFine && hasConditions(owner) {
		return nil
	}
	var failure error
	if err != nil {
		failure = errors.New(err.Error()) // without a reason of its own, which these conditions do not declare
	}
	if errors.Is(err, reconcile.TerminalError(nil)) {
		stall = failure
	}
	report := func(conditionType, check string, result error) {
		_, _ = p.Report(conditionType, check, result) // the Set has each of them
	}
	report(typeReady, checkReconcile, failure)
	report(typeReady, checkChildren, ofChildren)
	report(typeStalled, checkReconcile, stall)

	var progress error
	if ready := p.Conditions()[0]; stall == nil && ready.Status != condition.True {
		progress = errors.New(ready.Message)
	}
	report(typeReconciling, checkProgress, progress)
	if p.result != nil {
		_ = p.SetMessage(typeReconciling, p.result.leftover())
	}
	return err
}

func hasConditions(owner client.Object) bool {
	ready, err := condition.Get(owner, typeReady)
	return err == nil && !ready.LastTransitionTime.IsZero()
}

// stall returns why trying again will not make the children Ready, or nil.
func (r *Result) stall() error {
	for _, step := range r.Plan.Steps {
		if step.Action == children.Refuse && !step.Temporary {
			return condition.Because(reasonRefused, fmt.Errorf("%v: %s", step.Ref(), step.Why))
		}
	}
	failed := slices.DeleteFunc(slices.Clone(r.Children), func(v health.Verdict) bool { return v.State != health.Failed || v.Reason == reasonRefused })
	return health.Worst(failed...).Err()
}

// leftover says why an object is not pruned yet. That holds nothing up, but should not go unseen.
func (r *Result) leftover() string {
	if i := slices.IndexFunc(r.Plan.Steps, func(s children.Step) bool { return s.Action == children.Wait }); i >= 0 {
		return fmt.Sprintf("%v: %s", r.Plan.Steps[i].Ref(), r.Plan.Steps[i].Why)
	}
	return ""
}
