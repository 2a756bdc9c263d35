package judge

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/view"
)

// Remedy says what is safe to do. Package diff explains each.
type Remedy string

// The remedies, spelled as in package diff.
const (
	None    Remedy = "None"
	Send    Remedy = "Write"
	Update  Remedy = "Update"
	Reread  Remedy = "Reread"
	Wait    Remedy = "Wait"
	Replace Remedy = "Replace"
	Orphan  Remedy = "Orphan"
	Manual  Remedy = "Manual"
)

// Next returns the remedy, also where it is a plain one.
func (f Findings) Next() Remedy {
	switch {
	case f.Remedy != "":
		return f.Remedy
	case f.Empty():
		return None
	}
	return Send
}

// decide finds the remedy, and notes the reasons for it. It returns "" where [Findings.Next] can tell from the changes.
func (j *Judgement) decide() Remedy {
	switch {
	case j.restsOnGuess() && j.Manager != "":
		return Reread
	case schema.IsBeingDeleted(j.write.Live.Value):
		j.Note(compare.Reason, "metadata.deletionTimestamp", "the object is being deleted: create it again once it has gone")
		return Wait
	case j.isPostponed():
		return Wait
	case j.has(schema.Refused):
		return Manual
	}
	needsUpdate := j.needsUpdate()
	switch isDue := !j.Empty() || needsUpdate || j.has(schema.OtherVersion); {
	case isDue && j.noteEach(schema.RemovedVersion, removedVersion):
		return Manual
	case j.Immutable():
		return j.replacement()
	case needsUpdate:
		return Update
	case j.noteEach(schema.OtherVersion, otherVersion):
		return Send
	}
	return ""
}

// restsOnGuess reports whether managedFields, which live lacks, could change the answer.
func (j *Judgement) restsOnGuess() bool {
	switch {
	case !j.write.Guessed() || !j.isObject():
		return false
	case j.Guess:
		j.Note(compare.Reason, "metadata.managedFields", guessing)
		return false
	case !j.Immutable() && !j.write.DependsOnOwners(j.view, j.Apply) && !j.mayDropPinned():
		return false
	}
	j.Note(compare.Reason, "metadata.managedFields", noManagedFields)
	return true
}

// mayDropPinned reports whether an apply is due, and live has an ignored or initial value that desired lacks.
// If that is the writer's, it stays only if the body has it.
func (j *Judgement) mayDropPinned() bool {
	isPinnedOnly := func(d predict.Deviation) bool { return d.Kind == predict.PinnedOnly }
	return j.Apply && !j.Empty() && slices.ContainsFunc(j.write.Deviations(j.view, true), isPinnedOnly)
}

// isPostponed reports whether the server will later accept every change that it refuses now.
func (j *Judgement) isPostponed() bool {
	isRefusedForGood := func(c compare.Change) bool {
		return c.Immutable() && !slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool {
			return n.Kind == schema.Postponed && n.Place == c.Place
		})
	}
	return j.Immutable() && !slices.ContainsFunc(j.Changes, isRefusedForGood) && j.noteEach(schema.Postponed, "%s")
}

// needsUpdate reports whether an update would do what apply cannot.
func (j *Judgement) needsUpdate() bool {
	if !j.Apply || j.Immutable() || !j.applyIsRefused() && !j.leavesBehind {
		return false
	}
	request := j.request
	request.Apply = false
	update, err := predict.Write(j.view, request)
	if err != nil {
		return false
	}
	defer update.Close()
	if compare.Nodes(j.view, update.Live, update.After).Empty() {
		return false
	}
	return j.applyIsRefused() || !compare.Nodes(j.view, j.write.After, update.After).Empty()
}

func (j *Judgement) applyIsRefused() bool {
	return j.has(schema.Evicted) || !j.Empty() && (j.has(schema.Emptied) || j.has(schema.Collapsed) || j.has(schema.Completed))
}

// replacement says whether an object with an immutable change may be replaced.
func (j *Judgement) replacement() Remedy {
	before := len(j.Notes)
	j.noteLosses()
	switch {
	case len(j.Notes) > before:
		return Manual
	case j.resource().AdoptsPods:
		return Orphan
	}
	return Replace
}

// noteLosses notes each reason not to delete the object.
func (j *Judgement) noteLosses() {
	switch r := j.resource(); {
	case r.Holds != "":
		j.Note(compare.Reason, "", notReplaced+"deleting it would lose %s", r.Holds)
	case r.Custom || r.Kind == "":
		j.Note(compare.Reason, "", notReplaced+"Steady does not know what deleting an object of this kind would lose")
	case j.write.Guessed():
		j.Note(compare.Reason, "", notReplaced+"without managedFields, other managers' fields could be lost")
	case len(j.Undeclared) > 0 && !j.isImmutableWhereDeclared():
		j.Note(compare.Reason, "", notReplaced+"the immutable changes are all in fields that Steady does not know, and the server may drop those from a new object too")
	}
	j.noteEach(schema.Irreplaceable, notReplaced+"%s")
	if i := slices.IndexFunc(j.write.Notes, func(n schema.Note) bool { return n.Kind == schema.Added }); i >= 0 {
		j.Note(compare.Reason, j.write.Notes[i].Place, notReplaced+"a new object would lack this field, which manager %q has set: state it in desired", j.write.Notes[i].Detail)
	} else if !j.write.HasManagedFields() && len(j.leftovers()) > 0 {
		j.Note(compare.Reason, "", notReplaced+"it has fields that are in neither Writer.Previous nor desired, and a new object would lack them")
	}
	for _, d := range j.write.Deviations(j.view, true) {
		if d.Kind == predict.Pinned || d.Kind == predict.PinnedOnly {
			j.Note(compare.Reason, d.Place, notReplaced+"a new object would lose this ignored or initial value")
		}
	}
}

func (j *Judgement) isImmutableWhereDeclared() bool {
	declared := func(n view.Node) view.Node { return n.Holding(n.Type.Declared(n.Written, "", nil)) }
	return compare.Nodes(j.view, declared(j.write.Live), declared(j.write.After)).Immutable()
}

// replacesPods reports whether the remedy replaces pods.
func (j *Judgement) replacesPods() bool {
	r := j.resource()
	if j.Remedy == Replace || j.Empty() || r.Rolls == nil {
		return j.Remedy == Replace && r.HasPods
	}
	template := path.Place(strings.Join(r.PodTemplate, "."))
	if j.Remedy != Orphan {
		inTemplate := func(c compare.Change) bool { return c.Place.Within(template) || template.Within(c.Place) }
		return slices.ContainsFunc(j.Changes, inTemplate) && r.Rolls(j.write.After.Value)
	}
	// A new object has desired's own template, in its order and spelling, and the controller goes by a hash of that.
	live, desired := j.write.Live, j.write.Desired
	for _, name := range r.PodTemplate {
		live, desired = j.view.Member(live, name), j.view.Member(desired, name)
	}
	inTemplate := func(d predict.Deviation) bool { return d.Place.Within(template) }
	return !j.view.Equal(live, desired) || slices.ContainsFunc(j.write.Deviations(j.view, false), inTemplate)
}

// InPlace returns the judgement as it would be if the server accepted the immutable changes. It shares j's buffers.
func (j *Judgement) InPlace() *Judgement {
	accepted := *j
	accepted.Changes, accepted.Remedy = slices.Clone(j.Changes), ""
	for i := range accepted.Changes {
		accepted.Changes[i].Lock = compare.Unlocked
	}
	accepted.Restarts = accepted.replacesPods()
	return &accepted
}
