package health_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/health"
)

func ExampleOf() {
	// A controller would pass its *appsv1.Deployment.
	deployment := json.RawMessage(`{
		"apiVersion": "apps/v1", "kind": "Deployment",
		"metadata": {"namespace": "shop", "name": "web", "generation": 2},
		"spec": {"replicas": 3},
		"status": {"observedGeneration": 2, "replicas": 3, "updatedReplicas": 3, "availableReplicas": 2}
	}`)

	verdict, err := health.Of(deployment)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s is %s: %s\n", verdict.Object, verdict.State, verdict.Message)
	// Output: Deployment shop/web is Progressing: 2 of 3 pods are available
}

func ExampleProbe() {
	database := json.RawMessage(`{
		"apiVersion": "example.com/v1", "kind": "Database", "metadata": {"name": "orders"},
		"status": {"conditions": [{"type": "Available", "status": "True"}]}
	}`)

	probe := health.Probe{Group: "example.com", Kind: "Database", Ready: "Available", Failed: "Degraded"}
	verdict, err := health.Of(database, probe)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.State)
	// Output: Ready
}

func ExampleProbe_phase() {
	queue := json.RawMessage(`{
		"apiVersion": "example.com/v1", "kind": "Queue", "metadata": {"name": "orders"},
		"status": {"phase": "Resizing"}
	}`)

	probe := health.Probe{
		Group: "example.com", Kind: "Queue",
		Phase: "status.phase", ReadyPhase: "Running|Idle", FailedPhase: "Broken",
	}
	verdict, err := health.Of(queue, probe)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", verdict.State, verdict.Message)
	// Output: Progressing: status.phase is "Resizing"
}

func ExampleWorst() {
	verdicts := []health.Verdict{{Object: "Service web", State: health.Ready}}
	for i := range 5 {
		verdicts = append(verdicts, health.Verdict{Object: fmt.Sprint("Pod web-", i), State: health.Failed, Message: "it has failed"})
	}

	worst := health.Worst(verdicts...)
	fmt.Println(worst.State)
	fmt.Println(worst.Message)
	// Output:
	// Failed
	// Pod web-0, Pod web-1, Pod web-2 and 2 more: it has failed
}

func ExampleVerdict_Err() {
	conditions := condition.MustDefine(condition.Definition{
		Type: "Ready", Reason: "Serving", Checks: []string{"ChildUnhealthy"}, Reasons: []string{"Progressing"},
	})
	m := conditions.NewMachine()
	for _, state := range []health.State{health.Progressing, health.Failed, health.Unknown, health.Ready} {
		verdicts := []health.Verdict{{Object: "Job migrate", State: state, Message: "see its pods"}}
		if _, err := m.Report("Ready", "ChildUnhealthy", health.Worst(verdicts...).Err()); err != nil {
			log.Fatal(err)
		}
		c := m.Conditions()[0]
		fmt.Printf("%s %s %q\n", c.Status, c.Reason, c.Message)
	}
	// Output:
	// False Progressing "Job migrate: see its pods"
	// False ChildUnhealthy "Job migrate: see its pods"
	// Unknown Undetermined "Job migrate: see its pods"
	// True Serving ""
}
