package judge

import (
	"fmt"
	"maps"
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// A note names the cause, and then what to do.
const (
	noManagedFields = "live has no managedFields, so field ownership is unknown: read it from the API server instead of the cache; " +
		"if they are still missing, set Writer.Previous or Writer.Guess"
	guessing = "live has no managedFields, so a field that you drop from desired is not removed: " +
		"keep them in the cache, or set Writer.Previous"
	noCRD = "without its CRD, this kind's defaults, list types, quantities and pruned fields are unknown, " +
		"so the write may be needless: pass normalize.CRD"
	unknownField = "Steady does not know this field; if the server does not know it either, it is dropped from every write: " +
		"check the field's name and place, or keep a Receipt"
	removedVersion = "an entry names the version %s, which the CRD no longer has, so an apply would fail and an update would erase all managedFields: " +
		"remove that entry, or add the version to the CRD again"
	otherVersion = "the last apply used %s, whose fields may have other names, so a field that you drop from desired may be missed: " +
		"apply once in this version"
	notReplaced = "the object cannot safely be replaced: "
	updateOnce  = ": update once with Merge's result"
)

// maxUnknown is how many unknown fields get a note.
const maxUnknown = 20

// noteWrite notes what a write does or leaves undone beyond its changes.
func (j *Judgement) noteWrite() {
	j.noteRefusals()
	j.noteUnlocked()
	j.noteEach(schema.Advice, "%s")
	j.noteDropped()
	if j.Apply {
		j.noteStale()
	}
	if !j.Empty() {
		j.noteUnknown()
	}
	if j.Apply && !j.Empty() && !j.Immutable() {
		j.noteDeviations()
	}
	j.notePruned()
	j.NoteUnparsed(j.view, j.write.Desired, j.write.Live)
	j.noteManagers()
}

// noteEach formats the Detail of each of the prediction's notes of one kind, and reports whether there are any.
func (j *Judgement) noteEach(kind schema.NoteKind, format string) (found bool) {
	for _, n := range j.write.Notes {
		if n.Kind == kind {
			j.Note(compare.Reason, n.Place, format, n.Detail)
			found = true
		}
	}
	return found
}

// noteRefusals says why the server would refuse a write, other than for an immutable field.
func (j *Judgement) noteRefusals() {
	for _, n := range j.write.Notes {
		switch {
		case !j.Apply:
		case n.Kind == schema.Evicted:
			j.Note(compare.Reason, n.Place, "the server refuses the change unless this field is removed, and apply cannot remove it"+updateOnce)
		case n.Kind == schema.Emptied && !j.Empty():
			j.Note(compare.Reason, n.Place, "apply would remove everything in this field and leave null, which the server may refuse"+updateOnce)
		case n.Kind == schema.Collapsed:
			j.Note(compare.Reason, n.Place, "desired has this field empty, but apply would remove the field together with its content"+updateOnce)
		}
	}
	if j.Apply && !j.Empty() && j.has(schema.Completed) {
		j.Note(compare.Reason, "", "apply would remove fields that the server added on creation, which the server refuses"+updateOnce)
	}
	j.noteEach(schema.Refused, "the server refuses this write: %s")
}

// noteDropped notes what the server removes as a consequence, unless that is among the changes.
func (j *Judgement) noteDropped() {
	for _, n := range j.write.Notes {
		if n.Kind == schema.Dropped && !slices.ContainsFunc(j.Changes, func(c compare.Change) bool { return n.Place.Within(c.Place) }) {
			j.Note(compare.Remark, n.Place, "is removed too: the server drops it, since %s", n.Detail)
		}
	}
}

func (j *Judgement) isDropped(place path.Place) bool {
	return slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool { return n.Kind == schema.Dropped && place.Within(n.Place) })
}

// leftovers returns the changes from what the write leaves to what creating desired would give, unless field ownership is unknown.
func (j *Judgement) leftovers() []compare.Change {
	if j.write.Guessed() {
		return nil
	}
	created := j.write.Created(j.view)
	if created.Absent() {
		return nil
	}
	return compare.Nodes(j.view, j.write.After, created).Changes
}

