package children

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/steady/steady/internal/value"
)

// prepare returns a Patch that must come before any other write. It changes only whose the object
// and its fields are, and what is recorded on it, so it is sent even if the child is paused or waits.
func (p *Planner) prepare(d *draft) (_ Step, due bool, _ error) {
	patch, adopts, why := p.markPatch(d)
	if len(patch) == 0 && d.Paused {
		return Step{}, false, nil
	}
	if step, due, err := p.handOver(d.child); due || err != nil || len(patch) == 0 {
		return step, due, err
	}
	if !d.live.hasManagedFields() && !p.guesses(d.live) {
		return d.step(Reread, lacksManagedFields), true, nil
	}
	return d.patch(patch, adopts, why), true, nil
}

func (c *child) patch(operations []operation, adopts bool, why string) Step {
	step := c.step(Patch, why)
	// A stale version fails as a conflict.
	step.Body, _ = json.Marshal(append(operations, operation{"replace", "/metadata/resourceVersion", c.live.resourceVersion()})) // it is plain JSON
	step.Adopts = adopts
	return step
}

// operation is an element of a JSON Patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// markPatch returns what brings live's marks up to date. An apply would not do: it cannot remove what another manager wrote.
func (p *Planner) markPatch(d *draft) (patch []operation, adopts bool, why string) {
	record, isRecordDue := d.restart.baseline(d)
	isPlain := d.marks.owner == "" && d.live.label(OwnerLabel) == "" && d.live.isControlledBy(p.policy.Owner)
	if isPlain && !isRecordDue {
		return nil, false, ""
	}
	labels, annotations := map[string]string{}, map[string]string{}
	has, wants := marksOf(d.live), d.marks
	isFree := has.owner == "" && !d.live.hasController()
	switch {
	case isPlain, wants == has && wants.owner != "" && !d.live.hasController():
	case isFree && (wants.owner == "" || d.Paused): // an ordinary write adopts it
	default:
		labels[OwnerLabel], labels[OwnerUIDLabel] = wants.owner, wants.uid
		annotations[holdsAnnotation], annotations[witnessAnnotation] = wants.holds, wants.witness
		patch, adopts, why = p.referencePatch(d), true, "it is marked as the owner's"
		if has.owner == wants.owner && has.uid == wants.uid && !d.live.hasController() {
			patch, adopts, why = nil, false, "its marks are updated"
		} else if d.Retained {
			why = "it is retained, so a label takes the place of its owner reference"
		}
	}
	if isRecordDue && (adopts || !isFree) {
		annotations[inputsAnnotation], why = record, cmp.Or(why, "the record of its inputs is updated, which restarts nothing")
	}
	return slices.Concat(patch, mapPatch(d.live, "labels", labels), mapPatch(d.live, "annotations", annotations)), adopts, why
}

func (p *Planner) referencePatch(d *draft) []operation {
	references := ownersBesides(d.live, p.policy.Owner)
	if d.marks.owner == "" {
		references = append(references, d.desired.controller())
	}
	plain, _ := value.EmptyList().WithItems(references).Plain() // both objects have been read
	return []operation{{"add", "/metadata/ownerReferences", plain}}
}

// mapPatch sets some labels or annotations of live. An empty text removes one.
func mapPatch(live *object, field string, texts map[string]string) (patch []operation) {
	has := live.metadata.Get(field)
	for name, text := range texts {
		path := "/metadata/" + field + "/" + strings.ReplaceAll(name, "/", "~1")
		switch {
		case has.Get(name).Text() == text:
		case text == "":
			patch = append(patch, operation{Op: "remove", Path: path})
		default:
			patch = append(patch, operation{"add", path, text})
		}
	}
	slices.SortFunc(patch, func(a, b operation) int { return strings.Compare(a.Path, b.Path) })
	if len(patch) > 0 && len(has.Members(nil)) == 0 {
		return slices.Insert(patch, 0, operation{"add", "/metadata/" + field, struct{}{}})
	}
	return patch
}
