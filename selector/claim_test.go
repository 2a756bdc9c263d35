package selector_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

func TestParseRefRefusesWhatNoLabelCanHold(t *testing.T) {
	for _, text := range []string{" ", "a/b", "-a", strings.Repeat("a", 64)} {
		_, err := selector.ParseRef(text)
		assert.ErrorContains(t, err, "selector: reference", "%q", text)
	}
}

func TestResolveIgnoresOrder(t *testing.T) {
	other, err := selector.ParseRef("other")
	require.NoError(t, err)
	at := func(s int64) time.Time { return time.Unix(s, 0) }
	owners := []selector.Owner{
		{ID: "a", Created: at(3)},
		{ID: "a", Created: at(3)},
		{ID: "b", Created: at(2)},
		{ID: "c", Created: at(2).UTC()},
		{ID: "d", Created: at(1), Ref: other},
		{Created: at(0)},
	}
	r := rand.New(rand.NewPCG(5, 5))
	for range 100 {
		r.Shuffle(len(owners), func(i, j int) { owners[i], owners[j] = owners[j], owners[i] })
		for _, holder := range []string{"", "b", "d", "deleted"} {
			require.Equal(t, selector.Claim{Winner: "b", Losers: []string{"a", "c"}}, selector.Resolve(selector.Ref{}, holder, owners))
		}
		require.Equal(t, selector.Claim{Winner: "a", Losers: []string{"b", "c"}}, selector.Resolve(selector.Ref{}, "a", owners))
		require.Equal(t, selector.Claim{Winner: "d"}, selector.Resolve(other, "a", owners))
	}
	assert.Zero(t, selector.Resolve(other, "a", nil))
}
