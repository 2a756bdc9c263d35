package children

import (
	"hash/maphash"
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// A difference is admitted if we asked for this value at this place, nobody else has written there since, and the server
// made that of it. It is then no drift, and later writes send the stored value. There are two proofs: the answer
// to a write of ours had the same difference, or the object's annotations and managedFields say so.

// admission is what this pass has found out about a child's admitted differences.
type admission struct {
	excused    []compare.Change // by the latest step
	asked      *Step            // the write that sends them as desired has them, unless they cannot change
	isSettled  bool             // the latest step rests on a receipt
	isUnproved bool             // some rest on annotations alone, or a restart is due for an object that has none

	trials  int
	revoked []path.Place // the server has begun to take these as asked
}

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
	d.isUnproved = asked.Restarts && !asked.Immutable() && d.live.annotation(askedAnnotation) == ""

	// A Pod's spec is admitted once, when it is created.
	isRevocable := func(c compare.Change) bool { return !c.Immutable() && d.desired.groupKind() != podKind }
	if revocable := slices.ContainsFunc(d.excused, isRevocable); !p.isOffline && !asked.Immutable() && (revocable || d.isUnproved) {
		write, err := p.write(d, asked)
		if err != nil {
			return nil, err
		}
		d.asked = &write
		d.isUnproved = d.isUnproved || slices.ContainsFunc(d.excused, func(c compare.Change) bool { return !d.memory.admits(c) })
	}
	if len(d.excused) == 0 {
		return asked, nil
	}
	places := make([]string, len(d.excused))
	for i, c := range d.excused {
		places[i] = c.Named.Place.String()
	}
	return p.judge(d, combine(d.rules, normalize.Ignore(places...)))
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
		// A rival that removes a field leaves no trace, but that we no longer own it.
		ours, theirs := p.writersOf(entries, c.Named)
		return !theirs && (ours || c.Kind != compare.Added || c.Lock == compare.ByServer)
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

// Trial returns a write to send by dry run before the child's latest step is carried out, if one is due.
// Pass its answer to [Planner.Tried], and take the step again. Admission may change, so
// set recheck now and then: the trial then shows what the server has begun to take as asked.
func (p *Planner) Trial(i int, recheck bool) (write Step, ok bool) {
	switch c := &p.children[i]; {
	case c.trials == 0 && c.asked != nil && (recheck || c.isUnproved) && !c.isGated:
		return *c.asked, true
	case c.trials == 1 && len(c.revoked) > 0 && c.desired.hasTemplate():
		return p.sibling(c) // before pods restart: a webhook may act only on creation
	}
	return Step{}, false
}

// sibling returns the creation of an object like c under another name.
func (p *Planner) sibling(c *child) (step Step, ok bool) {
	var err error
	defer view.Recover("children", &err)
	d := p.draft(c)
	step = c.desired.step(Create, "it is tried under another name")
	body := d.creation().With(value.Value{}, "metadata", "name").With(value.Of(c.desired.Name+"-"), "metadata", "generateName")
	step.Name, step.UID, step.ResourceVersion = "", "", ""
	step.Body, err = p.encode(d, body)
	return step, err == nil
}

// Tried tells the server's answer to the latest trial, which is nil if it failed.
func (p *Planner) Tried(i int, answer any) {
	c := &p.children[i]
	c.trials++
	left, ok := p.leftIn(c, answer)
	if !ok {
		return
	}
	isRewritten := func(place path.Place) bool {
		return slices.ContainsFunc(left, func(l compare.Change) bool { return l.Place.Within(place) || place.Within(l.Place) })
	}
	if c.trials > 1 {
		c.revoked = slices.DeleteFunc(c.revoked, isRewritten)
		return
	}
	for _, change := range c.excused {
		if !isRewritten(change.Named.Place) {
			c.revoked = append(c.revoked, change.Named.Place)
		}
	}
	c.memory.admit(c.live, slices.Concat(c.excused, left))
}

// leftIn returns the differences from desired that are left in the server's answer to a write.
func (p *Planner) leftIn(c *child, answer any) (left []compare.Change, ok bool) {
	var err error
	defer view.Recover("children", &err)
	stored, err := p.kinds.object(answer, c.rules)
	if err != nil {
		return nil, false
	}
	after := *c
	after.live, stored.isComplete = &stored, true
	d := p.draft(&after)
	j, err := p.judge(d, d.rules)
	if err != nil {
		return nil, false
	}
	defer j.Close()
	return j.Changes, true
}
