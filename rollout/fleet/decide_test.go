package fleet_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout/fleet"
)

// A scenario is one recorded answer of Fleet.
type scenario struct {
	Name, Revision string
	Strategy       json.RawMessage
	Targets        []struct {
		fleet.Target
		Groups []string
	}
	Want struct {
		fleet.Result
		Error string
	}
}

func scenarios(t *testing.T) []scenario {
	t.Helper()
	file, err := os.Open("testdata/scenarios.jsonl.gz")
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	lines, err := gzip.NewReader(file)
	require.NoError(t, err)

	var all []scenario
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var sc scenario
		require.NoError(t, decoder.Decode(&sc))
		all = append(all, sc)
	}
	require.Len(t, all, 318)
	return all
}

// decide passes the targets in reverse, as their order must not matter.
func (sc scenario) decide(t *testing.T) (fleet.Result, error) {
	t.Helper()
	var targets []fleet.Target
	for _, recorded := range slices.Backward(sc.Targets) {
		target := recorded.Target
		target.Groups = map[string]map[string]string{}
		for _, group := range recorded.Groups {
			target.Groups[group] = nil
		}
		targets = append(targets, target)
	}
	return fleet.Decide(strategy(t, string(sc.Strategy)), sc.Revision, targets)
}

func strategy(tb testing.TB, text string) (s fleet.Strategy) {
	tb.Helper()
	require.NoError(tb, json.Unmarshal([]byte(text), &s))
	return s
}

func TestDecideAgreesWithFleet(t *testing.T) {
	for _, sc := range scenarios(t) {
		got, err := sc.decide(t)
		if sc.Want.Error != "" {
			assert.Error(t, err, sc.Name)
			continue
		}
		require.NoError(t, err, sc.Name)
		assert.EqualExportedValues(t, sc.Want.Result, got, sc.Name)
	}
}

func TestGroupCriteriaMeetInOneGroup(t *testing.T) {
	eu := map[string]string{"region": "eu"}
	targets := []fleet.Target{
		{Name: "both", Groups: map[string]map[string]string{"prod": eu}},
		{Name: "none"},
		{Name: "split", Groups: map[string]map[string]string{"prod": nil, "other": eu}},
	}
	for criteria, want := range map[string][]string{
		`"clusterGroupSelector": {"matchLabels": {"region": "eu"}}`:                                     {"both", "split"},
		`"clusterGroupSelector": {"matchLabels": {"region": "eu"}}, "clusterGroup": "prod"`:             {"both"},
		`"clusterGroupSelector": {"matchExpressions": [{"key": "region", "operator": "DoesNotExist"}]}`: {"none", "split"},
		`"clusterGroupSelector": {}`: {"both", "none", "split"},
	} {
		r, err := fleet.Decide(strategy(t, `{"partitions": [{`+criteria+`}]}`), "new", targets)
		require.NoError(t, err)
		assert.Equal(t, want, r.Partitions[0].Targets, criteria)
	}
}

func TestErrorsNameTheField(t *testing.T) {
	for text, want := range map[string]string{
		`{"maxUnavailable": "0"}`:                                                             `maxUnavailable: the string "0" is neither`,
		`{"maxUnavailablePartitions": "x"}`:                                                   `maxUnavailablePartitions: the string "x"`,
		`{"autoPartitionThreshold": 1, "autoPartitionSize": ""}`:                              `autoPartitionSize: the string ""`,
		`{"partitions": [{"clusterName": "a", "maxUnavailable": "x"}]}`:                       `partitions[0].maxUnavailable: the string "x"`,
		`{"partitions": [{"clusterSelector": {"matchLabels": {"": ""}}}]}`:                    `partitions[0].clusterSelector: `,
		`{"partitions": [{"name": "p", "clusterGroupSelector": {"matchExpressions": [{}]}}]}`: `partitions[p].clusterGroupSelector: `,
	} {
		_, err := fleet.Decide(strategy(t, text), "new", []fleet.Target{{Name: "a"}})
		assert.ErrorContains(t, err, "fleet: "+want)
	}
	_, err := fleet.Decide(fleet.Strategy{}, "", nil)
	assert.EqualError(t, err, "fleet: revision: is empty")
	_, err = fleet.Decide(fleet.Strategy{}, "new", []fleet.Target{{}})
	assert.EqualError(t, err, "fleet: targets[0].Name: is empty")
	_, err = fleet.Decide(fleet.Strategy{}, "new", []fleet.Target{{Name: "a"}, {Name: "a"}})
	assert.EqualError(t, err, "fleet: targets[a].Name: is repeated")
}

func BenchmarkDecide(b *testing.B) {
	s := strategy(b, `{"maxUnavailable": "10%"}`)
	for _, order := range []string{"sorted", "shuffled"} {
		for _, n := range []int{10000, 100000} {
			targets := make([]fleet.Target, n)
			for i := range targets {
				targets[i] = fleet.Target{Name: fmt.Sprintf("edge-%06d", i), Assigned: "old", Applied: "old", Ready: true}
			}
			if order == "shuffled" {
				rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
			}
			b.Run(fmt.Sprintf("%s/%d", order, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, err := fleet.Decide(s, "new", targets)
					require.NoError(b, err)
				}
			})
		}
	}
}
