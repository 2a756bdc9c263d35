package normalize_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

func requireAscending(t *testing.T, texts []string) {
	t.Helper()
	for i, a := range texts {
		for j, b := range texts {
			if got := normalize.Natural(a, b); cmp.Compare(got, 0) != cmp.Compare(i, j) {
				require.Failf(t, "out of order", "Natural(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestNatural(t *testing.T) {
	requireAscending(t, []string{
		"9.0.0.1", "10.0.0.2", "10.0.0.2/24", "10.0.0.2:80", "10.0.0.2:443", "10.0.0.10", "::1", "[::1]:80", "::9", "::a", "::10",
		"", "1", "2", "10", "99999999999999999999", "100000000000000000000", "Node", "node", "node02", "node2", "node2a", "node10",
	})
}

func TestNaturalIsATotalOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	parts := []string{"0", "1", "9", "10", ".", ":", "::", "/", "a", "-", "1.1.1.", "\xff"}
	texts := make([]string, 500)
	for i := range texts {
		for range r.IntN(5) {
			texts[i] += parts[r.IntN(len(parts))]
		}
	}
	slices.SortFunc(texts, normalize.Natural)
	requireAscending(t, slices.Compact(texts))
}

func TestLeader(t *testing.T) {
	candidates := []string{"node10", "node2", "node3"}
	assert.Equal(t, "node3", normalize.Leader("node3", candidates))
	assert.Equal(t, "node2", normalize.Leader("gone", candidates))
	assert.Empty(t, normalize.Leader("gone", nil))
	assert.Equal(t, []string{"node10", "node2", "node3"}, candidates)
}
