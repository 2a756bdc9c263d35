package kube

import (
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// entry is a type that is being curated. Its methods chain.
type entry struct {
	table *Table
	name  string
	t     *schema.Type
}

// at returns the type called name, such as "core/v1.PodSpec". What is said of it holds wherever it is used.
func (t *Table) at(name string) entry {
	found := t.byName[name]
	if found == nil {
		t.problem("no type %s", name)
		found = &schema.Type{}
	}
	return entry{t, name, found}
}

// field returns a field of a struct, or gives one key of a map a field of its own.
func (e entry) field(name string) *schema.Field {
	f := e.t.Field(name)
	switch f {
	case nil:
		e.table.problem("%s has no field %s", e.name, name)
		return &schema.Field{Type: &schema.Type{}}
	case e.t.Elem:
		own := *f
		f = &own
		e.t.Fields[name] = f
	}
	return f
}

// within returns a private copy of the type at a path below e, looking through
// lists. What is said of it holds only there; what is said later of the shared type does not.
func (e entry) within(names ...string) entry {
	for _, name := range names {
		f := e.field(name)
		if f.Type = clone(f.Type); f.Type.Kind == schema.List {
			f = f.Type.Elem
			f.Type = clone(f.Type)
		}
		e = entry{e.table, e.name + "." + name, f.Type}
	}
	return e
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

// uniqueNames says of lists with other keys that no two items may have one name, though several may have none.
func (e entry) uniqueNames(lists ...string) entry {
	for _, name := range lists {
		list := e.field(name).Type
		list.Unique, list.Nameless = "name", true
	}
	return e
}

// defaults takes a JSON object of fields and what their absence means.
func (e entry) defaults(object string) entry {
	for _, m := range e.table.literal(object).Members(nil) {
		e.field(m.Name).Default = m.Value
	}
	return e
}

func (e entry) defaultIf(name string, compute func(siblings value.Members) value.Value) entry {
	e.field(name).DefaultIf = compute
	return e
}

// defaultWhen gives a field a default, in JSON, that holds under a condition.
func (e entry) defaultWhen(name, literal string, holds func(siblings value.Members) bool) entry {
	fallback, v := e.field(name).Default, e.table.literal(literal)
	return e.defaultIf(name, func(siblings value.Members) value.Value {
		if holds(siblings) {
			return v
		}
		return fallback
	})
}

func (e entry) validWhen(name string, holds func(siblings value.Members) bool) entry {
	e.field(name).ValidIf = holds
	return e
}

func (e entry) flag(flags schema.Flags, names ...string) entry {
	for _, name := range names {
		e.field(name).Flags |= flags
	}
	return e
}

func (e entry) order(order schema.Order, names []string) entry {
	for _, name := range names {
		list := e.field(name).Type
		if list.Kind != schema.List {
			e.table.problem("%s.%s is no list", e.name, name)
			continue
		}
		list.Order = order
	}
	return e
}

func (e entry) unordered(names ...string) entry { return e.order(schema.Unordered, names) }

// ordered marks lists whose order is known to matter, which AnyOrder leaves alone.
func (e entry) ordered(names ...string) entry { return e.order(schema.Ordered, names) }

func (e entry) unorderedUnless(name string, matters func(list value.Value) bool) entry {
	e.field(name).Type.OrderedIf = matters
	return e.unordered(name)
}

// oneOf declares that exactly one of the fields is set.
func (e entry) oneOf(names ...string) entry {
	e.atMostOneOf(names...).t.Union.Required = true
	return e
}

// needs names fields without any one of which the rest, such as a default, is invalid.
func (e entry) needs(names ...string) { e.t.Needs = e.checked(names) }

func (e entry) atMostOneOf(names ...string) entry {
	e.t.Union.Members = e.checked(names)
	return e
}

// checked returns names, and records a problem for each that is no field.
func (e entry) checked(names []string) []string {
	for _, name := range names {
		e.field(name)
	}
	return names
}

// rewrite adds a step to the type's Rewrite.
func (e entry) rewrite(step func(value.Members) value.Members) entry {
	if earlier := e.t.Rewrite; earlier != nil {
		e.t.Rewrite = func(m value.Members) value.Members { return step(earlier(m)) }
	} else {
		e.t.Rewrite = step
	}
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
	for _, path := range paths {
		names, in := strings.Split(path, "."), e.t
		for _, name := range names {
			f := in.Field(name)
			if f == nil || e.t.Resource == nil {
				e.table.problem("%s is no kind with the path %s", e.name, path)
				return e
			}
			if in = f.Type; in.Kind == schema.List {
				in = in.Elem.Type
			}
		}
		e.t.Resource.Locks = append(e.t.Resource.Locks, schema.Lock{Path: names, When: when})
	}
	return e
}
