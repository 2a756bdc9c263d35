package children

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/internal/value"
)

// The labels of a child that has no owner reference. They are a stored format.
const (
	// OwnerLabel has the owner's [Ref.Label]. With no other mark, the child is retained.
	OwnerLabel = "steady/owner"
	// OwnerUIDLabel has the owner's UID. Beside OwnerLabel, it marks a child that may be pruned.
	OwnerUIDLabel = "steady/owner-uid"
)

// Two annotations of such a child name other objects, one on each line, as "v1 Secret shop/login". They are stored formats.
const (
	holdsAnnotation = "steady/holds" // the retained objects in a Namespace, or of a CRD
	// witnessAnnotation names a child that has the owner reference. If that loses it, the owner was deleted with orphan propagation.
	witnessAnnotation = "steady/witness"
)

// marks say whose a child is. They are empty for one that has an owner reference.
type marks struct{ owner, uid, holds, witness string }

func marksOf(o *object) marks {
	return marks{o.label(OwnerLabel), o.label(OwnerUIDLabel), o.annotation(holdsAnnotation), o.annotation(witnessAnnotation)}
}

// marks returns the marks that a child is to have.
func (p *Planner) marks(c *child) marks {
	switch holds := p.retainedIn(c); {
	case c.Retained:
		return marks{owner: p.ownerLabel, holds: holds}
	case holds != "", p.policy.Finalizer && p.isOutside(c.desired.Ref) && c.desired.isContainer():
		return marks{owner: p.ownerLabel, uid: p.policy.Owner, holds: holds}
	case p.policy.Finalizer && p.isOutside(c.desired.Ref):
		return marks{owner: p.ownerLabel, uid: p.policy.Owner, witness: p.witnessFor(c)}
	}
	return marks{}
}

// witnessFor keeps a child's witness for as long as that will do, since a new one costs a write.
func (p *Planner) witnessFor(c *child) string {
	if c.live != nil {
		for _, named := range namedIn(c.live, witnessAnnotation) {
			if w := p.byRef[named.Ref]; w != nil && p.canWitness(w) && w.live != nil {
				return named.line()
			}
		}
	}
	if p.witness == nil {
		p.witness = new(string)
		var best *child
		for i := range p.children {
			if w := &p.children[i]; p.canWitness(w) && (best == nil || compareWitnesses(w, best) < 0) {
				best = w
			}
		}
		if best != nil {
			*p.witness = best.desired.line()
		}
	}
	return *p.witness
}

func (p *Planner) canWitness(c *child) bool { return !c.Retained && !p.isOutside(c.desired.Ref) }

// compareWitnesses prefers a child that exists, or is about to.
func compareWitnesses(a, b *child) int {
	doubt := func(c *child) int {
		if c.live == nil && (c.Paused || c.Optional || len(c.Needs) > 0) {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(doubt(a), doubt(b)), compareByStage(a.desired.Ref, b.desired.Ref))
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
		for _, held := range namedIn(c.live, holdsAnnotation) {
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

// namedIn returns the objects that an annotation names.
func namedIn(o *object, annotation string) (held []object) {
	for line := range strings.Lines(o.annotation(annotation)) {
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
	x = withText(x, m.witness, "metadata", "annotations", witnessAnnotation)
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
