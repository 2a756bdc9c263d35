package view

import (
	"bytes"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// shortcutDepth is how deep shortcuts are tried. One that fails has read part
// of the value for nothing, which at every level would be quadratic.
const shortcutDepth = 32

// Equal reports whether a and b have the same canonical form.
func (v *View) Equal(a, b Node) bool {
	if a.depth == 0 && Alike(&a, &b) && value.Same(a.Written, b.Written) {
		return v.err == nil
	}
	return v.equal(&a, &b)
}

func (v *View) equal(a, b *Node) bool {
	kindA, kindB := a.Kind(), b.Kind()
	switch {
	case v.err != nil:
		return false
	case kindA == value.Null && kindB == value.Null:
		return a.is(explicit) == b.is(explicit)
	case kindA == value.Null || kindB == value.Null:
		return v.vanishes(a) && v.vanishes(b)
	case kindA == value.String && kindB == value.String && a.reading() == schema.Unknown && b.reading() == schema.Unknown && a.format() == nil && b.format() == nil:
		return a.Value.Text() == b.Value.Text()
	case kindA == value.Object && kindB == value.Object && Alike(a, b):
		return v.equalObjects(*a, *b)
	case kindA == value.List && kindB == value.List && Alike(a, b) && a.goSlot == b.goSlot && a.Field == b.Field:
		return v.equalLists(*a, *b)
	}
	return v.encodeAlike(a, b)
}

// vanishes reports whether n is absent, or a list whose every item is ignored.
func (v *View) vanishes(n *Node) bool {
	return n.Absent() || n.Kind() == value.List && !n.keepsEmptyList() && n.rules.Waiting() && len(v.Entries(n)) == 0
}

// encodeAlike compares by the definition. It serves scalars, and nodes that are governed differently.
func (v *View) encodeAlike(a, b *Node) bool {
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
		same = a.depth < shortcutDepth && Identical(&s, &t) || v.equalChildren(&x, &y, s, t)
	}
	v.Release(&x)
	return same
}

func (v *View) equalChildren(x, y *Object, s, t Slot) bool {
	a, b := v.Child(x, s), v.Child(y, t)
	return v.equal(&a, &b)
}

func (v *View) equalLists(a, b Node) bool {
	if a.rules.Waiting() {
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
		if a.depth < shortcutDepth && value.Same(x, y) || v.equalItems(&a, &b, i, x, y) {
			continue
		}
		return i < n-1 && v.Unordered(&a) && v.Unordered(&b) && v.equalMultisets(&a, &b, i)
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
		same := a.depth < shortcutDepth && Alike(&x[i].Node, &y[i].Node) && value.Same(x[i].Written, y[i].Written)
		if !same && !v.equal(&x[i].Node, &y[i].Node) {
			return unordered && i < len(x)-1 && v.encodeAlike(a, b)
		}
	}
	return true
}

// equalMultisets compares the items of two lists of one length, from a position on, in any order.
func (v *View) equalMultisets(a, b *Node, from int) bool {
	start, n := len(v.buf), a.Value.Len()
	defer func() { v.buf = v.buf[:start] }()
	surplus := make(map[string]int32, n-from)
	ends := make([]int, 0, n-from)
	for i := from; i < n; i++ {
		v.encodeItem(a, i)
		ends = append(ends, len(v.buf)-start)
	}
	encoded, begin := string(v.buf[start:]), 0
	for _, end := range ends {
		surplus[encoded[begin:end]]++
		begin = end
	}
	for i := from; i < n; i++ {
		v.buf = v.buf[:start]
		v.encodeItem(b, i)
		left := surplus[string(v.buf[start:])]
		if left == 0 {
			return false
		}
		surplus[string(v.buf[start:])] = left - 1
	}
	return v.err == nil
}
