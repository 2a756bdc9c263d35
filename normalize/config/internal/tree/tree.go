// Package tree reads JSON, YAML and TOML into plain JSON values.
//
// What such values cannot say is said by markers: members whose names start with "!" and a letter. A real key that
// starts with "!" gets a second one, so two documents that differ never give the same tree. Markers number their
// items and do not use lists, which a rule might declare unordered.
package tree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// MaxBytes limits a text. It is lower than for other formats because a tree is many times larger than its text.
const MaxBytes = 8 << 20

type object = map[string]any

// escapeKey tells a real key from a marker.
func escapeKey(name string) string {
	if strings.HasPrefix(name, "!") {
		return "!" + name
	}
	return name
}

// numbered returns the marker for the item at an index, such as "!document 2".
func numbered(marker string, index int) string { return marker + " " + strconv.Itoa(index+1) }

// sequence holds values whose order must survive any rule.
func sequence(marker string, values []any) object {
	out := make(object, len(values))
	for i, v := range values {
		out[numbered(marker, i)] = v
	}
	return out
}

// markable returns v if it is an object, and otherwise wraps it, as in {"!value": 1}, so that it can take markers.
func markable(v any, marker string) object {
	if o, ok := v.(object); ok {
		return o
	}
	return object{marker: v}
}

// root returns the result for a whole text. A string there counts as canonical text, so it has to be quoted.
func root(v any) any {
	s, ok := v.(string)
	if !ok {
		return v
	}
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt`[i:i+1])
		case unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r): // YAML minds these
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
