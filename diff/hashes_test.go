package diff_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

// Knowledge that makes more of these objects equal must not reach their hashes.
func TestHashesOfCornersAreFrozen(t *testing.T) {
	cases := map[string]driftCase{}
	for _, c := range append(faultCases(t), cornerCases(t)...) {
		cases[c.Name] = c.driftCase
	}
	text, err := os.ReadFile("testdata/faults/hashes.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		c := cases[words[0]]
		o := map[string]object{"desired": c.Desired, "previous": c.Previous, "live": c.Live, "crd": c.CRD}[words[1]]
		require.NotNil(t, o, line)
		got := []string{must(normalize.Hash(o))(t, line)}
		if c.CRD != nil {
			got = append(got, must(normalize.Hash(o, c.rules()...))(t, line))
		}
		assert.Equal(t, words[2:], got, line)
	}
}
