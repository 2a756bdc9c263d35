package yamldoc_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/yamldoc"
)

// The JSON is what kubectl made of the YAML.
func TestYAMLMeansWhatItDoesToKubectl(t *testing.T) {
	documents, err := yamldoc.Read([]byte(`
v: [yes, "yes", n, Off, 0644, 0o644, 0x1f, 1_000, 1e3, 1.10, 2026-01-02, 2026-01-02T03:04:05Z, 12:30, ~, 089, !!str on, !!binary aGk=]
k: {80: a, on: b, 1.5: c, 0x10: d, 2026-01-02: e}
base: &b {a: 1, b: 2}
m: {<<: *b, b: 3}
late: {b: 3, <<: *b}
both: {<<: [*b, {a: 5, c: 1}]}
floats: {1e3: a, 3.14159265358979: b}
`))
	require.NoError(t, err)
	content, err := yamldoc.Value(documents[0])
	require.NoError(t, err)
	got, err := json.Marshal(content)
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"v": [true, "yes", false, false, 420, 420, 31, 1000, 1000, 1.1, "2026-01-02", "2026-01-02T03:04:05Z", "12:30", null, 89, "on", "hi"],
		"k": {"80": "a", "true": "b", "1.5": "c", "16": "d", "2026-01-02": "e"},
		"base": {"a": 1, "b": 2},
		"m": {"a": 1, "b": 3},
		"late": {"a": 1, "b": 2},
		"both": {"a": 1, "b": 2, "c": 1},
		"floats": {"1000": "a", "3.1415927": "b"}
	}`, string(got))
}

func TestNumbers(t *testing.T) {
	want := []any{int64(1), int64(-2), 1.5, int64(1000), 1e30, json.Number("18446744073709551617")}
	const numbers = "[1, -2.0, 1.5, 1e3, 1e30, 18446744073709551617]"
	for _, text := range []string{numbers, "--- " + numbers} {
		documents, err := yamldoc.Read([]byte(text))
		require.NoError(t, err)
		got, err := yamldoc.Value(documents[0])
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

// The library's own message names the first line of the block for several of these.
func TestErrorsNameTheLineOfTheFault(t *testing.T) {
	var filler strings.Builder
	for i := range 100 {
		fmt.Fprintf(&filler, "  k%d: [a, b] # note\n", i)
	}
	for fault, want := range map[string]string{
		" b: 2\n":                   "line 103: did not find expected key",
		" b: 2\n\n# a\n# b\n\n":     "line 103: did not find expected key",
		"  - a\n":                   "line 103: did not find expected key",
		"  a: b\n\tc: d\n":          "line 104: found a tab character that violates indentation (line 104 is indented with a tab)",
		"  a: 'hunter2\n":           "line 103: a quote is never closed",
		"  a: *hunter2\n":           "line 103: an alias has no anchor in its document",
		"  a: b: c\n":               "line 103: mapping values are not allowed in this context",
		"  a:\u00a0b\n":             "line 103: could not find expected ':' (line 103 holds a no-break space)",
		"  a: [1,\n   2,\n   3 }\n": "line 105: did not find expected ',' or ']'",
	} {
		_, err := yamldoc.Parse("---\ntop:\n"+filler.String()+fault+filler.String(), 0)
		assert.EqualError(t, err, want, "%q", fault)
	}
}

// The library drops the first character of later lines if a mark falls on the edge of its buffer.
func TestValueMayHoldByteOrderMark(t *testing.T) {
	for n := range 1100 {
		documents, err := yamldoc.Read([]byte("#" + strings.Repeat("x", n) + "\nfile: |\n  \ufeffa\nnext: b\n"))
		require.NoError(t, err)
		got, err := yamldoc.Value(documents[0])
		require.NoError(t, err)
		require.Equal(t, map[string]any{"file": "\ufeffa\n", "next": "b"}, got, n)
	}
	_, err := yamldoc.Read([]byte("a: \"\\uFDD0\ufeff\""))
	assert.EqualError(t, err, "line 1, column 11: a byte order mark is allowed only at the start")
}
