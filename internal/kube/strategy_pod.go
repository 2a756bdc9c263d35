package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// podStrategy models ValidatePodUpdate, in pkg/apis/core/validation, and what the admission plugins
// Priority, RuntimeClass and ServiceAccount add to a new pod.
func podStrategy(t *Table) {
	kind := t.at("core/v1.Pod").strategy(schema.Strategy{PrepareDesired: completePod})
	spec := kind.within("spec").
		flag(schema.ServerSet, "priority", "preemptionPolicy", "priorityClassName", "nodeName", "overhead",
									"serviceAccountName", "serviceAccount", "imagePullSecrets").
		flag(schema.Allocated, "priority", "preemptionPolicy"). // they follow from the class, and admission keeps them
		flag(schema.ReadOnly, "ephemeralContainers").
		edit("volumes", holdsToken)
	spec.within("containers").edit("volumeMounts", holdsToken)
	spec.within("initContainers").edit("volumeMounts", holdsToken)

	gated := func(e schema.Edit) bool { return e.Old.Get("spec", "schedulingGates").Len() > 0 }
	kind.immutable("spec").
		mutable("spec.containers.image", "spec.initContainers.image").
		immutableWhen(func(e schema.Edit) bool { return isSet(e.To) }, "spec.schedulingGates").
		immutableWhen(func(e schema.Edit) bool { return !gated(e) || isSet(e.From) }, "spec.nodeSelector").
		immutableWhen(func(e schema.Edit) bool { return !gated(e) || !narrowsNodes(e) }, "spec.affinity.nodeAffinity").
		immutableWhen(schema.Once(dropsToleration), "spec.tolerations").
		immutableWhen(func(e schema.Edit) bool {
			from, had := e.From.Int()
			to, has := e.To.Int()
			return had && (!has || to > from)
		}, "spec.activeDeadlineSeconds")
}

func completePod(desired, live value.Value) (completed value.Value, needed bool) {
	desired, needsKeys := addLabelKeys(desired, live)
	desired, needsResources := addPodResources(desired, live)
	return desired, needsKeys || needsResources
}

// holdsToken marks a list to which admission adds the service account's token.
func holdsToken(list *schema.Field) {
	item := *list.Type.Elem
	item.ServerSetIf = func(v value.Value) bool { return strings.HasPrefix(v.Get("name").Text(), "kube-api-access-") }
	list.Type.Elem = &item
}

// narrowsNodes holds unless a pod's required node affinity changes by more than requirements appended to its terms.
func narrowsNodes(e schema.Edit) bool {
	terms := func(pod value.Value) []value.Value {
		return pod.Get("spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items()
	}
	extends := func(from, to value.Value) bool {
		return from.Len() <= to.Len() && slices.EqualFunc(from.Items(), to.Items()[:from.Len()], sameRequirement)
	}
	return len(terms(e.Old)) == 0 || slices.EqualFunc(terms(e.Old), terms(e.New), func(from, to value.Value) bool {
		return extends(from.Get("matchExpressions"), to.Get("matchExpressions")) && extends(from.Get("matchFields"), to.Get("matchFields"))
	})
}

// sameRequirement compares two requirements of a node selector as the server does, to which the order of values counts.
func sameRequirement(a, b value.Value) bool {
	return a.Get("key").Text() == b.Get("key").Text() && a.Get("operator").Text() == b.Get("operator").Text() &&
		slices.Equal(texts(a.Get("values")), texts(b.Get("values")))
}

// dropsToleration holds when an old toleration is gone, and admission would not add it again.
// A pod may gain some, and change their times.
func dropsToleration(e schema.Edit) bool {
	kept, tolerations := map[[4]string]bool{}, e.New.Get("spec", "tolerations").Items()
	for _, taint := range admittedTaints() {
		kept[admitted(taint)] = !slices.ContainsFunc(tolerations, covers(taint))
	}
	for _, t := range tolerations {
		kept[identify(t)] = true
	}
	return slices.ContainsFunc(e.Old.Get("spec", "tolerations").Items(), func(t value.Value) bool { return !kept[identify(t)] })
}
