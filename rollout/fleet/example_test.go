package fleet_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/steady/steady/rollout/fleet"
)

func ExampleParse() {
	strategy, err := fleet.Parse([]byte(`
defaultNamespace: shop
rolloutStrategy:
  maxUnavailable: 10%
`))
	if err != nil {
		log.Fatal(err)
	}
	data, _ := json.Marshal(strategy)
	fmt.Println(string(data))
	// Output: {"maxUnavailable":"10%"}
}

func ExampleDecide() {
	result, err := fleet.Decide(fleet.Strategy{}, "new", []fleet.Target{
		{Name: "edge-0", Assigned: "old", Applied: "old", Ready: true},
		{Name: "edge-1", Assigned: "old", Applied: "old", Ready: true, Paused: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Update, result.States)
	// Output: [edge-0] map[edge-0:WaitApplied edge-1:OutOfSync]
}

func ExampleResult_Explain() {
	strategy, err := fleet.Parse([]byte("rolloutStrategy: {maxUnavailable: 10%}"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := fleet.Decide(strategy, "new", []fleet.Target{
		{Name: "edge-0", Assigned: "new", Applied: "old", Ready: true}, // offline
		{Name: "edge-1", Assigned: "old", Applied: "old", Ready: true},
		{Name: "edge-2", Assigned: "old", Applied: "old", Ready: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Explain("edge-1"))
	// Output: edge-1 (OutOfSync) waits: 1 unavailable fleet-wide, limit 1 (maxUnavailable 10% of 3): edge-0 (WaitApplied). maxUnavailable: 2 would start one more. Raising maxUnavailablePartitions would not help it.
}
