package selector

import (
	"fmt"
	"maps"
	"slices"
)

// Identity is the only input to a child's name and selector. Distinct identities have distinct names and disjoint
// selectors. Any strings will do, but they must describe the child, and never its current owner.
type Identity struct {
	App       string // what runs, such as "fluent-bit"
	Instance  string // which installation: usually the name of the resource that defines the child
	Component string // its role there, such as "agent"
}

// workloadLimit is the tightest limit on a workload's name: CronJobs and StatefulSets add a suffix of 11 bytes
// and put the result in a label.
const workloadLimit = 52

// Name returns Name(52, Instance, App, Component), which suits every kind of workload and a Service.
func (id Identity) Name() string { return Name(workloadLimit, id.Instance, id.App, id.Component) }

// Selector returns a new map with the keys app.kubernetes.io/name, app.kubernetes.io/instance and
// app.kubernetes.io/component, each through [Value]. An empty field still has its key: without it, the selector
// would match the pods of other identities.
func (id Identity) Selector() Labels {
	return Labels{
		"app.kubernetes.io/name":      Value(id.App),
		"app.kubernetes.io/instance":  Value(id.Instance),
		"app.kubernetes.io/component": Value(id.Component),
	}
}

// Labels returns a new map of the extra labels and [Identity.Selector]. Later extras win over earlier ones, and the
// identity's keys win over all. The extras are not validated.
func (id Identity) Labels(extra ...Labels) Labels {
	labels := Labels{}
	for _, l := range extra {
		maps.Copy(labels, l)
	}
	maps.Copy(labels, id.Selector())
	return labels
}

// Adoption is how to keep an existing workload. The caller copies the live selector verbatim: the API server refuses
// even an equivalent spelling of it.
type Adoption struct {
	// Labels are for the pod template. They satisfy the live selector.
	Labels Labels
	// Service selects the pods of the live template and of the new one, and none that the live selector would not.
	// It is nil if equalities cannot do that, as when the live selector needs a label to be absent.
	Service Labels
	// Pinned lists, sorted, the identity's keys whose value the live selector changed or removed.
	Pinned []string
}

// Adopt returns the labels with which id can take over a workload that has the given selector and pod template
// labels. They are id.Labels(extra...), except that each key that live names keeps its value, or its absence, from
// liveTemplate. It is an error if liveTemplate does not satisfy live, or if the resulting labels are invalid.
func (id Identity) Adopt(live Selector, liveTemplate Labels, extra ...Labels) (Adoption, error) {
	if !live.Matches(liveTemplate) {
		return Adoption{}, fmt.Errorf("selector: the live template's labels do not satisfy the live selector %s",
			quote(live.String()))
	}
	a := Adoption{Labels: id.Labels(extra...)}
	kept := Labels{}
	for _, t := range live.terms {
		if value, ok := liveTemplate[t.key]; ok {
			a.Labels[t.key], kept[t.key] = value, value
		} else {
			delete(a.Labels, t.key)
		}
	}
	if err := Validate(a.Labels); err != nil {
		return Adoption{}, err
	}
	if service, err := fromService(kept); err == nil && len(kept) > 0 && live.Subsumes(service) {
		a.Service = kept
	}
	for key, want := range id.Selector() {
		if got, ok := a.Labels[key]; !ok || got != want {
			a.Pinned = append(a.Pinned, key)
		}
	}
	slices.Sort(a.Pinned)
	return a, nil
}
