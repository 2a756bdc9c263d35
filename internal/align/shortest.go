package align

import "slices"

// shortest returns the gaps that the fewest edits leave between runs of equal items, unless it takes more than MaxEdits.
//
// This is Ukkonen's algorithm for the edit distance. With d edits it takes time in n + d² for distinct items, and at
// worst in n·d.
func shortest(a, b []string, within gap) (gaps []gap, ok bool) {
	a, b = a[within.a0:within.a1], b[within.b0:within.b1]
	s, goal := search{lenA: len(a), lenB: len(b)}, len(b)-len(a)
	if max(goal, -goal) > MaxEdits {
		return nil, false
	}
	for d := 0; s.reached(d-1, goal) < len(a); d++ {
		if d > MaxEdits {
			return nil, false
		}
		row := make([]int, 2*d+1)
		for k := -d; k <= d; k++ {
			i, _ := s.enter(d, k)
			for i >= 0 && i < len(a) && i+k < len(b) && a[i] == b[i+k] {
				i++
			}
			row[k+d] = i
		}
		s.furthest = append(s.furthest, row)
	}

	// Walk back from the last edit, and join the edits that touch.
	for d, k := len(s.furthest)-1, goal; d > 0; d-- {
		end, from := s.enter(d, k)
		start := s.reached(d-1, from)
		g := gap{within.a0 + start, within.a0 + end, within.b0 + start + from, within.b0 + end + k}
		if last := len(gaps) - 1; last >= 0 && gaps[last].a0 == g.a1 {
			gaps[last].a0, gaps[last].b0 = g.a0, g.b0
		} else {
			gaps = append(gaps, g)
		}
		k = from
	}
	slices.Reverse(gaps)
	return gaps, true
}

// A search moves along diagonals. On diagonal k, item i of a faces item i+k of b.
type search struct {
	lenA, lenB int
	furthest   [][]int // by the number of edits, then by diagonal: how many items of a they get past
}

// reached returns how far d edits get on diagonal k, or None.
func (s *search) reached(d, k int) int {
	if k < -d || k > d {
		return None
	}
	return s.furthest[d][k+d]
}

// enter returns the furthest point at which edit number d can land on diagonal k, and the diagonal that it comes from.
func (s *search) enter(d, k int) (i, from int) {
	if d == 0 {
		return 0, 0
	}
	i = None
	for _, edit := range [...]struct{ from, step int }{{k - 1, 0}, {k + 1, 1}, {k, 1}} { // insert, remove, replace
		start := s.reached(d-1, edit.from)
		if end := start + edit.step; start != None && end > i && end <= s.lenA && end+k <= s.lenB {
			i, from = end, edit.from
		}
	}
	return i, from
}
