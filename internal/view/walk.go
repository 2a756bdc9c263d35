package view

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// Walk visits n and, wherever visit returns true, what is written below it:
// members, items and the trees of texts. If it meets an error it returns the place.
func (v *View) Walk(n Node, place path.Place, visit func(Node, path.Place) bool) (failed path.Place) {
	return v.WalkBeyond(n, value.Value{}, place, visit)
}

// WalkBeyond is like [View.Walk], but passes over the parts of n that another value [View.Repeats].
func (v *View) WalkBeyond(n Node, other value.Value, place path.Place, visit func(Node, path.Place) bool) (failed path.Place) {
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
				failed = v.WalkBeyond(v.Child(&o, Slot{m, true}), twin, n.below(place, m.Name), visit)
			}
		}
	case value.List:
		for i := 0; i < n.Value.Len() && v.err == nil; i++ {
			if !isRepeated(n.Value.Index(i), other.Index(i)) {
				failed = v.WalkBeyond(v.Item(&n, i), other.Index(i), place.Index(i), visit)
			}
		}
	default:
		if t := v.Text(&n); t != nil && t.IsTree {
			return v.Walk(v.Tree(&n, t), place, visit)
		}
	}
	return failed
}

// below returns the place of a member. The names inside a secret text are part of the secret.
func (n *Node) below(place path.Place, name string) path.Place {
	if n.is(verbatim) && n.is(secret) {
		return place
	}
	return place.Member(name)
}

// HoldsLocked reports whether an Immutable rule covers anything that n holds.
func (v *View) HoldsLocked(n Node) (found bool) {
	v.Walk(n, "", func(part Node, _ path.Place) bool {
		found = found || part.Locked() && !part.Absent()
		return !found && part.rules.Ahead(rule.Immutable)
	})
	return found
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
	if !v.sound(n.Written) {
		v.Encode(n)
	}
}
