package rollout_test

import (
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/steady/steady/rollout"
)

func ExampleDecide() {
	strategy := rollout.Strategy{
		MaxUnavailable: rollout.Count(2),
		Partitions:     []rollout.Partition{{Name: "canary", Names: []string{"edge-0"}}},
	}
	state := rollout.State{Revision: "v2", Targets: []rollout.Target{
		{Name: "edge-0", Assigned: "v2", Applied: "v2", Ready: true},
		{Name: "edge-1", Assigned: "v1", Applied: "v1", Ready: true, Offline: true},
		{Name: "edge-2", Assigned: "v1", Applied: "v1", Ready: true},
		{Name: "edge-3", Assigned: "v1", Applied: "v1", Ready: true},
		{Name: "edge-4", Assigned: "v1", Applied: "v1", Ready: true},
	}}

	plan, err := rollout.Decide(strategy, state, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Phase, plan.Update, plan.Passed)
	// Output: Progressing [edge-2 edge-3] map[canary:v2]
}

func ExamplePlan_Explain() {
	plan, err := rollout.Decide(rollout.Strategy{}, rollout.State{Revision: "v2", Targets: []rollout.Target{
		{Name: "edge-0", Assigned: "v2", Applied: "v1", Ready: true, Offline: true},
		{Name: "edge-1", Assigned: "v2", Applied: "v2", Ready: true},
		{Name: "edge-2", Assigned: "v1", Applied: "v1", Ready: true},
		{Name: "edge-3", Assigned: "v1", Applied: "v1", Ready: true},
		{Name: "edge-4", Assigned: "v2", Applied: "v2", Message: `secret "db" not found`},
	}}, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Explain("edge-2"))
	// Output: edge-2 waits: 2 unavailable, limit 1 (maxUnavailable 25% of 5): edge-0 (offline), edge-4 (not ready: secret "db" not found). maxUnavailable: 3 would start one more.
}

func ExamplePlan_Summary() {
	strategy := rollout.Strategy{Partitions: []rollout.Partition{{Name: "prod", Manual: true}}}
	plan, err := rollout.Decide(strategy, rollout.State{Revision: "v2", Targets: []rollout.Target{{Name: "eu"}}}, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Summary())
	// Output: Stuck: 0 of 1 done, 1 waiting; partition prod is not approved (partitions[prod].manual). To start it, approve revision v2 for partition prod.
}

func ExamplePlan_String() {
	strategy := rollout.Strategy{Partitions: []rollout.Partition{{Name: "early", Share: 25}}}
	state := rollout.State{Revision: "v1"}
	for i := range 100 {
		state.Targets = append(state.Targets, rollout.Target{Name: fmt.Sprint("edge-", i)})
	}
	plan, err := rollout.Decide(strategy, state, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan)
	// Output:
	// PARTITION  SIZE  DONE  FAILED  WAITING  UNAVAILABLE  LIMIT  PASSED
	// early      27    0     0       21       6            6      false
	// rest       73    0     0       73       0            18     false
}

func ExampleState_repair() {
	// v2 broke three targets. Going back to v1 reaches them all at once, although the limit is one.
	state := rollout.State{Revision: "v1", Repair: "v1", Targets: []rollout.Target{
		{Name: "a", Assigned: "v2", Applied: "v2", Failed: true},
		{Name: "b", Assigned: "v2", Applied: "v2", Failed: true},
		{Name: "c", Assigned: "v2", Applied: "v2"},
		{Name: "d", Assigned: "v2", Applied: "v2", Ready: true},
	}}
	plan, err := rollout.Decide(rollout.Strategy{}, state, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Update)
	// Output: [a b c]
}

func ExamplePlan_LogValue() {
	plan, err := rollout.Decide(rollout.Strategy{}, rollout.State{Revision: "v2", Targets: []rollout.Target{{Name: "eu"}}}, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	logger.Info("decided", "plan", plan)
	// Output: level=INFO msg=decided plan.phase=Progressing plan.revision=v2 plan.summary="Progressing: 0 of 1 done, 1 updating." plan.updates=1 plan.update=[eu]
}

func ExampleTarget_window() {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	plan, err := rollout.Decide(rollout.Strategy{}, rollout.State{Revision: "v2", Targets: []rollout.Target{
		{Name: "shop", Assigned: "v1", Applied: "v1", Ready: true, NotBefore: now.Add(10 * time.Hour)},
	}}, now)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Phase, plan.Recheck.Sub(now))
	fmt.Println(plan.Explain("shop"))
	// Output:
	// Progressing 10h0m0s
	// shop waits: the window of shop opens at 2026-01-01T22:00:00Z (notBefore). To start it sooner, clear its NotBefore.
}

func ExampleStrategy_quorum() {
	strategy := rollout.Strategy{
		MaxUnavailableTotal: rollout.Count(1),
		Partitions:          []rollout.Partition{{Name: "zone-a", Names: []string{"etcd-0"}}},
	}
	// The first zone has passed, but its member is restarting.
	state := rollout.State{Revision: "v2", Passed: map[string]string{"zone-a": "v2"}, Targets: []rollout.Target{
		{Name: "etcd-0", Assigned: "v2", Applied: "v2"},
		{Name: "etcd-1", Assigned: "v1", Applied: "v1", Ready: true},
		{Name: "etcd-2", Assigned: "v1", Applied: "v1", Ready: true},
	}}
	plan, err := rollout.Decide(strategy, state, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Explain("etcd-1"))
	// Output: etcd-1 waits: 1 unavailable in all partitions, limit 1 (maxUnavailableTotal 1): etcd-0 (updating). maxUnavailableTotal: 2 would make room for one more.
}

func ExampleCount() {
	data, _ := json.Marshal(rollout.Strategy{MaxUnavailable: rollout.Count(3)})
	fmt.Println(string(data))
	// Output: {"maxUnavailable":3}
}

func ExamplePercent() {
	data, _ := json.Marshal(rollout.Strategy{MaxUnavailable: rollout.Percent(10)})
	fmt.Println(string(data))
	// Output: {"maxUnavailable":"10%"}
}
