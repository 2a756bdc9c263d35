// Package align decides which item of an ordered list became which item of another.
package align

import "slices"

// MaxEdits is how many insertions, removals and replacements [Edits] looks for. Its work grows with the square of their number.
const MaxEdits = 500

// A Pair is a position in each list. One of them is [None] for an item that was added or removed.
type Pair struct{ A, B int }

// None stands for the position of an item that a list lacks.
const None = -1

// A gap is the stretches a[a0:a1] and b[b0:b1].
type gap struct{ a0, a1, b0, b1 int }

// Edits returns the pairs that differ, in order, between two lists of canonical encodings. For scalars they are as few
// as can be. Among changed objects and lists, each is paired with the one that it resembles most.
//
// Past [MaxEdits] it returns what [ByPosition] does. Swapping the lists only swaps the sides of each pair.
func Edits(a, b []string) []Pair {
	if slices.Compare(a, b) > 0 {
		pairs := Edits(b, a)
		for i, p := range pairs {
			pairs[i] = Pair{p.B, p.A}
		}
		return pairs
	}
	gaps, ok := shortest(a, b, trim(a, b))
	if !ok {
		return ByPosition(a, b)
	}
	var pairs []Pair
	for _, g := range gaps {
		pairs = append(pairs, byLikeness(a, b, g)...)
	}
	return pairs
}

// ByPosition returns the pairs that differ when the items between the lists' common ends are paired one by one.
func ByPosition(a, b []string) (pairs []Pair) {
	g := trim(a, b)
	for k := g.a0; k < max(g.a1, g.b1); k++ {
		switch {
		case k >= g.a1:
			pairs = append(pairs, Pair{None, k})
		case k >= g.b1:
			pairs = append(pairs, Pair{k, None})
		case a[k] != b[k]:
			pairs = append(pairs, Pair{k, k})
		}
	}
	return pairs
}

// trim returns what lies between the common start and the common end.
func trim(a, b []string) gap {
	g := gap{0, len(a), 0, len(b)}
	for g.a0 < min(g.a1, g.b1) && a[g.a0] == b[g.b0] {
		g.a0, g.b0 = g.a0+1, g.b0+1
	}
	for g.a0 < min(g.a1, g.b1) && a[g.a1-1] == b[g.b1-1] {
		g.a1, g.b1 = g.a1-1, g.b1-1
	}
	return g
}
