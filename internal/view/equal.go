package view

import (
	"bytes"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// shortcutDepth is how deep shortcuts are tried. One that fails has read part
// of the value for nothing, which at every level would be quadratic.
const shortcutDepth = 32

// takesShortcuts reports whether data that is identical, or plain, may be judged without its nodes. A By rule must see all of it.
func (v *View) takesShortcuts() bool { return v.options.Projections == nil && !v.plodding }

// Equal reports whether a and b have the same canonical form. The first call of a comparison is for its roots.
func (v *View) Equal(a, b Node) bool {
	isFirst := !v.surveyed && (a.traits|b.traits)&byFields != 0
	if (isFirst || a.depth == 0 && !v.surveyed) && Alike(&a, &b) && v.same(a.Written, b.Written) {
		return v.err == nil
	}
	if isFirst {
		a, b = v.Face(a, b)
		v.Survey(a, b)
		v.surveyed = true
	}
	return v.equal(&a, &b)
}

// same is [value.Same] where that is safe. It knows no rules, so from each child with a link to its parent it would read them all.
func (v *View) same(a, b value.Value) bool {
	switch {
	case !v.takesShortcuts() || v.graph.isTangled() && !a.Type().IsSound():
		return false
	case v.options.IgnoreUnexported && v.readsFields:
		return value.SameExported(a, b)
	}
	return value.Same(a, b)
}

func (v *View) equal(a, b *Node) bool {
	if (a.traits|b.traits)&keysCount == 0 {
		return v.equalAsRead(a, b)
	}
	x, y := v.Face(*a, *b)
	if v.graph != nil {
		return v.equalInGraph(&x, &y)
	}
	return v.equalAsRead(&x, &y)
}

func (v *View) equalAsRead(a, b *Node) bool {
	kindA, kindB := a.Kind(), b.Kind()
	switch {
	case v.err != nil:
		return false
	case (a.traits|b.traits)&labeled != 0 && a.Label() != b.Label():
		return false
	case kindA == value.Null && kindB == value.Null:
		return a.is(explicit) == b.is(explicit)
	case kindA == value.Null || kindB == value.Null:
		return v.vanishes(a) && v.vanishes(b)
	case kindA != kindB:
		return v.encodeAlike(a, b) // the quantity "1" is the number 1
	case kindA == value.String && a.isPlain() && b.isPlain():
		return a.Value.Text() == b.Value.Text()
	case kindA != value.Object && kindA != value.List, !Alike(a, b):
		return v.encodeAlike(a, b)
	case !v.plodding && v.differences.has(a, b):
		return false
	case kindA == value.Object && v.equalObjects(*a, *b), kindA == value.List && v.equalLists(*a, *b):
		return true
	}
	v.differences.add(a, b)
	return false
}

// isPlain reports whether a scalar is taken as it is.
func (n *Node) isPlain() bool { return n.reading() == schema.Unknown && n.format() == nil }

// differences remembers the latest pairs that were not equal. To report a new image, Diff asks
// about spec, then template, then containers, and each answer would compare all below it again.
type differences struct {
	pairs [16]difference
	count int
}

type difference struct {
	a Node
	b value.Value
}

func (d *differences) add(a, b *Node) {
	d.pairs[d.count%len(d.pairs)] = difference{*a, b.Value}
	d.count++
}

func (d *differences) has(a, b *Node) bool {
	for i := range min(d.count, len(d.pairs)) {
		p := &d.pairs[i]
		asGiven := p.b.Is(b.Value) && p.a.Value.Is(a.Value)
		swapped := p.b.Is(a.Value) && p.a.Value.Is(b.Value)
		if (asGiven || swapped) && Alike(&p.a, a) {
			return true
		}
	}
	return false
}

// identical reports whether two values hold the same data, if that is worth asking at a depth.
func (v *View) identical(a, b value.Value, depth int32) bool {
	if !v.asServer {
		return depth < shortcutDepth && v.same(a, b)
	}
	// A prediction shares most of live, which need not be read to be equal to itself.
	return !v.plodding && (a.Is(b) || depth < shortcutDepth && v.repeats(a, b, false, int(depth)))
}

// Identical reports whether two members of o and an object that is [Alike] are sure to be equal.
func (v *View) Identical(o *Object, a, b *Slot) bool {
	if f := a.Field; f != nil && f == b.Field && o.is(byFields) && (f.Tag.Ignore || f.Unexported && v.options.IgnoreUnexported) {
		return true // and must not be read
	}
	if t := a.Value.Type(); o.is(byFields) && o.rules == nil && t.Elem().IsStruct() && !t.IsMap() {
		return a.Value.Is(b.Value) && a.Present == b.Present && v.takesShortcuts() // its items are asked one by one, which reads them once
	}
	return a.Present == b.Present && v.identical(a.Value, b.Value, o.depth)
}

// IdenticalItems returns how many items two lists that are [Alike] have in common at their start.
func (v *View) IdenticalItems(a, b *Node) (n int) {
	for most := min(a.Value.Len(), b.Value.Len()); n < most && v.identical(a.Value.Index(n), b.Value.Index(n), a.depth); {
		n++
	}
	return n
}

// vanishes reports whether n is absent, or a list whose every item is ignored.
func (v *View) vanishes(n *Node) bool {
	mayBeEmptied := n.Kind() == value.List && !n.keepsEmptyList() && (n.rules.Waiting() || v.options.Projections != nil)
	return n.Absent() || mayBeEmptied && len(v.Entries(n)) == 0
}

// encodeAlike compares canonical encodings. It serves scalars, and nodes with different types or rules.
func (v *View) encodeAlike(a, b *Node) bool {
	v.graph.beginEncoding()
	start := len(v.buf)
	v.encode(a)
	middle := len(v.buf)
	v.encode(b)
	same := bytes.Equal(v.buf[start:middle], v.buf[middle:])
	v.buf = v.buf[:start]
	return same && v.err == nil
}

func (v *View) equalObjects(a, b Node) bool {
	x, y := v.Open(a), v.Open(b)
	same := true
	for zip := (Zip{x.Members, y.Members}); same; {
		s, t, ok := zip.Next()
		if !ok {
			break
		}
		same = v.Identical(&x, &s, &t) || !s.Present && v.SpellsDefault(&y, &t) || v.equalChildren(&x, &y, s, t)
	}
	v.Release(&x)
	return same
}

func (v *View) equalChildren(x, y *Object, s, t Slot) bool {
	a, b := v.Child(x, s), v.Child(y, t)
	return v.equal(&a, &b)
}

func (v *View) equalLists(a, b Node) bool {
	if a.IsCommandLine() {
		return v.encodeAlike(&a, &b)
	}
	if a.is(byFields) && v.Unordered(&a) && v.Unordered(&b) && (v.graph != nil || !v.strict && a.Written.Type().MayHoldInterface()) {
		return v.equalPairwise(&a, &b)
	}
	if a.rules.Ahead(rule.Meaning) || !v.takesShortcuts() {
		return v.equalRuledLists(&a, &b)
	}
	n := a.Value.Len()
	if n != b.Value.Len() {
		return false
	}
	if a.depth >= shortcutDepth && v.Unordered(&a) {
		return v.encodeAlike(&a, &b)
	}
	for i := range n {
		x, y := a.Value.Index(i), b.Value.Index(i)
		if v.identical(x, y, a.depth) || v.equalItems(&a, &b, i, x, y) {
			continue
		}
		if i < n-1 && v.Unordered(&a) {
			return v.equalMultisets(&a, &b, i)
		}
		return i < n-1 && a.PartlyOrdered() && v.encodeAlike(&a, &b)
	}
	return true
}

func (v *View) equalItems(listA, listB *Node, i int, x, y value.Value) bool {
	a, b := v.ItemHolding(listA, i, x), v.ItemHolding(listB, i, y)
	return v.equal(&a, &b)
}

// equalRuledLists compares lists whose items rules may ignore or tell apart.
func (v *View) equalRuledLists(a, b *Node) bool {
	x, y := v.Entries(a), v.Entries(b)
	if len(x) != len(y) {
		return false
	}
	unordered := v.Unordered(a)
	if unordered != v.Unordered(b) || unordered && a.depth >= shortcutDepth {
		return v.encodeAlike(a, b)
	}
	for i := range x {
		same := Alike(&x[i].Node, &y[i].Node) && v.identical(x[i].Written, y[i].Written, a.depth)
		if !same && !v.equal(&x[i].Node, &y[i].Node) {
			return (unordered || a.PartlyOrdered()) && i < len(x)-1 && v.encodeAlike(a, b)
		}
	}
	return true
}

// unmatched pairs the items of two lists of one length by their first key, starting at from, and returns the
// positions of those without an identical partner. Of a shuffled env with one edit, only that entry is left to encode.
func (v *View) unmatched(a, b *Node, from int) (inA, inB []int) {
	const few = 16 // below which finding partners costs more than it saves
	keys, n := a.Keys(), a.Value.Len()
	var positions map[string]int
	if keys != nil && n-from >= few {
		positions = make(map[string]int, n-from)
		for j := from; j < n; j++ {
			positions[b.Value.Index(j).Get(keys[0]).Text()] = j
		}
	}
	taken := make([]bool, n)
	for i := from; i < n; i++ {
		if positions != nil {
			item := a.Value.Index(i)
			if j, ok := positions[item.Get(keys[0]).Text()]; ok && !taken[j] && v.same(item, b.Value.Index(j)) {
				taken[j] = true
				continue
			}
		}
		inA = append(inA, i)
	}
	inB = make([]int, 0, len(inA))
	for j := from; j < n; j++ {
		if !taken[j] {
			inB = append(inB, j)
		}
	}
	return inA, inB
}

// equalMultisets compares the items of two lists of one length, from a position on, in any order.
func (v *View) equalMultisets(a, b *Node, from int) bool {
	inA, inB := v.unmatched(a, b, from)
	start, n := len(v.buf), len(inA)
	bounds := append(make([]int, 0, 2*n+1), 0)
	encode := func(list *Node, positions []int) {
		for _, i := range positions {
			v.encodeItem(list, i)
			bounds = append(bounds, len(v.buf)-start)
		}
	}
	encode(a, inA)
	encode(b, inB)
	encoded := string(v.buf[start:])
	v.buf = v.buf[:start]
	surplus := make(map[string]int32, n)
	for i := range n {
		surplus[encoded[bounds[i]:bounds[i+1]]]++
	}
	for i := n; i < 2*n; i++ {
		item := encoded[bounds[i]:bounds[i+1]]
		if surplus[item]--; surplus[item] < 0 {
			return false
		}
	}
	return v.err == nil
}
