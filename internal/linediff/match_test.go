package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pmezard/go-difflib/difflib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// numbered returns n lines that repeat with a period.
func numbered(n, period int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", i%period)
	}
	return lines
}

// replaced returns lines with every step'th one changed, from first on.
func replaced(lines []string, first, step int) []string {
	lines = slices.Clone(lines)
	for i := first; i < len(lines); i += step {
		lines[i] = "new " + lines[i]
	}
	return lines
}

// randomPair returns lines from a vocabulary of any size, and the same with runs inserted, deleted and moved.
func randomPair(random *rand.Rand, length, edits int) (a, b []string) {
	vocabulary := 1 << random.IntN(12)
	run := func(n int) []string {
		lines := make([]string, n)
		for i := range lines {
			lines[i] = fmt.Sprintf("%d\n", random.IntN(vocabulary))
		}
		return lines
	}
	a = run(random.IntN(length))
	b = slices.Clone(a)
	for range random.IntN(edits + 1) {
		at, n := random.IntN(len(b)+1), 1+random.IntN(1+length>>(2+random.IntN(6)))
		end := min(at+n, len(b))
		switch cut := slices.Clone(b[at:end]); random.IntN(3) {
		case 0:
			b = slices.Insert(b, at, run(n)...)
		case 1:
			b = slices.Delete(b, at, end)
		default:
			b = slices.Delete(b, at, end)
			b = slices.Insert(b, random.IntN(len(b)+1), cut...)
		}
	}
	return a, b
}

// changed checks that edits turn a into b, and returns how many lines they remove and add.
func changed(t *testing.T, a, b []string, edits []edit) (n int) {
	t.Helper()
	var out []string
	at := 0
	for i, e := range edits {
		require.True(t, i == 0 || e.a0 > at, "edits must be in order and apart")
		require.True(t, e.a0 < e.a1 || e.b0 < e.b1, "an edit must do something")
		out = append(out, a[at:e.a0]...)
		require.Equal(t, len(out), e.b0)
		out, at = append(out, b[e.b0:e.b1]...), e.a1
		n += e.a1 - e.a0 + e.b1 - e.b0
	}
	require.True(t, slices.Equal(b, append(out, a[at:]...)), "%q\n%q\n%v", a, b, edits)
	return n
}

// fewest is the slow, exact twin of match: the least number of lines to remove and add.
func fewest(a, b []string) int {
	common, above := make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range a {
		common, above = above, common
		for j := range b {
			if common[j+1] = max(common[j], above[j+1]); a[i] == b[j] {
				common[j+1] = above[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}

func TestEditsGiveTheNewText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var got, least int
	for range 500 {
		a, b := randomPair(random, 300, 6)
		got, least = got+changed(t, a, b, match(a, b)), least+fewest(a, b)
	}
	t.Logf("%d changed lines, where %d would do", got, least)
	assert.Less(t, got, least*5/4)
}

func TestEditsAreFew(t *testing.T) {
	unique, repetitive := numbered(10_000, 10_000), numbered(10_000, 7)
	block := slices.Repeat([]string{"inserted\n"}, 5*window)
	for name, c := range map[string]struct {
		a, b []string
		want int
	}{
		"scattered among unique lines":     {unique, replaced(unique, 0, 2), 10_000},
		"scattered among repetitive lines": {repetitive, replaced(repetitive, 0, 100), 200},
		"far apart among repetitive lines": {repetitive, replaced(repetitive, 5, 4000), 6},
		"one line moved far":               {unique, append(slices.Clone(unique[1:]), unique[0]), 2},
		"it moved past repetitive lines":   {append(unique[99:100:100], repetitive...), append(slices.Clone(repetitive), unique[99]), 2},
		"a block longer than the window":   {repetitive, slices.Insert(replaced(repetitive, 9000, 9000), 100, block...), len(block) + 2},
		"that block removed":               {slices.Insert(replaced(repetitive, 9000, 9000), 100, block...), repetitive, len(block) + 2},
		"nothing in common":                {unique, replaced(unique, 0, 1), 20_000},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, changed(t, c.a, c.b, match(c.a, c.b))) })
	}
}

func TestDenseEditsAmongFewKindsOfLine(t *testing.T) {
	random, kinds := rand.New(rand.NewPCG(1, 2)), numbered(100, 100)
	a, b := make([]string, 10_000), make([]string, 10_000)
	for i := range a {
		kind := random.IntN(len(kinds))
		a[i], b[i] = kinds[kind], kinds[(kind+i%2*random.IntN(len(kinds)))%len(kinds)]
	}
	assert.LessOrEqual(t, changed(t, a, b, match(a, b)), len(a), "half of the lines are removed, and as many added")
}

func BenchmarkOneEdit(b *testing.B) {
	lines := numbered(200_000, 50)
	besideDifflib(b, lines, replaced(lines, 100_000, 100_000))
}

func BenchmarkScatteredEdits(b *testing.B) {
	lines := numbered(10_000, 10_000)
	besideDifflib(b, lines, replaced(lines, 0, 2))
}

func BenchmarkScatteredRepetitive(b *testing.B) {
	lines := numbered(10_000, 7)
	besideDifflib(b, lines, replaced(lines, 0, 2))
}

// Two kinds of line in random order are the worst case: no line is unique, and none can be set aside.
func BenchmarkNoise(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	from, to := numbered(10_000, 2), numbered(10_000, 2)
	random.Shuffle(len(to), func(i, j int) { to[i], to[j] = to[j], to[i] })
	for b.Loop() {
		match(from, to)
	}
}

// besideDifflib also reports how many lines each prints. Unified stops at its limit, but matches the whole text.
func besideDifflib(b *testing.B, from, to []string) {
	b.Helper()
	x, y := strings.Join(from, ""), strings.Join(to, "")
	b.Run("Unified", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			b.ReportMetric(float64(len(Unified(x, y, strings.Clone, true))), "lines")
		}
	})
	b.Run("Difflib", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			text, err := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: difflib.SplitLines(x), B: difflib.SplitLines(y), Context: context})
			require.NoError(b, err)
			b.ReportMetric(float64(strings.Count(text, "\n")), "lines")
		}
	})
}
