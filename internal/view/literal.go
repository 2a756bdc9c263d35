package view

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Repeats reports whether b has all that a has, to the letter and in the same order. B may have more.
// False means only that a closer look is needed.
func (v *View) Repeats(a, b value.Value) bool {
	return v.graph == nil && v.takesShortcuts() && v.repeats(a, b, true, 0)
}

// repeats compares JSON, whatever Go types hold it: an apply configuration and a typed object are never [value.Same].
func (v *View) repeats(a, b value.Value, mayHaveMore bool, depth int) bool {
	if x, y := a.Type(), b.Type(); x == y || x.IsMarshaler() || y.IsMarshaler() {
		if same := value.Same(a, b); same || !mayHaveMore || x.IsMarshaler() || y.IsMarshaler() {
			return same
		}
	}
	kind := a.Kind()
	if kind != b.Kind() || depth > shortcutDepth {
		return false
	}
	switch kind {
	case value.Null:
		return true
	case value.String:
		return a.Text() == b.Text()
	case value.Bool:
		return a.Bool() == b.Bool()
	case value.Number:
		x, isWhole := a.Int()
		y, _ := b.Int()
		return isWhole && x == y && a.PlainKind() == value.Number && b.PlainKind() == value.Number
	case value.List:
		return v.repeatsItems(a, b, mayHaveMore, depth+1)
	case value.Object:
		return v.repeatsMembers(a, b, mayHaveMore, depth+1)
	default:
		return false
	}
}

func (v *View) repeatsItems(a, b value.Value, mayHaveMore bool, depth int) bool {
	n := a.Len()
	if n > b.Len() || n < b.Len() && !mayHaveMore {
		return false
	}
	for i := range n {
		if !v.repeats(a.Index(i), b.Index(i), mayHaveMore, depth) {
			return false
		}
	}
	return true
}

func (v *View) repeatsMembers(a, b value.Value, mayHaveMore bool, depth int) bool {
	start := len(v.members)
	v.members = a.Members(v.members)
	middle := len(v.members)
	v.members = b.Members(v.members)
	x, y := v.members[start:middle], v.members[middle:]
	repeated := mayHaveMore || len(x) == len(y)
	for ; repeated && len(x) > 0; x = x[1:] {
		for mayHaveMore && len(y) > 0 && y[0].Name < x[0].Name {
			y = y[1:]
		}
		if repeated = len(y) > 0 && y[0].Name == x[0].Name && v.repeats(x[0].Value, y[0].Value, mayHaveMore, depth); repeated {
			y = y[1:]
		}
	}
	v.members = v.members[:start]
	return repeated
}

// SpellsDefault reports whether a member of o is its schema's one default to the letter, as periodSeconds: 10 is.
// Most of what live has beyond desired is. False means only that a closer look is needed.
func (v *View) SpellsDefault(o *Object, s *Slot) bool {
	kind := s.Value.PlainKind()
	if kind == value.Null || o.Type == nil || !v.readsPlainly(o) {
		return false
	}
	f := v.field(o, s.Name, s.Field)
	if f == nil || f.DefaultIf != nil || f.Has(schema.PresenceMatters) || f.Default.PlainKind() != kind {
		return false
	}
	return v.repeats(s.Value, f.Default, false, 0)
}

// readsPlainly reports whether no rule gives a member of o another default, or makes its Go type count.
func (v *View) readsPlainly(o *Object) bool {
	return !o.is(keysCount) && v.takesShortcuts() && !o.rules.Ahead(rule.Default)
}
