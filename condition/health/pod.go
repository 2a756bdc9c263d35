package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A fault is a failure of a container. The kubelet's own message is left out, since it changes with each try:
// "back-off 40s restarting failed container".
type fault struct{ reason, text string }

var (
	crashLoop  = fault{"CrashLoopBackOff", "keeps crashing"}
	failedPull = fault{"ImagePullBackOff", "cannot pull its image"}
)

// faults are by the reason for which a container waits or has ended. Reasons between which the kubelet alternates share one fault.
var faults = map[string]fault{
	"CrashLoopBackOff":   crashLoop,
	"RunContainerError":  crashLoop,
	"StartError":         crashLoop,
	"PostStartHookError": crashLoop,

	"ImagePullBackOff":          failedPull,
	"ErrImagePull":              failedPull,
	"RegistryUnavailable":       failedPull,
	"SignatureValidationFailed": failedPull,

	"CreateContainerConfigError": {"CreateContainerConfigError", "cannot be configured, as when a ConfigMap or Secret is missing"},
	"CreateContainerError":       {"CreateContainerError", "cannot be created"},
	"ErrImageNeverPull":          {"ErrImageNeverPull", "lacks its image, and may not pull it"},
	"ImageInspectError":          {"ImageInspectError", "has an image that cannot be read"},
	"InvalidImageName":           {"InvalidImageName", "has an invalid image name"},
}

func pod(o *object) Verdict {
	switch o.status.get("phase").text() {
	case "Succeeded":
		return ready
	case "Failed":
		reason, message := o.status.get("reason").text(), o.status.get("message").text()
		return Verdict{State: Failed, Reason: cmp.Or(reason, "PodFailed"), Message: cmp.Or(message, "it has failed")}
	case "Unknown":
		return Verdict{State: Unknown, Reason: "PodUnknown", Message: "its node does not report on it"}
	}

	isReady := o.condition(o.status, "Ready").isTrue()
	var waiting Verdict // about the first container that waits
	for _, c := range containers(o) {
		reason := c.get("state").get("waiting").get("reason").text()
		f, faulty := faults[cmp.Or(reason, c.get("state").get("terminated").get("reason").text())]
		if !faulty && !isReady && c.loops(o) {
			f, faulty = crashLoop, true
		}
		if faulty {
			return Verdict{State: Failed, Reason: f.reason, Message: fmt.Sprintf("container %q %s", c.name, f.text)}
		}
		if reason != "" {
			waiting = cmp.Or(waiting, progressing(reason, fmt.Sprintf("container %q waits: %s", c.name, reason)))
		}
	}
	switch scheduled := o.condition(o.status, "PodScheduled"); {
	case isReady:
		return ready
	case scheduled.isFalse(): // its message counts the cluster's nodes, which come and go
		return progressing(cmp.Or(scheduled.reason, "NotScheduled"), "it is not scheduled to a node")
	}
	return cmp.Or(waiting, progressing("NotReady", "it is not ready"))
}

// A container is the status of one container.
type container struct {
	node
	name    string
	endless bool // it is restarted even if it exits with 0
}

// containers lists the init containers first.
func containers(o *object) (all []container) {
	for _, list := range []struct{ spec, status, policy string }{
		{"initContainers", "initContainerStatuses", "OnFailure"},
		{"containers", "containerStatuses", cmp.Or(o.spec.get("restartPolicy").text(), "Always")},
	} {
		policies := map[string]string{}
		for _, c := range o.spec.get(list.spec).items() {
			policies[c.get("name").text()] = c.get("restartPolicy").text()
		}
		for _, c := range o.status.get(list.status).items() {
			name := c.get("name").text()
			all = append(all, container{c, name, cmp.Or(policies[name], list.policy) == "Always"})
		}
	}
	return all
}

// backOffReset is how long a container must run for the kubelet to forget its earlier crashes.
const backOffReset = 10 * time.Minute

// loops reports whether c is in a crash loop, though it does not wait just now: it has ended twice, the last time in a
// crash, and has not been ready since. The kubelet too backs off from the second crash on.
func (c container) loops(o *object) bool {
	ends, last := c.get("restartCount").count(), c.get("lastState").get("terminated")
	if now := c.get("state").get("terminated"); !now.absent() {
		ends, last = ends+1, now
	}
	if ends < 2 || c.get("ready").flag() || last.get("exitCode").integer() == 0 && !c.endless {
		return false
	}
	// A container that could not be started has the Unix epoch as its start.
	if start := last.get("startedAt").instant(); start.Unix() > 0 && last.get("finishedAt").instant().Sub(start) > backOffReset {
		return false
	}
	start := c.get("state").get("running").get("startedAt").instant()
	return start.IsZero() || !unreadySince(o).After(start)
}

func unreadySince(o *object) time.Time {
	conditions := o.status.get("conditions").items()
	if i := slices.IndexFunc(conditions, func(c node) bool { return c.get("type").text() == "Ready" }); i >= 0 {
		return conditions[i].get("lastTransitionTime").instant()
	}
	return time.Time{}
}
