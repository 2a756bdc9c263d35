package rollout

import (
	"fmt"
	"time"
)

// A standing is where a target stands with the revision. It is finer than a Reason.
type standing uint8

const (
	// Not handed the revision.
	outdated standing = iota // healthy, or new
	broken
	early // before its NotBefore
	paused
	absent // offline and not excused

	// Handed the revision.
	updating
	silent // offline and not excused, without having become ready
	lost   // offline and not excused, after it became ready
	soaking
	done
	failed
	overdue
	gone // lost, and past the deadline

	excused

	standingCount
)

// standings is a set of them.
type standings uint16

const (
	waiting  standings = 1<<outdated | 1<<broken // in line for a slot
	held     standings = waiting | 1<<early      // all that have blocks
	offline  standings = 1<<absent | 1<<silent | 1<<lost
	underway standings = 1<<updating | 1<<soaking
	faults   standings = 1<<failed | 1<<overdue         // these can close a gate that has passed
	failures standings = faults | 1<<gone               // all that count against tolerate
	onTrial  standings = underway | 1<<silent | 1<<lost // with the failures, all that have the revision unproven
	everyone standings = 1<<standingCount - 1
)

func (s standing) in(set standings) bool { return set&(1<<s) != 0 }

var standingTable = [standingCount]struct {
	reason Reason
	label  string // in a list of the targets responsible
}{
	outdated: {ReasonWaiting, "waiting"},
	broken:   {ReasonWaiting, "not ready"},
	early:    {ReasonWaiting, "before its window"},
	paused:   {ReasonPaused, "paused"},
	absent:   {ReasonOffline, "offline"},
	updating: {ReasonUpdating, "updating"},
	silent:   {ReasonOffline, "offline"},
	lost:     {ReasonOffline, "offline"},
	soaking:  {ReasonSoaking, "soaking"},
	done:     {ReasonDone, "done"},
	failed:   {ReasonFailed, "failed"},
	overdue:  {ReasonFailed, "missed the deadline"},
	gone:     {ReasonOffline, "offline past the deadline"},
	excused:  {ReasonOffline, "offline"},
}

// A member is a target as a plan sees it.
type member struct {
	name, message string
	due           time.Time // when its window opens, its soak ends or its deadline falls, if it has one
	rule          *rule
	blocks        []*Block
	standing      standing
	next          standing // what an assignment would make of it
	exempt        bool
	offline       bool
	down          bool // offline or broken, even if it is paused, early or excused
	assigned      bool // by this plan
}

func (m *member) reason() Reason {
	if m.assigned {
		return ReasonUpdate
	}
	return standingTable[m.standing].reason
}

// timed reports whether m's standing will change at m.due.
func (m *member) timed() bool { return !m.due.IsZero() && !m.standing.in(failures) }

// moving reports whether m will get on without anybody's help. A lost member's deadline only matters to others.
func (m *member) moving() bool {
	working := !m.exempt && m.standing.in(underway)
	return m.assigned || m.timed() && m.standing != lost || working
}

// A judge finds the standing of targets.
type judge struct {
	*policy
	revision string
	now      time.Time
}

func (j *judge) member(t *Target, r *rule) (m member, err error) {
	m = member{name: t.Name, message: t.Message, rule: r, exempt: t.Exempt, offline: t.Offline, down: j.down(t)}
	soak, deadline := r.soak.length, j.deadline.length
	if t.Exempt {
		soak, deadline = 0, 0
	}

	switch {
	case t.Assigned != j.revision:
		if m.standing, m.next = j.before(t), j.next(t, soak); m.standing == early {
			m.due = t.NotBefore
			if j.now.IsZero() {
				err = fmt.Errorf("now: is zero, but targets[%s].NotBefore needs it", showName(t.Name))
			}
		}
	case t.Failed:
		m.standing = failed
	case !t.readyOn(j.revision):
		m.standing = updating
		if t.Offline {
			m.standing = silent
		}
		err = j.applyDeadline(&m, t, deadline, overdue)
	case t.Offline:
		m.standing = lost
		err = j.applyDeadline(&m, t, deadline, gone)
	default:
		m.standing = done
		if soak > 0 {
			err = j.needTimes(t, r.soak.setting, true)
			if end := later(t.AssignedAt, t.ReadyAt).Add(soak); j.now.Before(end) {
				m.standing, m.due = soaking, end
			}
		}
	}
	return m, err
}

// applyDeadline sets when m's deadline falls, if there is one, and gives it the standing late from then on.
func (j *judge) applyDeadline(m *member, t *Target, deadline time.Duration, late standing) error {
	if deadline == 0 {
		return nil
	}
	if m.due = t.AssignedAt.Add(deadline); !j.now.Before(m.due) {
		m.standing = late
	}
	return j.needTimes(t, j.deadline.setting, false)
}

// before returns the standing of a target that has not been handed the revision.
func (j *judge) before(t *Target) standing {
	switch {
	case t.Paused:
		return paused
	case t.Offline && j.offline == CountOffline:
		return absent
	case t.Offline:
		return excused
	case !t.NotBefore.IsZero() && j.now.Before(t.NotBefore):
		return early
	case t.broken():
		return broken
	}
	return outdated
}

func (j *judge) down(t *Target) bool {
	if t.Offline {
		return j.offline != IgnoreOffline
	}
	return t.broken()
}

// next returns the standing that t will have once it is assigned. That may be done: in a rollback from v3 to v2,
// a target that was handed v3 but still runs v2 has nothing to update.
func (j *judge) next(t *Target, soak time.Duration) standing {
	switch {
	case !t.readyOn(j.revision):
		return updating
	case soak > 0:
		return soaking
	}
	return done
}

// needTimes refuses zero times, by which a soak would pass at once and a deadline fail everyone.
func (j *judge) needTimes(t *Target, setting string, readyAt bool) error {
	var missing string
	switch {
	case j.now.IsZero():
		return fmt.Errorf("now: is zero, but %s needs it", setting)
	case t.AssignedAt.IsZero():
		missing = "AssignedAt"
	case readyAt && t.ReadyAt.IsZero():
		missing = "ReadyAt"
	default:
		return nil
	}
	return fmt.Errorf("targets[%s].%s: is zero, but %s needs it", showName(t.Name), missing, setting)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
