package rollout_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout"
)

func TestInvalidStrategies(t *testing.T) {
	for text, want := range map[string]string{
		`{"maxUnavailable": -1}`:                                                 `maxUnavailable: "-1" is negative`,
		`{"maxUnavailable": "-5%"}`:                                              `maxUnavailable: "-5%" is negative`,
		`{"maxUnavailable": "101%"}`:                                             `maxUnavailable: "101%" is over 100%`,
		`{"maxUnavailable": "2.5%"}`:                                             `maxUnavailable: "2.5%" is neither a count nor a whole percentage`,
		`{"maxUnavailable": "%"}`:                                                `maxUnavailable: "%" is neither a count nor a whole percentage`,
		`{"maxUnavailablePartitions": 3e0}`:                                      `3e0 is neither a count nor a percentage`,
		`{"maxUnavailable": 2147483648}`:                                         `maxUnavailable: "2147483648" is too large`,
		`{"maxUnavailablePartitions": "1\n"}`:                                    `maxUnavailablePartitions: "1\n" is neither a count nor a whole percentage`,
		`{"maxUnavailableTotal": -1}`:                                            `maxUnavailableTotal: "-1" is negative`,
		`{"offline": "skip"}`:                                                    `offline: "skip" is not Skip, Count or Ignore`,
		`{"deadlineSeconds": -1}`:                                                `deadlineSeconds: -1 is negative`,
		`{"partitions": [{}]}`:                                                   `partitions[0].name: is empty`,
		`{"partitions": [{"name": "rest"}]}`:                                     `partitions[0].name: "rest" is reserved for the targets that match no partition`,
		`{"partitions": [{"name": "a"}, {"name": "a"}]}`:                         `partitions[1].name: "a" is repeated`,
		`{"partitions": [{"name": "a", "share": 101}]}`:                          `partitions[a].share: 101 is not from 0 to 100`,
		`{"partitions": [{"name": "a", "share": -1}]}`:                           `partitions[a].share: -1 is not from 0 to 100`,
		`{"partitions": [{"name": "a", "tolerate": -1}]}`:                        `partitions[a].tolerate: "-1" is negative`,
		`{"partitions": [{"name": "a", "soakSeconds": -1}]}`:                     `partitions[a].soakSeconds: -1 is negative`,
		`{"partitions": [{"name": "a", "maxUnavailable": "200%"}]}`:              `partitions[a].maxUnavailable: "200%" is over 100%`,
		`{"partitions": [{"name": "a", "selector": {"matchLabels": {"": ""}}}]}`: `partitions[a].selector: matchLabels: key "" has no name`,
	} {
		var s rollout.Strategy
		err := json.Unmarshal([]byte(text), &s)
		if err == nil {
			_, err = rollout.Decide(s, rollout.State{Revision: "v2"}, noon)
		}
		assert.EqualError(t, err, "rollout: "+want)
	}
}

func TestInvalidStates(t *testing.T) {
	s := rollout.Strategy{DeadlineSeconds: 1, Partitions: []rollout.Partition{{Name: "p", SoakSeconds: 1}}}
	for _, test := range []struct {
		revision string
		targets  []rollout.Target
		now      time.Time
		want     string
	}{
		{"", nil, noon, "revision: is empty"},
		{"v2", targets(t, "a :done"), noon, "targets[1].Name: is empty"},
		{"v2", targets(t, "a b a"), noon, "targets[a].Name: is repeated"},
		{"v2", targets(t, "a:updating"), time.Time{}, "now: is zero, but deadlineSeconds needs it"},
		{"v2", targets(t, "a:early"), time.Time{}, "now: is zero, but targets[a].NotBefore needs it"},
		{"v2", targets(t, "a:new,updating"), noon, "targets[a].AssignedAt: is zero, but deadlineSeconds needs it"},
		{"v2", targets(t, "b:new,updating a:new,updating c:new,updating"), noon, "targets[a].AssignedAt: is zero, but deadlineSeconds needs it"},
		{
			"v2", []rollout.Target{{Name: "a", Assigned: "v2", Applied: "v2", Ready: true, AssignedAt: noon}}, noon,
			"targets[a].ReadyAt: is zero, but partitions[p].soakSeconds needs it",
		},
	} {
		plan, err := rollout.Decide(s, rollout.State{Revision: test.revision, Targets: test.targets}, test.now)
		assert.EqualError(t, err, "rollout: "+test.want)
		assert.Zero(t, plan)
	}
}

func TestLimits(t *testing.T) {
	state := rollout.State{Revision: "v2", Targets: targets(t, "a b c d e f g h i")}
	for limit, want := range map[rollout.Limit]int32{
		"": 2, rollout.Percent(0): 0, rollout.Percent(1): 1, rollout.Percent(uint8(34)): 3, rollout.Percent(100): 9,
		rollout.Count(0): 0, rollout.Count(time.Duration(3)): 3, rollout.Count(math.MaxInt32): math.MaxInt32,
	} {
		plan := decide(t, rollout.Strategy{MaxUnavailable: limit}, state, time.Time{})
		assert.Equal(t, want, plan.Partitions[0].MaxUnavailable, limit)
		assert.Len(t, plan.Update, min(int(want), 9), limit)
	}
}

