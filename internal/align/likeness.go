package align

import (
	"hash/fnv"
	"slices"
	"strings"
)

// What it costs to pair two items that have nothing in common, and to leave an item without a partner.
const (
	unlike = 10_000
	// For a scalar that is one change too. It costs a trifle less so that, among ties, equal items are paired.
	loneScalar = unlike - 1
	// A pair of objects is a change for each member that differs, so two that are alike are worth leaving two others out.
	loneContainer = unlike * 51 / 100
)

// byLikeness pairs the items of a gap at the least cost. A gap has at most MaxEdits items a side.
func byLikeness(a, b []string, g gap) (pairs []Pair) {
	x, y := sketches(a[g.a0:g.a1]), sketches(b[g.b0:g.b1])
	// cost[i][j] is the least for x[i:] and y[j:].
	cost := make([][]int, len(x)+1)
	best := func(i, j int) (least int, next Pair) {
		least = -1
		try := func(own int, to Pair) {
			if total := own + cost[to.A][to.B]; least < 0 || total < least {
				least, next = total, to
			}
		}
		if i < len(x) && j < len(y) {
			try(x[i].distance(y[j]), Pair{i + 1, j + 1})
		}
		if i < len(x) {
			try(x[i].alone(), Pair{i + 1, j})
		}
		if j < len(y) {
			try(y[j].alone(), Pair{i, j + 1})
		}
		return max(least, 0), next
	}
	for i := len(x); i >= 0; i-- {
		cost[i] = make([]int, len(y)+1)
		for j := len(y); j >= 0; j-- {
			cost[i][j], _ = best(i, j)
		}
	}
	for at := (Pair{}); at != (Pair{len(x), len(y)}); {
		_, next := best(at.A, at.B)
		switch {
		case next.A == at.A:
			pairs = append(pairs, Pair{None, g.b0 + at.B})
		case next.B == at.B:
			pairs = append(pairs, Pair{g.a0 + at.A, None})
		case x[at.A].encoding != y[at.B].encoding:
			pairs = append(pairs, Pair{g.a0 + at.A, g.b0 + at.B})
		}
		at = next
	}
	return pairs
}

// maxParts bounds the work of comparing two sketches.
const maxParts = 64

// A sketch is what two items are compared by.
type sketch struct {
	encoding string
	parts    []uint32 // the least hashes of what stands between commas, in order; nil for a single value
}

func sketches(encodings []string) []sketch {
	all := make([]sketch, len(encodings))
	hash := fnv.New32a()
	for i, encoding := range encodings {
		var parts []uint32
		if !strings.HasSuffix(encoding, `"`) && strings.Contains(encoding, ",") {
			for part := range strings.SplitSeq(encoding, ",") {
				hash.Reset()
				hash.Write([]byte(strings.Trim(part, "{}[]")))
				parts = append(parts, hash.Sum32())
			}
			slices.Sort(parts)
			parts = slices.Compact(parts)
		}
		all[i] = sketch{encoding, parts[:min(len(parts), maxParts)]}
	}
	return all
}

func (s sketch) alone() int {
	if s.parts == nil {
		return loneScalar
	}
	return loneContainer
}

// distance returns 0 for equal items, and up to unlike for others.
func (s sketch) distance(t sketch) int {
	if s.encoding == t.encoding {
		return 0
	}
	shared := 0
	for x, y := s.parts, t.parts; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case x[0] > y[0]:
			y = y[1:]
		default:
			shared, x, y = shared+1, x[1:], y[1:]
		}
	}
	return unlike - (unlike-1)*shared/max(len(s.parts), len(t.parts), 1)
}
