package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// entry is a type that is being curated. Its methods chain.
type entry struct {
	table *Table
	name  string
	roots []*schema.Type
}

// at returns the type called name, such as "core/v1.PodSpec". What is said of it holds wherever it is used.
func (t *Table) at(name string) entry {
	if t.byName[name] == nil {
		t.problem("no type %s", name)
		return entry{t, name, nil}
	}
	return entry{t, name, []*schema.Type{t.byName[name]}}
}

func (t *Table) fieldNames(name string) []string {
	return slices.Sorted(maps.Keys(t.byName[name].Fields))
}

// types returns e's types and every variant of them.
func (e entry) types() []*schema.Type {
	all := slices.Clone(e.roots)
	for i := 0; i < len(all); i++ {
		for _, variant := range e.table.variants[all[i]] {
			if !slices.Contains(all, variant) {
				all = append(all, variant)
			}
		}
	}
	return all
}

// edit changes a field of a struct, or gives one key of a map a field of its own.
func (e entry) edit(name string, change func(*schema.Field)) entry {
	for _, t := range e.types() {
		f := t.Field(name)
		switch f {
		case nil:
			e.table.problem("%s has no field %s", e.name, name)
			continue
		case t.Elem:
			own := *f
			f, t.Fields[name] = &own, &own
		}
		change(f)
	}
	return e
}

// within returns the type at a path below e, looking through lists. What is said of it holds only there:
// a Pod's spec has defaults that a template's lacks. What is said of the shared type holds there too, even later.
func (e entry) within(names ...string) entry {
	for _, name := range names {
		below := entry{table: e.table, name: e.name + "." + name}
		e.edit(name, func(f *schema.Field) {
			f = ownItem(f)
			f.Type = e.table.variantOf(f.Type)
			below.roots = append(below.roots, f.Type)
		})
		e = below
	}
	return e
}

// detach gives a field a copy of its type that takes no part in what is said of that type later.
func (e entry) detach(name string) entry {
	return e.edit(name, func(f *schema.Field) {
		f = ownItem(f)
		f.Type = clone(f.Type)
	})
}

// ownItem returns f or, if that is a list, its items' field, which no other list shares any more.
func ownItem(f *schema.Field) *schema.Field {
	if f.Type.Kind != schema.List {
		return f
	}
	f.Type = clone(f.Type)
	return f.Type.Elem
}

// variantOf returns a copy of shared that goes on learning what is said of shared.
func (t *Table) variantOf(shared *schema.Type) *schema.Type {
	variant := clone(shared)
	t.variants[shared] = append(t.variants[shared], variant)
	return variant
}

func clone(t *schema.Type) *schema.Type {
	copyOf := func(f *schema.Field) *schema.Field {
		if f == nil {
			return nil
		}
		c := *f
		if c.Type != nil && c.Type.Kind == schema.List {
			list := *c.Type
			c.Type = &list
		}
		return &c
	}
	c := *t
	c.Elem, c.Fields = copyOf(t.Elem), make(map[string]*schema.Field, len(t.Fields))
	for name, f := range t.Fields {
		c.Fields[name] = copyOf(f)
	}
	return &c
}

// defaults takes a JSON object of fields and what their absence means.
func (e entry) defaults(object string) entry {
	for _, m := range e.table.literal(object).Members(nil) {
		e.edit(m.Name, func(f *schema.Field) { f.Default = m.Value })
	}
	return e
}

func (e entry) defaultIf(name string, compute func(siblings value.Members) value.Value) entry {
	return e.edit(name, func(f *schema.Field) { f.DefaultIf = compute })
}

// defaultWhen gives a field a default, in JSON, that holds under a condition.
func (e entry) defaultWhen(name, literal string, holds func(siblings value.Members) bool) entry {
	v := e.table.literal(literal)
	return e.edit(name, func(f *schema.Field) {
		fallback := f.Default
		f.DefaultIf = func(siblings value.Members) value.Value {
			if holds(siblings) {
				return v
			}
			return fallback
		}
	})
}

func (e entry) flag(flags schema.Flags, names ...string) entry {
	for _, name := range names {
		e.edit(name, func(f *schema.Field) { f.Flags |= flags })
	}
	return e
}

