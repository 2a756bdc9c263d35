package diff_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestLawsAgainstTheReference(t *testing.T) {
	typed := func(seed int) *zoo {
		var z zoo
		seeded(seed).fill(reflect.ValueOf(&z).Elem(), 3, 3)
		return &z
	}
	for name, pair := range map[string]func(r random) (a, b any){
		"decoded": func(r random) (a, b any) {
			a = r.tree(4)
			return a, r.variant(a, 20)
		},
		"typed": func(r random) (a, b any) {
			seed := r.Int()
			changed := typed(seed)
			r.fill(reflect.ValueOf(changed).Elem(), 2, 20)
			r.Shuffle(len(changed.A), reflect.Swapper(changed.A))
			return typed(seed), *changed
		},
		"mixed": func(r random) (a, b any) {
			a = typed(r.Int())
			return a, r.variant(viaJSON(t, a), 80)
		},
	} {
		t.Run(name, func(t *testing.T) {
			const runs = 1500
			equal := 0
			for seed := range runs {
				r := seeded(seed)
				a, b := pair(r)
				rules := r.rules()
				about := fmt.Sprintf("seed %d, rules %v\na: %s\nb: %s", seed, rules, marshal(t, a), marshal(t, b))
				want := rules.meaning(viaJSON(t, a)) == rules.meaning(viaJSON(t, b))
				compiled := rules.compile()
				if name == "typed" { // the reference knows only JSON
					compiled = normalize.MustCompile(compiled, normalize.AsJSON())
				}
				require.Equal(t, want, checkLaws(t, about, a, b, compiled), about)
				if want {
					equal++
				}
			}
			assert.InDelta(t, runs/2, equal, runs/3, "both verdicts must be common")
		})
	}
}

// Objects that no server would accept must not break the laws either.
func TestLawsOnDamagedObjects(t *testing.T) {
	for seed, c := range driftCases(t) {
		r := seeded(seed)
		about, rules := fmt.Sprintf("seed %d, %s", seed, c.Name), normalize.MustCompile(c.rules()...)
		checkLaws(t, about, c.Desired, c.Previous, rules)
		desired, live := r.variant(c.Desired, 40), r.variant(c.Live, 80)
		checkLaws(t, about, c.Desired, desired, rules)
		checkLaws(t, about, c.Live, live, rules)
		if _, _, err := diff.Merge(desired, live, c.writer(), rules); err != nil {
			assert.NotContains(t, err.Error(), "panic", about)
		}
	}
}

func TestMergeLeavesNoDrift(t *testing.T) {
	for seed := range 3000 {
		r := seeded(seed)
		live := object{"a": r.tree(3), "b": r.tree(3)}
		desired, rules := object{"a": r.variant(live["a"], 8), "b": r.variant(live["b"], 8)}, r.rules()
		w := diff.Writer{Previous: pick(r, nil, r.variant(live, 8))}
		before := marshal(t, []any{desired, live})
		about := fmt.Sprintf("seed %d, rules %v: %s, %s", seed, rules, before, marshal(t, w))

		merged, report, err := diff.Merge(desired, live, w, rules.compile())
		require.NoError(t, err, about)
		if w.Previous == nil {
			require.Equal(t, rules.meaning(viaJSON(t, desired)) == rules.meaning(viaJSON(t, live)), report.Empty(), "%s\n%v", about, report)
		}
		again, err := diff.Drift(desired, merged, w, rules.compile())
		require.NoError(t, err, about)
		require.Empty(t, again.Changes, about)

		scribble(reflect.ValueOf(merged))
		require.Equal(t, before, marshal(t, []any{desired, live}), about)
	}
}

// checkLaws holds every function to one verdict on a and b, and returns it.
func checkLaws(t *testing.T, about string, a, b any, rules normalize.Rule) bool {
	t.Helper()
	before := marshal(t, []any{a, b})
	equal := must(diff.Equal(a, b, rules))(t, about)
	require.Equal(t, equal, must(diff.Equal(b, a, rules))(t, about), "Equal is symmetric: %s", about)

	x, y := must(normalize.Canonical(a, rules))(t, about), must(normalize.Canonical(b, rules))(t, about)
	require.True(t, json.Valid(x), about)
	require.Equal(t, equal, string(x) == string(y), "Canonical: %s\n%s\n%s", about, x, y)
	require.Equal(t, equal, must(normalize.Hash(a, rules))(t, about) == must(normalize.Hash(b, rules))(t, about), "Hash: %s", about)

	forward, backward := must(diff.Diff(a, b, rules))(t, about), must(diff.Diff(b, a, rules))(t, about)
	require.Equal(t, equal, forward.Empty(), "Diff: %s", about)
	require.ElementsMatch(t, reversed(reversed(forward.Changes)), reversed(backward.Changes), "Diff is symmetric: %s", about)

	normal := must(normalize.Normalize(a, rules))(t, about)
	require.Equal(t, string(x), string(must(normalize.Canonical(normal, rules))(t, about)), "Normalize keeps the meaning: %s", about)
	require.Equal(t, marshal(t, normal), marshal(t, must(normalize.Normalize(normal, rules))(t, about)), "Normalize is idempotent: %s", about)

	scribble(reflect.ValueOf([]any{normal, forward.Changes}))
	require.Equal(t, before, marshal(t, []any{a, b}), "an input was modified, or shares memory with a result: %s", about)
	return equal
}

func must[T any](result T, err error) func(t *testing.T, about string) T {
	return func(t *testing.T, about string) T {
		t.Helper()
		require.NoError(t, err, about)
		return result
	}
}

// reversed drops Immutable, since a server may allow a change in one direction only.
func reversed(changes []diff.Change) []diff.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		c := &changes[i]
		c.From, c.To, c.Immutable = c.To, c.From, false
		if opposite, ok := map[diff.Kind]diff.Kind{diff.Added: diff.Removed, diff.Removed: diff.Added}[c.Kind]; ok {
			c.Kind = opposite
		}
	}
	return changes
}

// scribble zeroes all the memory that can be reached from v through exported fields.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		scribble(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case reflect.Map:
		for _, entry := range v.Seq2() {
			scribble(entry)
		}
		v.Clear()
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				scribble(v.Field(i))
			}
		}
	default:
	}
	if v.CanSet() {
		v.SetZero()
	}
}

// Under -race this also shows that nothing writes to what is shared.
func TestConcurrentUse(t *testing.T) {
	cases, rules := driftCases(t)[:100], normalize.MustCompile(normalize.Unordered("**.args"), normalize.Default("**.weight", 1))
	results := make([][]string, 4)
	var group sync.WaitGroup
	for i := range results {
		group.Add(1)
		go func() {
			defer group.Done()
			for _, c := range cases {
				merged, report, mergeErr := diff.Merge(c.Desired, c.Live, c.writer(), rules)
				normal, normalizeErr := normalize.Normalize(c.Live, rules)
				hash, hashErr := normalize.Hash(c.Live, rules)
				results[i] = append(results[i], fmt.Sprint(merged, report, mergeErr, normal, normalizeErr, hash, hashErr))
			}
		}()
	}
	group.Wait()
	for _, result := range results[1:] {
		assert.Equal(t, results[0], result)
	}
}
