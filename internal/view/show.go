package view

import (
	"encoding/json"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// Mask stands for a secret.
const Mask = "***"

// Show returns n for people: a plain JSON value in the order and spelling that
// were written, without what is ignored or absent, and with secrets masked.
// A string under a Text rule shows as what its format made of it.
func (v *View) Show(n Node) any {
	switch kind := n.Kind(); {
	case v.err != nil || n.Absent():
		return nil
	case n.Secret():
		return Mask
	case kind == value.Object:
		o := v.Open(n)
		defer v.Release(&o)
		shown := make(map[string]any, len(o.Members))
		for _, m := range o.Members {
			var child Node
			if v.written(&child, &o, &m, true); !child.Absent() {
				shown[m.Name] = v.Show(child)
			}
		}
		return shown
	case kind == value.List:
		shown := []any{}
		for _, e := range v.Entries(&n) {
			shown = append(shown, v.Show(e.Node))
		}
		return shown
	}
	switch t := v.Text(&n); {
	case t == nil:
		plain, _ := n.Value.Plain() // a scalar that settled has a plain form
		if n.is(verbatim) && n.Kind() == value.Number && n.Value.Spelling() != string(n.Value.AppendNumber(nil)) {
			return json.Number(n.Value.Spelling())
		}
		return plain
	case t.IsTree:
		return v.Show(v.Tree(&n, t))
	case t.Err == nil:
		return t.Canonical
	case n.rules.Ahead(rule.Secret):
		return Mask // the secret inside cannot be found
	default:
		return t.Source
	}
}