func (e entry) order(order schema.Order, names []string) entry {
	for _, name := range names {
		e.edit(name, func(f *schema.Field) {
			if f.Type.Kind != schema.List {
				e.table.problem("%s.%s is no list", e.name, name)
				return
			}
			f.Type.Order = order
		})
	}
	return e
}

func (e entry) unordered(names ...string) entry { return e.order(schema.Unordered, names) }

// ordered marks lists whose order is known to matter, which AnyOrder leaves alone.
func (e entry) ordered(names ...string) entry { return e.order(schema.Ordered, names) }

func (e entry) unorderedUnless(name string, matters func(list value.Value) bool) entry {
	return e.unordered(name).edit(name, func(f *schema.Field) { f.Type.OrderedIf = matters })
}

// rewrite adds a step to the type's Rewrite.
func (e entry) rewrite(step func(value.Members) value.Members) entry {
	for _, t := range e.types() {
		if earlier := t.Rewrite; earlier != nil {
			t.Rewrite = func(m value.Members) value.Members { return step(earlier(m)) }
		} else {
			t.Rewrite = step
		}
	}
	return e
}

// rewriteFirst puts a step before the others of a type that has a Rewrite.
func (e entry) rewriteFirst(step func(value.Members) value.Members) entry {
	for _, t := range e.types() {
		rest := t.Rewrite
		t.Rewrite = func(m value.Members) value.Members { return rest(step(m)) }
	}
	return e
}

// What follows says what the server refuses, and is for strategies.

func (e entry) validWhen(name string, holds func(siblings value.Members) bool) entry {
	return e.edit(name, func(f *schema.Field) { f.ValidIf = holds })
}

// uniqueNames says of lists with other keys that no two items may have one name, though several may have none.
func (e entry) uniqueNames(lists ...string) entry {
	for _, name := range lists {
		e.edit(name, func(f *schema.Field) { f.Type.Unique, f.Type.Nameless = "name", true })
	}
	return e
}

// oneOf declares that exactly one of the fields is set.
func (e entry) oneOf(names ...string) entry {
	return e.constrain(names, func(t *schema.Type) { t.Union = schema.Union{Members: names, Required: true} })
}

func (e entry) atMostOneOf(names ...string) entry {
	return e.constrain(names, func(t *schema.Type) { t.Union = schema.Union{Members: names} })
}

// needs names fields without any one of which the rest, such as a default, is invalid.
func (e entry) needs(names ...string) {
	e.constrain(names, func(t *schema.Type) { t.Needs = names })
}

// constrain changes e's types, and records a problem for each of names that is no field.
func (e entry) constrain(names []string, change func(*schema.Type)) entry {
	for _, t := range e.types() {
		change(t)
	}
	return e.flag(0, names...)
}

func (e entry) resource() *schema.Resource {
	if len(e.roots) == 0 || e.roots[0].Resource == nil {
		e.table.problem("%s is no kind", e.name)
		return &schema.Resource{}
	}
	return e.roots[0].Resource
}

func (e entry) strategy(s schema.Strategy) entry {
	e.resource().Strategy = s
	return e
}

func (e entry) lifecycle(l schema.Lifecycle) entry {
	e.resource().Lifecycle = l
	return e
}

// immutable locks dotted paths of a kind.
func (e entry) immutable(paths ...string) entry {
	return e.immutableWhen(func(schema.Edit) bool { return true }, paths...)
}

// mutable makes exceptions below a locked path.
func (e entry) mutable(paths ...string) entry {
	return e.immutableWhen(func(schema.Edit) bool { return false }, paths...)
}

func (e entry) immutableWhen(when func(schema.Edit) bool, paths ...string) entry {
	r := e.resource()
	for _, path := range paths {
		names, in := strings.Split(path, "."), e.table.byName[e.name]
		for _, name := range names {
			f := in.Field(name)
			if f == nil {
				e.table.problem("%s has no path %s", e.name, path)
				return e
			}
			if in = f.Type; in.Kind == schema.List {
				in = in.Elem.Type
			}
		}
		r.Locks = append(r.Locks, schema.Lock{Path: names, When: when})
	}
	return e
}

// immutableAnnotation locks one annotation, whose name a dotted path could not hold.
func (e entry) immutableAnnotation(when func(schema.Edit) bool, name string) entry {
	r := e.resource()
	r.Locks = append(r.Locks, schema.Lock{Path: []string{"metadata", "annotations", name}, When: when})
	return e
}
