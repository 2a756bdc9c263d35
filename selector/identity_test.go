package selector_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

func from(t *testing.T, l selector.Labels) selector.Selector {
	t.Helper()
	s, err := selector.From(l)
	require.NoError(t, err)
	return s
}

func TestDistinctIdentitiesAreDisjoint(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		a := selector.Identity{App: randomText(r), Instance: randomText(r), Component: randomText(r)}
		b := selector.Identity{App: pick(r, a.App, a.Instance), Instance: pick(r, a.Instance, a.App), Component: pick(r, a.Component, "")}
		_, overlap := from(t, a.Selector()).Overlaps(from(t, b.Selector()))
		require.Equal(t, a == b, overlap, "%q and %q", a, b)
		require.Equal(t, a == b, a.Name() == b.Name(), "%q and %q", a, b)
	}
}

func TestAdopt(t *testing.T) {
	id := selector.Identity{App: "shipper", Instance: "prod"}
	template := selector.Labels{keyA: "old", "tier": "web", "stale": "x"}
	for _, test := range []struct {
		live    string
		service selector.Labels
		pinned  []string
	}{
		{"", nil, nil},
		{"tier=web", selector.Labels{"tier": "web"}, nil},
		{"tier in (web,api)," + keyA, selector.Labels{"tier": "web", keyA: "old"}, []string{keyA}},
		{"tier=web,env!=dev", nil, nil},
		{"tier=web,!app.kubernetes.io/component", nil, []string{"app.kubernetes.io/component"}},
	} {
		a, err := id.Adopt(parse(t, test.live), template, selector.Labels{"team": "a"})
		require.NoError(t, err)
		assert.Equal(t, test.service, a.Service, test.live)
		assert.Equal(t, test.pinned, a.Pinned, test.live)
		assert.Equal(t, "a", a.Labels["team"])
		assert.NotContains(t, a.Labels, "stale")
	}
	_, err := id.Adopt(parse(t, "tier"), template, selector.Labels{"team": "a b"})
	assert.ErrorContains(t, err, `value "a b" of key "team"`)
}

func TestAdoptedTemplateSatisfiesLiveSelector(t *testing.T) {
	r, all := rand.New(rand.NewPCG(4, 4)), universe()
	id := selector.Identity{App: "u"}
	for range 5000 {
		live, template, extra := randomSelector(t, r), pick(r, all...), pick(r, all...)
		a, err := id.Adopt(live, template, extra)
		require.Equal(t, live.Matches(template), err == nil)
		if err != nil {
			continue
		}
		require.True(t, live.Matches(a.Labels), "%q on %v", live, a.Labels)
		again, err := id.Adopt(live, a.Labels, extra)
		require.NoError(t, err)
		require.Equal(t, a, again, "adopting settles at once")
		if a.Service != nil {
			service := from(t, a.Service)
			require.True(t, service.Matches(template) && service.Matches(a.Labels) && live.Subsumes(service))
		}
	}
	require.Equal(t, universe(), all, "inputs are not modified")
}
