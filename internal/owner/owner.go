// Package owner says whose each field of a live object is, from its
// managedFields and from what the caller wrote last.
//
// Stepping to a member or item reads nothing. The managedFields are read when a
// question is asked, and then only along the path to that place.
package owner

import (
	"iter"
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Writer is the caller.
type Writer struct {
	Manager  string
	Apply    bool
	Previous value.Value // null if it is not known
	Guess    bool        // where nothing records an owner, it is not the caller
}

// object is what all places in one live object share.
type object struct {
	Writer
	view          *view.View
	arena         *arena
	entries       []entry
	ownsUnclaimed bool // see [Cursor.AssumeOwnsUnclaimed]
}

// Cursor is a member or item of the live object. At a nil Cursor everything is the caller's.
type Cursor struct {
	*object
	parent   *Cursor
	live     view.Node
	name     string   // if it is a member
	keys     []string // if it is an item: nil for an item of a set
	isItem   bool
	metadata bool // within the object's own metadata

	resolved bool
	claims   []fieldSet
	previous *view.Node   // what Previous has here, or means by having nothing
	implied  bool         // that is a default, or part of one
	nulled   bool         // Previous writes a null here, which under apply claims a scalar
	members  *view.Object // of previous, once a member has been asked about
	items    *itemLookup  // of a list, once an item has been asked about
}

// Root returns the place of the whole live object.
func Root(v *view.View, live view.Node, w Writer) *Cursor {
	a, _ := arenas.Get().(*arena)
	return &Cursor{object: &object{Writer: w, view: v, arena: a, entries: readEntries(live.Value, w)}, live: live}
}

// AssumeOwnsUnclaimed returns a root at which the caller, by update, owns all that other managers and the
// server do not. A write then gives what creating desired would: a default from an earlier image goes.
func (p *Cursor) AssumeOwnsUnclaimed() *Cursor {
	o := *p.object
	o.ownsUnclaimed, o.Apply, o.Previous = true, false, value.Value{}
	return &Cursor{object: &o, live: p.live}
}

// AssumeOwnsNothing returns a root at which nothing is the caller's.
func (p *Cursor) AssumeOwnsNothing() *Cursor {
	return &Cursor{object: &object{Writer: Writer{Apply: p.Apply, Guess: true}, view: p.view, arena: p.arena}, live: p.live}
}

// Member returns the place of a member.
func (p *Cursor) Member(name string, live view.Node) *Cursor {
	if p == nil {
		return nil
	}
	c := p.child(live)
	c.name, c.metadata = name, p.metadata || p.parent == nil && p.live.Type.IsMetadata(name, p.live.Value)
	return c
}

// Item returns the place of an item of a list with these keys.
func (p *Cursor) Item(live view.Node, keys []string) *Cursor {
	if p == nil {
		return nil
	}
	c := p.child(live)
	c.keys, c.isItem, c.metadata = keys, true, p.metadata
	return c
}

func (p *Cursor) child(live view.Node) *Cursor {
	c := p.arena.cursor()
	c.object, c.parent, c.live = p.object, p, live
	return c
}

// InMetadata reports whether p is, or is within, the object's own metadata.
func (p *Cursor) InMetadata() bool { return p != nil && p.metadata }

// Owners says who has a claim on a place, or on anything within it.
type Owners struct {
	Mine, Theirs bool
	TheirsItself bool     // they claim the place itself, not just parts of it
	Managers     []string // of those, the ones with another name than the caller's
}

// Owners reads the managedFields as far as p.
func (p *Cursor) Owners() Owners {
	if p == nil {
		return Owners{Mine: true}
	}
	p.resolve()
	o := p.byManagedFields()
	switch {
	case p.ownsUnclaimed:
		// Scaling a count that nobody owns leaves no entry, so it may be an autoscaler's.
		o.Mine = o.Mine || p.mayBeMine() && !schema.IsReplicaCount(p.name)
	case p.Guessed() && p.Guess:
	case p.Guessed() || p.isUntracked():
		o.Mine = p.mayBeMine()
	case p.Apply:
		o = p.underApply(o)
	default:
		o = p.underUpdate(o)
	}
	return o
}

func (p *Cursor) byManagedFields() (o Owners) {
	for _, c := range p.claims {
		if c.mine || p.ownsUnclaimed && c.earlier {
			o.Mine = true
			continue
		}
		o.Theirs, o.TheirsItself = true, o.TheirsItself || c.claimsItself()
		if c.manager != p.Manager && !slices.Contains(o.Managers, c.manager) {
			o.Managers = append(o.Managers, c.manager)
		}
	}
	return o
}

// underApply lets Previous stand in for managedFields. Beside them it has no say, since the server goes by them alone.
func (p *Cursor) underApply(o Owners) Owners {
	if len(p.entries) == 0 {
		return Owners{Mine: p.inPrevious() && !p.appliedEmptyList() || p.appliedNull()}
	}
	o.Mine = o.Mine || p.outlastedOwner(o)
	return o
}

// underUpdate adds Previous to managedFields.
func (p *Cursor) underUpdate(o Owners) Owners {
	switch {
	case len(p.entries) == 0:
		o.Mine = p.inPrevious() || p.implied && p.holdsPrevious() // the server records defaults as the writer's
	case p.inPrevious() && o.Theirs && (p.holdsPrevious() || p.isAdoptedItem()):
		o = Owners{Mine: true} // adopted: kubectl created what the caller has been writing since
	default:
		o.Mine = o.Mine || p.inPrevious() || p.outlastedOwner(o)
	}
	return o
}

// isAdoptedItem holds for an item of Previous that another manager created, unless that has changed all of it but its
// keys. It is the caller's with whatever has been added to it: a port without its name and target would be a fragment.
func (p *Cursor) isAdoptedItem() bool {
	if !p.isItem || slices.ContainsFunc(p.claims, func(c fieldSet) bool { return c.mine && c.claimsItself() }) {
		return false
	}
	stated := slices.DeleteFunc(p.previous.Value.Members(nil), func(m value.Member) bool {
		return slices.Contains(p.keys, m.Name) || m.Value.IsZero()
	})
	return len(stated) == 0 || slices.ContainsFunc(stated, func(m value.Member) bool {
		return p.view.Equal(p.view.Member(*p.previous, m.Name), p.view.Member(p.live, m.Name))
	})
}

// inPrevious reports whether Previous states a value here, and does not just imply a default.
func (p *Cursor) inPrevious() bool {
	return (p.previous.Written.Kind() != value.Null || !p.previous.Absent()) && !p.implied
}

// outlastedOwner holds for clusterIP: None once its last owner has dropped it. No write removes it, yet a writer set it.
func (p *Cursor) outlastedOwner(o Owners) bool {
	return !o.Theirs && p.live.Field.IsNeverAllocated(p.live.Value)
}

// MayHaveAppliedEmpty reports whether the caller's claim on a whole object is likely to be one on {}, which defaults
// have filled. Previous tells. Without it that is so only at the top, as for spec, which a CRD hardly ever makes atomic.
func (p *Cursor) MayHaveAppliedEmpty() bool {
	p.resolve()
	if !slices.ContainsFunc(p.claims, func(c fieldSet) bool { return c.mine }) {
		return true // the claim is another's, and says nothing of what the caller has dropped
	}
	if p.Previous.Kind() == value.Null {
		return p.live.Depth() == 1
	}
	return len(p.previous.Written.Members(nil)) == 0
}

// Guessed reports whether nothing records what the caller has written.
func (p *Cursor) Guessed() bool {
	return p != nil && len(p.entries) == 0 && p.Previous.Kind() == value.Null
}

// HasEntries reports whether the object has managedFields.
func (p *Cursor) HasEntries() bool { return len(p.entries) > 0 }

// Versions yields the API version of each entry, and whether the entry is the caller's.
func (p *Cursor) Versions() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i := range p.entries {
			if !yield(p.entries[i].apiVersion, p.entries[i].mine) {
				return
			}
		}
	}
}

