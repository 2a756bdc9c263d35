package health

import (
	"cmp"
	"fmt"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/internal/value"
)

// An entry is one condition of an object. Its status is empty if the object has none of that type.
type entry struct {
	conditionType, reason, message string
	status                         condition.Status
	generation                     int64 // 0 if it states none
	outdated                       bool  // it describes another generation
}

// condition finds a type among the conditions of holder, which is the status or a part of it.
func (o *object) condition(holder node, conditionType string) entry {
	e := entry{conditionType: conditionType}
	for _, item := range holder.get("conditions").items() {
		if item.get("type").text() != conditionType {
			continue
		}
		status := o.conditionStatus(item.get("status"))
		if e.reported() && e.status != status {
			return entry{conditionType: conditionType, status: condition.Unknown, message: "the copies of condition " + conditionType + " disagree"}
		}
		e.status, e.reason, e.message = status, item.get("reason").text(), item.get("message").text()
		e.generation = o.observedGeneration(item)
		e.outdated = o.outdates(e.generation)
	}
	return e
}

// conditionStatus reads True, False or Unknown. A custom kind may have a boolean instead.
func (o *object) conditionStatus(n node) condition.Status {
	if o.custom && n.value.Kind() == value.Bool {
		if n.flag() {
			return condition.True
		}
		return condition.False
	}
	if status := condition.Status(n.text()); status == condition.True || status == condition.False {
		return status
	}
	return condition.Unknown
}

// checkConditions reads the shape of every condition, also of those that no verdict rests on.
func (o *object) checkConditions() {
	for _, item := range o.status.get("conditions").items() {
		item.get("type").text()
		item.get("status").text()
	}
}

func (e entry) reported() bool { return e.status != "" }
func (e entry) isTrue() bool   { return e.status == condition.True }
func (e entry) isFalse() bool  { return e.status == condition.False }

// holds reports whether the condition is True of the current spec.
func (e entry) holds() bool { return e.isTrue() && !e.outdated }

// as returns a verdict in the condition's own words, as far as it has any.
func (e entry) as(state State) Verdict {
	said := "condition " + e.conditionType + " is " + cmp.Or(string(e.status), "not reported yet")
	if e.reason != "" {
		said += " (" + e.reason + ")"
	}
	return Verdict{State: state, Reason: cmp.Or(e.reason, string(state)), Message: cmp.Or(e.message, said)}
}

// readiness judges an object by a condition that is True once it is ready.
func (e entry) readiness() Verdict {
	switch {
	case e.outdated:
		return unobserved
	case e.isTrue():
		return ready
	case e.isFalse():
		return e.as(Progressing)
	}
	return e.as(Unknown)
}

// progress is like readiness, for a condition that the kind's controller is known to settle: it is never Unknown.
func (e entry) progress() Verdict {
	if v := e.readiness(); v.State != Unknown {
		return v
	}
	return e.as(Progressing)
}

// objection is Ready unless the condition is False.
func (e entry) objection() Verdict {
	if e.isFalse() {
		return e.readiness()
	}
	return ready
}

// ifReported judges by those of these conditions that holder has, and is Ready if it has none.
func (o *object) ifReported(holder node, judge func(entry) Verdict, types ...string) Verdict {
	v := ready
	for _, t := range types {
		if e := o.condition(holder, t); e.reported() {
			v = worse(v, judge(e))
		}
	}
	return v
}

// inPhase returns a verdict that quotes a word such as status.phase.
func inPhase(phase node, state State) Verdict {
	return Verdict{State: state, Reason: string(state), Message: fmt.Sprintf("%s is %.80q", phase.place, phase.word())}
}
