package byname_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout/internal/byname"
)

func itself(s *string) string { return *s }

func TestRankAgreesWithAPlainSort(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"a", "\x00", "\xff", "1234567", strings.Repeat("z", 300)}
	outcomes := map[bool]int{}
	for range 500 {
		names := make([]string, r.IntN(20))
		for i := range names {
			for range 1 + r.IntN(5) {
				names[i] += pieces[r.IntN(len(pieces))]
			}
		}
		if r.IntN(2) == 0 { // enough of them to be sorted by counting
			for _, n := range r.Perm(200) {
				names = append(names, pieces[r.IntN(len(pieces))]+strconv.Itoa(n))
			}
		}
		want := slices.Compact(slices.Sorted(slices.Values(names)))
		distinct := len(want) == len(names)
		outcomes[distinct]++

		ranks, err := byname.Rank(names, itself)
		if !distinct {
			require.ErrorContains(t, err, "is repeated", "%q", names)
			continue
		}
		require.NoError(t, err)
		sorted := make([]string, len(names))
		for i, rank := range ranks {
			sorted[rank] = names[i]
		}
		require.True(t, slices.Equal(want, sorted), "%q", names)
	}
	assert.Greater(t, min(outcomes[true], outcomes[false]), 50)
}

func TestErrors(t *testing.T) {
	_, err := byname.Rank([]string{"a", ""}, itself)
	assert.EqualError(t, err, "targets[1].Name: is empty")
	_, err = byname.Rank([]string{"b", "b", "a\n", "a\n"}, itself)
	assert.EqualError(t, err, `targets[a\n].Name: is repeated`)
}
