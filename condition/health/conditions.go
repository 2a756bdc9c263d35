package health

import (
	"cmp"

	"github.com/steady/steady/condition"
)

// An entry is one condition of an object. Its status is empty if the object has none of that type.
type entry struct {
	conditionType, reason, message string
	status                         condition.Status
	outdated                       bool // it describes another generation
}

// condition finds a type among the conditions of holder, which is the status or a part of it.
func (o *object) condition(holder node, conditionType string) entry {
	e := entry{conditionType: conditionType}
	for _, item := range holder.get("conditions").items() {
		if item.get("type").text() != conditionType {
			continue
		}
		status := condition.Status(item.get("status").text())
		if status != condition.True && status != condition.False {
			status = condition.Unknown
		}
		if e.status != "" && e.status != status {
			return entry{conditionType: conditionType, status: condition.Unknown, message: "the copies of condition " + conditionType + " disagree"}
		}
		e.status, e.reason, e.message = status, item.get("reason").text(), item.get("message").text()
		e.outdated = o.outdates(item.get("observedGeneration").generation())
	}
	return e
}

// checkConditions reads the shape of every condition, also of those that no verdict rests on.
func (o *object) checkConditions() {
	for _, item := range o.status.get("conditions").items() {
		item.get("type").text()
		item.get("status").text()
	}
}

func (e entry) isTrue() bool  { return e.status == condition.True }
func (e entry) isFalse() bool { return e.status == condition.False }

// as returns a verdict in the condition's own words, as far as it has any.
func (e entry) as(state State) Verdict {
	said := "condition " + e.conditionType + " is " + cmp.Or(string(e.status), "not reported yet")
	if e.reason != "" {
		said += " (" + e.reason + ")"
	}
	return Verdict{State: state, Reason: cmp.Or(e.reason, string(state)), Message: cmp.Or(e.message, said)}
}
