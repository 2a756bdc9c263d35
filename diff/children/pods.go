package children

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/internal/value"
)

// What pruning knows about pods. It goes by the status of workloads, and reads no pod.

// usage says what the owner's objects still use.
type usage struct {
	isIncomplete bool
	named        map[Ref]hold    // by a live or desired object
	oldPods      map[string]hold // by namespace: a workload may have pods of a template that is no longer known
	statefulSets []*object
}

func (p *pruner) uses() *usage {
	if p.usage != nil {
		return p.usage
	}
	u := &usage{named: map[Ref]hold{}, oldPods: map[string]hold{}}
	wanted := make([]*child, len(p.children))
	for i := range p.children {
		wanted[i] = &p.children[i]
	}
	slices.SortFunc(wanted, func(a, b *child) int { return compareByStage(a.desired.Ref, b.desired.Ref) })
	for _, c := range wanted {
		u.isIncomplete = u.isIncomplete || c.holdsPruning
		poll := !p.isWatched(c)
		u.add(&c.desired, poll)
		if c.live != nil {
			u.add(c.live, poll)
		}
		if c.first != nil && c.first != c.live { // its pods do not go at once
			u.add(c.first, true)
		}
		if c.live != nil && (c.isGated || c.Paused) {
			u.name(c.live, poll, slices.Concat(c.live.references(bindingLinks), c.live.references(serviceLinks)))
		}
		if p.mayHaveOldPods(c) {
			u.addOldPods(&c.desired, poll)
		}
	}
	for _, o := range p.remaining {
		if !o.hasTemplate() { // an account or an Ingress that goes takes its references along
			continue
		}
		if u.add(o, true); !p.isCleanup && hasOldPods(o) {
			u.addOldPods(o, true)
		}
	}
	p.usage = u
	return u
}

func (u *usage) add(user *object, poll bool) {
	u.name(user, poll, slices.Concat(user.podReferences(), user.references(usageLinks)))
	if user.groupKind() == statefulSetKind {
		u.statefulSets = append(u.statefulSets, user)
	}
}

func (u *usage) name(user *object, poll bool, references []reference) {
	for _, r := range references {
		if _, known := u.named[r.Ref]; !known {
			u.named[r.Ref] = hold{user.String() + " still names it", poll}
		}
	}
}

func (u *usage) isNamed(o *object) bool {
	_, ok := u.named[o.Ref]
	return ok
}

func (u *usage) addOldPods(workload *object, poll bool) {
	why := fmt.Sprintf("%v may have pods of an older template that use it", workload.Ref)
	if workload.builtIn() == nil {
		why += ", until it is Ready; a health.Probe can say how to read that"
	}
	for _, namespace := range []string{workload.Namespace, ""} { // any pod may use a PriorityClass
		u.oldPods[namespace] = cmp.Or(u.oldPods[namespace], hold{why, poll})
	}
}

// holdForUsers keeps an object that a pod may need to start, also when it starts again.
func (p *pruner) holdForUsers(o *object) hold {
	u := p.uses()
	if i := slices.IndexFunc(u.statefulSets, func(set *object) bool { return set.makesPVC(o.Ref) }); i >= 0 {
		return hold{fmt.Sprintf("%v gives it to one of its pods", u.statefulSets[i].Ref), true}
	}
	if slices.ContainsFunc(podLinks, func(l link) bool { return l.to == o.groupKind() }) {
		return u.oldPods[o.Namespace]
	}
	return hold{}
}