// noteStale notes what apply leaves behind.
func (j *Judgement) noteStale() {
	for _, c := range j.leftovers() {
		if j.isDropped(c.Place) {
			continue
		}
		from, to := c.Shown()
		text := fmt.Sprintf("stays %s, although a new object would have %s", from, to)
		if c.To == nil {
			text = fmt.Sprintf("stays %s, although desired does not have it", from)
		}
		j.Note(compare.Remark, c.Place, "%s: apply removes only the fields that an earlier apply has set", text)
		j.leavesBehind = true
	}
}

// noteUnknown notes the changes that may come only from a field or a kind that Steady does not know.
func (j *Judgement) noteUnknown() {
	for _, place := range j.Undeclared[:min(len(j.Undeclared), maxUnknown)] {
		j.Note(compare.Remark, place, unknownField)
	}
	outsideMetadata := func(c compare.Change) bool { return !c.Place.Within("metadata") }
	if r := j.resource(); r.Custom && r.Kind == "" && slices.ContainsFunc(j.Changes, outsideMetadata) {
		j.Note(compare.Remark, "", noCRD)
	}
}

// noteDeviations notes what an apply of desired itself would do that the report does not say.
func (j *Judgement) noteDeviations() {
	var places []path.Place
	for _, d := range j.write.Deviations(j.view, false) {
		if d.Kind == predict.InOrder && j.resource().Refuses(d.Names, j.reordering(d)) {
			j.Note(compare.SendBody, d.Place, "desired has this list in another order, and the server refuses to reorder it: send ApplyBody's result instead of desired")
		} else {
			places = append(places, d.Place)
		}
	}
	if len(places) > 0 {
		const text = "an apply of desired itself would also reorder or respell this field, or change an ignored or initial value in it"
		j.Note(compare.SendBody, places[0], "%s%s: send ApplyBody's result instead", text, also(places[1:]))
	}
}

// reordering returns the edit that sending desired's order would be.
func (j *Judgement) reordering(d predict.Deviation) schema.Edit {
	live, desired := j.write.Live.Value, j.write.Desired.Value
	list := func(object value.Value) value.Value {
		if x := object.Get(d.Names...); x.Kind() != value.Null {
			return x
		}
		return value.EmptyObject() // the list lies within an item, where Get cannot reach it
	}
	return schema.Edit{Old: live, New: desired, From: list(live), To: list(desired)}
}

// notePruned notes the fields of desired that the CRD does not declare. It skips those that live has, since the server kept them.
func (j *Judgement) notePruned() {
	desired := j.write.Desired
	if desired.Type == nil || !desired.Type.Closed {
		return
	}
	j.view.WalkBeyond(desired, j.write.Live.Value, "", func(n view.Node, place path.Place) bool {
		if n.Pruned() && !n.Written.IsZero() {
			j.Note(compare.Remark, place, "the CRD, or its storage version, does not declare this field, so the server drops or refuses it")
		}
		return n.Type != nil || n.Field != nil
	})
}

// noteManagers notes that the writer has no entry, and makes one note for each other manager, at its first addition.
func (j *Judgement) noteManagers() {
	var others []string
	places := map[string][]path.Place{}
	for _, n := range j.write.Notes {
		switch n.Kind {
		case schema.NoEntry:
			others = append(others, n.Detail)
		case schema.Added:
			if !j.isDropped(n.Place) {
				places[n.Detail] = append(places[n.Detail], n.Place)
			}
		default:
		}
	}
	if len(others) > 0 {
		entry := "entry"
		if j.Apply {
			entry = "Apply entry"
		}
		j.Note(compare.Remark, "metadata.managedFields", "no %s for manager %q, so a field that you drop from desired is not removed; the entries are %s", entry, j.Manager, listOf(others))
	}
	for _, manager := range slices.Sorted(maps.Keys(places)) {
		all := places[manager]
		slices.Sort(all)
		j.Note(compare.Remark, all[0], "set by manager %q, and kept%s", manager, also(all[1:]))
	}
}

// also names the further places that a note is about.
func also(places []path.Place) string {
	if len(places) == 0 {
		return ""
	}
	return "; also " + listOf(places)
}

// listOf joins the first few of names, and counts the rest.
func listOf[S ~string](names []S) string {
	return printable.List(len(names), 5, func(i int) string { return string(names[i]) })
}
