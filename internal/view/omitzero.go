package view

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// isZeroIn reports whether the JSON option omitzero would leave out n, a member of o. A pointer to a zero is a choice.
func (n *Node) isZeroIn(o *Object) bool {
	switch {
	case n.Kind() == value.Null:
		return true
	case n.goSlot.IsPointer() || o.goType.HoldsPointers():
		return false
	case n.Kind() == value.Object || n.Written.Type().IsMarshaler():
		return n.Written.IsZeroByMethod()
	}
	return n.Kind() != value.List && n.Value.IsZero()
}

// WithoutZeros returns what is written at n, less the members that an OmitZero rule leaves out. A write does not send those.
func (v *View) WithoutZeros(n Node) value.Value {
	if v.err != nil || !n.rules.Ahead(rule.OmitZero) || n.Written.Secrecy() != 0 {
		return n.Written
	}
	switch n.Kind() {
	case value.Object:
		o := v.OpenWritten(n)
		defer v.Release(&o)
		var kept value.Members
		for _, m := range o.Members {
			var child Node
			if v.written(&child, &o, &m, true); !child.is(omitted) {
				m.Value = v.WithoutZeros(child)
				kept = append(kept, m)
			}
		}
		return n.Value.WithMembers(kept)
	case value.List:
		items := n.Value.Items()
		for i := range items {
			items[i] = v.WithoutZeros(v.Item(&n, i))
		}
		return n.Value.WithItems(items)
	default:
		return n.Written
	}
}
