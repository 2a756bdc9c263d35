package health

import (
	"cmp"
	"fmt"
)

// A tally is a workload's pods, as its controller counts them.
type tally struct {
	wanted, existing, available int64
	toUpdate, updated           int64
}

func (t tally) verdict() Verdict {
	switch {
	case t.updated < t.toUpdate:
		return progressing("Updating", fmt.Sprintf("%d of %d pods are updated", t.updated, t.toUpdate))
	case t.existing > t.wanted:
		return progressing("ScalingDown", fmt.Sprintf("%d pods exist, and only %d should", t.existing, t.wanted))
	case t.available < t.wanted:
		return progressing("Unavailable", fmt.Sprintf("%d of %d pods are available", t.available, t.wanted))
	}
	return ready
}

// replicas reads the counts that Deployments, ReplicaSets and StatefulSets share.
func replicas(o *object) tally {
	o.status.get("readyReplicas").count() // only its shape matters
	t := tally{
		wanted:    1,
		existing:  o.status.get("replicas").count(),
		available: o.status.get("availableReplicas").count(),
		updated:   o.status.get("updatedReplicas").count(),
	}
	if stated := o.spec.get("replicas"); !stated.absent() {
		t.wanted = stated.count()
	}
	return t
}

func deployment(o *object) Verdict {
	if progress := o.condition(o.status, "Progressing"); progress.reason == "ProgressDeadlineExceeded" {
		return withReplicaFailure(o, progress.as(Failed))
	}
	if o.spec.get("paused").flag() {
		return Verdict{State: Suspended, Reason: "Paused", Message: "its rollout is paused"}
	}
	t := replicas(o)
	t.toUpdate = t.wanted
	return withReplicaFailure(o, t.verdict())
}

func replicaSet(o *object) Verdict { return withReplicaFailure(o, replicas(o).verdict()) }

// withReplicaFailure adds why pods cannot be made, such as a full quota. No pod exists that could show it.
func withReplicaFailure(o *object, v Verdict) Verdict {
	failure := o.condition(o.status, "ReplicaFailure")
	if v.State == Ready || !failure.isTrue() {
		return v
	}
	if v.State == Progressing {
		v.Reason = "ReplicaFailure"
	}
	v.Message += " (" + cmp.Or(failure.message, failure.reason, "ReplicaFailure") + ")"
	return v
}

func statefulSet(o *object) Verdict {
	t := replicas(o)
	if strategy := o.spec.get("updateStrategy"); rolls(strategy) {
		t.toUpdate = t.wanted - strategy.get("rollingUpdate").get("partition").count()
	}
	return t.verdict()
}

func daemonSet(o *object) Verdict {
	o.status.get("numberReady").count() // only its shape matters
	t := tally{
		wanted:    o.status.get("desiredNumberScheduled").count(),
		available: o.status.get("numberAvailable").count(),
		updated:   o.status.get("updatedNumberScheduled").count(),
	}
	if rolls(o.spec.get("updateStrategy")) {
		t.toUpdate = t.wanted
	}
	return t.verdict()
}

func rolls(strategy node) bool { return strategy.get("type").text() != "OnDelete" }

func job(o *object) Verdict {
	switch failed := o.condition(o.status, "Failed"); {
	case failed.isTrue():
		return failed.as(Failed)
	case o.condition(o.status, "Complete").isTrue():
		return ready
	case o.spec.get("suspend").flag(): // not the condition Suspended, which outlasts a resumption for a moment
		return Verdict{State: Suspended, Reason: "Suspended", Message: "it is suspended"}
	}
	return progressing("Incomplete", "it has not completed")
}
