package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestAnInsertionIsOneChange(t *testing.T) {
	r, err := diff.Diff(strings.Fields("a b c d e"), strings.Fields("new a b c d E"))
	require.NoError(t, err)
	assert.Equal(t, "[0]: added \"new\"\n[4]: \"e\" → \"E\"", r.String())
}

func TestAnEditedRowFindsItsPartner(t *testing.T) {
	type row struct {
		ID    int    `json:"id"`
		Host  string `json:"host"`
		State string `json:"state"`
	}
	rows := make([]row, 10_000)
	for i := range rows {
		rows[i] = row{i, fmt.Sprint("node-", i), "up"}
	}
	for _, at := range []int{0, 7000, 7001} {
		edited := slices.Clone(rows)
		edited[7000].State = "down"
		r, err := diff.Diff(rows, slices.Insert(edited, at, row{-1, "new", "up"}))
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{
			fmt.Sprintf(`[%d]: added {"host": "new", "id": -1, "state": "up"}`, at), `[7000].state: "up" → "down"`,
		}, strings.Split(r.String(), "\n"))
	}
}

func TestNoMoreChangesThanEdits(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		a := random.Perm(1 + random.IntN(200))
		b, edits := slices.Clone(a), 1+random.IntN(40)
		var spare []int // what has been taken out may come back elsewhere
		for fresh := range edits {
			spare = append(spare, 1000+fresh)
			k, i := random.IntN(len(spare)), random.IntN(len(b)+1)
			switch edit := random.IntN(3); {
			case edit == 0 || i == len(b):
				b = slices.Insert(b, i, spare[k])
				spare = slices.Delete(spare, k, k+1)
			case edit == 1:
				spare = append(spare, b[i])
				b = slices.Delete(b, i, i+1)
			default:
				b[i], spare[k] = spare[k], b[i]
			}
		}
		r, err := diff.Diff(a, b)
		require.NoError(t, err)
		require.LessOrEqual(t, len(r.Changes), edits, "seed %d", seed)
		require.Equal(t, slices.Equal(a, b), r.Empty(), "seed %d", seed)
	}
}

func TestAlignmentDecidesNothing(t *testing.T) {
	disks := func(items ...map[string]any) any { return map[string]any{"disks": items} }
	a, b := map[string]any{"id": "a", "size": 1}, map[string]any{"id": "b", "size": 2}
	grown, scratch := map[string]any{"id": "b", "size": 3}, map[string]any{"size": 9}

	// By position, both ids change.
	r, err := diff.Drift(disks(scratch, a, grown), disks(a, b), diff.Writer{}, normalize.Immutable("disks[*].id"))
	require.NoError(t, err)
	assert.True(t, r.Immutable())

	r, err = diff.Drift(disks(scratch, a, grown), disks(a, b), diff.Writer{}, normalize.Immutable("disks"))
	require.NoError(t, err)
	assert.True(t, r.Immutable())
	assert.Len(t, r.Changes, 2)
}

func TestAlignmentWithParentLinks(t *testing.T) {
	type node struct {
		ID, Size int
		Parent   *node
		Children []*node
	}
	tree := func(children ...*node) *node {
		root := &node{Children: children}
		for _, child := range children {
			child.Parent = root
		}
		return root
	}
	a := tree(&node{ID: 1}, &node{ID: 2, Size: 1})
	b := tree(&node{ID: 9, Size: 9}, &node{ID: 1}, &node{ID: 2, Size: 2})
	for _, rule := range []normalize.Rule{{}, normalize.Immutable("Children[*].ID")} {
		r, err := diff.Diff(a, b, rule)
		require.NoError(t, err)
		require.Len(t, r.Changes, 2, r)
		assert.Equal(t, diff.Change{Path: "Children[1].Size", Kind: diff.Modified, From: int64(1), To: int64(2)}, r.Changes[1])
	}
}
