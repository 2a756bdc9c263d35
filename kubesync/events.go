package kubesync

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// maxNote is the longest note that the server takes in an event.
const maxNote = 1024

// wrote records a write that the server has taken, and warns if it is one of a loop.
func (p *pass) wrote(ctx context.Context, step children.Step) {
	p.record(step)
	p.announce(step)
	if loop := p.watchdog.Observe(keyOf(step).String(), step.Report, p.clock.Now()); loop != nil {
		log.FromContext(ctx).Error(loop, "Writes to a child do not settle")
		p.event(step, corev1.EventTypeWarning, "WriteLoop", loop.Error())
	}
}

// announce records the event for a write or a refusal.
func (p *pass) announce(step children.Step) {
	eventType, reason := corev1.EventTypeNormal, "Updated"
	switch {
	case step.Action == children.Refuse:
		eventType, reason = corev1.EventTypeWarning, "Refused"
		step.Report = diff.Report{} // Why has what matters of it
	case step.Action == children.Delete:
		reason = "Deleted"
	case creates(step):
		reason = "Created"
	}
	p.event(step, eventType, reason, step.String())
}

func (p *pass) event(step children.Step, eventType, reason, note string) {
	if isNil(p.recorder) || p.isOwnerLeaving() {
		return
	}
	if len(note) > maxNote {
		note = strings.ToValidUTF8(note[:maxNote-len("…")], "") + "…"
	}
	// The recorder folds events that differ only in their note. With the version, each write is its own.
	related := &corev1.ObjectReference{
		APIVersion: step.APIVersion, Kind: step.Kind, Namespace: step.Namespace, Name: step.Name,
		UID: types.UID(step.UID), ResourceVersion: step.ResourceVersion,
	}
	p.recorder.Eventf(p.owner, related, eventType, reason, string(step.Action), "%s", note)
}
