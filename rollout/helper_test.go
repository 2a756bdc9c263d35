package rollout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// targets reads a fleet such as "a:done b:updating,offline c". A target is ready on v1 unless its traits say
// otherwise, the rollout is to v2, and whatever happened did so a minute before noon.
func targets(tb testing.TB, fleet string) []rollout.Target {
	tb.Helper()
	var all []rollout.Target
	then := noon.Add(-time.Minute)
	for field := range strings.FieldsSeq(fleet) {
		name, traits, _ := strings.Cut(field, ":")
		t := rollout.Target{Name: name, Assigned: "v1", Applied: "v1", Ready: true, AssignedAt: then, ReadyAt: then}
		for trait := range strings.SplitSeq(traits, ",") {
			switch trait {
			case "":
			case "new":
				t = rollout.Target{Name: name}
			case "updating":
				t.Assigned = "v2"
			case "done":
				t.Assigned, t.Applied = "v2", "v2"
			case "failed":
				t.Assigned, t.Failed, t.Message = "v2", true, "no space"
			case "returning":
				t.Assigned, t.Applied = "v3", "v2"
			case "unready":
				t.Ready = false
			case "offline":
				t.Offline = true
			case "paused":
				t.Paused = true
			case "early":
				t.NotBefore = noon.Add(time.Hour)
			case "due":
				t.NotBefore = noon
			case "exempt":
				t.Exempt = true
			default:
				tb.Fatalf("unknown trait %q", trait)
			}
		}
		all = append(all, t)
	}
	return all
}

func decide(tb testing.TB, s rollout.Strategy, state rollout.State, now time.Time) rollout.Plan {
	tb.Helper()
	plan, err := rollout.Decide(s, state, now)
	require.NoError(tb, err)
	return plan
}
