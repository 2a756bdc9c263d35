package children

import (
	"slices"

	"github.com/steady/steady/normalize"
)

// Decide returns a step for each desired object, and for each live one that is to be pruned.
//
// An object is typed, unstructured, an apply configuration or decoded JSON, and a desired one
// may be a [Child]. It is known by its group, kind, namespace and name. One of a custom Go type
// needs its apiVersion and kind, or a [normalize.CRD] rule. Live has every desired object that
// exists, whoever controls it, and every input of [RestartOnChange]. It may have others; of two with one name the first counts.
//
// An object that another controls is never written or deleted. A workload is not created, and its pod template is not
// changed, while a desired ConfigMap or Secret that it names differs from live, or a desired PVC or service account is missing.
// [Planner.Prune] says when an object is pruned.
//
// An object is replaced only for diff.RemedyReplace or diff.RemedyOrphan, and if its kind is in
// Policy.Replace. Each write of such a kind, other than a Secret, records digests of desired in annotations.
// An immutable difference is left as it is if desired has not changed there since, and no other manager has made it.
//
// A child that cannot be judged is refused, and nothing is then pruned. It is an error if an object has no kind or
// name, if two desired ones have the same, or if one has no controller reference to Policy.Owner. With an error the plan is empty.
func Decide(p Policy, desired, live []any, rules ...normalize.Rule) (Plan, error) {
	planner, err := NewPlanner(p, desired, live, rules...)
	if err != nil {
		return Plan{}, err
	}
	planner.isOffline = true
	steps := slices.Grow([]Step(nil), len(desired))
	var removals []Step
	for _, i := range planner.Order() {
		if step := planner.Step(i); step.Action == Delete {
			removals = append(removals, step)
		} else {
			steps = append(steps, step)
		}
	}
	return Plan{append(steps, inOrderOfRemoval(append(removals, planner.Prune()...))...)}, nil
}
