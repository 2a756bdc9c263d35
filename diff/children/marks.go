package children

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
)

// The labels of a child that has no owner reference. They are a stored format.
const (
	// OwnerLabel has the owner's [Ref.Label]. With no other mark, the child is retained.
	OwnerLabel = "steady/owner"
	// OwnerUIDLabel has the owner's UID. Beside OwnerLabel, it marks a child that may be pruned. Beside
	// an owner reference it is a witness: if the reference goes, the owner was deleted with orphan propagation.
	OwnerUIDLabel = "steady/owner-uid"
)

// holdsAnnotation lists the retained objects in a Namespace or of a CRD, as "v1 Secret shop/login". It is a stored format.
const holdsAnnotation = "steady/holds"

// marks say whose a child is. With an owner label it has no owner reference.
type marks struct{ owner, uid, holds string }

func marksOf(o *object) marks {
	return marks{o.label(OwnerLabel), o.label(OwnerUIDLabel), o.annotation(holdsAnnotation)}
}

// marks returns the marks that a child is to have.
func (p *Planner) marks(c *child) marks {
	holds := p.retainedIn(c)
	switch kind := c.desired.groupKind(); {
	case c.Retained:
		return marks{owner: p.ownerLabel, holds: holds}
	case holds != "", p.policy.Finalizer && p.isOutside(c.desired.Ref):
		return marks{p.ownerLabel, p.policy.Owner, holds}
	case p.policy.Finalizer && p.policy.prunes(kind) && kind != jobKind && kind != replicationKind:
		return marks{uid: p.policy.Owner} // those two kinds inherit their template's labels only if they have none
	}
	return marks{}
}

// isOutside holds for an object that an owner reference cannot cover.
func (p *Planner) isOutside(ref Ref) bool {
	return p.policy.OwnerName.Namespace != "" && ref.Namespace != p.policy.OwnerName.Namespace
}

