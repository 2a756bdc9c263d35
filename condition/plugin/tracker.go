package plugin

import (
	"time"

	"github.com/steady/steady/condition"
)

// tracker follows one condition. Each has a Machine to itself, so that it can be
// restored, withheld and applied apart from the others.
type tracker struct {
	conditionType string
	checks        []string
	machine       *condition.Machine
	absent        condition.Condition // what Get says of an object that lacks it
	rules         []trackedRule
	restored      outcome // what the stored condition said; notRun if there was none

	// known is set once the condition rests on evidence, and not just on the
	// assumption that it starts healthy.
	known bool
}

type trackedRule struct {
	index  int // in the configuration
	reason string
	latest result
}

func newTracker(c *config, i int, now func() time.Time) (*tracker, error) {
	d := c.conditions[i]
	set, err := condition.Define(d)
	if err != nil {
		return nil, err
	}
	t := &tracker{conditionType: d.Type, checks: d.Checks, machine: set.WithClock(now).NewMachine()}
	if t.absent, err = condition.Get([]condition.Condition{}, d.Type); err != nil {
		return nil, err
	}
	for index, r := range c.rules {
		if r.condition == i {
			t.rules = append(t.rules, trackedRule{index: index, reason: r.reason})
		}
	}
	return t, nil
}

func (t *tracker) current() condition.Condition { return t.machine.Conditions()[0] }

// record takes in the result of a rule with the given reason. Rules that share a
// reason form one check, whose result is the worst of theirs.
func (t *tracker) record(r result, reason string) []condition.Transition {
	var worst result
	waiting, allRan := false, true
	for i := range t.rules {
		rule := &t.rules[i]
		if rule.index == r.rule {
			rule.latest = r
		}
		allRan = allRan && rule.latest.outcome != notRun
		if rule.reason == reason {
			waiting = waiting || rule.latest.outcome == notRun
			if rule.latest.outcome > worst.outcome {
				worst = rule.latest
			}
		}
	}
	t.known = t.known || allRan || r.outcome != ok
	if waiting && worst.outcome < t.restored {
		return nil // The stored trouble may be that of the rule yet to run.
	}
	transitions, _ := t.machine.Report(t.conditionType, reason, worst.err()) // Load made each reason a check.
	return transitions
}

func (t *tracker) restore(source any) error {
	stored, err := condition.Get(source, t.conditionType)
	if err != nil || stored == t.absent {
		return err
	}
	if err := t.machine.Restore(source); err != nil {
		return err
	}
	if len(t.rules) == 0 {
		// No rule would ever clear a stored problem.
		_, err := t.machine.Report(t.conditionType, t.checks[0], nil)
		return err
	}
	status := t.current().Status
	if status == condition.False && stored.Status != condition.False {
		return nil // What is stored is invalid or stale, so health is still only assumed.
	}
	t.known = true
	for i := range t.rules {
		t.rules[i].latest = result{}
	}
	t.restored = outcomeOfStatus[status]
	return nil
}
