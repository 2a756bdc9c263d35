package kubesync

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		// kubectl wait does not tell ready from Ready.
		if strings.EqualFold(d.Type, typeReady) || strings.EqualFold(d.Type, typeReconciling) || strings.EqualFold(d.Type, typeStalled) {
			return nil, fmt.Errorf("%s is built in, and cannot be defined again", d.Type)
		}
		ready.Needs = append(ready.Needs, d.Type)
	}
	// Only a condition with needs is kept from turning True by an error that conclude does not see, such as a misspelt check.
	ready.Needs = append(ready.Needs, typeStalled)
	return condition.Define(slices.Concat(own, []condition.Definition{
		ready,
		{Type: typeReconciling, Problem: true, Reason: "Idle", Checks: []string{checkProgress}},
		{Type: typeStalled, Problem: true, Reason: "NotStalled", Checks: []string{checkReconcile}, Reasons: []string{reasonRefused, reasonFailed}},
	})...)
}

// conclude reports the built-in conditions of a pass whose work has ended with err. Before is the owner as it was read.
func (p *Pass) conclude(before client.Object, err error) {
	var failure, ofChildren, stall error
	var leftover string
	if p.result != nil {
		ofChildren, stall, leftover = p.result.Health.Err(), p.result.stall(), p.result.leftover()
		_ = p.SetMessage(typeReconciling, leftover)
	}
	if err != nil {
		failure = errors.New(err.Error()) // without a reason of its own, which these conditions do not declare
	}
	if isTerminal(err) {
		stall = failure
	}
	switch {
	case before.GetDeletionTimestamp() != nil:
		ofChildren = condition.Because(string(health.Terminating), errors.New(strings.TrimSuffix("it is being deleted; "+leftover, "; ")))
	case p.isHeld && failure == nil && ofChildren == nil && p.mayKeepConditions(before):
		return
	case p.isHeld:
		ofChildren = cmp.Or(ofChildren, condition.Because(string(health.Suspended), errors.New("reconciliation is paused")))
	case p.result == nil:
		ofChildren = condition.Unsure(errors.New("Reconcile has not called Sync"))
	}

	// The user's own conditions say best what is wrong, unless that would hide a failure.
	ready, worst := p.reportReady(nil, nil, nil), cmp.Or(failure, stall)
	if ready.Status != condition.False || worst != nil && !strings.Contains(worst.Error(), ready.Message) {
		ready = p.reportReady(failure, ofChildren, stall)
	}
	var progress error
	if stall == nil && ready.Status != condition.True {
		progress = errors.New(ready.Message)
	}
	_, _ = p.Report(typeStalled, checkReconcile, stall)
	_, _ = p.Report(typeReconciling, checkProgress, progress)
	p.hasFailed = worst != nil
}

// reportReady returns what Ready is with these results. The Set has each check, so no report fails.
func (p *Pass) reportReady(failure, ofChildren, stall error) condition.Condition {
	_, _ = p.Report(typeReady, checkReconcile, failure)
	_, _ = p.Report(typeReady, checkChildren, ofChildren)
	_, _ = p.Report(typeStalled, checkReconcile, stall)
	all := p.Conditions()
	return all[slices.IndexFunc(all, func(c condition.Condition) bool { return c.Type == typeReady })]
}

// mayKeepConditions reports whether a held pass that found nothing wrong may leave the
// stored conditions. It may not if there are none, or if they tell of something that it has seen end.
func (p *Pass) mayKeepConditions(owner client.Object) bool {
	ready, _ := condition.Get(owner, typeReady)
	hasEnded := ready.Status == condition.False && (ready.Reason == checkReconcile || p.result != nil)
	return hasConditions(owner) && !hasEnded
}

func hasConditions(owner client.Object) bool {
	ready, _ := condition.Get(owner, typeReady)
	return !ready.LastTransitionTime.IsZero()
}

func isTerminal(err error) bool { return errors.Is(err, reconcile.TerminalError(nil)) }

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
