package diff_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// faultCase is a write that the first release got wrong. See testdata/README.md.
type faultCase struct {
	driftCase
	Expect, Remedy string
}

func faultCases(tb testing.TB) []faultCase {
	tb.Helper()
	data, err := os.ReadFile("testdata/faults/faults.jsonl")
	require.NoError(tb, err)
	var cases []faultCase
	for line := range bytes.Lines(data) {
		var c faultCase
		require.NoError(tb, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	require.Len(tb, cases, 54)
	return cases
}

func TestFaultsAreWellFormed(t *testing.T) {
	for _, c := range faultCases(t) {
		require.Contains(t, []string{"verdict", "merge", "reread", "remedy", "note"}, c.Expect, c.Name)
		require.Equal(t, c.Expect == "remedy", c.Remedy != "", c.Name)
	}
}
