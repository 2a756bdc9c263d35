package diff

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/view"
)

// Remedy says what is safe to do about a report.
type Remedy string

// The remedies. A note says why, unless it is [RemedyNone] or a plain write.
const (
	RemedyNone    Remedy = "None"
	RemedyWrite   Remedy = "Write"   // send ApplyBody's or Merge's result
	RemedyUpdate  Remedy = "Update"  // apply cannot do this: call Merge with Apply false, and update once
	RemedyReread  Remedy = "Reread"  // live lacks managedFields, and the answer rests on a guess
	RemedyWait    Remedy = "Wait"    // refused now, accepted later
	RemedyReplace Remedy = "Replace" // delete and create; nothing is lost
	RemedyOrphan  Remedy = "Orphan"  // the same, deleting with orphan propagation
	RemedyManual  Remedy = "Manual"  // a person must decide; a note says why
)

// Remedy says what to do next. Go by it, and not by [Report.Empty]: a report with no
// changes may still need a reread, a wait, an update or a write, and a note then says why.
//
// It deletes nothing that creating desired would not bring back, and nothing on a guess. In a report
// of [Diff], which knows of no write, an immutable change is [RemedyManual] and any other [RemedyWrite].
func (r Report) Remedy() Remedy {
	switch {
	case r.remedy != "":
		return r.remedy
	case r.Immutable():
		return RemedyManual
	case r.Empty():
		return RemedyNone
	}
	return RemedyWrite
}

// Restarts reports whether the remedy replaces pods: by a change to the pod template of a Deployment,
// StatefulSet or DaemonSet that is not paused or OnDelete, or by replacing something that has pods.
// For [RemedyUpdate], ask the report of that update. It is false for a report of [Diff].
func (r Report) Restarts() bool { return r.restarts }

// decide finds the remedy, and notes the reasons for it. It returns "" where [Report.Remedy] can tell from the changes.
func (j *judgement) decide() Remedy {
	switch {
	case j.restsOnGuess() && j.Manager != "":
		return RemedyReread
	case schema.IsBeingDeleted(j.write.Live.Value):
		j.note("metadata.deletionTimestamp", "the object is being deleted: create it again once it has gone")
		return RemedyWait
	case j.isPostponed():
		return RemedyWait
	case j.has(schema.Refused):
		return RemedyManual
	}
	needsUpdate := j.needsUpdate()
	switch isDue := !j.Empty() || needsUpdate || j.has(schema.OtherVersion); {
	case isDue && j.noteEach(schema.RemovedVersion, removedVersion):
		return RemedyManual
	case j.Immutable():
		return j.replacement()
	case needsUpdate:
		return RemedyUpdate
	case j.noteEach(schema.OtherVersion, otherVersion):
		return RemedyWrite
	}
	return ""
}

// restsOnGuess reports whether managedFields, which live lacks, could change the answer.
func (j *judgement) restsOnGuess() bool {
	switch {
	case !j.write.Guessed() || !j.isObject():
		return false
	case j.Guess:
		j.note("metadata.managedFields", guessing)
		return false
	case !j.Immutable() && !j.write.DependsOnOwners(j.view, j.Apply) && !j.mayDropPinned():
		return false
	}
	j.note("metadata.managedFields", noManagedFields)
	return true
}

// mayDropPinned reports whether an apply is due, and live has an ignored or initial value that desired lacks.
// If that is the writer's, it stays only if the body has it.
func (j *judgement) mayDropPinned() bool {
	isPinnedOnly := func(d predict.Deviation) bool { return d.Kind == predict.PinnedOnly }
	return j.Apply && !j.Empty() && slices.ContainsFunc(j.write.Deviations(j.view, true), isPinnedOnly)
}

// isPostponed reports whether all that the server refuses now, it will accept later.
func (j *judgement) isPostponed() bool {
	isRefusedForGood := func(c Change) bool {
		return c.Immutable && !slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool {
			return n.Kind == schema.Postponed && n.Place.String() == c.Path
		})
	}
	return j.Immutable() && !slices.ContainsFunc(j.Changes, isRefusedForGood) && j.noteEach(schema.Postponed, "%s")
}

