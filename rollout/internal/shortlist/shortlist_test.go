package shortlist_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout/internal/shortlist"
	"github.com/steady/steady/selector"
)

func TestEveryMatchIsListedOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	labels := func() selector.Labels {
		l := selector.Labels{}
		for range r.IntN(4) {
			l[pick("a", "b", "c")] = pick("", "x")
		}
		return l
	}
	for range 2000 {
		partitions := make([]shortlist.Criteria, r.IntN(8))
		for i := range partitions {
			partitions[i].Selector = &selector.Spec{MatchLabels: labels()}
			partitions[i].Names = []string{"m", "n"}[:r.IntN(3)]
		}
		name, has := pick("m", "n", "o"), labels()
		lists := shortlist.New(partitions).Append(nil, name, has)
		for _, list := range lists {
			require.True(t, slices.IsSorted(list))
		}
		listed := slices.Concat(lists...)
		slices.Sort(listed)
		require.Equal(t, listed, slices.Compact(slices.Clone(listed)))
		for i, p := range partitions {
			s, err := selector.From(p.Selector)
			require.NoError(t, err)
			if named := len(p.Names) == 0 || slices.Contains(p.Names, name); !named {
				require.NotContains(t, listed, i)
			} else if s.Matches(has) {
				require.Contains(t, listed, i)
			}
		}
	}
}

func TestOtherSitesAreLeftOut(t *testing.T) {
	partitions := make([]shortlist.Criteria, 1000)
	for i := range 999 {
		partitions[i].Selector = &selector.Spec{MatchLabels: selector.Labels{"env": "prod", "site": fmt.Sprint(i)}}
	}
	lists := shortlist.New(partitions).Append(nil, "edge", selector.Labels{"env": "prod", "site": "7"})
	assert.ElementsMatch(t, []int{7, 999}, slices.Concat(lists...))
}
