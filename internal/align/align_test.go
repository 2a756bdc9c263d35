package align_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/align"
)

// distance is the textbook edit distance.
func distance(a, b []string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		above := slices.Clone(row)
		row[0] = i + 1
		for j := range b {
			if row[j+1] = above[j]; a[i] != b[j] {
				row[j+1] = 1 + min(above[j], above[j+1], row[j])
			}
		}
	}
	return row[len(b)]
}

// requireComplete checks that pairs are in order, and that the items which they leave out are the same in both lists.
func requireComplete(t *testing.T, a, b []string, pairs []align.Pair) {
	t.Helper()
	i, j := 0, 0
	for _, p := range append(pairs, align.Pair{A: len(a), B: len(b)}) {
		kept := max(p.A-i, p.B-j)
		require.Equal(t, a[i:i+kept], b[j:j+kept], "%v to %v: %v", a, b, pairs)
		i, j = max(i+kept, p.A+1), max(j+kept, p.B+1)
	}
	require.Equal(t, []int{len(a) + 1, len(b) + 1}, []int{i, j})
}

func TestEditsAreFewestAndSymmetric(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 20_000 {
		format := []string{"%d", "%d", `{"a":%d,"b":1}`}[round%3]
		list := func() []string {
			items := make([]string, random.IntN(12))
			for i := range items {
				items[i] = fmt.Sprintf(format, random.IntN(2+round%10))
			}
			return items
		}
		a, b := list(), list()
		pairs := align.Edits(a, b)
		requireComplete(t, a, b, pairs)
		requireComplete(t, a, b, align.ByPosition(a, b))
		if format == "%d" {
			require.Len(t, pairs, distance(a, b), "%v to %v", a, b)
		}
		back := align.Edits(b, a)
		for i, p := range back {
			back[i] = align.Pair{A: p.B, B: p.A}
		}
		require.Equal(t, pairs, back)
	}
}

func TestEditsFallBackToPositions(t *testing.T) {
	a := make([]string, 4*align.MaxEdits)
	for i := range a {
		a[i] = strconv.Itoa(i)
	}
	b := append([]string{"new"}, a...)
	for i := 1; i < align.MaxEdits; i++ {
		b[4*i] = "edited"
	}
	assert.Len(t, align.Edits(a, b), align.MaxEdits)
	b[len(a)] = "edited"
	assert.Equal(t, align.ByPosition(a, b), align.Edits(a, b))
}
