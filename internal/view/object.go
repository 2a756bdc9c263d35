package view

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Object is a node with its members.
type Object struct {
	Node
	Members value.Members
	mark    int
}

// Open returns n's members after its schema's Rewrite. They are valid until
// [View.Release], which releases all that were opened since, too.
func (v *View) Open(n Node) Object {
	o := Object{Node: n}
	v.open(&o)
	return o
}

func (v *View) open(o *Object) {
	v.openWritten(o)
	if t := o.Type; t != nil && (t.Rewrite != nil || t.Resource != nil) {
		own := v.members[o.mark:]
		if t.Rewrite != nil {
			own = t.Rewrite(own)
		}
		if r := t.Resource; r != nil && r.Kind != "" {
			// Typed objects usually lack them, and two kinds must not hash alike.
			own = fill(fill(own, "apiVersion", &r.APIVersion), "kind", &r.Kind)
		}
		v.members = append(v.members[:o.mark], own...)
		o.Members = slices.Clip(v.members[o.mark:])
	}
}

// OpenWritten is like [View.Open], but returns the members as they are written.
func (v *View) OpenWritten(n Node) Object {
	o := Object{Node: n}
	v.openWritten(&o)
	return o
}

func (v *View) openWritten(o *Object) {
	o.mark = len(v.members)
	if v.err == nil { // which ends every walk, even of a cycle that branches
		v.members = o.Value.Members(v.members)
	}
	if v.options.Projections != nil && v.err == nil {
		v.addProjectedZeros(o)
	}
	o.Members = slices.Clip(v.members[o.mark:])
}

func fill(m value.Members, name string, text *string) value.Members {
	if m.Get(name).IsZero() {
		return m.Set(name, value.Of(*text))
	}
	return m
}

// Release ends the use of o's members.
func (v *View) Release(o *Object) { v.members = v.members[:o.mark] }

// Slot is a member that may be missing.
type Slot struct {
	value.Member
	Present bool
}

// Zip walks two sorted member lists in step.
type Zip struct{ A, B value.Members }

// Next returns the two members with the next name, or false at the end.
func (z *Zip) Next() (a, b Slot, ok bool) {
	order := 0
	switch {
	case len(z.A) == 0 && len(z.B) == 0:
		return a, b, false
	case len(z.A) == 0:
		order = 1
	case len(z.B) == 0:
		order = -1
	case z.A[0].Name != z.B[0].Name:
		order = strings.Compare(z.A[0].Name, z.B[0].Name)
	}
	if order <= 0 {
		a, z.A = Slot{z.A[0], true}, z.A[1:]
		b.Name = a.Name
	}
	if order >= 0 {
		b, z.B = Slot{z.B[0], true}, z.B[1:]
		a.Name = b.Name
	}
	return a, b, true
}

// Child returns the node for one of o's members.
func (v *View) Child(o *Object, s Slot) Node {
	var n Node
	v.written(&n, o, &s.Member, s.Present)
	if n.Absent() && !n.is(ignored) {
		n.fill(v.defaultOf(o, &n))
	}
	return n
}

// written makes the zero node n the one for a member, without its default.
func (v *View) written(n *Node, o *Object, s *value.Member, present bool) {
	n.Written, n.depth, n.traits = s.Value, o.depth+1, o.traits&inherited
	if n.goSlot = s.Field; s.Field == nil || o.goType != o.Value.Type() {
		n.goSlot = o.goType.Field(s.Name)
	}
	if n.goSlot != nil {
		n.goType = n.goSlot.Type.Concrete()
		if n.goSlot.Tag.Ignore {
			n.traits |= ignored
		}
		if n.goSlot.Tag.Secret {
			n.traits |= secret
		}
	} else {
		n.goType = o.goType.Elem()
	}
	if s.Field != nil && s.Field.Tag.Secret || hidesMember(&o.Node, s.Name) {
		n.traits |= secret
	}
	if o.is(keysCount) {
		v.governMember(n, o, s.Value)
	}

	alias := ""
	if n.Field = v.field(o, s.Name, n.goSlot); n.Field != nil {
		n.Type, alias = n.Field.Type, n.Field.Alias
		if n.Field.Has(schema.Bookkeeping) {
			n.traits |= ignored
		}
		if n.Field.Has(schema.Secret) {
			n.traits |= secret
		}
	} else if o.Type != nil && o.Type.Closed || o.is(schemaless) {
		n.traits |= ignored | pruned
	} else if o.is(preserving) {
		n.traits |= underExact
	}
	if o.rules != nil {
		n.rules = o.rules.Member(s.Name, alias)
	}
	v.interpret(n, present)
	if n.is(heldInStruct|projected) && n.goSlot.OmitsScalar(n.Value) && v.defaultOf(o, n).Kind() == value.Null {
		n.Value = value.Value{} // the field could not show this zero; in a write, wanting it would be drift for ever
	}
	if n.rules != nil && n.rules.Effect().Flags&rule.OmitZero != 0 && !n.is(ignored) && n.isZeroIn(o) {
		n.Value, n.traits = value.Value{}, n.traits&^(explicit|labeled)|omitted
	}
}

