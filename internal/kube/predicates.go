package kube

import (
	"slices"

	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// is holds when a sibling is one of options. "" stands for absent too.
func is(name string, options ...string) func(value.Members) bool {
	return func(m value.Members) bool { return slices.Contains(options, m.Get(name).Text()) }
}

// has holds when a sibling is set.
func has(name string) func(value.Members) bool {
	return func(m value.Members) bool { return isSet(m.Get(name)) }
}

// notBoth holds unless two siblings are true.
func notBoth(a, b string) func(value.Members) bool {
	return func(m value.Members) bool { return !m.Get(a).Bool() || !m.Get(b).Bool() }
}

// isSet is false for an empty list too, which means what null does.
func isSet(v value.Value) bool {
	kind := v.Kind()
	return kind != value.Null && (kind != value.List || v.Len() > 0)
}

// isNeedlesslyEmpty holds for a desired {} where the server has stored nothing.
func isNeedlesslyEmpty(desired, live value.Value) bool {
	return desired.Kind() == value.Object && len(desired.Members(nil))+len(live.Members(nil)) == 0
}

// sibling makes another member the default.
func sibling(name string) func(value.Members) value.Value {
	return func(m value.Members) value.Value { return m.Get(name) }
}

// firstOf makes the first item of another member the default.
func firstOf(list string) func(value.Members) value.Value {
	return func(m value.Members) value.Value { return m.Get(list).Index(0) }
}

// listOf makes a list of another member the default.
func listOf(name string) func(value.Members) value.Value {
	return func(m value.Members) value.Value {
		if m.Get(name).IsZero() {
			return value.Value{}
		}
		return value.Value{}.WithItems([]value.Value{m.Get(name)})
	}
}

// onceSet locks a field that may be filled in, but not changed.
func onceSet(names ...string) func(schema.Edit) bool {
	return func(e schema.Edit) bool { return !e.Old.Get(names...).IsZero() }
}

// replaces locks what is there, but allows additions.
func replaces(e schema.Edit) bool { return isSet(e.From) }

func sameNumber(a, b value.Value) bool {
	x, ok := a.Int()
	y, also := b.Int()
	return ok && also && x == y
}

// texts returns a list of strings.
func texts(list value.Value) []string {
	all := make([]string, list.Len())
	for i := range all {
		all[i] = list.Index(i).Text()
	}
	return all
}

// sameStrings compares two maps of strings.
func sameStrings(a, b value.Value) bool {
	return slices.EqualFunc(a.Members(nil), b.Members(nil), func(x, y value.Member) bool {
		return x.Name == y.Name && x.Value.Text() == y.Value.Text()
	})
}

// dropImplied removes the entries of one resource list that the server would
// copy from the first of the other lists that has them.
func dropImplied(m value.Members, list string, sources ...string) value.Members {
	if m.Get(list).Kind() != value.Object {
		return m
	}
	kept := slices.DeleteFunc(m.Get(list).Members(nil), func(entry value.Member) bool {
		for _, source := range sources {
			if implied := m.Get(source).Get(entry.Name); isSet(implied) {
				x, ok := quantity.Of(entry.Value, quantity.Milli)
				y, also := quantity.Of(implied, quantity.Milli)
				return ok && also && x == y
			}
		}
		return false
	})
	return m.Set(list, m.Get(list).WithMembers(kept))
}

// mapItems replaces each item of a list member.
func mapItems(list value.Value, change func(value.Value) value.Value) value.Value {
	if list.Len() == 0 {
		return list
	}
	items := list.Items()
	for i := range items {
		items[i] = change(items[i])
	}
	return list.WithItems(items)
}

// without returns v less the member at the end of a chain of names.
func without(v value.Value, names ...string) value.Value {
	if !isSet(v.Get(names...)) {
		return v
	}
	return v.With(value.Value{}, names...)
}

// dropTemplateLabels undoes the default by which a workload without labels gets those of its pod template.
func dropTemplateLabels(m value.Members) value.Members {
	metadata := m.Get("metadata")
	if labels := metadata.Get("labels"); isSet(labels) && sameStrings(labels, m.Get("spec").Get("template", "metadata", "labels")) {
		return m.Set("metadata", without(metadata, "labels"))
	}
	return m
}

// foldFirst replaces a field that repeats the first item of a list. Where they disagree, the field wins.
func foldFirst(first, list string) func(value.Members) value.Members {
	return func(m value.Members) value.Members {
		single := m.Get(first)
		if single.Text() == "" {
			return m
		}
		if m.Get(list).Index(0).Text() != single.Text() {
			m = m.Set(list, value.Value{}.WithItems([]value.Value{single}))
		}
		return m.Delete(first)
	}
}

// indexBy returns the items of a list by the text at the end of a chain of names.
func indexBy(list value.Value, names ...string) map[string]value.Value {
	index := make(map[string]value.Value, list.Len())
	for _, item := range list.Items() {
		index[item.Get(names...).Text()] = item
	}
	return index
}
