package view

import (
	"encoding/base64"
	"encoding/json"

	"github.com/steady/steady/internal/hashed"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Normalize returns n, the root of x, in canonical form as far as its Go types can hold that, for [value.Build].
func (v *View) Normalize(n Node, x value.Value) value.Value {
	v.orders = map[value.Value]sorted{}
	defer func() { v.orders = nil }()
	if v.graph != nil {
		v.graph.normalized = visits{}
	}
	return v.normalizePart(n, x, true)
}

// normalizePart returns the canonical form of n, which is x before any By rule. That rule's result is no value of x's type.
func (v *View) normalizePart(n Node, x value.Value, typed bool) (canonical value.Value) {
	address, ok := n.address()
	switch {
	case n.is(projected):
		return x
	case v.graph == nil || !ok || !address.IsReference() || n.Written.Type().IsSound():
		return v.normalize(n, typed)
	case v.graph.pins[address] > 0 || v.graph.normalized.again(&n, address):
		return n.Written.Link()
	}
	v.graph.pinned(&n, &n, func() { canonical = v.normalize(n, typed) })
	return canonical
}

// normalize keeps to n's Go type if typed is set, as it must outside an interface.
func (v *View) normalize(n Node, typed bool) value.Value {
	var canonical value.Value
	typed = typed || n.Written.HasLabel()
	if n.Written.Type().IsError() {
		return n.Written // errors.Is goes by its identity
	}
	switch n.Kind() {
	case value.Null:
		if n.Written.Type().IsArray() && !n.is(ignored) || n.is(labeled) {
			return n.Written
		}
		return value.Value{}
	case value.Object:
		canonical = n.Written.WithMembers(v.normalizeMembers(n))
	case value.List:
		items := v.normalizeItems(n)
		switch {
		case n.Written.Type().IsArray() && len(items) != n.Value.Len():
			return n.Written
		case len(items) == 0 && !n.keepsEmptyList():
			return value.Value{}
		}
		canonical = n.Written.WithItems(items)
	default:
		canonical = v.normalizeScalar(&n)
	}
	switch kind := n.Kind(); {
	case n.Written.Type().IsMarshaler():
		// An unmarshaler may lose something, as one that reads a single item does when it is given a list.
		if again := n.Holding(n.Written.Respell(canonical)); v.means(&again, &n) {
			return again.Written
		}
		return n.Written
	case typed && kind != value.Object && kind != value.List && !canonical.Is(n.Written):
		return n.Written.Respell(canonical)
	}
	return canonical
}

// means reports whether a respelled node is readable and equal to its original.
func (v *View) means(respelled, original *Node) bool {
	return respelled.Kind() != value.Invalid && v.encodeAlike(respelled, original)
}

func (v *View) normalizeMembers(n Node) value.Members {
	o := v.Open(n)
	defer v.Release(&o)
	members := make(value.Members, 0, len(o.Members))
	for _, m := range o.Members {
		var child Node
		v.written(&child, &o, &m, true)
		needed := !child.Absent() && !v.isImplied(&o, &child, m)
		// Leaving out a field that JSON always writes would make it say zero.
		alwaysWritten := child.goSlot != nil && !child.Absent() && !child.Field.Has(schema.OmitZero) && !child.goSlot.CanVanish()
		// A Rewrite may add a member that the struct has no field for.
		noField := o.Value.Type().IsStruct() && child.goSlot == nil
		if noField || !needed && !alwaysWritten {
			continue
		}
		canonical := v.normalizePart(child, m.Value, o.holdsTyped(child.goSlot))
		if canonical.Kind() == value.Null && !child.is(explicit) {
			continue
		}
		if needed && child.depth < shortcutDepth && child.goSlot.OmitsAsZero(canonical) {
			canonical = child.Written // omitzero would turn {} into absence, which means something else
		}
		members = append(members, value.Member{Name: m.Name, Value: canonical})
	}
	return members
}

// isImplied reports whether a member that is present equals its default.
func (v *View) isImplied(o *Object, child *Node, m value.Member) bool {
	return v.defaultOf(o, child).Kind() != value.Null && v.IsDefault(o, Slot{m, true})
}

// holdsTyped reports whether a child of n is stored in a Go type that is not an interface.
func (n *Node) holdsTyped(goSlot *value.Field) bool {
	if goSlot != nil {
		return goSlot.Type.Concrete() != nil
	}
	return n.goType.Elem() != nil
}

func (v *View) normalizeItems(n Node) []value.Value {
	items := make([]value.Value, 0, n.Value.Len())
	for _, i := range v.order(&n) {
		if item := v.Item(&n, i); !item.is(ignored) && v.err == nil {
			items = append(items, v.normalizePart(item, n.Value.Index(i), n.holdsTyped(nil)))
		}
	}
	return items
}

// sorted is the outcome of sorting a list.
type sorted struct {
	list    Node
	indexes []int
}

// order returns the positions of a list's items in canonical order.
func (v *View) order(list *Node) []int {
	if list.IsCommandLine() {
		return v.flagOrder(list)
	}
	if length := list.Value.Len(); length < 2 || !v.Unordered(list) && !list.PartlyOrdered() {
		indexes := make([]int, length)
		for i := range indexes {
			indexes[i] = i
		}
		return indexes
	}
	if known, ok := v.orders[list.Value]; ok && Alike(&known.list, list) {
		return known.indexes
	}
	v.graph.beginEncoding()
	start := len(v.buf)
	mark := v.sort(list)
	indexes := indexesOf(v.spans[mark:])
	v.buf, v.spans = v.buf[:start], v.spans[:mark]
	return indexes
}

// rememberOrder keeps how a deep list sorted. Sorting a list sorts all within
// it, so doing that again at every level would be quadratic.
func (v *View) rememberOrder(list *Node, spans []span) {
	if v.orders != nil && list.depth >= shortcutDepth {
		v.orders[list.Value] = sorted{*list, indexesOf(spans)}
	}
}

func indexesOf(spans []span) []int {
	indexes := make([]int, len(spans))
	for i, s := range spans {
		indexes[i] = s.index
	}
	return indexes
}

func (v *View) normalizeScalar(n *Node) value.Value {
	if t := v.Text(n); t != nil {
		return v.normalizeText(n, t)
	}
	if respelled, ok := n.appendRespelled(nil); ok && !n.Written.Type().IsBytes() {
		return value.Of(string(respelled))
	}
	if n.Value.Type().IsNumberText() {
		return value.Of(json.Number(n.Value.AppendNumber(nil)))
	}
	return n.Value
}

// normalizeText returns canonical text, if the format reads that back as what it stands for.
func (v *View) normalizeText(n *Node, t *Text) value.Value {
	text := t.Canonical
	if t.IsTree {
		text = string(v.Encode(v.Tree(n, t)))
	}
	if n.isBytes() {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	omitted := text == "" && (n.goSlot != nil && n.goSlot.CanVanish() || n.Field.Has(schema.OmitZero))
	again := n.Holding(value.Of(text).WithLabel(n.Label()))
	if t.Err != nil || omitted || hashed.Check(*n.format(), t.Source) != nil || !v.encodeAlike(n, &again) {
		return n.Value
	}
	return again.Value
}
