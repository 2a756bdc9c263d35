package order

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

type item struct {
	Place
	id   int
	keys []string // none: pinned
}

func (a *item) dependsOn(b *item) bool {
	return a.keys == nil || b.keys == nil || slices.ContainsFunc(a.keys, func(k string) bool { return slices.Contains(b.keys, k) })
}

func arranged(items []*item) []*item {
	var links Links
	for _, it := range items {
		if it.keys != nil {
			links.Add(it, 1, it.keys...)
		}
	}
	links.Resolve()
	items = slices.Clone(items)
	Sort(items)
	return items
}

func TestLinkedSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		items := make([]*item, 2+random.IntN(30))
		for i := range items {
			items[i] = &item{id: i}
			for range (random.IntN(12) + 3) / 4 {
				items[i].keys = append(items[i].keys, strconv.Itoa(random.IntN(100)))
			}
		}
		sorted := arranged(items)
		require.ElementsMatch(t, items, sorted)
		for i, a := range sorted {
			for _, b := range sorted[i+1:] {
				require.False(t, a.id > b.id && a.dependsOn(b), "dependent items changed places")
			}
		}

		for range 100 {
			i := random.IntN(len(items) - 1)
			if a, b := items[i], items[i+1]; a.Group != Pinned && b.Group != Pinned && a.Lane != b.Lane {
				items[i], items[i+1] = b, a
			}
		}
		require.Equal(t, sorted, arranged(items), "the result depends on the order of free items")
	}
}
