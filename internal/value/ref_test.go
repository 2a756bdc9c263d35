package value_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/value"
)

type refTarget struct {
	Name  *string                   `json:"name,omitempty"`
	Small int8                      `json:"small,omitempty"`
	At    struct{ Inner time.Time } `json:"at"`
	Items []int64                   `json:"items"`
}

func setMember(object any, name string, x any) error {
	return value.RefOf(object).Edit(name, func(member value.Ref) error { return member.Set(x) })
}

func TestRefSetsAsTheTypeHolds(t *testing.T) {
	shared, noon := "old", time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)
	typed, tree := &refTarget{Name: &shared}, map[string]any{"gone": true}
	for name, x := range map[string]any{"name": "new", "small": int64(7), "at": noon} {
		require.NoError(t, setMember(typed, name, x))
		require.NoError(t, setMember(tree, name, x))
	}
	require.NoError(t, setMember(tree, "gone", nil))
	assert.EqualError(t, setMember(typed, "small", int64(300)), "int8 cannot hold 300")
	assert.ErrorContains(t, setMember(typed, "other", ""), `no field has the JSON name "other"`)

	assert.Equal(t, []any{"old", "new", int8(7), noon}, []any{shared, *typed.Name, typed.Small, typed.At.Inner})
	assert.Equal(t, map[string]any{"name": "new", "small": int64(7), "at": "2030-01-02T12:00:00Z"}, tree)
}

func TestRefEditsACopyOfAList(t *testing.T) {
	old := []int64{1, 2, 3}
	list := old
	require.NoError(t, value.RefOf(&list).EditItems([]int{2, 3}, func(list value.Ref) error { return list.Index(1).Set(int64(9)) }))
	assert.Equal(t, []int64{3, 9}, list)
	assert.Equal(t, []int64{1, 2, 3}, old)
}
