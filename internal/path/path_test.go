package path

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func member(parts ...string) Step { return Step{Kind: Member, Name: parts} }

func TestParse(t *testing.T) {
	for text, want := range map[string][]Step{
		".":                    nil,
		".a.b":                 {member("a"), member("b")},
		`data["nginx.conf"]`:   {member("data"), member("nginx.conf")},
		`["x.io/*"].*`:         {member("x.io/", ""), member("", "")},
		`["\*\n"]`:             {member("*\n")},
		`["0"][0][*]`:          {member("0"), {Kind: Index}, {Kind: AnyItem}},
		"**.**.verbs":          {{Kind: AnyDepth}, member("verbs")},
		`[a.b=/x:1, c="d e*"]`: {{Kind: Match, Keys: []Key{{"a.b", Glob{"/x:1"}}, {"c", Glob{"d e", ""}}}}},
	} {
		got, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

func TestParseNamesTheColumn(t *testing.T) {
	for text, want := range map[string]string{
		"a.":             "column 3: expected a name",
		"é['b']":         "column 3: expected a name",
		"a[0]b":          `column 5: expected "." or "["`,
		"a[b=c":          `column 6: expected "]"`,
		"a[b=c,d]":       `column 8: expected "="`,
		"a[*=c]":         "column 4: a key's field cannot hold a wildcard",
		`a["\q"]`:        "column 4: an unclosed quote, or a bad escape",
		"a[99999999999]": "column 14: expected [0]",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestGlob(t *testing.T) {
	glob := Glob{"ab", "b", "bc"}
	for text, want := range map[string]bool{"abbbc": true, "ab-b-bc": true, "abbc": false, "abc": false, "xabbbc": false} {
		assert.Equal(t, want, glob.Matches(text), text)
	}
}

// Any text is refused or parsed, and as a name it prints as a path to exactly itself.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"", ".", "a", "**", `\*`, "0", `a["b"][c=d,e="f"]`, "\xff\u2028", `["\`} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, name, key string) {
		if _, err := Parse(name); err != nil {
			require.ErrorContains(t, err, "path ")
		}
		place := Place("").Member(name).Index(1).Join(Place("").Member(key)).Match([]string{name, "k"}, []string{key, name})
		steps, err := Parse(place.String())
		require.NoError(t, err)
		require.Equal(t, []Step{
			member(name), {Kind: Index, Index: 1}, member(key), {Kind: Match, Keys: []Key{{name, Glob{key}}, {"k", Glob{name}}}},
		}, steps)
	})
}
