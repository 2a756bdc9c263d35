package difftest_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

func TestStable(t *testing.T) {
	const byOrder, byChance = "depends on the order of the input", "differs between calls"
	var (
		names   = []string{"c", "a", "b"}
		members = func(in []string) any { return object{"members": in} }
		shared  = object{}
		calls   int
	)
	for name, c := range map[string]struct {
		in     []string
		render func([]string) any
		rules  rules
		verdict
	}{
		"sorted":             {names, func(in []string) any { slices.Sort(in); return in }, nil, verdict{}},
		"declared unordered": {names, members, rules{normalize.Unordered("members")}, verdict{}},
		"no input":           {nil, members, nil, verdict{}},
		"unsorted":           {names, members, nil, says(byOrder, "members: reordered")},
		"two items":          {names[:2], members, nil, says(byOrder, "items [1 0]")},
		"many items":         {slices.Repeat(names, 10), members, nil, says(byOrder, "and 18 more")},
		"mistyped path":      {names, members, rules{normalize.Unordered("member")}, says("matched nothing: Unordered(`member`)")},
		"the first leads": {
			names, func(in []string) any { return object{"members": in, "leader": in[0]} }, rules{normalize.AnyOrder()},
			verdict{[]string{byOrder, `leader: "c" → `}, []string{"members"}},
		},
		"map iteration": {
			names[:1], func([]string) any { return members(slices.Collect(maps.Keys(map[string]int{"x": 1, "y": 2}))) }, nil,
			says(byChance, "members: reordered"),
		},
		"counter":        {names, func([]string) any { calls++; return object{"n": calls} }, nil, says(byChance, "n: ")},
		"reused result":  {names, func(in []string) any { shared["first"] = in[0]; return shared }, nil, says(byOrder, "overwrites")},
		"unreadable":     {names, func([]string) any { return make(chan int) }, nil, says("chan int")},
		"malformed rule": {names, members, rules{normalize.Keyed("members")}, says("rule Keyed")},
		"no function":    {names, nil, nil, says("render is nil")},
	} {
		t.Run(name, func(t *testing.T) {
			before := slices.Clone(c.in)
			c.check(t, func(t assert.TestingT) bool { return difftest.Stable(t, c.in, c.render, c.rules...) })
			assert.Equal(t, before, c.in, "the input must stay as it was")
		})
	}
}

func TestStableRepeatsItsOrders(t *testing.T) {
	var orders [2][][]int
	for i := range orders {
		difftest.Stable(t, []int{1, 2, 3, 4, 5}, func(in []int) int {
			orders[i] = append(orders[i], in)
			return len(in)
		})
	}
	assert.Greater(t, len(orders[0]), 100)
	assert.Equal(t, orders[0], orders[1])
}
