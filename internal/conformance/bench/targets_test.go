package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout"
	"github.com/steady/steady/rollout/fleet"
	"github.com/steady/steady/selector"
)

// BenchmarkTargets decides for shuffled fleets in which every tenth target has the revision, and is not ready on it.
func BenchmarkTargets(b *testing.B) {
	strategy := rollout.Strategy{Partitions: []rollout.Partition{
		{Name: "early", Share: 30},
		{Name: "eu", Selector: &selector.Spec{MatchLabels: selector.Labels{"zone": "eu"}}},
	}}
	zones := []selector.Labels{{"zone": "eu"}, {"zone": "us"}, {"zone": "ap"}}
	for _, n := range []int{1_000, 10_000, 100_000} {
		targets, clusters := make([]rollout.Target, n), make([]fleet.Target, n)
		for i := range n {
			name, labels, assigned := fmt.Sprint("edge-", i), zones[i%len(zones)], "old"
			if i%10 == 0 {
				assigned = "new"
			}
			targets[i] = rollout.Target{Name: name, Labels: labels, Assigned: assigned, Applied: "old", Ready: true}
			clusters[i] = fleet.Target{Name: name, Labels: labels, Assigned: assigned, Applied: "old", Ready: true}
		}
		targets, clusters = shuffled(targets), shuffled(clusters)

		measure(b, fmt.Sprint("Rollout/", n), func() bool {
			plan, err := rollout.Decide(strategy, rollout.State{Revision: "new", Targets: targets}, time.Time{})
			return len(plan.Targets) == n && len(plan.Update) > 0 && err == nil
		})
		measure(b, fmt.Sprint("Fleet/", n), func() bool {
			result, err := fleet.Decide(fleet.Strategy{}, "new", clusters)
			return len(result.States) == n && len(result.Update) > 0 && err == nil
		})
	}
}

// BenchmarkSites grows the partitions with the fleet: one for each site of ten targets.
func BenchmarkSites(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		var strategy rollout.Strategy
		targets := make([]rollout.Target, n)
		for i := range targets {
			labels := selector.Labels{"env": "prod", "site": fmt.Sprint(i / 10)}
			targets[i] = rollout.Target{Name: fmt.Sprint("edge-", i), Labels: labels}
			if i%10 == 0 {
				site := rollout.Partition{Name: labels["site"], Selector: &selector.Spec{MatchLabels: labels}}
				strategy.Partitions = append(strategy.Partitions, site)
			}
		}
		state := rollout.State{Revision: "new", Targets: shuffled(targets)}

		measure(b, fmt.Sprint("Rollout/", n), func() bool {
			plan, err := rollout.Decide(strategy, state, time.Time{})
			return err == nil && plan.Partitions[n/10-1].Size == 10
		})
	}
}

// BenchmarkRequirements parses a selector, and compares it with its twin.
func BenchmarkRequirements(b *testing.B) {
	for _, shape := range []struct{ name, format string }{
		{"ManyKeys", "k%d=v"},
		{"OneKey", "k!=v%d"},
		{"Numbers", "k>0,k!=%d"},
	} {
		for _, n := range []int{1_000, 10_000} {
			requirements := make([]string, n)
			for i := range requirements {
				requirements[i] = fmt.Sprintf(shape.format, i)
			}
			text := strings.Join(shuffled(requirements), ",")
			twin, err := selector.Parse(text)
			require.NoError(b, err)

			measure(b, fmt.Sprint(shape.name, "/", n), func() bool {
				s, err := selector.Parse(text)
				_, overlaps := s.Overlaps(twin)
				return overlaps && s.Equal(twin) && err == nil
			})
		}
	}
}
