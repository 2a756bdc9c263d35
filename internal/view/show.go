package view

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/steady/steady/internal/value"
)

// ShowPair returns both sides of a change for people: plain JSON values in the
// order and spelling that were written, without what is ignored or absent, and
// with the secrets of either masked in both.
//
// A string under a Text rule shows as what its format made of it. But beside a
// text that does not parse, the other is shown as written too: its canonical
// form would differ in every comment and indent.
//
// A value that an interface holds shows as {"lb.roundRobin": {}}, unless the pair has that type in common.
func (v *View) ShowPair(a, b Node) (from, to any) {
	x, y := v.Text(&a), v.Text(&b)
	unparsed := x != nil && y != nil && (x.Err != nil || y.Err != nil)
	if unparsed && !v.holdsSecret(a) && !v.holdsSecret(b) {
		return x.Source, y.Source
	}
	if unparsed && !a.MayHoldSecret() && !b.MayHoldSecret() {
		return Mask, Mask // the side that parses has a Secret, so the other may too
	}
	if a.Label() == b.Label() {
		a.traits, b.traits = a.traits&^labeled, b.traits&^labeled
	}
	from, to = v.show(a, b.counterpart()), v.show(b, a.counterpart())
	if a.is(redacted) && b.is(redacted) && reflect.DeepEqual(from, to) {
		return Mask, Mask
	}
	return from, to
}

func (v *View) show(n Node, other counterpart) any {
	switch kind := n.Kind(); {
	case v.err != nil || n.Absent():
		return nil
	case n.Secret() && !n.is(redacted):
		return Mask
	case n.Label() != "":
		label := n.Label()
		n.traits &^= labeled
		return map[string]any{label: v.show(n, other)}
	case n.is(redacted):
		if output, _ := v.disclosure(&n).Output.Plain(); output != nil {
			return output
		}
		return Mask
	case kind == value.Object:
		o := v.Open(n)
		defer v.Release(&o)
		shown := make(map[string]any, len(o.Members))
		for _, m := range o.Members {
			var child Node
			v.written(&child, &o, &m, true)
			switch part, isSecret := other.member(m.Name); {
			case child.Absent():
			case isSecret:
				shown[m.Name] = Mask
			default:
				shown[m.Name] = v.show(child, part)
			}
		}
		return shown
	case kind == value.List:
		shown := []any{}
		for _, e := range v.Entries(&n) {
			shown = append(shown, v.show(e.Node, other.item()))
		}
		return shown
	}
	switch t := v.Text(&n); {
	case t == nil:
		return n.plainScalar()
	case t.IsTree:
		return v.show(v.Tree(&n, t), counterpart{})
	case t.Err == nil:
		return t.Canonical
	case n.MayHoldSecret():
		return Mask // the secret inside cannot be found
	default:
		return t.Source
	}
}

func (n *Node) plainScalar() any {
	if nanoseconds, ok := n.Value.Int(); ok && n.goType.IsDuration() {
		return time.Duration(nanoseconds).String()
	}
	if n.is(verbatim) && n.Kind() == value.Number && n.Value.Spelling() != string(n.Value.AppendNumber(nil)) {
		return json.Number(n.Value.Spelling())
	}
	plain, _ := n.Value.Plain() // a scalar that was interpreted has a plain form
	return plain
}
