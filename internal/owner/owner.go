// Package owner says whose each field of a live object is, from its
// managedFields and from what the caller wrote last.
//
// Stepping to a member or item reads nothing. The managedFields are read when a
// question is asked, and then only along the path to that place.
package owner

import (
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
}

// object is what all places in one live object share.
type object struct {
	Writer
	view    *view.View
	entries []entry
	greedy  bool // the caller owns all that no other manager does
}

// Place is a member or item of the live object. At a nil Place everything is the caller's.
type Place struct {
	*object
	parent   *Place
	live     view.Node
	name     string   // if it is a member
	keys     []string // if it is an item: nil for an item of a set
	isItem   bool
	metadata bool // within the object's own metadata

	resolved bool
	claims   []claim
	previous view.Node    // what Previous has here, or means by having nothing
	implied  bool         // that is a default, or part of one
	nulled   bool         // Previous writes a null here, which under apply claims a scalar
	members  *view.Object // of previous, once a member has been asked about
	items    *itemLookup  // of a list, once an item has been asked about
}

// Root returns the place of the whole live object.
func Root(v *view.View, live view.Node, w Writer) *Place {
	return &Place{object: &object{Writer: w, view: v, entries: readEntries(live.Value, w)}, live: live}
}

// Greedy returns a root at which the caller, by update, owns all that other managers and the server do not.
func (p *Place) Greedy() *Place {
	o := *p.object
	o.greedy, o.Apply, o.Previous = true, false, value.Value{}
	return &Place{object: &o, live: p.live}
}

// Member returns the place of a member.
func (p *Place) Member(name string, live view.Node) *Place {
	if p == nil {
		return nil
	}
	return &Place{object: p.object, parent: p, live: live, name: name, metadata: p.metadata || p.parent == nil && name == "metadata"}
}

// Item returns the place of an item of a list with these keys.
func (p *Place) Item(live view.Node, keys []string) *Place {
	if p == nil {
		return nil
	}
	return &Place{object: p.object, parent: p, live: live, keys: keys, isItem: true, metadata: p.metadata}
}

// InMetadata reports whether p is, or is within, the object's own metadata.
func (p *Place) InMetadata() bool { return p != nil && p.metadata }

// Owners says who has a claim on a place, or on anything within it.
type Owners struct {
	Mine, Theirs bool
	TheirsItself bool     // they claim the place itself, not just parts of it
	Managers     []string // of those, the ones with another name than the caller's
}

// Owners reads the managedFields as far as p.
func (p *Place) Owners() Owners {
	if p == nil {
		return Owners{Mine: true}
	}
	p.resolve()
	var o Owners
	for _, c := range p.claims {
		if c.mine || p.greedy && c.earlier {
			o.Mine = true
			continue
		}
		o.Theirs, o.TheirsItself = true, o.TheirsItself || c.claimsItself()
		if c.manager != p.Manager && !slices.Contains(o.Managers, c.manager) {
			o.Managers = append(o.Managers, c.manager)
		}
	}
	switch wrote := (p.previous.Written.Kind() != value.Null || !p.previous.Absent()) && !p.implied; {
	case p.greedy:
		// Scaling a count that nobody owns leaves it looking the same.
		o.Mine = o.Mine || p.mayBeMine() && p.name != "replicas"
	case p.Guessed() || p.isUntracked():
		o.Mine = p.mayBeMine()
	case len(p.entries) == 0:
		o.Mine = wrote && !p.appliedNothing() || p.appliedNull() || !p.Apply && p.implied && p.holdsPrevious()
	case wrote && !p.Apply && o.Theirs && p.holdsPrevious():
		o = Owners{Mine: true}
	case wrote && !p.Apply:
		o.Mine = true
	case !o.Theirs && p.live.Field.Declines(p.live.Value):
		o.Mine = true // it has outlasted its last owner, since no write can remove it
	}
	return o
}

// Guessed reports whether nothing records what the caller has written.
func (p *Place) Guessed() bool { return len(p.entries) == 0 && p.Previous.Kind() == value.Null }

// Recorded reports whether the caller's fields are those that managedFields or Previous give it, and no more.
func (p *Place) Recorded() bool { return p != nil && !p.greedy && !p.Guessed() }

func (p *Place) isUntracked() bool {
	return p != nil && (p.live.Field.Has(schema.Untracked) || p.parent.isUntracked())
}

// appliedNothing holds for an empty list that is merged by item: applying that claims nothing.
func (p *Place) appliedNothing() bool {
	list := p.previous.Written
	return p.Apply && list.Kind() == value.List && list.Len() == 0 && !p.live.Field.Has(schema.Atomic)
}

func (p *Place) appliedNull() bool {
	return p.Apply && p.nulled && p.live.Kind() != value.List && p.live.Kind() != value.Object
}

// mayBeMine is the guess where nothing records an owner.
func (p *Place) mayBeMine() bool { return !p.metadata && !p.live.Field.SetByServer(p.live.Value) }

func (p *Place) holdsPrevious() bool { return p.view.Equal(p.previous, p.live) }

// Strangers returns the managers of an object that has some, but not the caller.
func (p *Place) Strangers() []string {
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

// resolve steps the claims and Previous from the root down to p.
func (p *Place) resolve() {
	if p.resolved {
		return
	}
	p.resolved = true
	if p.parent == nil {
		p.previous = p.live.Holding(p.Previous)
		for i := range p.entries {
			p.addClaim(&p.entries[i], p.entries[i].fields)
		}
		return
	}
	p.parent.resolve()
	p.implied = p.parent.implied
	if p.isItem {
		p.resolveItem()
		return
	}
	for _, c := range p.parent.claims {
		p.addClaim(c.entry, c.set.Get("f:"+p.name))
	}
	if in := p.parent; in.previous.Kind() == value.Object {
		if in.members == nil {
			in.members = &view.Object{Node: in.previous, Members: in.previous.Value.Members(nil)}
		}
		siblings := in.members
		if !siblings.Slot(p.name).Present {
			siblings = withAdded(siblings)
			p.implied = p.implied || siblings.Slot(p.name).Present
		}
		slot := siblings.Slot(p.name)
		p.previous, p.nulled = p.view.Child(siblings, slot), slot.Present && slot.Value.Kind() == value.Null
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
