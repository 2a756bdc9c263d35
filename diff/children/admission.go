package children

import (
	"hash/maphash"
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/normalize"
)

// A difference is admitted if we asked for this value at this place, nobody else has written there since, and the server
// made that of it. It is then no drift, and later writes send the stored value. There are two proofs: the answer
// to a write of ours had the same difference, or the object's annotations and managedFields say so.

// admission is what this pass has found out about a child's admitted differences.
type admission struct {
	excused   []compare.Change // by the latest step
	isSettled bool             // that step rests on a receipt
	quiet     quiet            // what that step was decided on, if it is a plain Keep
	// isUnproved says that only the annotations vouch for some of excused, which a dry run should confirm.
	isUnproved bool
	// isDoubtful says that the step restarts pods or needs a new object, and the annotations cannot tell whether desired has changed.
	isDoubtful bool
	isLocked   bool // some change that is left needs a new object

	isTryingSibling bool
	trials          trials
	revoked         []path.Place // the server has begun to take these as asked
}

// trials says which dry runs a pass has made.
type trials struct{ write, sibling bool }

func (a *admission) reset() { *a = admission{trials: a.trials, revoked: a.revoked} }

var seed = maphash.MakeSeed()

func digestOf(c compare.Change) uint64 {
	return maphash.Comparable(seed, struct {
		place    path.Place
		from, to uint64
	}{c.Place, c.Digests.From, c.Digests.To})
}

// excuse judges again without the admitted differences. If there are none it returns asked itself.
func (p *Planner) excuse(d *draft, asked *judge.Judgement) (*judge.Judgement, error) {
	if asked.Empty() {
		return asked, nil
	}
	// An index may name another item in desired than in live, so a list is excused whole or not at all.
	isAdmitted, drifting := p.admits(d), []path.Place{}
	for _, c := range asked.Changes {
		if c.Named.Place != "" && isAdmitted(c) {
			d.excused = append(d.excused, c)
		} else {
			drifting = append(drifting, c.Named.Place)
		}
	}
	d.excused = slices.DeleteFunc(d.excused, func(c compare.Change) bool {
		return slices.ContainsFunc(drifting, func(place path.Place) bool { return place.Within(c.Named.Place) })
	})
	d.isUnproved = slices.ContainsFunc(d.excused, func(c compare.Change) bool { return d.isRevocable(c) && !d.memory.admits(c) })
	rest := asked
	if len(d.excused) > 0 {
		var err error
		if rest, err = p.judge(d, ignoring(d.rules, d.excused)); err != nil {
			return nil, err
		}
	}
	d.isLocked = rest.Immutable()
	d.isDoubtful = (rest.Restarts || d.isLocked) && !slices.ContainsFunc(rest.Changes, isLockedByRule) &&
		(d.live.annotation(askedAnnotation) == "" || slices.ContainsFunc(rest.Changes, func(c compare.Change) bool { return c.Masked }))
	return rest, nil
}

func isLockedByRule(c compare.Change) bool { return c.Lock == compare.ByRule }

// isRevocable reports whether a later write could undo what admission did. A Pod's spec is admitted once, when it is created.
func (c *child) isRevocable(change compare.Change) bool {
	return !change.Immutable() && (c.desired.groupKind() != podKind || !change.Place.Within("spec"))
}

func ignoring(rules rule.Rule, changes []compare.Change) rule.Rule {
	places := make([]string, len(changes))
	for i, c := range changes {
		places[i] = c.Named.Place.String()
	}
	return combine(rules, normalize.Ignore(places...))
}

// admits returns the test for a child's admitted differences.
func (p *Planner) admits(d *draft) func(compare.Change) bool {
	entries, _ := fieldset.Entries(d.live.whole) // without them, annotations prove nothing
	var unchanged []path.Place
	if len(entries) > 0 && (!p.isOffline || p.policy.replaces(d.desired.groupKind())) {
		unchanged = p.askedBefore(d, entries)
	}
	return func(c compare.Change) bool {
		switch {
		case slices.ContainsFunc(d.revoked, c.Place.Within):
			return false
		case d.memory.admits(c):
			return true
		case c.Masked, p.isOffline && !c.Immutable(), !slices.ContainsFunc(unchanged, c.Named.Place.Within):
			return false
		}
		// A rival that removes a field leaves no trace, except that we no longer own it. Nobody can remove an immutable one.
		ours, theirs := p.writersOf(entries, c.Named)
		mayBeRemoved := c.Kind == compare.Added && !ours && c.Lock != compare.ByServer
		return !theirs && !mayBeRemoved
	}
}

// remark says which immutable differences are left as they are.
func (a *admission) remark() string {
	locked := slices.DeleteFunc(slices.Clone(a.excused), func(c compare.Change) bool { return !c.Immutable() })
	if len(locked) == 0 {
		return ""
	}
	return printable.List(len(locked), 3, func(i int) string { return printable.Name(locked[i].Place.String()) }) +
		" differs, but desired has not changed there since the last write, so the object is not replaced"
}