// retainedIn returns the value of [holdsAnnotation]. An object stays in it until it is desired without Retain.
func (p *Planner) retainedIn(c *child) string {
	if !c.desired.isContainer() {
		return ""
	}
	var lines []string
	if c.live != nil {
		for _, held := range heldBy(c.live) {
			if p.byRef[held.Ref] == nil {
				lines = append(lines, held.line())
			}
		}
	}
	for i := range p.children {
		if other := &p.children[i]; other.Retained && c.desired.contains(other.desired.Ref) {
			lines = append(lines, other.desired.line())
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (o *object) line() string { return o.apiVersion + " " + o.Kind + " " + o.Namespace + "/" + o.Name }

func heldBy(container *object) (held []object) {
	for line := range strings.Lines(container.annotation(holdsAnnotation)) {
		if words := strings.Fields(line); len(words) == 3 {
			namespace, name, _ := strings.Cut(words[2], "/")
			held = append(held, object{Ref: Ref{groupOf(words[0]), words[1], namespace, name}, apiVersion: words[0]})
		}
	}
	return held
}

// on returns a desired object with the marks.
func (m marks) on(desired *object, owner string) value.Value {
	x := desired.whole
	if m == marksOf(desired) && m.owner == "" {
		return x
	}
	x = withText(x, m.owner, "metadata", "labels", OwnerLabel)
	x = withText(x, m.uid, "metadata", "labels", OwnerUIDLabel)
	x = withText(x, m.holds, "metadata", "annotations", holdsAnnotation)
	if m.owner == "" {
		return x
	}
	var others value.Value
	if items := ownersBesides(desired, owner); len(items) > 0 {
		others = others.WithItems(items)
	}
	return x.With(others, "metadata", "ownerReferences")
}

// ownersBesides returns o's owner references, less its controller and any to owner.
func ownersBesides(o *object, owner string) []value.Value {
	return slices.DeleteFunc(o.metadata.Get("ownerReferences").Items(), func(r value.Value) bool {
		return r.Get("controller").Bool() || r.Get("uid").Text() == owner
	})
}

// isOurs holds for a live object that is marked as this very owner's, and not retained.
func (p *Planner) isOurs(o *object) bool {
	return o.isControlledBy(p.policy.Owner) || p.isLabelled(o) && o.label(OwnerUIDLabel) == p.policy.Owner
}

func (p *Planner) isLabelled(o *object) bool {
	return o.label(OwnerLabel) == p.ownerLabel && !o.hasController()
}

// isNamesakes holds for an object whose controller has the owner's kind and name, but another UID.
func (p *Planner) isNamesakes(o *object) bool {
	controller, owner := o.controllerName(), p.policy.OwnerName
	return !p.isOutside(o.Ref) && controller.groupKind() == owner.groupKind() && controller.Name == owner.Name
}

// barred returns the step for a live object that must be left alone.
func (p *Planner) barred(c *child) (step Step, isBarred bool) {
	switch live := c.live; {
	case live.isBeingDeleted():
		step = c.step(Wait, "it is being deleted, and is created again once it has gone")
		step.Poll = !live.isControlledBy(p.policy.Owner)
		c.holdsPruning = c.holdsPruning || !p.isOurs(live)
	case live.isControlledBy(p.policy.Owner), p.isLabelled(live), p.policy.Adopt && p.isNamesakes(live):
		return Step{}, false
	case live.hasController():
		controller := live.controllerName()
		step = c.step(Refuse, fmt.Sprintf("it has another controller: %s %s, with the UID %s", printable.Name(controller.Kind),
			printable.Name(controller.Name), printable.Name(live.controller().Get("uid").Text())))
		step.Temporary = p.isNamesakes(live) // the garbage collector is about to remove it
	case live.label(OwnerLabel) != "":
		step = c.step(Refuse, "it belongs to another owner, whom its label "+OwnerLabel+" names")
	case !p.policy.Adopt:
		step = c.step(Refuse, "it exists and has no controller: set Adopt to take it")
	default:
		return Step{}, false
	}
	return step, true
}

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
	step := d.step(Patch, why)
	// A stale version fails as a conflict.
	body, err := json.Marshal(append(patch, operation{"replace", "/metadata/resourceVersion", d.live.resourceVersion()}))
	step.Body, step.Adopts = body, adopts
	return step, true, err
}

// operation is an element of a JSON Patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// markPatch returns what brings live's marks up to date. An apply would not do: it cannot remove what another manager wrote.
func (p *Planner) markPatch(d *draft) (patch []operation, adopts bool, why string) {
	labels, annotations := map[string]string{}, map[string]string{}
	has, wants := marksOf(d.live), d.marks
	isReferenced := d.live.isControlledBy(p.policy.Owner)
	isFree := has.owner == "" && !d.live.hasController()
	switch {
	case wants.owner == "" && has.owner == "" && isReferenced, wants == has && wants.owner != "" && !d.live.hasController():
	case isFree && (wants.owner == "" || d.Paused): // an ordinary write adopts it
	default:
		labels[OwnerLabel], labels[OwnerUIDLabel], annotations[holdsAnnotation] = wants.owner, wants.uid, wants.holds
		patch, adopts, why = p.referencePatch(d), true, "it is marked as the owner's"
		if d.Retained {
			why = "it is retained, so a label takes the place of its owner reference"
		}
	}
	if record, due := d.restart.baseline(d); due && (adopts || !isFree) {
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

// handOver returns the step that takes over former managers' fields. That is done only once: many
// programs share a name such as "manager", and what one of them writes later is its own.
func (p *Planner) handOver(c *child) (_ Step, due bool, _ error) {
	if len(p.policy.Formerly) == 0 {
		return Step{}, false, nil
	}
	entries := c.live.metadata.Get("managedFields").Items()
	if len(entries) == 0 || slices.ContainsFunc(entries, p.isOurEntry) {
		return Step{}, false, nil
	}
	patch, err := diff.Handover(c.live.given, diff.Writer{Manager: p.policy.Manager, Apply: p.policy.Apply}, p.policy.Formerly...)
	step := c.step(Patch, "takes over the fields of a former manager")
	step.Body = patch
	return step, patch != nil, err
}

func (p *Planner) isOurEntry(entry value.Value) bool {
	// A manager that moves from update to apply names itself as a former one.
	isFormer := p.policy.Apply && entry.Get("operation").Text() != fieldset.Apply && slices.Contains(p.policy.Formerly, p.policy.Manager)
	return entry.Get("manager").Text() == p.policy.Manager && entry.Get("subresource").IsZero() && !isFormer
}

// mayMissHandover holds if a write could give Manager an entry before it has taken over from the former ones.
func (p *Planner) mayMissHandover(live *object) bool {
	return len(p.policy.Formerly) > 0 && !p.guesses(live) && !live.hasManagedFields()
}

// wasWrittenByUs reports whether Manager, or one of Formerly, has an entry in an object's managedFields.
func (p *Planner) wasWrittenByUs(o *object) bool {
	return slices.ContainsFunc(o.metadata.Get("managedFields").Items(), func(entry value.Value) bool {
		manager := entry.Get("manager").Text()
		return entry.Get("subresource").IsZero() && (manager == p.policy.Manager || slices.Contains(p.policy.Formerly, manager))
	})
}