func (v *View) field(o *Object, name string, goSlot *value.Field) *schema.Field {
	t := o.Type
	switch {
	case v.options.Literal || o.is(verbatim):
	case t != nil && t.Resource != nil && t.Resource.Custom && name == "metadata":
		return v.table().Metadata(t.Resource)
	case (t == nil || t.Fields == nil && t.Elem == nil) && goSlot != nil && kube.IsGoType(goSlot.Owner):
		t = v.table().Go(goSlot.Owner) // promoted into the caller's own struct
	}
	return v.lookups.field(t, name, goSlot)
}

// defaultOf returns what the absence of o's child n means, or null.
func (v *View) defaultOf(o *Object, n *Node) value.Value {
	if n.rules != nil && n.rules.Effect().Default.Kind() != value.Null {
		return v.ruledDefault(o, n)
	}
	f := n.Field
	switch {
	case f == nil:
	case f.DefaultIf != nil:
		return v.exactDefault(n, f.DefaultIf(v.siblings(o)))
	case f.Default.Kind() != value.Null:
		return v.exactDefault(n, f.Default)
	case f.Has(schema.OmitZero) && f.Type.Kind == schema.Object:
		return v.exactDefault(n, value.EmptyObject())
	}
	if n.goSlot != nil && n.goSlot.Type.IsMap() && !n.is(exact|emptyCounts) {
		return value.EmptyObject()
	}
	return value.Value{}
}

// siblings returns the members that a default may depend on. An ignored one must not make two objects differ.
func (v *View) siblings(o *Object) value.Members {
	if v.asServer || !o.rules.Ahead(rule.Ignore) {
		return o.Members
	}
	return slices.DeleteFunc(slices.Clone(o.Members), func(m value.Member) bool {
		return o.rules.Member(m.Name, "").Effect().Flags&rule.Ignore != 0
	})
}

// fill makes n mean fallback, if there is one.
func (n *Node) fill(fallback value.Value) {
	if fallback.Kind() == value.Null {
		return
	}
	if n.is(labeled) || fallback.HasLabel() {
		n.Written, n.traits = fallback, n.traits|labeled
	}
	n.Value, n.traits = fallback.Resolve(), n.traits&^explicit|defaulted
	if n.Field != nil && n.Field.Type != nil {
		n.Type = n.Field.Type
	}
	n.fold(true)
	n.fit()
}

// IsDefault reports whether a member means what its absence would.
func (v *View) IsDefault(o *Object, s Slot) bool {
	return v.Equal(v.Child(o, s), v.Child(o, Slot{Member: value.Member{Name: s.Name}}))
}

// Member returns the node for the member of n called name.
func (v *View) Member(n Node, name string) Node {
	if f := n.Type.Field(name); n.Type == nil || n.Type.Rewrite == nil && (f == nil || f.DefaultIf == nil) {
		// No other member has a say, so the object need not be opened.
		x := n.Value.Get(name)
		return v.Child(&Object{Node: n}, Slot{value.Member{Name: name, Value: x}, x.Type() != nil})
	}
	o := v.Open(n)
	defer v.Release(&o)
	return v.Child(&o, o.Slot(name))
}

// Slot returns the member of o called name.
func (o *Object) Slot(name string) Slot {
	if i, ok := o.Members.Find(name); ok {
		return Slot{o.Members[i], true}
	}
	return Slot{Member: value.Member{Name: name}}
}
