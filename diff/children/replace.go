package children

import (
	"fmt"
	"slices"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/value"
)

// immutable returns the step for a change that a write cannot make. Rest is asked without the admitted differences.
// A replacement is judged with them, since admission will make them again.
func (p *Planner) immutable(d *draft, asked, rest *judge.Judgement) (step Step, err error) {
	if !rest.Immutable() {
		return d.step(Refuse, reasons(rest)).reporting(rest.Findings), nil
	}
	inPlace, err := p.inPlace(d, rest)
	if err != nil {
		return Step{}, err
	}
	if asked.Next() == judge.Manual && p.keepOthers(d) {
		if asked, err = p.judge(d, d.rules); err != nil {
			return Step{}, err
		}
	}
	switch remedy, kind := asked.Next(), d.desired.groupKind(); {
	case remedy != judge.Replace && remedy != judge.Orphan:
		step = d.step(Refuse, reasons(asked))
	case !p.policy.replaces(kind):
		step = d.step(Refuse, fmt.Sprintf("only a new object can have this change, and %s is not among the kinds to Replace", kind))
	case d.Derived:
		step = d.step(Refuse, "only a new object can have this change, but it is built from the stored one, so it is never replaced")
	case d.Retained:
		step = d.step(Refuse, "only a new object can have this change, but it is retained, so it is never deleted")
	default:
		if step, err = p.replace(d, asked); err != nil {
			return Step{}, err
		}
	}
	step.inPlace, step.Wanted = inPlace, d.digest()
	return step.reporting(d.withRestart(asked.Findings, d.wanted)), nil
}

// inPlace returns the write that the server is expected to refuse, or nil if a rule asks for a new object.
func (p *Planner) inPlace(d *draft, j *judge.Judgement) (*Step, error) {
	if slices.ContainsFunc(j.Changes, isLockedByRule) {
		return nil, nil
	}
	write, err := p.write(d, j.InPlace())
	write.Why = "the server takes this change without a new object"
	return &write, err
}

// replace returns the first half of a replacement, which carries the second.
func (p *Planner) replace(d *draft, j *judge.Judgement) (Step, error) {
	successor, err := p.create(d)
	if err != nil || successor.Action == Refuse {
		return successor, err
	}
	step := d.step(Delete, "only a new object can have this change, so it is replaced")
	step.successor, step.Orphan, step.Foreground = &successor, j.Next() == judge.Orphan, isRunningJob(d.live)
	if step.Orphan && (len(d.carried.kept) > 0 || d.restart.id != "") {
		step.Why += "; the new one keeps the annotations of its pod template, but pods restart if the operator stops between the two requests"
	}
	return step, nil
}

// isRunningJob holds for a Job whose pods must go before its successor starts.
func isRunningJob(o *object) bool {
	if o.groupKind() != jobKind {
		return false
	}
	status, isFinished := o.whole.Get("status"), false
	visit(status, []string{"conditions"}, func(c value.Value) {
		kind := c.Get("type").Text()
		isFinished = isFinished || c.Get("status").Text() == "True" && (kind == "Complete" || kind == "Failed")
	})
	return number(status, "active")+number(status, "terminating") > 0 || !status.Get("startTime").IsZero() && !isFinished
}
