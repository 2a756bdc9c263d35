package fleet_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout/fleet"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestExplain keeps each distinct explanation of the scenarios that were written by name.
func TestExplain(t *testing.T) {
	var out strings.Builder
	for _, sc := range scenarios(t) {
		if strings.HasPrefix(sc.Name, "random") || sc.Want.Error != "" {
			continue
		}
		r, err := sc.decide(t)
		require.NoError(t, err)
		fmt.Fprintf(&out, "== %s\n", sc.Name)
		seen := map[string]bool{}
		for _, target := range sc.Targets {
			if text := strings.TrimPrefix(r.Explain(target.Name), target.Name); !seen[text] {
				seen[text] = true
				fmt.Fprintln(&out, target.Name+text)
			}
		}
	}

	const golden = "testdata/explanations.golden"
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(out.String()), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), out.String())
}

func TestAdviceStartsOneMore(t *testing.T) {
	advice := regexp.MustCompile(`(?:partitions\[([^]]+)]\.)?(maxUnavailable|maxNew): (\d+)`)
	tried := 0
	for _, sc := range scenarios(t) {
		before, _ := sc.decide(t)
		seen := map[string]bool{}
		for _, target := range sc.Targets {
			fixes := advice.FindAllStringSubmatch(before.Explain(target.Name), -1)
			if len(fixes) == 0 || seen[fmt.Sprint(fixes)] {
				continue
			}
			seen[fmt.Sprint(fixes)] = true
			tried++

			fixed := sc
			fixed.Strategy = applyFixes(t, sc.Strategy, fixes)
			after, err := fixed.decide(t)
			require.NoError(t, err)
			assert.True(t, slices.ContainsFunc(sc.Want.Partitions, func(p fleet.Partition) bool {
				return slices.ContainsFunc(p.Targets, func(name string) bool {
					started := slices.Contains(after.Update, name) && !slices.Contains(before.Update, name)
					return started || before.States[name] == "Pending" && after.States[name] != "Pending"
				})
			}), "%s: %s", sc.Name, before.Explain(target.Name))
		}
	}
	assert.Greater(t, tried, 100)
}

// applyFixes sets each match's partition, key and value in a strategy.
func applyFixes(t *testing.T, text json.RawMessage, fixes [][]string) json.RawMessage {
	t.Helper()
	var s map[string]any
	require.NoError(t, json.Unmarshal(text, &s))
	for _, fix := range fixes {
		object := s
		if partitions, _ := s["partitions"].([]any); fix[1] != "" {
			i := slices.IndexFunc(partitions, func(p any) bool { return p.(map[string]any)["name"] == fix[1] })
			object = partitions[i].(map[string]any)
		}
		object[fix[2]] = json.Number(fix[3])
	}
	text, err := json.Marshal(s)
	require.NoError(t, err)
	return text
}

func TestExplanationsAreShortAndSafe(t *testing.T) {
	targets := []fleet.Target{{Name: "z", Assigned: "old", Applied: "old", Ready: true}}
	for i := range 1000 {
		targets = append(targets, fleet.Target{Name: fmt.Sprint("\x1b\n", i, strings.Repeat("x", 1000)), Assigned: "old"})
	}
	s := strategy(t, `{"maxUnavailable": 1, "partitions": [{"name": "\r", "clusterSelector": {}}]}`)
	r, err := fleet.Decide(s, "\t", targets)
	require.NoError(t, err)
	assert.Contains(t, r.Explain("z"), " and 997 more")
	for _, name := range []string{"z", targets[1].Name, "\a"} {
		assert.Regexp(t, `^[ -~]+$`, r.Explain(name))
		assert.Less(t, len(r.Explain(name)), 1200)
	}
	assert.Equal(t, "z is not a target of this rollout.", fleet.Result{}.Explain("z"))
}
