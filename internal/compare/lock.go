package compare

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// lock is what decides, at some place, whether a change needs a new object.
type lock struct {
	guards   []guard // on this value and those around it
	resource *schema.Resource
	edit     schema.Edit
	names    []string // from the resource down
}

// enter takes in what is known of a pair of nodes.
func (l lock) enter(a, b *view.Node) lock {
	if l.resource == nil && a.Type != nil && a.Type == b.Type && a.Type.Resource != nil {
		l.resource, l.names = a.Type.Resource, nil
		l.edit = schema.Edit{Old: a.Value, New: b.Value, Verdicts: map[*func(schema.Edit) bool]bool{}}
	}
	if rules := transitionsAt(a); rules != nil && isStored(a) && isStored(b) {
		l.guards = append(slices.Clip(l.guards), guard{rules, a.WithoutRules(), b.WithoutRules(), len(l.names)})
	}
	return l
}

func (l lock) inBuiltIn() bool { return l.resource != nil && !l.resource.Custom }

func (l lock) member(name string) lock {
	l.names = append(slices.Clip(l.names), name)
	return l
}

// writtenAlike reports whether both resources have one and the same value here, before any Rewrite.
func (l lock) writtenAlike() bool {
	from := l.edit.Old.Get(l.names...)
	return from.Kind() != value.Null && value.Same(from, l.edit.New.Get(l.names...))
}

// asStored returns two maps as they are stored, if only one of them counts as inherited. A Job's
// labels that were copied from its template would else seem to be added when the template changes.
func (l lock) asStored(a, b *view.Node) (x, y value.Value, ok bool) {
	x, y = l.edit.Old.Get(l.names...), l.edit.New.Get(l.names...)
	isEmpty := func(n *view.Node) bool { return len(n.Value.Members(nil)) == 0 }
	isShared := func(m value.Member) bool { return y.Get(m.Name).Kind() != value.Null }
	return x, y, isEmpty(a) != isEmpty(b) && slices.ContainsFunc(x.Members(nil), isShared)
}

// cause says why the change from a to b is immutable, if it is.
func (l lock) cause(v *view.View, a, b view.Node) Lock {
	switch {
	case !l.refuses(v, a, b):
		return Unlocked
	case holdsLocked(v, a) || holdsLocked(v, b):
		return ByRule
	}
	return ByServer
}

// refuses reports whether the change from a to b is immutable. A value that comes or goes whole is judged by its parts.
func (l lock) refuses(v *view.View, a, b view.Node) bool {
	if a.Locked() || b.Locked() || slices.ContainsFunc(l.guards, func(g guard) bool { return g.refuses(v, l.names, &a, &b) }) {
		return true
	}
	whole, reversed := b, b.Absent()
	if reversed {
		whole = a
	}
	if whole.Kind() == value.Object && (a.Absent() || b.Absent()) && whole.Depth() < maxDepth && !v.IsGraph() {
		if refused, hasParts := l.refusesParts(v, whole, reversed); hasParts {
			return refused
		}
	}
	if holdsLocked(v, a) || holdsLocked(v, b) {
		return true
	}
	l.edit.From, l.edit.To = a.Value, b.Value
	return l.resource != nil && l.resource.Refuses(l.names, l.edit)
}

func (l lock) refusesParts(v *view.View, whole view.Node, removed bool) (refused, hasParts bool) {
	o := v.Open(whole)
	defer v.Release(&o)
	for _, m := range o.Members {
		from, to := view.Node{}, v.Child(&o, view.Slot{Member: m, Present: true})
		if to.Absent() || to.Defaulted() {
			continue
		}
		if hasParts = true; removed {
			from, to = to, from
		}
		if l.member(m.Name).refuses(v, from, to) {
			return true, true
		}
	}
	return false, hasParts
}

// holdsLocked reports whether an Immutable rule covers anything that n holds.
func holdsLocked(v *view.View, n view.Node) (found bool) {
	v.Walk(n, "", func(part view.Node, _ path.Place) bool {
		found = found || part.Locked() && !part.Absent()
		return !found && part.Rules().Ahead(rule.Immutable)
	})
	return found
}
