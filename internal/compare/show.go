package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/steady/steady/internal/linediff"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/view"
)

// MaxValue is how many bytes of a value are shown on a line.
const MaxValue = 120

// ShowPair writes both sides of a change, each cut around where they differ.
func ShowPair(kind Kind, a, b any) (from, to string) {
	if kind == Reordered {
		a, b = brief(a), brief(b)
	}
	from, to = string(AppendValue(nil, a)), string(AppendValue(nil, b))
	return linediff.Excerpt(from, to, MaxValue), linediff.Excerpt(to, from, MaxValue)
}

// brief shows a list of named objects as their names, which is all that a reorder is about.
func brief(list any) any {
	items, _ := list.([]any)
	var names []any
	seen := map[string]bool{}
	for _, item := range items {
		object, _ := item.(map[string]any)
		name, ok := object["name"].(string)
		if !ok || seen[name] {
			return list
		}
		names, seen[name] = append(names, name), true
	}
	if names == nil {
		return list
	}
	return names
}

// AppendValue writes a plain value much as JSON does, but with Go's escapes, which cover all that is unprintable.
func AppendValue(dst []byte, x any) []byte {
	switch x := x.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		if x == view.Mask {
			return append(dst, x...)
		}
		return strconv.AppendQuote(dst, x)
	case []any:
		dst = append(dst, '[')
		for i, item := range x {
			dst = AppendValue(separate(dst, i), item)
		}
		return append(dst, ']')
	case map[string]any:
		dst = append(dst, '{')
		for i, name := range slices.Sorted(maps.Keys(x)) {
			dst = AppendValue(append(strconv.AppendQuote(separate(dst, i), name), ": "...), x[name])
		}
		return append(dst, '}')
	default:
		return append(dst, printable.Escape(fmt.Sprint(x))...)
	}
}

func separate(dst []byte, i int) []byte {
	if i > 0 {
		return append(dst, ", "...)
	}
	return dst
}
