package children

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/steady/steady/internal/value"
)

// Prune returns a step for each child of a kind in Policy.Prune that is no longer desired, and not retained.
// What neither Manager nor one of Formerly has written is no child, and gets no step.
//
// A Namespace or CRD may first get a Patch. Otherwise the step is a Delete, or a Wait that says which of these does not hold yet:
//
//   - No child was held, and each could be judged.
//   - For a ConfigMap, Secret, PVC or service account: no live or desired pod template names it, and the status of
//     each workload in its namespace shows that no pod of an older template is left.
//   - For a binding, or its role: no service account that it names is still waiting to be pruned.
//   - For a Deployment, StatefulSet or DaemonSet: each desired one of its kind that is newer or missing is Ready or has
//     an available pod, unless that one needs its PVC or host port.
//   - For a workload, and what it uses: the custom resources that are being pruned have gone.
//   - For a CRD: no object of its kind is desired or exists.
//   - For a Namespace: nothing in it is desired or retained, the other children in it have gone, and it has no pod or PVC.
//
// Only the server knows what exists, so the last two end in a Wait with [Step.Unless].
func (p *Planner) Prune() []Step {
	return p.prune(false, func(*object) bool { return true })
}

// Cleanup is [Planner.Prune] for an owner that is being deleted. It returns a step for each child outside
// the owner's namespace, desired or not. Once there is none, the finalizer can go.
//
// It leaves retained children, CRDs and Namespaces, and everything if the owner was deleted with orphan propagation.
// To tell that, it first asks by a Reread for a child that had the owner reference. If there was none, it leaves PVCs and volumes.
func (p *Planner) Cleanup() []Step {
	outside := &Planner{policy: p.policy, ownerLabel: p.ownerLabel, others: maps.Clone(p.others)}
	for i := range p.children {
		if live := p.children[i].live; live != nil {
			outside.others[live.Ref] = live
		}
	}
	// The others go only after the owner, so nothing may wait for them.
	maps.DeleteFunc(outside.others, func(ref Ref, o *object) bool { return !p.isOutside(ref) || !p.isOurs(o) })
	for _, o := range outside.others {
		for _, witness := range namedIn(o, witnessAnnotation) {
			switch live := p.live(witness.Ref); {
			case !p.seen[witness.Ref]:
				return []Step{witness.step(Reread, "it shows how its owner was deleted")}
			case live != nil && !live.hasController() && live.label(OwnerLabel) == "" && (p.wasWrittenByUs(live) || !live.hasManagedFields()):
				return nil
			}
		}
	}
	return outside.prune(true, func(o *object) bool {
		r := o.builtIn()
		return !o.isContainer() && (r == nil || r.Holds == "" || o.annotation(witnessAnnotation) != "")
	})
}

// pruner decides on the unwanted children in the order of removal, so each can wait for those before it.
type pruner struct {
	*Planner
	isCleanup bool
	remaining []*object    // the owner's live objects that are not desired
	waits     map[Ref]hold // of those that have been decided
	finalized *object      // a custom resource that is being pruned
	usage     *usage       // made on first use
}

// A hold is a reason not to delete an object yet.
type hold struct {
	why  string // follows "it is no longer desired, but"
	poll bool
}

func (p *Planner) prune(isCleanup bool, mayGo func(*object) bool) (steps []Step) {
	pr := pruner{Planner: p, isCleanup: isCleanup, waits: map[Ref]hold{}}
	for _, o := range p.others {
		if p.isOurs(o) || !isCleanup && p.isLabelled(o) {
			pr.remaining = append(pr.remaining, o)
		}
	}
	slices.SortFunc(pr.remaining, func(a, b *object) int {
		return cmp.Or(cmp.Compare(decisionOrder(a), decisionOrder(b)), compareByStage(a.Ref, b.Ref))
	})
	for _, o := range pr.remaining {
		isChild := !o.hasManagedFields() || p.wasWrittenByUs(o)
		if isChild && p.isOurs(o) && p.policy.prunes(o.groupKind()) && mayGo(o) {
			steps = append(steps, pr.step(o))
		}
	}
	return inOrderOfRemoval(steps)
}

// decisionOrder puts first what others wait for.
func decisionOrder(o *object) int {
	switch {
	case o.builtIn() == nil:
		return 0
	case o.hasTemplate():
		return 1
	case bindingLinks[o.groupKind()] != nil:
		return 3
	case o.Group == rbacGroup:
		return 4
	}
	return 2
}

func (p *pruner) step(o *object) Step {
	if o.builtIn() == nil && p.finalized == nil {
		p.finalized = o
	}
	if !o.hasManagedFields() && !p.guesses(o) && !o.isBeingDeleted() {
		p.waits[o.Ref] = hold{poll: true}
		return o.step(Reread, lacksManagedFields)
	}
	if patch, due := p.markContainer(o); due {
		return patch
	}
	step := o.step(Delete, "it is no longer desired")
	if p.isCleanup {
		step.Why = "its owner is being deleted"
	}
	if h := p.hold(o); h.why != "" {
		wait := o.step(Wait, step.Why+", but "+h.why)
		p.waits[o.Ref], wait.Poll = h, h.poll
		return wait
	}
	if unless := p.contents(o); len(unless) > 0 {
		step = step.heldBack(step.Why+", but it may not be empty", true)
		step.Unless = unless
	}
	return step
}

