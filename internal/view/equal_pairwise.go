package view

import "slices"

// equalPairwise compares unordered lists whose equal items may have different encodings: they are
// parts of a graph, or one is a Go value and the other its JSON. Only such items are tried against each other.
func (v *View) equalPairwise(a, b *Node) bool {
	m := matcher{view: v, a: v.Entries(a), b: v.Entries(b)}
	if len(m.a) != len(m.b) {
		return false
	}
	start := 0
	for ; start < len(m.a) && m.isEqual(start, start); start++ {
		m.owner = append(m.owner, start)
	}
	if start == len(m.a) || len(m.a) == 1 {
		return start == len(m.a)
	}
	inB, inA := Pair(v.Identities(m.a[start:], nil), v.Identities(m.b[start:], nil))
	for j, i := range inA {
		if m.owner = append(m.owner, start+i); i < 0 {
			m.owner[start+j], m.free = -1, append(m.free, start+j)
		}
	}
	for i, j := range inB {
		if j < 0 && !m.place(start+i, map[int]bool{}) {
			return false
		}
	}
	return v.err == nil
}

// A matcher gives each item of a an equal item of b.
type matcher struct {
	view  *View
	a, b  []Entry
	owner []int // for each of b, its item of a, or -1
	free  []int // the items of b that have none
}

func (m *matcher) isEqual(i, j int) bool {
	x, y := &m.a[i].Node, &m.b[j].Node
	return Alike(x, y) && m.view.identical(x.Written, y.Written, x.depth) || m.view.equal(x, y)
}

// place finds an item for a's i. In a cycle it may have to move another, which only seemed to fit because its pair was still being compared.
func (m *matcher) place(i int, tried map[int]bool) bool {
	if k := slices.IndexFunc(m.free, func(j int) bool { return m.isEqual(i, j) }); k >= 0 {
		m.owner[m.free[k]], m.free = i, slices.Delete(m.free, k, k+1)
		return true
	}
	for j := 0; j < len(m.b) && m.view.graph != nil; j++ {
		if m.owner[j] < 0 || tried[j] || !m.isEqual(i, j) {
			continue
		}
		if tried[j] = true; m.place(m.owner[j], tried) {
			m.owner[j] = i
			return true
		}
	}
	return false
}
