package view_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

type write struct {
	Name, Manager, Write         string
	Desired, Previous, Live, CRD map[string]any
}

func recordedWrites(t *testing.T) (writes []write) {
	t.Helper()
	data, err := os.ReadFile("../../diff/testdata/drift.jsonl")
	require.NoError(t, err)
	lines := bufio.NewScanner(bytes.NewReader(data))
	for lines.Buffer(nil, len(data)); lines.Scan(); {
		var w write
		require.NoError(t, json.Unmarshal(lines.Bytes(), &w))
		writes = append(writes, w)
	}
	return writes
}

// vary returns a copy of x in which a few lists are shuffled, and a few members are null.
func vary(r *rand.Rand, x any) any {
	switch x := x.(type) {
	case map[string]any:
		varied := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(x)) {
			if varied[name] = vary(r, x[name]); r.IntN(150) == 0 {
				varied[name] = nil
			}
		}
		return varied
	case []any:
		varied := make([]any, len(x))
		for i := range x {
			varied[i] = vary(r, x[i])
		}
		if r.IntN(3) == 0 {
			r.Shuffle(len(x), func(i, j int) { varied[i], varied[j] = varied[j], varied[i] })
		}
		return varied
	}
	return x
}

// bothWays requires that use finds the same with a view's shortcuts and without them, and returns that.
func bothWays(t *testing.T, about string, rules normalize.Rule, purpose view.Purpose, use func(*view.View) []any) []any {
	t.Helper()
	quick, slow := view.New(rule.Rule(rules), purpose), view.New(rule.Rule(rules), purpose)
	defer quick.Close()
	defer slow.Close()
	slow.TakeNoShortcuts()
	want := append(use(slow), slow.Failed())
	require.Equal(t, want, append(use(quick), quick.Failed()), about)
	return want
}

func comparing(a, b any) func(*view.View) []any {
	return func(v *view.View) []any {
		x, y := v.RootsOf(a, b)
		encode := func(n view.Node) string { return string(v.Encode(n)) } // copies it before the next call reuses the buffer
		return []any{v.Equal(x, y), compare.Nodes(v, x, y).Changes, encode(x), encode(y)}
	}
}

func TestShortcutsChangeNothingForObjects(t *testing.T) {
	var equal, changed int
	writes := recordedWrites(t)
	for seed, w := range writes {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		rules := []normalize.Rule{{}, {}, normalize.AnyOrder(), normalize.Ignore("**.image"), normalize.GoFields()}[r.IntN(5)]
		if w.CRD != nil {
			rules = normalize.MustCompile(rules, normalize.CRD(w.CRD))
		}
		if bothWays(t, w.Name, rules, view.Comparing, comparing(w.Live, vary(r, w.Live)))[0] == true {
			equal++
		}
		bothWays(t, w.Name, rules, view.Comparing, comparing(w.Desired, w.Live))
		found := bothWays(t, w.Name, rules, view.Predicting, func(v *view.View) []any {
			result, err := predict.Write(v, predict.Request{
				Desired: value.Of(w.Desired), Live: value.Of(w.Live), Previous: value.Of(w.Previous), Manager: w.Manager, Apply: w.Write == "apply",
			})
			require.NoError(t, err, w.Name)
			changes := compare.Nodes(v, result.Live, result.After).Changes
			return []any{len(changes) > 0, changes}
		})
		if found[0] == true {
			changed++
		}
	}
	assert.InDelta(t, len(writes)/2, equal, float64(len(writes))/2.5, "both verdicts must be common")
	assert.InDelta(t, len(writes)/2, changed, float64(len(writes))/2.5, "both verdicts must be common")
}

type item struct {
	name  string
	load  float64
	held  any
	parts []*item
	keys  map[string][]int
}

func randomItem(r, changes *rand.Rand, depth int) *item {
	n := &item{name: fmt.Sprint(r.IntN(20)), load: float64(r.IntN(2)), held: []any{nil, 1, uint8(1), item{}}[r.IntN(4)]}
	for range r.IntN(1 + depth*depth*5) {
		n.parts = append(n.parts, randomItem(r, changes, depth-1))
	}
	if changes != nil {
		changes.Shuffle(len(n.parts), func(i, j int) { n.parts[i], n.parts[j] = n.parts[j], n.parts[i] })
		if changes.IntN(40) == 0 {
			n.keys = map[string][]int{"a": nil}
		}
	}
	return n
}

func TestShortcutsChangeNothingForGoValues(t *testing.T) {
	const runs = 300
	equal := 0
	for seed := range uint64(runs) {
		a := randomItem(rand.New(rand.NewPCG(seed, 1)), nil, 2)
		b := randomItem(rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2)), 2)
		rules := []normalize.Rule{{}, normalize.AnyOrder(), normalize.Keyed("**.parts", "name")}[seed%3]
		if seed%2 == 0 {
			rules = normalize.MustCompile(rules, normalize.GoFields())
		}
		if bothWays(t, fmt.Sprint("seed ", seed), rules, view.Comparing, comparing(a, b))[0] == true {
			equal++
		}
	}
	assert.InDelta(t, runs/2, equal, runs/3, "both verdicts must be common")
}
