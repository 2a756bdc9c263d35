package kubesync

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/steady/steady/diff/children"
)

const (
	maxRepeats   = 10 // of one write within repeatWindow
	repeatWindow = time.Minute
	maxRecent    = 4 * maxRepeats   // so that values which take turns are caught too
	quietWindow  = 10 * time.Minute // a loop is reported again only after a pause this long

	reasonLoop = "WriteLoop"
)

// loop is what is kept of one object's recent writes.
type loop struct {
	recent []sent // never modified, since notes share it
	seen   time.Time
}

type sent struct {
	isDeletion bool
	wanted     uint64
	at         time.Time
}

func (l *loop) add(step children.Step, now time.Time) {
	kept := slices.DeleteFunc(slices.Clone(l.recent), func(s sent) bool { return now.Sub(s.at) >= repeatWindow })
	l.recent = kept[max(0, len(kept)-maxRecent):]
	l.recent = append(l.recent, sent{step.Action == children.Delete, step.Wanted, now})
}

// isNews records that the loop goes on, and reports whether it is yet to be reported.
func (l *loop) isNews(now time.Time) bool {
	last := l.seen
	l.seen = now
	return now.Sub(last) >= quietWindow
}

// throttle returns a reason to wait if a write has been repeated too often, as when two operators disagree.
func (p *pass) throttle(ctx context.Context, o *object, step children.Step) error {
	repeats := slices.DeleteFunc(slices.Clone(o.note.loop.recent), func(s sent) bool {
		return s.isDeletion != (step.Action == children.Delete) || s.wanted != step.Wanted || p.now.Sub(s.at) >= repeatWindow
	})
	if len(repeats) < maxRepeats {
		return nil
	}
	why := fmt.Sprintf("the same write was sent %d times within a minute, so it waits: another writer keeps undoing it", maxRepeats)
	p.warn(ctx, o, step, fmt.Errorf("%v does not settle: %s", o.ref, why))
	return delay{why, repeats[len(repeats)-maxRepeats].at.Add(repeatWindow).Sub(p.now)}
}

// warn reports a loop of writes, once.
func (p *pass) warn(ctx context.Context, o *object, step children.Step, loop error) {
	if o != nil && !p.isPreview && o.note.loop.isNews(p.now) {
		p.loops = append(p.loops, step.Kind)
		log.FromContext(ctx).Error(loop, "Writes to a child do not settle")
		p.event(step, corev1.EventTypeWarning, reasonLoop, loop.Error())
	}
}
