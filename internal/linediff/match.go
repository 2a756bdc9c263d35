package linediff

import (
	"slices"
	"sort"

	"github.com/pmezard/go-difflib/difflib"
)

const (
	window = 48 // the most lines given to difflib, which is quadratic or worse
	splits = 8  // how often a stretch is split at its unique lines
)

// edit replaces the lines a[a0:a1] with b[b0:b1].
type edit struct{ a0, a1, b0, b1 int }

type matcher struct {
	a, b     []string
	edits    []edit
	anchored bool // some stretch was split at its unique lines
}

// match returns the edits that turn a into b, in order and in near-linear time.
func match(a, b []string) []edit {
	whole := matcher{a: a, b: b}
	s := whole.trim(edit{0, len(a), 0, len(b)})

	// Lines that the other side lacks match nothing, and would only crowd the rest out of a window.
	x, inA := shared(a[s.a0:s.a1], b[s.b0:s.b1])
	y, inB := shared(b[s.b0:s.b1], x)
	m := matcher{a: x, b: y}
	m.stretch(edit{0, len(x), 0, len(y)}, splits)
	if m.anchored && m.cost() > window { // a unique line that moved far pulls all the others out of step
		unanchored := matcher{a: x, b: y}
		unanchored.slide(edit{0, len(x), 0, len(y)})
		m.prefer(unanchored)
	}

	start, i, j := s, 0, 0
	for _, e := range append(m.edits, edit{len(x), len(x), len(y), len(y)}) {
		for ; i < e.a0; i, j = i+1, j+1 {
			atA, atB := start.a0+inA[i], start.b0+inB[j]
			whole.add(edit{s.a0, atA, s.b0, atB})
			s.a0, s.b0 = atA+1, atB+1
		}
		i, j = e.a1, e.b1
	}
	whole.add(s)
	if len(a) == len(b) { // among dense edits a window may follow a chance match, and never find its way back
		whole.prefer(inPlace(a, b))
	}
	return whole.edits
}

// inPlace compares texts of one length line by line.
func inPlace(a, b []string) matcher {
	m := matcher{a: a, b: b}
	for i := range a {
		if a[i] != b[i] {
			m.add(edit{i, i + 1, i, i + 1})
		}
	}
	return m
}

// cost returns how many lines the edits remove and add.
func (m *matcher) cost() (lines int) {
	for _, e := range m.edits {
		lines += e.a1 - e.a0 + e.b1 - e.b0
	}
	return lines
}

// prefer takes the edits of another match of the same texts, if they are shorter.
func (m *matcher) prefer(other matcher) {
	if other.cost() < m.cost() {
		m.edits = other.edits
	}
}

// shared returns those of lines that others has too, and their positions.
func shared(lines, others []string) (kept []string, positions []int) {
	has := map[string]bool{}
	for _, line := range others {
		has[line] = true
	}
	for i, line := range lines {
		if has[line] {
			kept, positions = append(kept, line), append(positions, i)
		}
	}
	return kept, positions
}

func (m *matcher) add(e edit) {
	switch last := len(m.edits) - 1; {
	case e.a0 == e.a1 && e.b0 == e.b1:
	case last >= 0 && m.edits[last].a1 == e.a0 && m.edits[last].b1 == e.b0:
		m.edits[last].a1, m.edits[last].b1 = e.a1, e.b1
	default:
		m.edits = append(m.edits, e)
	}
}

func (m *matcher) trim(s edit) edit {
	for s.a0 < s.a1 && s.b0 < s.b1 && m.a[s.a0] == m.b[s.b0] {
		s.a0, s.b0 = s.a0+1, s.b0+1
	}
	for s.a0 < s.a1 && s.b0 < s.b1 && m.a[s.a1-1] == m.b[s.b1-1] {
		s.a1, s.b1 = s.a1-1, s.b1-1
	}
	return s
}

func (m *matcher) stretch(s edit, splitsLeft int) {
	s = m.trim(s)
	var anchors [][2]int
	if splitsLeft > 0 && s.a1-s.a0 > 1 && s.b1-s.b0 > 1 {
		anchors = m.anchors(s)
	}
	if len(anchors) == 0 {
		m.slide(s)
		return
	}
	m.anchored = true
	for _, at := range anchors {
		m.stretch(edit{s.a0, at[0], s.b0, at[1]}, splitsLeft-1)
		s.a0, s.b0 = at[0]+1, at[1]+1
	}
	m.stretch(s, splitsLeft-1)
}

// anchors returns the most lines that occur once on each side, in the same order.
func (m *matcher) anchors(s edit) [][2]int {
	type tally struct{ inA, inB, atB int }
	tallies := make(map[string]tally, s.a1-s.a0)
	for _, line := range m.a[s.a0:s.a1] {
		tallies[line] = tally{inA: tallies[line].inA + 1}
	}
	for j := s.b0; j < s.b1; j++ {
		if t := tallies[m.b[j]]; t.inA == 1 {
			tallies[m.b[j]] = tally{1, t.inB + 1, j}
		}
	}
	// The longest increasing subsequence, by patience sorting.
	var pairs [][2]int
	var tops, previous []int
	for i := s.a0; i < s.a1; i++ {
		t := tallies[m.a[i]]
		if t.inB != 1 {
			continue
		}
		pile := sort.Search(len(tops), func(k int) bool { return pairs[tops[k]][1] > t.atB })
		if previous = append(previous, -1); pile > 0 {
			previous[len(pairs)] = tops[pile-1]
		}
		if pile == len(tops) {
			tops = append(tops, 0)
		}
		tops[pile], pairs = len(pairs), append(pairs, [2]int{i, t.atB})
	}
	if len(tops) == 0 {
		return nil
	}
	var anchors [][2]int
	for k := tops[len(tops)-1]; k >= 0; k = previous[k] {
		anchors = append(anchors, pairs[k])
	}
	slices.Reverse(anchors)
	return anchors
}

// slide matches a stretch without unique lines, one window at a time.
func (m *matcher) slide(s edit) {
	for s = m.trim(s); s.a0 < s.a1 && s.b0 < s.b1; s = m.trim(s) {
		a, b := m.a[s.a0:min(s.a1, s.a0+window)], m.b[s.b0:min(s.b1, s.b0+window)]
		blocks := difflib.NewMatcherWithJunk(a, b, false, nil).GetMatchingBlocks()
		// What follows the last match may match beyond the window, so it waits for the next.
		if len(blocks) > 1 {
			blocks = blocks[:len(blocks)-1]
		}
		a0, b0 := s.a0, s.b0
		for _, block := range blocks {
			m.add(edit{s.a0, a0 + block.A, s.b0, b0 + block.B})
			s.a0, s.b0 = a0+block.A+block.Size, b0+block.B+block.Size
		}
	}
	m.add(s)
}
