package judge

import (
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/schema"
)

// Where releases differ on whether a field can change, a judgement goes by the newest,
// since a refused write loses nothing and a needless deletion may.

func isUnlockedBy(c compare.Change, n schema.Note) bool {
	return n.Kind == schema.Unlocked && c.Place.Within(n.Place)
}

// noteUnlocked notes the changes that older releases refuse.
func (j *Judgement) noteUnlocked() {
	for _, n := range j.write.Notes {
		if slices.ContainsFunc(j.Changes, func(c compare.Change) bool { return isUnlockedBy(c, n) }) && !j.Immutable() {
			j.Note(compare.Reason, n.Place, "immutable before Kubernetes %s: if the server refuses the write, the change needs a new object", n.Detail)
		}
	}
}

// AssumeOldestRelease judges again as the oldest supported release would, and reports whether that locks
// another change. It is for a caller that asks the server before it deletes anything.
func (j *Judgement) AssumeOldestRelease() (locked bool) {
	for i, c := range j.Changes {
		if !c.Immutable() && slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool { return isUnlockedBy(c, n) }) {
			j.Changes[i].Lock, locked = compare.ByServer, true
		}
	}
	if locked {
		j.Notes = nil
		j.conclude()
	}
	return locked
}
