package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/printable"
)

func TestUnified(t *testing.T) {
	const site = "http {\n  server {\n    listen 80;\n    # The shop.\n    server_name shop.test;\n    a;\n    b;\n    c;\n    %s;\n  }\n}\n"
	long := strings.Repeat("x", 300)
	for name, c := range map[string]struct{ a, b, want string }{
		"equal":             {"a\n", "a\n", ""},
		"from nothing":      {"", "a\nb\n", "@@ -0,0 +1,2 @@|+a|+b"},
		"to nothing":        {"a\nb", "", "@@ -1,2 +0,0 @@|-a|-b"},
		"context":           {"1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\nx\n5\n6\n7\n", "@@ -2,5 +2,5 @@| 2| 3|-4|+x| 5| 6"},
		"near edits":        {"1\n2\n3\n4\n5\n6\n", "2\n3\n4\n5\n", "@@ -1,6 +1,4 @@|-1| 2| 3| 4| 5|-6"},
		"far edits":         {"1\n2\n3\n4\n5\n6\n7\n", "2\n3\n4\n5\n6\n", "@@ -1,3 +1,2 @@|-1| 2| 3|@@ -5,3 +4,2 @@| 5| 6|-7"},
		"last line feed":    {"a\nb", "a\nb\n", `@@ -1,2 +1,2 @@| a|-b|\ No newline at end of file|+b`},
		"neither has one":   {"a", "a\nb", "@@ -1,1 +1,2 @@| a|+b"},
		"unprintable bytes": {"a\n", "a\r\x1b\xff\n", `@@ -1,1 +1,1 @@|-a|+a\r\x1b\xff`},
		"a long line":       {long + "a\n", long + "b\n", "@@ -1,1 +1,1 @@|-…" + long[:40] + "a|+…" + long[:40] + "b"},
		"a section":         {"[a]\n1\n[b]\n2\n3\n4\n5\n", "[a]\n1\n[b]\n2\n3\n4\n", "@@ -5,3 +5,2 @@ [b]| 3| 4|-5"},
		"blocks": {
			fmt.Sprintf(site, "old"), fmt.Sprintf(site, "new"),
			"@@ -7,5 +7,5 @@ http > server shop.test|     b;|     c;|-    old;|+    new;|   }| }",
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, strings.Join(Unified(c.a, c.b, strings.Clone, true), "|")) })
	}
	assert.Equal(t, []string{"@@ a", " a:", "-  b: 1", "+  b: 2"}, Unified("a:\n  b: 1\n", "a:\n  b: 2\n", strings.Clone, false))
}

// patch applies a printed diff, and checks its numbers and its context.
func patch(t *testing.T, lines, printed []string) (out []string) {
	t.Helper()
	at, endA, endB := 0, 0, 0
	for _, line := range printed {
		if line[0] == '@' {
			require.Equal(t, [2]int{endA, endB}, [2]int{at, len(out)}, "the lengths of the last hunk")
			var a, lenA, b, lenB int
			_, err := fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &a, &lenA, &b, &lenB)
			require.NoError(t, err)
			a, b = a-min(lenA, 1), b-min(lenB, 1)
			out, at, endA, endB = append(out, lines[at:a]...), a, a+lenA, b+lenB
			continue
		}
		if line[0] != '+' {
			require.Equal(t, lines[at], line[1:]+"\n")
			at++
		}
		if line[0] != '-' {
			out = append(out, line[1:]+"\n")
		}
	}
	require.Equal(t, [2]int{endA, endB}, [2]int{at, len(out)}, "the lengths of the last hunk")
	return append(out, lines[at:]...)
}

func TestPrintedDiffGivesTheNewText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		a, b := randomPair(random, 25, 3) // too short to be cut
		want := strings.Join(b, "")
		require.Equal(t, want, strings.Join(patch(t, a, Unified(strings.Join(a, ""), want, strings.Clone, true)), ""))
	}
}

func TestOneEditInALongText(t *testing.T) {
	lines := numbered(200_000, 3)
	got := Unified(strings.Join(lines, ""), strings.Join(replaced(lines, 100_000, 100_000), ""), strings.Clone, true)
	assert.Equal(t, []string{"@@ -99999,5 +99999,5 @@", " line 2", " line 0", "-line 1", "+new line 1", " line 2", " line 0"}, got)
}

func TestALongDiffCountsWhatItLeavesOut(t *testing.T) {
	lines := numbered(10_000, 10_000)
	for _, step := range []int{1, 2, 10} {
		got := Unified(strings.Join(lines, ""), strings.Join(replaced(lines, 0, step), ""), strings.Clone, true)
		require.LessOrEqual(t, len(got), maxLines+1)
		var omitted int
		_, err := fmt.Sscanf(got[len(got)-1], "… and %d more changed lines", &omitted)
		require.NoError(t, err)
		shown := slices.DeleteFunc(got, func(line string) bool { return line[0] != '-' && line[0] != '+' })
		assert.Equal(t, 2*len(lines)/step, len(shown)+omitted)
		assert.Contains(t, shown, "+new line 0")
	}
}

func TestExcerptShowsTheDifference(t *testing.T) {
	for _, filler := range []string{"x", "é", "語", "😀"} {
		for at := range 100 {
			before, after := strings.Repeat(filler, at), strings.Repeat(filler, 100)
			got := Excerpt(before+"A"+after, before+"B"+after, 40)
			assert.Contains(t, got, "A")
			assert.True(t, utf8.ValidString(got), got)
			assert.LessOrEqual(t, len(got), 40+len("…"))
		}
	}
}

func FuzzUnified(f *testing.F) {
	f.Add("a\nb", "a\nb\n")
	f.Add("[\n server {\n\tx\n", "[]\n server {\n  \xff")
	f.Fuzz(func(t *testing.T, a, b string) {
		lines := Unified(a, b, strings.Clone, true)
		require.Equal(t, a == b, len(lines) == 0)
		for _, line := range lines {
			require.Equal(t, line, printable.Escape(line), "every line must be safe to print")
		}
	})
}
