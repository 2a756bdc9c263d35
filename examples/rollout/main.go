// Command rollout simulates an update of a small fleet with a canary, an offline device and a broken one.
// It draws the timeline by partition, and the explanation whenever the rollout is stuck.
package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/steady/steady/rollout"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	strategy := rollout.Strategy{
		MaxUnavailable:  rollout.Count(2),
		DeadlineSeconds: 180,
		Partitions: []rollout.Partition{
			{Name: "canary", Names: []string{"canary"}, SoakSeconds: 120},
			{Name: "shops", Names: []string{"shop-1", "shop-2", "shop-3", "shop-4", "shop-5"}},
			{Name: "depots", Manual: true},
		},
	}
	state := rollout.State{Revision: "v2", Targets: newFleet()}

	// What an operator does, in turn, on reading why the rollout is stuck.
	remedies := []func(){
		func() { strategy.Partitions[1].Tolerate = rollout.Count(1) },
		func() { state.Approved = map[string]string{"depots": state.Revision} },
	}

	fmt.Printf("%s\n\n", legend)
	start := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	for now := start; ; now = now.Add(time.Minute) {
		report(state.Targets, now)

		plan, err := rollout.Decide(strategy, state, now)
		if err != nil {
			return err
		}
		for _, name := range plan.Update {
			t := find(state.Targets, name)
			t.Assigned, t.AssignedAt, t.Failed = state.Revision, now, false
		}
		state.Passed = plan.Passed

		fmt.Println(now.Format("15:04"), draw(plan))
		switch plan.Phase {
		case rollout.PhaseProgressing:
		case rollout.PhaseDone:
			fmt.Printf("\n%s\n%s\n", plan, plan.Summary())
			return nil
		case rollout.PhaseStuck:
			i := slices.IndexFunc(plan.Targets, func(d rollout.Decision) bool { return d.Reason == rollout.ReasonWaiting })
			if i < 0 || len(remedies) == 0 {
				return fmt.Errorf("no remedy: %s", plan.Summary())
			}
			waiter := plan.Targets[i]
			fmt.Println(indent(strings.ReplaceAll(plan.Explain(waiter.Name), ". ", ".\n")))
			fmt.Println(indent("operator> " + waiter.Blocks[0].Fix))
			remedies[0]()
			remedies = remedies[1:]
		}
	}
}
