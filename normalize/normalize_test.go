package normalize_test

import (
	"encoding/json"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

func TestNormalizeKeepsGoTypes(t *testing.T) {
	type backend struct {
		Host    string
		Weight  *int   `json:",omitempty"`
		Retries int    // JSON always writes it, so it cannot be left out
		Timeout string `json:",omitempty"`
		Extra   any
		Note    string `json:"-"`
	}
	one, two := 1, 2
	got, err := normalize.Normalize(
		&[]backend{{"b", &one, 3, "90s", &[]int{2, 1}, "kept"}, {"a", &two, 4, "", [2]int8{2, 1}, ""}},
		normalize.AnyOrder(), normalize.Keyed(".", "Host"), normalize.Duration("[*].Timeout"),
		normalize.Default("[*].Weight", 1), normalize.Default("[*].Retries", 3),
	)
	require.NoError(t, err)
	assert.Equal(t, &[]backend{{"a", &two, 4, "", [2]int8{1, 2}, ""}, {"b", nil, 3, "1m30s", &[]int{1, 2}, "kept"}}, got)
	assert.NotSame(t, &two, (*got)[0].Weight)
}

func TestNormalizeFindsAnIndexInTheListAsWritten(t *testing.T) {
	got, err := normalize.Normalize([]string{"c", "d", "b", "a"}, normalize.Unordered("."), normalize.Ignore("[1]"))
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c"}, got)
}

func TestNormalizeCopiesMarshalers(t *testing.T) {
	type account struct {
		Balance *big.Int
		Opened  time.Time
	}
	original := account{big.NewInt(7), time.Unix(0, 0).In(time.FixedZone("", 3600))}
	got, err := normalize.Normalize(original)
	require.NoError(t, err)
	original.Balance.SetInt64(8)
	assert.Equal(t, "7", got.Balance.String())
	assert.Equal(t, time.Unix(0, 0).UTC(), got.Opened)
}

// forgetful writes more than it reads back.
type forgetful struct{ items []int }

func (f forgetful) MarshalJSON() ([]byte, error) { return json.Marshal(f.items) }
func (*forgetful) UnmarshalJSON([]byte) error    { return nil }

func TestNormalizeLeavesOnlyWhatCannotBeHeld(t *testing.T) {
	type status struct {
		Seen int `json:",omitempty"`
	}
	type thing struct {
		Forgetful forgetful
		Raw       json.RawMessage
		Status    status `json:",omitzero"`
		List      []int
	}
	original := thing{forgetful{[]int{2, 1}}, json.RawMessage(`["\ud800"]`), status{1}, []int{2, 1}}
	got, err := normalize.Normalize(original, normalize.AnyOrder(), normalize.Ignore("Status.Seen"))
	require.NoError(t, err)
	original.List = []int{1, 2}
	assert.Equal(t, original, got)
}

func TestNormalizeRewritesText(t *testing.T) {
	got, err := normalize.Normalize(
		map[string]string{"plain": "a", "tree": `{"b": 1, "a": [ ]}`, "broken": "{"},
		normalize.Text("*", tree), normalize.Text("plain", upper),
	)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"plain": "A", "tree": `{"a":[],"b":1}`, "broken": "{"}, got)
}

func TestNormalizeLeavesNilAlone(t *testing.T) {
	pointer, err := normalize.Normalize((*tagged)(nil))
	require.NoError(t, err)
	assert.Nil(t, pointer)
	labels, err := normalize.Normalize(map[string]string(nil))
	require.NoError(t, err)
	assert.Nil(t, labels)
}

func TestNormalizeDropsLinksToParents(t *testing.T) {
	type node struct {
		Children []*node
		Parent   *node `json:"-"`
		Owner    any   `json:"-"`
	}
	root := &node{}
	for range 3 {
		root.Children = append(root.Children, &node{Parent: root, Owner: root})
	}
	got, err := normalize.Normalize(root)
	require.NoError(t, err)
	assert.Equal(t, &node{Children: []*node{{}, {}, {}}}, got)
}