// needsUpdate reports whether an update would do what apply cannot.
func (j *judgement) needsUpdate() bool {
	if !j.Apply || j.Immutable() || !j.applyIsRefused() && !j.leavesBehind {
		return false
	}
	request := j.request
	request.Apply = false
	update, err := predict.Write(j.view, request)
	if err != nil || changes(j.view, update.Live, update.After).Empty() {
		return false
	}
	return j.applyIsRefused() || !changes(j.view, j.write.After, update.After).Empty()
}

func (j *judgement) applyIsRefused() bool {
	return j.has(schema.Evicted) || !j.Empty() && (j.has(schema.Emptied) || j.has(schema.Collapsed) || j.has(schema.Completed))
}

// replacement says whether an object with an immutable change may be replaced.
func (j *judgement) replacement() Remedy {
	before := len(j.Notes)
	j.noteLosses()
	switch {
	case len(j.Notes) > before:
		return RemedyManual
	case j.resource().AdoptsPods:
		return RemedyOrphan
	}
	return RemedyReplace
}

// noteLosses notes each reason not to delete the object.
func (j *judgement) noteLosses() {
	switch r := j.resource(); {
	case r.Holds != "":
		j.note("", notReplaced+"deleting it would lose %s", r.Holds)
	case r.Custom || r.Kind == "":
		j.note("", notReplaced+"what deleting an object of this kind would lose is not known")
	case j.write.Guessed():
		j.note("", notReplaced+"without managedFields, what others have added to it is not known")
	case len(j.undeclared) > 0 && !j.isImmutableWhereDeclared():
		j.note("", notReplaced+"only fields that Steady does not know are immutable here, and a new object may lack them too")
	}
	j.noteEach(schema.Irreplaceable, notReplaced+"%s")
	if i := slices.IndexFunc(j.write.Notes, func(n schema.Note) bool { return n.Kind == schema.Added }); i >= 0 {
		j.note(j.write.Notes[i].Place, notReplaced+"a new object would lack this, which manager %q set", j.write.Notes[i].Detail)
	} else if !j.write.HasManagedFields() && len(j.leftovers()) > 0 {
		j.note("", notReplaced+"it has more than Previous and desired do, which a new object would lack")
	}
	for _, d := range j.write.Deviations(j.view, true) {
		if d.Kind == predict.Pinned || d.Kind == predict.PinnedOnly {
			j.note(d.Place, notReplaced+"a new object would not have this ignored or initial value")
		}
	}
}

func (j *judgement) isImmutableWhereDeclared() bool {
	declared := func(n view.Node) view.Node { return n.Holding(n.Type.Declared(n.Written, "", nil)) }
	return changes(j.view, declared(j.write.Live), declared(j.write.After)).Immutable()
}

// replacesPods is the answer of [Report.Restarts].
func (j *judgement) replacesPods() bool {
	r := j.resource()
	if j.remedy == RemedyReplace || j.Empty() || r.Rolls == nil {
		return j.remedy == RemedyReplace && r.HasPods
	}
	template := strings.Join(r.PodTemplate, ".")
	if j.remedy != RemedyOrphan {
		inTemplate := func(c Change) bool { return isWithin(c.Path, template) || isWithin(template, c.Path) }
		return slices.ContainsFunc(j.Changes, inTemplate) && r.Rolls(j.write.After.Value)
	}
	// A new object has desired's own template, in its order and spelling, and the controller goes by a hash of that.
	live, desired := j.write.Live, j.write.Desired
	for _, name := range r.PodTemplate {
		live, desired = j.view.Member(live, name), j.view.Member(desired, name)
	}
	inTemplate := func(d predict.Deviation) bool { return isWithin(d.Place.String(), template) }
	return !j.view.Equal(live, desired) || slices.ContainsFunc(j.write.Deviations(j.view, false), inTemplate)
}
