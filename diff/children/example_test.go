package children_test

import (
	"fmt"
	"log"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

func ExampleDecide() {
	desired := []any{deployment("web", "web:2"), configMap("settings-2", "new")}
	live := []any{stored(deployment("web", "web:1")), stored(configMap("settings-1", "old")), stored(object("v1 Service", "admin"))}

	policy := children.Policy{Manager: "shop", Apply: true, Owner: "parent", Prune: []string{"ConfigMap", "Service"}}
	plan, err := children.Decide(policy, desired, live)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan)
	fmt.Println(plan.Summary())
	// Output:
	// Apply ConfigMap shop/settings-2: it does not exist
	// Apply Deployment shop/web: it differs from desired
	//     spec.template.spec.containers[name=app].image: "web:1" → "web:2"
	//     this restarts pods
	// Delete Service shop/admin: it is no longer desired
	// Wait ConfigMap shop/settings-1: it is no longer desired, but Deployment shop/web may have pods of an older template that use it
	// 2 Apply, 1 Delete, 1 Wait; restarts Deployment shop/web; deletes Service shop/admin
}

func ExampleWith() {
	desired := children.With(configMap("cluster-id", "newly drawn"), normalize.Initial("data.a"))
	live := stored(configMap("cluster-id", "drawn at first"))

	plan, err := children.Decide(children.Policy{Manager: "shop", Owner: "parent"}, []any{desired}, []any{live})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Steps[0])
	// Output: Keep ConfigMap shop/cluster-id
}

func ExampleStep_InPlace() {
	policy := children.Policy{Manager: "shop", Apply: true, Owner: "parent", Replace: []string{"Job.batch"}}
	plan, err := children.Decide(policy, []any{job("app:2")}, []any{stored(job("app:1"))})
	if err != nil {
		log.Fatal(err)
	}
	if write, ok := plan.Steps[0].InPlace(); ok {
		fmt.Println(plan.Steps[0].Action, "only if the server refuses a dry run of", write.Action)
	}
	// Output: Delete only if the server refuses a dry run of Apply
}
