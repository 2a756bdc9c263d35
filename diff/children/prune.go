package children

import (
	"fmt"
	"slices"
	"sync"

	"github.com/steady/steady/condition/health"
)

// usedByPods lists the kinds that a pod needs to start, also when it starts again.
var usedByPods = []groupKind{{"", "ConfigMap"}, {"", "Secret"}, {"", "ServiceAccount"}, {"", "PersistentVolumeClaim"}}

// prune returns the steps for our objects that are no longer desired. It takes the steps for f.wanted, in that order.
func (p *Policy) prune(f family, decided []placed) (steps []placed) {
	unsettled := sync.OnceValue(func() *object { return unsettledWorkload(f.wanted, decided) })
	for _, o := range f.unwanted {
		if !o.isControlledBy(p.Owner) || !slices.Contains(p.Prune, o.groupKind.String()) || o.isBeingDeleted() {
			continue
		}
		step := o.step(Delete, "it is no longer desired")
		if slices.Contains(usedByPods, o.groupKind) && unsettled() != nil {
			step = o.step(Wait, fmt.Sprintf("it is no longer desired, but pods may use it until %v is unchanged and ready", unsettled().identity))
		}
		step.UID, step.ResourceVersion = o.version()
		steps = append(steps, place(step, o, true))
	}
	return steps
}

// unsettledWorkload returns the first desired workload, in the plan's order, that may have pods of an earlier spec.
func unsettledWorkload(wanted []child, decided []placed) *object {
	var unsettled []placed
	for i, d := range decided {
		if d.stage == workloads && (d.step.Action != Keep || !isReady(wanted[i].live)) {
			unsettled = append(unsettled, d)
		}
	}
	if len(unsettled) == 0 {
		return nil
	}
	return slices.MinFunc(unsettled, placed.compare).object
}

func isReady(o *object) bool {
	verdict, err := health.Of(o.given)
	return err == nil && verdict.State == health.Ready
}