// The buckets were computed outside Go, from the description of Partition.Share. Running rollouts depend on them:
// a failure is never a reason to update them.
func TestShareIsPinned(t *testing.T) {
	var s rollout.Strategy
	for bucket := range int32(100) {
		s.Partitions = append(s.Partitions, rollout.Partition{Name: fmt.Sprint(bucket), Share: bucket + 1})
	}
	plan := decide(t, s, rollout.State{Revision: "v2", Targets: targets(t, "edge-0 edge-1 edge-2 edge-3 prod-eu-1 日本")}, noon)
	var buckets []string
	for _, d := range plan.Targets {
		buckets = append(buckets, d.Partition)
	}
	assert.Equal(t, []string{"12", "68", "63", "64", "67", "31"}, buckets)
}

func TestExplanationsAreShortAndSafe(t *testing.T) {
	nasty := "\x1b[2J\n\t\u202e\xff%d"
	state := rollout.State{Revision: "v" + nasty}
	var s rollout.Strategy
	for i := range 5000 {
		state.Targets = append(state.Targets, rollout.Target{
			Name: fmt.Sprint(nasty, i), Assigned: state.Revision, Failed: true, Message: strings.Repeat("é"+nasty, 100),
		})
		if i < 100 {
			s.Partitions = append(s.Partitions, rollout.Partition{Name: fmt.Sprint(nasty, i), Share: int32(i + 1), Manual: true})
		}
	}
	state.Targets = append(state.Targets, rollout.Target{Name: "edge-1"})
	plan := decide(t, s, state, noon)

	require.Len(t, plan.Targets[5000].Blocks, 32+2)
	assert.Contains(t, plan.Explain("edge-1"), `\x1b[2J\n\t\u202e\xff%d`)
	assert.LessOrEqual(t, len(plan.Summary()), 256)
	rows := strings.Split(plan.String(), "\n")
	assert.Len(t, rows, 1+len(plan.Partitions))
	for _, text := range append(rows, plan.Summary(), plan.Explain("edge-1"), plan.Explain(nasty+"0"), plan.Explain(nasty)) {
		assert.Less(t, len(text), 3000)
		assert.True(t, utf8.ValidString(text), "%q", text)
		assert.False(t, strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), "%q", text)
		assert.NotContains(t, text, "%!")
	}
}

func TestZeroPlan(t *testing.T) {
	var plan rollout.Plan
	assert.Equal(t, "a is not a target of this rollout.", plan.Explain("a"))
	assert.Equal(t, "No plan.", plan.Summary())
	assert.NotContains(t, plan.String(), "\n")
}

// largeRollout is stuck half way through its second partition.
func largeRollout(n int) (rollout.Strategy, rollout.State) {
	s := rollout.Strategy{Partitions: []rollout.Partition{{Name: "canary", Share: 1}, {Name: "early", Share: 30}}}
	state := rollout.State{Revision: "v2", Passed: map[string]string{"canary": "v2"}}
	for i := range n {
		t := rollout.Target{Name: fmt.Sprintf("edge-%06d", i), Assigned: "v1", Applied: "v1", Ready: true}
		if i%2 == 0 {
			t.Assigned, t.Offline = "v2", true
		}
		state.Targets = append(state.Targets, t)
	}
	return s, state
}

func TestALoggedPlanIsShort(t *testing.T) {
	state := rollout.State{Revision: "v\n2"}
	for i := range 5000 {
		state.Targets = append(state.Targets, rollout.Target{Name: fmt.Sprint("edge\n", i), NotBefore: noon.Add(time.Duration(i%2) * time.Hour)})
	}
	var out strings.Builder
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "plan", decide(t, rollout.Strategy{}, state, noon), "zero", rollout.Plan{})
	assert.Less(t, out.Len(), 3000)

	var record struct {
		Plan struct {
			Revision       string
			Updates        int
			Update, Blocks []string
			Recheck        time.Time
		}
	}
	require.NoError(t, json.Unmarshal([]byte(out.String()), &record))
	assert.Equal(t, `v\n2`, record.Plan.Revision)
	assert.Equal(t, 1250, record.Plan.Updates)
	assert.Len(t, record.Plan.Update, 10)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(record.Plan.Blocks))), 10)
	assert.Equal(t, noon.Add(time.Hour), record.Plan.Recheck)
}

func TestAllocationsDoNotGrowWithTargets(t *testing.T) {
	s, state := largeRollout(20000)
	assert.Less(t, testing.AllocsPerRun(1, func() { decide(t, s, state, noon) }), 500.0)
}

func BenchmarkDecide(b *testing.B) {
	for _, order := range []string{"sorted", "shuffled"} {
		for _, n := range []int{1000, 10000, 100000} {
			b.Run(fmt.Sprintf("%s/%d", order, n), func(b *testing.B) {
				s, state := largeRollout(n)
				if all := state.Targets; order == "shuffled" {
					rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { all[i], all[j] = all[j], all[i] })
				}
				b.ReportAllocs()
				for b.Loop() {
					decide(b, s, state, noon)
				}
			})
		}
	}
}

func TestTargetsAreSortedByName(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	names := map[string]bool{}
	for range 2000 {
		name := "n"
		for range r.IntN(6) {
			name += []string{"a", "\x00", "\xff", "1234567"}[r.IntN(4)]
		}
		names[name] = true
	}
	state := rollout.State{Revision: "v2"}
	for name := range names {
		state.Targets = append(state.Targets, rollout.Target{Name: name})
	}
	plan := decide(t, rollout.Strategy{MaxUnavailable: "100%"}, state, noon)
	assert.Equal(t, slices.Sorted(maps.Keys(names)), plan.Update)
}
