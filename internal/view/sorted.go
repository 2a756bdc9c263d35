package view

import (
	"slices"

	"github.com/steady/steady/internal/value"
)

// Sorted returns n as it is written, but for the order of its lists, and whether any has changed.
// It serves where [View.Normalize] would change the meaning, as by dropping an ignored field that a rule selects by.
func (v *View) Sorted(n Node) (_ value.Value, changed bool) {
	var sorted value.Value
	switch {
	case v.err != nil || n.is(ignored|projected) || n.Written.Type().IsError():
	case n.Kind() == value.Object:
		sorted, changed = v.sortedMembers(n)
	case n.Kind() == value.List:
		sorted, changed = v.sortedItems(n)
	}
	if !changed {
		return n.Written, false
	}
	return sorted, true
}

func (v *View) sortedMembers(n Node) (_ value.Value, changed bool) {
	o := v.OpenWritten(n)
	defer v.Release(&o)
	members := slices.Clone(o.Members)
	for i, m := range o.Members {
		var child Node
		v.written(&child, &o, &m, true)
		sorted, moved := v.Sorted(child)
		if moved {
			members[i].Value, changed = sorted, true
		}
	}
	return n.Written.WithMembers(members), changed
}

// sortedItems leaves ignored items where they are, and sorts the others around them.
func (v *View) sortedItems(n Node) (_ value.Value, changed bool) {
	items := n.Value.Items()
	order := slices.DeleteFunc(slices.Clone(v.order(&n)), func(i int) bool {
		item := v.Item(&n, i)
		return item.Ignored()
	})
	for k, to := range slices.Sorted(slices.Values(order)) {
		sorted, moved := v.Sorted(v.Item(&n, order[k]))
		if !moved {
			sorted = n.Value.Index(order[k])
		}
		items[to], changed = sorted, changed || moved || to != order[k]
	}
	return n.Written.WithItems(items), changed
}
