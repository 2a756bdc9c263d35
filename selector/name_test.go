package selector_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

// The hashes in these two tests were computed outside Go, from the descriptions of Name and Value.
// They are stored in clusters: a failure is never a reason to update them.

func TestNameIsPinned(t *testing.T) {
	for _, test := range []struct {
		limit int
		parts []string
		want  string
	}{
		{52, []string{"prod-eu", "nginx", "web"}, "prod-eu-nginx-web"},
		{52, []string{"prod", "fluent-bit", "agent"}, "prod-fluent-bit-agent--2njp5rxpfid7"},
		{52, []string{"prod", "nginx", ""}, "prod-nginx--hkgelft2tfhv"},
		{52, []string{"a-b", "c"}, "a-b-c"},
		{52, []string{"a", "b-c"}, "a-b-c--wiezn5fit72k"},
		{52, []string{"a-", "b"}, "a-b--d3t4abkzpbsd"},
		{52, []string{"a--b"}, "a-b--jxyvauoyrkvo"},
		{52, []string{"Prod.EU", "db"}, "prod-eu-db--357wc7wtpfe3"},
		{52, []string{"1st", "db"}, "x1st-db--6pscmgo5gtd7"},
		{52, nil, "x--4oymiquy7qob"},
		{52, []string{""}, "x--v5kxb5nbqefx"},
		{52, []string{"日本"}, "x--zlx2jvgxg2n6"},
		{-1, []string{"abcdefghijklmnop"}, "abcdefghijklmnop"},
		{0, []string{"abcdefghijklmnopq"}, "ab--r7ljdflffcmm"},
		{16, []string{"a-cdefghijklmnopq"}, "a--jxjyl6fuw57l"},
		{253, []string{strings.Repeat("a", 64)}, strings.Repeat("a", 64)},
	} {
		assert.Equal(t, test.want, selector.Name(test.limit, test.parts...))
	}
}

func TestValueIsPinned(t *testing.T) {
	for in, want := range map[string]string{
		"":                      "",
		"1.A_b-c":               "1.A_b-c",
		"a--b":                  "a-b--jxyvauoyrkvo",
		"1.2.3+b4":              "1.2.3-b4--ir655342rwky",
		"_Ab/c d.":              "Ab-c-d--zo2lnwwln54t",
		"日本":                    "x--zlx2jvgxg2n6",
		strings.Repeat("a", 63): strings.Repeat("a", 63),
		strings.Repeat("a", 64): strings.Repeat("a", 49) + "--5ow7fmm4gvzp",
	} {
		assert.Equal(t, want, selector.Value(in))
	}
}

func randomText(r *rand.Rand) string {
	var s string
	for range r.IntN(4) {
		s += pick(r, "a", "a", "b", "A", "1", "-", "-", ".", "_", "/", "é", "\xff", "\x00", strings.Repeat("z", 24))
	}
	return s
}

func TestNamesAndValuesAreValidAndDistinct(t *testing.T) {
	serviceName := regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
	r := rand.New(rand.NewPCG(2, 2))
	names, values := map[string][2]string{}, map[string]string{}
	for range 20000 {
		parts, limit := [2]string{randomText(r), randomText(r)}, r.IntN(64)
		name := selector.Name(limit, parts[:]...)
		require.Regexp(t, serviceName, name)
		require.LessOrEqual(t, len(name), max(limit, 16))
		require.NotEqual(t, selector.Name(63, name) == name, strings.Contains(name, "--"), "hashed names are hashed again")
		if earlier, ok := names[name]; ok {
			require.Equal(t, earlier, parts, name)
		}
		names[name] = parts

		text := parts[0] + parts[1]
		value := selector.Value(text)
		require.NoError(t, selector.Validate(selector.Labels{"k": value}))
		if earlier, ok := values[value]; ok {
			require.Equal(t, earlier, text, value)
		}
		values[value] = text
	}
}