// oldPods says for each kind whether the status of a workload allows for pods of an older template.
// The pods of a Job or a Pod never differ from its template.
var oldPods = map[groupKind]func(spec, status value.Value, generation int64) bool{
	deploymentKind: func(_, status value.Value, _ int64) bool {
		return number(status, "updatedReplicas") < number(status, "replicas")+number(status, "terminatingReplicas")
	},
	statefulSetKind: func(spec, status value.Value, _ int64) bool {
		// Below a partition, even a new pod gets the old template.
		isPartitioned := number(spec, "updateStrategy", "rollingUpdate", "partition") > 0
		return number(status, "updatedReplicas") < number(status, "replicas") ||
			isPartitioned && status.Get("currentRevision").Text() != status.Get("updateRevision").Text()
	},
	daemonSetKind: func(_, status value.Value, _ int64) bool {
		return number(status, "updatedNumberScheduled") < number(status, "currentNumberScheduled")+number(status, "numberMisscheduled")
	},
	replicaSetKind:  keepsItsPods,
	replicationKind: keepsItsPods,
	cronJobKind:     func(_, status value.Value, _ int64) bool { return status.Get("active").Len() > 0 },
}

// keepsItsPods is for the kinds that replace no pod, and do not say which template each has.
func keepsItsPods(_, status value.Value, generation int64) bool {
	return generation > 1 && number(status, "replicas") > 0
}

func hasOldPods(live *object) bool {
	test, generation := oldPods[live.groupKind()], number(live.metadata, "generation")
	status := live.whole.Get("status")
	isUnseen := live.groupKind() != cronJobKind && number(status, "observedGeneration") < max(generation, 1)
	return test != nil && (isUnseen || test(live.whole.Get("spec"), status, generation))
}

func (p *Planner) mayHaveOldPods(c *child) bool {
	switch {
	case !c.desired.hasTemplate():
		return false
	case c.desired.builtIn() == nil:
		return c.live != nil && (c.wasWritten || c.action != Keep && !c.isGated || p.health(c).State != health.Ready)
	case oldPods[c.desired.groupKind()] == nil:
		return false
	case c.live == nil:
		// The pods of a StatefulSet outlast it while it is replaced.
		return !c.isGated || c.desired.groupKind() == statefulSetKind
	}
	return c.action != Keep && !c.isGated || hasOldPods(c.live)
}

// holdForSuccessor keeps a workload until one that may be taking its place can serve.
func (p *pruner) holdForSuccessor(old *object) hold {
	if !old.groupKind().rolls() {
		return hold{}
	}
	var awaited []*child
	for i := range p.children {
		if c := &p.children[i]; c.desired.groupKind() == old.groupKind() && c.mayBeNewerThan(old) && !p.serves(c) && !competes(&c.desired, old) {
			awaited = append(awaited, c)
		}
	}
	if len(awaited) == 0 {
		return hold{}
	}
	c := slices.MinFunc(awaited, func(a, b *child) int { return compareByStage(a.desired.Ref, b.desired.Ref) })
	return hold{fmt.Sprintf("%v, which may be taking its place, has no available pod yet", c.desired.Ref), !p.isWatched(c)}
}

func (c *child) mayBeNewerThan(old *object) bool {
	if c.live == nil || c.first == nil {
		return true
	}
	// These times are in UTC, and so sort as text.
	if order := cmp.Compare(c.live.metadata.Get("creationTimestamp").Text(), old.metadata.Get("creationTimestamp").Text()); order != 0 {
		return order > 0
	}
	return c.memory.CreatedIn == 0 || old.createdIn == 0 || c.memory.CreatedIn > old.createdIn
}

func (p *Planner) serves(c *child) bool {
	if c.live == nil || c.live.isBeingDeleted() {
		return false
	}
	status := c.live.whole.Get("status")
	return number(status, "availableReplicas")+number(status, "numberAvailable") > 0 || p.health(c).State == health.Ready
}

// competes reports whether a workload needs a PVC or a host port of another, and so cannot start beside it.
func competes(next, old *object) bool {
	held, ports := old.podReferences(), old.hostPorts()
	return slices.ContainsFunc(next.podReferences(), func(r reference) bool {
		return r.groupKind() == pvcKind && (slices.Contains(held, r) || old.makesPVC(r.Ref))
	}) || slices.ContainsFunc(next.hostPorts(), func(port string) bool { return slices.Contains(ports, port) })
}