// markContainer records on an unwanted Namespace or CRD that a retained child has come to be in it.
func (p *pruner) markContainer(o *object) (_ Step, due bool) {
	c := &child{desired: *o, live: o}
	if holds := p.retainedIn(c); holds == "" || holds == marksOf(o).holds || o.isBeingDeleted() {
		return Step{}, false
	}
	return c.patch(p.markPatch(&draft{child: c, marks: p.marks(c)})), true
}

func (p *pruner) hold(o *object) hold {
	switch kind := o.groupKind(); {
	case o.isBeingDeleted():
		return hold{"it is still being deleted", true}
	case p.uses().isIncomplete:
		return hold{why: "nothing is pruned until every child is in place"}
	case p.uses().isNamed(o):
		return p.uses().named[o.Ref]
	case o.builtIn() == nil:
		return p.holdForUsers(o)
	case o.isContainer():
		return p.holdContainer(o)
	case o.hasTemplate():
		return cmp.Or(p.holdForFinalizers(), p.holdForSuccessor(o))
	case kind.group == rbacGroup:
		return p.holdRights(o)
	case kind == serviceKind:
		return p.holdService(o)
	}
	return p.holdForUsers(o)
}

// holdForFinalizers keeps what may be the controller of a custom resource.
func (p *pruner) holdForFinalizers() hold {
	if p.finalized == nil {
		return hold{}
	}
	return hold{fmt.Sprintf("%v must go first, and may need it to remove a finalizer", p.finalized.Ref), true}
}

// finalizers returns the unwanted workloads that are kept for a custom resource's sake.
func (p *pruner) finalizers() []*object {
	if p.finalized == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.remaining), func(o *object) bool {
		_, waits := p.waits[o.Ref]
		return !waits || !o.hasTemplate()
	})
}

func (p *pruner) holdService(service *object) hold {
	if slices.ContainsFunc(p.finalizers(), service.selectsPodsOf) {
		return p.holdForFinalizers()
	}
	return hold{}
}

// holdRights keeps a binding while an account that it names waits, and a role while its binding does.
func (p *pruner) holdRights(o *object) hold {
	for _, subject := range o.references(bindingLinks) {
		if subject.groupKind() != accountKind {
			continue
		}
		if h, waits := p.waits[subject.Ref]; waits && !p.others[subject.Ref].isBeingDeleted() {
			return hold{fmt.Sprintf("%v, which it names, is still in use", subject.Ref), h.poll}
		}
		if slices.ContainsFunc(p.finalizers(), func(w *object) bool { return slices.Contains(w.podReferences(), subject) }) {
			return p.holdForFinalizers()
		}
	}
	for _, binding := range p.remaining {
		if h, waits := p.waits[binding.Ref]; waits && slices.Contains(binding.references(bindingLinks), reference{Ref: o.Ref}) {
			return hold{fmt.Sprintf("%v, which names it, has not gone", binding.Ref), h.poll}
		}
	}
	return hold{}
}

// holdContainer keeps a Namespace or a CRD for what is known to be in it.
func (p *pruner) holdContainer(o *object) hold {
	if o.contains(p.policy.OwnerName) {
		return hold{why: "the owner would go with it"}
	}
	for i := range p.children {
		if ref := p.children[i].desired.Ref; o.contains(ref) {
			return hold{why: fmt.Sprintf("%v is desired, and would go with it", ref)}
		}
	}
	for _, other := range p.remaining {
		switch {
		case !o.contains(other.Ref):
		case p.isOurs(other):
			return hold{fmt.Sprintf("%v has not gone", other.Ref), true}
		default:
			return hold{fmt.Sprintf("%v is retained, and would go with it", other.Ref), true}
		}
	}
	return hold{}
}

// contents returns the queries that must find nothing before a Namespace or a CRD is deleted.
func (p *pruner) contents(o *object) (queries []Query) {
	switch o.groupKind() {
	case namespaceKind:
		queries = []Query{{"v1", podKind.kind, o.Name, ""}, {"v1", pvcKind.kind, o.Name, ""}}
		for _, held := range namedIn(o, holdsAnnotation) {
			queries = append(queries, Query{held.apiVersion, held.Kind, o.Name, OwnerLabel + ",!" + OwnerUIDLabel})
		}
	case crdKind:
		// Any version that is served lists all objects. With none, the query fails, and the CRD stays.
		spec := o.whole.Get("spec")
		version := spec.Get("versions").Index(0).Get("name").Text()
		visit(spec, []string{"versions"}, func(v value.Value) {
			if v.Get("served").Bool() {
				version = v.Get("name").Text()
			}
		})
		queries = []Query{{APIVersion: spec.Get("group").Text() + "/" + version, Kind: spec.Get("names", "kind").Text()}}
	}
	return slices.Compact(queries)
}
