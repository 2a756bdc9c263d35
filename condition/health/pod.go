package health

import (
	"cmp"
	"fmt"
	"slices"
)

// A fault is a reason for a container to wait that means failure. The kubelet's own message is left out, since it
// changes with each try: "back-off 40s restarting failed container".
type fault struct{ reason, text string }

var failedPull = fault{"ImagePullBackOff", "cannot pull its image"}

var faults = map[string]fault{
	"CrashLoopBackOff":  {"CrashLoopBackOff", "keeps crashing"},
	"ErrImagePull":      failedPull, // the kubelet alternates between these two
	"ImagePullBackOff":  failedPull,
	"ErrImageNeverPull": {"ErrImageNeverPull", "lacks its image, and may not pull it"},
	"InvalidImageName":  {"InvalidImageName", "has an invalid image name"},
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

	waiting := waitingContainer(o)
	switch scheduled := o.condition(o.status, "PodScheduled"); {
	case waiting.State == Failed:
		return waiting
	case o.condition(o.status, "Ready").isTrue():
		return ready
	case scheduled.isFalse(): // its message counts the cluster's nodes, which come and go
		return progressing(cmp.Or(scheduled.reason, "NotScheduled"), "it is not scheduled to a node")
	}
	return cmp.Or(waiting, progressing("NotReady", "it is not ready"))
}

// waitingContainer describes the first container that has a fault, or else the first that waits, or else is zero.
func waitingContainer(o *object) (first Verdict) {
	for _, c := range slices.Concat(o.status.get("initContainerStatuses").items(), o.status.get("containerStatuses").items()) {
		name, reason := c.get("name").text(), c.get("state").get("waiting").get("reason").text()
		if f, ok := faults[reason]; ok {
			return Verdict{State: Failed, Reason: f.reason, Message: fmt.Sprintf("container %q %s", name, f.text)}
		}
		if reason != "" && first.State == "" {
			first = progressing(reason, fmt.Sprintf("container %q waits: %s", name, reason))
		}
	}
	return first
}