func (p *Cursor) isUntracked() bool {
	return p != nil && (p.live.Field.Has(schema.Untracked) || p.parent.isUntracked())
}

// appliedEmptyList holds for an empty list that is merged by item: applying that claims nothing.
func (p *Cursor) appliedEmptyList() bool {
	list := p.previous.Written
	atomic := p.live.Field.Has(schema.Atomic) || p.live.Field == nil && p.live.EmptyCounts() // as all lists in free-form JSON are
	return list.Kind() == value.List && list.Len() == 0 && !atomic
}

func (p *Cursor) appliedNull() bool {
	return p.nulled && p.live.Kind() != value.List && p.live.Kind() != value.Object
}

// mayBeMine is the guess where nothing records an owner.
func (p *Cursor) mayBeMine() bool { return !p.metadata && !p.live.Field.SetByServer(p.live.Value) }

func (p *Cursor) holdsPrevious() bool { return p.view.Equal(*p.previous, p.live) }

// OtherManagers returns the managers of an object that has some, but not the caller.
func (p *Cursor) OtherManagers() []string {
	var managers []string
	for _, e := range p.entries {
		if e.mine {
			return nil
		}
		managers = append(managers, e.String())
	}
	slices.Sort(managers)
	return slices.Compact(managers)
}

// nothing is what Previous has where it has nothing. It is never modified.
var nothing view.Node

// resolve steps the claims and Previous from the root down to p.
func (p *Cursor) resolve() {
	if p.resolved {
		return
	}
	p.resolved, p.previous = true, &nothing
	if p.parent == nil {
		previous := p.live.Holding(p.Previous)
		p.previous, p.claims = &previous, p.arena.room(len(p.entries))
		for i := range p.entries {
			p.addClaim(&p.entries[i], p.entries[i].fields)
		}
		return
	}
	p.parent.resolve()
	p.implied, p.claims = p.parent.implied, p.arena.room(len(p.parent.claims))
	if p.isItem {
		p.resolveItem()
		return
	}
	name := "f:" + p.name
	for _, c := range p.parent.claims {
		p.addClaim(c.entry, c.set.Get(name))
	}
	if in := p.parent; in.previous.Kind() == value.Object {
		if in.members == nil {
			in.members = &view.Object{Node: *in.previous, Members: in.previous.Value.Members(nil)}
		}
		siblings := in.members
		if !siblings.Slot(p.name).Present {
			siblings = withAdded(siblings)
			p.implied = p.implied || siblings.Slot(p.name).Present
		}
		slot := siblings.Slot(p.name)
		previous := p.view.Child(siblings, slot)
		p.previous, p.nulled = &previous, slot.Present && slot.Value.Kind() == value.Null
		p.implied = p.implied || p.previous.Defaulted()
	}
}

// withAdded returns an object with the defaults that its Rewrite adds. One that moves a value adds none.
func withAdded(o *view.Object) *view.Object {
	if o.Type == nil || o.Type.Rewrite == nil || o.Type.Elem != nil {
		return o
	}
	rewritten := &view.Object{Node: o.Node, Members: o.Type.Rewrite(slices.Clone(o.Members))}
	if slices.ContainsFunc(o.Members, func(m value.Member) bool { return !rewritten.Slot(m.Name).Present }) {
		return o
	}
	return rewritten
}
