package config_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// rulePairs reads testdata/rules, whose README explains the notation.
func rulePairs(tb testing.TB) []pair {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "rules", "*.txt"))
	require.NoError(tb, err)
	require.NotEmpty(tb, paths)

	visible := strings.NewReplacer("¶", "\n", "␍", "\r", "␉", "\t", "␠", " ", "␂", "\ufeff", "␦", "\xff")
	var pairs []pair
	for _, path := range paths {
		format, why, number := strings.TrimSuffix(filepath.Base(path), ".txt"), "", 0
		for line := range strings.Lines(readFile(tb, path)) {
			number++
			verdict, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			if verdict == "#" || verdict == "" {
				why = text
				continue
			}
			before, text, _ := strings.Cut(visible.Replace(text), "«")
			text, after, _ := strings.Cut(text, "»")
			separator := "|"
			if verdict == "free" || verdict == "kept" {
				separator = "↔"
			}
			a, b, ok := strings.Cut(text, separator)
			require.True(tb, ok, "%s:%d", path, number)
			require.Contains(tb, []string{"free", "kept", "same", "diff"}, verdict)
			if separator == "↔" {
				a, b = a+b, b+a
			}
			pairs = append(pairs, pair{
				Name: fmt.Sprintf("%s.txt:%d", format, number), Format: format, Why: why,
				A: before + a + after, B: before + b + after, Same: verdict == "free" || verdict == "same",
			})
		}
	}
	return pairs
}
