package health

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/value"
)

// alarms are the words by which a custom resource says that it is not well, worst first. Each may be the type of a
// condition that is True, or the value of one of phaseFields.
var alarms = []struct {
	word  string
	state State
}{
	{"Stalled", Failed},
	{"Degraded", Failed},
	{"Failed", Failed},
	{"Failure", Failed},
	{"Error", Failed},
	{"Errored", Failed},
	{"Paused", Suspended},
	{"Suspended", Suspended},
	{"Reconciling", Progressing},
}

var phaseFields = []string{"phase", "state"}

var (
	// readyTypes stand in for Ready in a kind that has none. Available does not: it is True in the middle of an update.
	readyTypes = []string{"Succeeded", "Valid"}
	// vetoTypes never make an object ready, but one that is False keeps a stand-in for Ready from doing so.
	vetoTypes = []string{"Accepted", "Available", "Healthy", "Reconciled", "Synced"}
)

var silent = Verdict{
	State: Unknown, Reason: string(Unknown),
	Message: "condition Ready is not reported yet; if this kind has none, describe the kind with a health.Probe",
}

// custom judges a kind that has no row, by the conventions that hold for nearly all controllers.
func custom(o *object) Verdict {
	if v, raised := alarm(o); raised {
		return v
	}
	if own := o.condition(o.status, "Ready"); own.reported() {
		return worse(own.readiness(), synced(o, own))
	}
	if !slices.ContainsFunc(readyTypes, func(t string) bool { return o.condition(o.status, t).reported() }) {
		return silent
	}
	return worse(o.ifReported(o.status, entry.readiness, readyTypes...), o.ifReported(o.status, entry.objection, vetoTypes...))
}

// alarm returns the worst of the alarms that o raises.
func alarm(o *object) (v Verdict, raised bool) {
	for _, a := range alarms {
		if c := o.condition(o.status, a.word); c.holds() {
			return c.as(a.state), true
		}
		for _, field := range phaseFields {
			// Some kinds have an object or a number here, which is no error.
			if phase := o.status.get(field); phase.value.Kind() == value.String && strings.EqualFold(phase.text(), a.word) {
				if o.condition(o.status, "Ready").outdated { // The phase was written along with it.
					return unobserved, true
				}
				return inPhase(phase, a.state), true
			}
		}
	}
	return Verdict{}, false
}

// synced follows Crossplane, where Ready says that the external resource works, and Synced that it matches the spec.
func synced(o *object, own entry) Verdict {
	if c := o.condition(o.status, "Synced"); c.outdated && own.generation == o.generation {
		return ready // Ready is the later word.
	}
	return o.ifReported(o.status, entry.readiness, "Synced")
}

// configuration judges a kind that is only read by others. It has nothing to wait for, though a reader may reject it.
func configuration(o *object) Verdict {
	if v, raised := alarm(o); raised {
		return v
	}
	v := worse(o.ifReported(o.status, entry.objection, "Ready", "Valid"), o.ifReported(o.status, entry.objection, vetoTypes...))
	for _, binding := range o.status.get("bindings").items() { // one for each Prometheus that selects it
		v = worse(v, o.ifReported(binding, entry.objection, "Accepted"))
	}
	return v
}

// monitoringWorkload judges the kinds of the Prometheus operator that run pods.
func monitoringWorkload(o *object) Verdict {
	if o.spec.get("paused").flag() {
		return Verdict{State: Suspended, Reason: "Paused", Message: "it is paused"}
	}
	// Available has a fourth status, Degraded, while only some pods are ready.
	return worse(o.condition(o.status, "Reconciled").progress(), o.condition(o.status, "Available").progress())
}
