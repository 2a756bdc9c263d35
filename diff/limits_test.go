package diff_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// counted is a leaf that counts how often it is read, which measures work without a clock.
type counted struct {
	text  string
	reads *int
}

func (c counted) MarshalText() ([]byte, error) {
	*c.reads++
	return []byte(c.text), nil
}

// shape builds a value of size n around leaves. Its two sides differ in order, and in one leaf.
type shape func(n int, leaf func(i int) any, flip bool) any

func nest(n int, innermost any, wrap func(i int, inner any) any) any {
	for i := range n {
		innermost = wrap(i, innermost)
	}
	return innermost
}

func flipped(flip bool, items ...any) []any {
	if flip {
		slices.Reverse(items)
	}
	return items
}

func wide(item func(i int, leaf any) any) shape {
	return func(n int, leaf func(int) any, flip bool) any {
		items := make([]any, n)
		for i := range items {
			items[i] = item(i, leaf(i))
		}
		return flipped(flip, items...)
	}
}

func TestWorkGrowsLinearly(t *testing.T) {
	manyStars := normalize.Ignore(strings.Repeat("**.a.", 30)+"z", "**.**.z", "**[*].**[*].**.z")
	for name, tt := range map[string]struct {
		n     int
		shape shape
		rule  normalize.Rule
	}{
		"ordered list":   {200, wide(func(_ int, leaf any) any { return leaf }), normalize.Rule{}},
		"unordered list": {200, wide(func(_ int, leaf any) any { return leaf }), normalize.AnyOrder()},
		"keyed list":     {200, wide(func(i int, leaf any) any { return object{"id": i, "a": leaf} }), normalize.Keyed("a", "id")},
		"one key":        {200, wide(func(_ int, leaf any) any { return object{"id": 0, "a": leaf} }), normalize.Keyed("a", "id")},
		"map": {200, func(n int, leaf func(int) any, _ bool) any {
			members := object{}
			for i := range n {
				members[fmt.Sprint(i)] = leaf(i)
			}
			return members
		}, normalize.Default("a.*", 1)},
		"nested unordered lists": {240, func(n int, leaf func(int) any, flip bool) any {
			return nest(n, leaf(0), func(i int, inner any) any { return flipped(flip, inner, leaf(i+1)) })
		}, normalize.AnyOrder()},
		"nested keyed lists": {120, func(n int, leaf func(int) any, flip bool) any {
			return nest(n, leaf(0), func(i int, inner any) any {
				return flipped(flip, object{"id": 1, "a": inner}, object{"id": 2, "a": leaf(i + 1)})
			})
		}, normalize.Keyed("**.a", "id")},
		"many ** rules": {240, func(n int, leaf func(int) any, _ bool) any {
			return nest(n, leaf(0), func(i int, inner any) any { return object{"a": inner, "b": leaf(i + 1)} })
		}, manyStars},
	} {
		t.Run(name, func(t *testing.T) {
			cost := func(n int) (reads int, bytes uint64) {
				side := func(first string, flip bool) any {
					return object{"a": tt.shape(n, func(i int) any {
						if i == 0 {
							return counted{first, &reads}
						}
						return counted{fmt.Sprint(i), &reads}
					}, flip)}
				}
				a, b := side("a", false), side("b", true)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				require.False(t, must(diff.Equal(a, b, tt.rule))(t, "Equal"))
				require.NotEmpty(t, must(diff.Diff(a, b, tt.rule))(t, "Diff").String())
				require.NotEmpty(t, must(diff.Drift(a, b, diff.Writer{Previous: b}, tt.rule))(t, "Drift").Changes)
				must(normalize.Hash(a, tt.rule))(t, "Hash")
				must(normalize.Normalize(a, tt.rule))(t, "Normalize")
				runtime.ReadMemStats(&after)
				return reads, after.TotalAlloc - before.TotalAlloc
			}
			// Four times the input is sixteen times the work if that is quadratic.
			reads, bytes := cost(tt.n)
			moreReads, moreBytes := cost(4 * tt.n)
			assert.Less(t, moreReads, 8*reads)
			assert.Less(t, moreBytes, 8*bytes)
		})
	}
}

// Whether a change to these lists is immutable depends on the whole list.
func TestLockedListsAreJudgedOnce(t *testing.T) {
	for _, tt := range []struct{ apiVersion, kind, list, key string }{
		{"v1", "Pod", "tolerations", "key"},
		{"storage.k8s.io/v1", "CSINode", "drivers", "name"},
		{"networking.k8s.io/v1", "ServiceCIDR", "cidrs", ""},
	} {
		cost := func(n int) (reads int) {
			side := func(prefix string) object {
				items := make([]any, n)
				for i := range items {
					if items[i] = (counted{fmt.Sprint(prefix, i), &reads}); tt.key != "" {
						items[i] = object{tt.key: items[i]}
					}
				}
				return object{"apiVersion": tt.apiVersion, "kind": tt.kind, "spec": object{tt.list: items}}
			}
			require.GreaterOrEqual(t, len(must(diff.Diff(side("a"), side("b")))(t, tt.kind).Changes), n)
			return reads
		}
		assert.Less(t, cost(400), 8*cost(100), tt.kind)
	}
}

func TestDepthLimit(t *testing.T) {
	deep := func(levels int, leaf any) any {
		return nest(levels, leaf, func(_ int, inner any) any { return []any{inner} })
	}
	report, err := diff.Diff(deep(1000, 1), deep(1000, 2))
	require.NoError(t, err)
	assert.Len(t, report.Changes, 1)
	for _, levels := range []int{1001, 100_000} {
		_, err = diff.Diff(deep(levels, 1), deep(levels, 2))
		assert.ErrorContains(t, err, "more than 1000 levels of nesting")
	}
}

func TestTextsWithinTexts(t *testing.T) {
	nested := func(levels int, innermost string) object {
		text := nest(levels-1, innermost, func(_ int, inner any) any {
			return "c: |\n " + strings.ReplaceAll(strings.TrimSuffix(inner.(string), "\n"), "\n", "\n ") + "\n"
		})
		return object{"c": text}
	}
	yaml := normalize.Text("**.c", config.YAML)
	assert.True(t, must(diff.Equal(nested(4, "a: 1"), nested(4, "a:  1"), yaml))(t, "four"))
	report := must(diff.Diff(nested(5, "a: 1"), nested(5, "a:  1"), yaml))(t, "five")
	assert.Len(t, report.Changes, 1)
	assert.Contains(t, report.String(), "it lies within 4 other texts")
	assert.Less(t, len(must(normalize.Canonical(nested(100, "a: 1"), yaml))(t, "Canonical")), 10_000)
}

func TestHugeExponentsAreNotExpanded(t *testing.T) {
	quantity := normalize.Quantity(".")
	assert.True(t, must(diff.Equal("1e999999999", "10e999999998", quantity))(t, "same"))
	assert.False(t, must(diff.Equal("1e999999999", "1e999999998", quantity))(t, "different"))
	assert.Less(t, len(must(normalize.Canonical("1e999999999", quantity))(t, "Canonical")), 20)
}
