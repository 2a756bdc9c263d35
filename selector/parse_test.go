package selector_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

const typical = "app.kubernetes.io/name=shipper,tier in (web,api),env!=dev,!canary"

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a,":          `column 3: expected a key, found the end`,
		"a b":         `column 3: expected =, ==, !=, in, notin, >, < or ',', found "b"`,
		"a=b c":       `column 5: expected ',' or the end, found "c"`,
		"a in b":      `column 6: expected '(', found "b"`,
		"a in (b c)":  `column 9: expected ',' or ')', found "c)"`,
		"a>1.5":       `column 3: expected an integer of at most 63 bits, found "1.5"`,
		"a, -b":       `column 4: key "-b" must begin and end with a letter or a digit`,
		"x.io/":       `column 1: key "x.io/" has no name`,
		"X.io/a":      `column 1: key "X.io/a" must have a lower-case DNS name of at most 253 bytes before the '/'`,
		"a=b\x00,c=d": `column 3: value "b\x00" may hold only ASCII letters, digits, '-', '_' and '.'`,

		"a=" + strings.Repeat("v", 1000): `column 3: value "` + strings.Repeat("v", 77) + `..." is longer than 63 bytes`,
	} {
		s, err := selector.Parse(text)
		assert.EqualError(t, err, "selector: "+want)
		assert.Zero(t, s)
	}
}

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		" ":                        "",
		"b==1, a, b=1":             "a,b=1",
		"a in (c,b,c),!z":          "a in (b,c),!z",
		"a notin (b,), a notin ()": "a!=,a notin (,b)",
		"a<09,a>1":                 "a>1,a<09",
	} {
		assert.Equal(t, want, parse(t, text).String())
	}
	assert.Equal(t, "nothing,!nothing", selector.Selector{}.String())
}

func TestParseLimit(t *testing.T) {
	longest := "a" + strings.Repeat(" ", 8<<20-1)
	assert.Equal(t, "a", parse(t, longest).String())
	_, err := selector.Parse(longest + " ")
	assert.EqualError(t, err, "selector: the text has 8388609 bytes, over the limit of 8388608")
}

func TestAllocations(t *testing.T) {
	var s selector.Selector
	assert.EqualValues(t, 2, testing.AllocsPerRun(10, func() { s, _ = selector.Parse(typical) }))
	labels := selector.Labels{"app.kubernetes.io/name": "shipper", "tier": "web"}
	assert.Zero(t, testing.AllocsPerRun(10, func() { s.Matches(labels) }))
}

func FuzzParse(f *testing.F) {
	for _, v := range vectors(f, "parse") {
		f.Add(v.Text, "a>1,b notin (,1)")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		s, err := selector.Parse(a)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		again := parse(t, s.String())
		require.True(t, s.Equal(again))
		require.Equal(t, s.String(), again.String())

		o, _ := selector.Parse(b)
		if witness, ok := s.Overlaps(o); ok {
			require.NoError(t, selector.Validate(witness))
			require.True(t, s.Matches(witness) && o.Matches(witness), "witness %v", witness)
		} else if s.Subsumes(o) {
			require.True(t, o.Equal(selector.Selector{}))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := selector.Parse(typical); err != nil {
			b.Fatal(err)
		}
	}
}
