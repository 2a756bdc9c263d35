package view

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// Walk visits n and, wherever visit returns true, what is written below it:
// members, items and the trees of texts. If it meets an error it returns the place.
func (v *View) Walk(n Node, place path.Place, visit func(Node, path.Place) bool) (failed path.Place) {
	return v.WalkBeyond(n, value.Value{}, place, visit)
}

// WalkBeyond is like [View.Walk], but passes over the parts of n that another value [View.Repeats].
func (v *View) WalkBeyond(n Node, other value.Value, place path.Place, visit func(Node, path.Place) bool) (failed path.Place) {
	if v.graph == nil {
		return v.walk(n, other, place, visit)
	}
	seen, top := visits{}, n.depth
	return v.walk(n, other, place, func(part Node, at path.Place) bool {
		address, ok := part.address()
		isLink := ok && part.depth > top && v.graph.pins[address] > 0
		return visit(part, at) && (!ok || !isLink && !v.graph.isShared(&part, address) && !seen.again(&part, address))
	})
}

func (v *View) walk(n Node, other value.Value, place path.Place, visit func(Node, path.Place) bool) (failed path.Place) {
	isRepeated := func(part, twin value.Value) bool {
		return twin.Kind() != value.Null && n.depth < shortcutDepth && v.Repeats(part, twin)
	}
	if other = other.Resolve(); v.err != nil || !visit(n, place) {
		return place
	}
	switch n.Kind() {
	case value.Object:
		o := v.Open(n)
		defer v.Release(&o)
		for i := 0; i < len(o.Members) && v.err == nil; i++ {
			if m, twin := o.Members[i], other.Get(o.Members[i].Name); !isRepeated(m.Value, twin) {
				failed = v.walk(v.Child(&o, Slot{m, true}), twin, n.below(place, m.Name), visit)
			}
		}
	case value.List:
		for i := 0; i < n.Value.Len() && v.err == nil; i++ {
			if !isRepeated(n.Value.Index(i), other.Index(i)) {
				failed = v.walk(v.Item(&n, i), other.Index(i), n.belowAt(place, i), visit)
			}
		}
	default:
		if t := v.Text(&n); t != nil && t.IsTree {
			return v.walk(v.Tree(&n, t), value.Value{}, place, visit)
		}
	}
	return failed
}

// belowAt returns the place of an item. Only a graph goes so deep that building every place would be quadratic.
func (n *Node) belowAt(place path.Place, i int) path.Place {
	if n.depth > value.MaxDepth {
		return place
	}
	return place.Index(i)
}

// below returns the place of a member. The names inside a secret text are part of the secret.
func (n *Node) below(place path.Place, name string) path.Place {
	if n.is(verbatim) && n.is(secret) || n.depth > value.MaxDepth {
		return place
	}
	return place.Member(name)
}

// HoldsIgnored reports whether n holds a value that is ignored.
func (v *View) HoldsIgnored(n Node) (found bool) {
	v.Walk(n, "", func(part Node, _ path.Place) bool {
		found = found || part.Ignored() && part.Written.Kind() != value.Null
		return !found && part.MayHoldPinned()
	})
	return found
}

// Validate reads all of n, so that an error in it does not depend on where a comparison stopped.
func (v *View) Validate(n Node) {
	if v.options.Projections != nil || !v.isSound(&n) {
		v.Encode(n)
	}
}

func (v *View) isSound(n *Node) bool {
	switch {
	case v.surveyed && n.is(byFields):
		return v.sound || n.Written.Type().IsSound()
	case v.readsFields:
		return n.Written.SoundExported()
	}
	return n.Written.Sound()
}
