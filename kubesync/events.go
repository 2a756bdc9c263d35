package kubesync

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// maxNote is the longest note that the server takes in an event.
const maxNote = 1024

// wrote records a write that the server has taken, and warns if it is one of a loop.
func (p *pass) wrote(ctx context.Context, step children.Step) {
	if p.record(step); p.isPreview || step.Action == children.Keep {
		return
	}
	p.announce(step)
	if loop := p.watchdog.Observe(step.Ref().String(), step.Report, p.now); loop != nil {
		p.warn(ctx, p.find(step.Ref()), step, loop)
	}
}

// announce records the event for a write or a refusal. Many can read events, so it names paths and shows no values.
func (p *pass) announce(step children.Step) {
	eventType, reason := corev1.EventTypeNormal, "Updated"
	switch {
	case step.Action == children.Refuse:
		eventType, reason = corev1.EventTypeWarning, reasonRefused
	case step.Action == children.Delete:
		reason = "Deleted"
	case creates(step):
		reason = "Created"
	}
	report, end := step.Report, ""
	if report.Restarts() && step.Action != children.Refuse {
		end = "; this restarts pods"
	}
	step.Report = diff.Report{}
	p.event(step, eventType, reason, cutTo(step.String()+changedPaths(report), maxNote-len(end))+end)
}

func (p *pass) event(step children.Step, eventType, reason, note string) {
	if isNil(p.recorder) || p.isPreview || p.isOwnerLeaving() {
		return
	}
	// The recorder folds events that differ only in their note. With the version, each write is its own.
	related := &corev1.ObjectReference{
		APIVersion: step.APIVersion, Kind: step.Kind, Namespace: step.Namespace, Name: step.Name, ResourceVersion: step.ResourceVersion,
	}
	if step.Kind != "Secret" { // a Secret's UID is the key to the digest that RestartOnChange records
		related.UID = types.UID(step.UID)
	}
	p.recorder.Eventf(p.owner, related, eventType, reason, string(step.Action), "%s", cutTo(note, maxNote))
}
