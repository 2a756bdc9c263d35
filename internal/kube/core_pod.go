package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// pod curates what holds for a Pod, but not for a template.
func pod(t *Table) {
	kind := t.at("core/v1.Pod")
	spec := kind.within("spec").
		defaults(`{"enableServiceLinks": true, "priority": 0, "preemptionPolicy": "PreemptLowerPriority"}`).
		flag(schema.ServerSet, "priority", "preemptionPolicy", "priorityClassName", "nodeName", "overhead",
			"serviceAccountName", "serviceAccount", "imagePullSecrets").
		flag(schema.ReadOnly, "ephemeralContainers").
		rewrite(dropHostPorts).
		rewrite(dropPodRequests).
		rewrite(dropAdmittedTolerations)
	for _, list := range []string{"containers", "initContainers"} {
		spec.within(list, "resources").rewrite(func(m value.Members) value.Members {
			return dropImplied(m, "requests", "limits")
		})
		spec.within(list).field("volumeMounts").Type.Elem = tokenItem(t.at("core/v1.Container").field("volumeMounts"))
	}
	spec.field("volumes").Type.Elem = tokenItem(spec.field("volumes"))
	kind.t.Resource.Complete = addLabelKeys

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

// narrowsNodes holds unless a pod's required node affinity changes by more than requirements appended to its terms.
func narrowsNodes(e schema.Edit) bool {
	terms := func(pod value.Value) []value.Value {
		return pod.Get("spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items()
	}
	same := func(a, b value.Value) bool {
		return a.Get("key").Text() == b.Get("key").Text() && a.Get("operator").Text() == b.Get("operator").Text() &&
			slices.Equal(texts(a.Get("values")), texts(b.Get("values")))
	}
	extends := func(from, to value.Value) bool {
		return from.Len() <= to.Len() && slices.EqualFunc(from.Items(), to.Items()[:from.Len()], same)
	}
	return len(terms(e.Old)) == 0 || slices.EqualFunc(terms(e.Old), terms(e.New), func(from, to value.Value) bool {
		return extends(from.Get("matchExpressions"), to.Get("matchExpressions")) && extends(from.Get("matchFields"), to.Get("matchFields"))
	})
}

// tokenItem describes the items of a list to which admission adds the service account's token.
func tokenItem(list *schema.Field) *schema.Field {
	item := *list.Type.Elem
	item.ServerSetIf = func(v value.Value) bool { return strings.HasPrefix(v.Get("name").Text(), "kube-api-access-") }
	return &item
}

// dropHostPorts undoes the default by which a pod on the host's network has its container ports as host ports.
func dropHostPorts(m value.Members) value.Members {
	if !m.Get("hostNetwork").Bool() {
		return m
	}
	drop := func(port value.Value) value.Value {
		if sameNumber(port.Get("hostPort"), port.Get("containerPort")) {
			return without(port, "hostPort")
		}
		return port
	}
	for _, list := range []string{"containers", "initContainers"} {
		m = m.Set(list, mapItems(m.Get(list), func(container value.Value) value.Value {
			if container.Get("ports").Len() == 0 {
				return container
			}
			return container.With(mapItems(container.Get("ports"), drop), "ports")
		}))
	}
	return m
}

// dropAdmittedTolerations removes the two tolerations that admission gives a pod with none for those taints.
func dropAdmittedTolerations(m value.Members) value.Members {
	list := m.Get("tolerations")
	if list.Len() == 0 {
		return m
	}
	return m.Set("tolerations", list.WithItems(ownTolerations(list)))
}

func admittedTaints() [2]string {
	return [...]string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}
}

// covers tells the tolerations beside which admission adds none for a taint.
func covers(taint string) func(toleration value.Value) bool {
	return func(t value.Value) bool {
		key := t.Get("key").Text()
		return (key == taint || key == "") && toleratesEviction(t)
	}
}

func ownTolerations(list value.Value) []value.Value {
	items := list.Items()
	for _, taint := range admittedTaints() {
		i := slices.IndexFunc(items, covers(taint))
		if i < 0 || slices.ContainsFunc(items[i+1:], covers(taint)) {
			continue
		}
		seconds, _ := items[i].Get("tolerationSeconds").Int()
		if seconds == 300 && identify(items[i]) == admitted(taint) {
			items = slices.Delete(items, i, i+1)
		}
	}
	return items
}

func admitted(taint string) [4]string { return [...]string{taint, "Exists", "", "NoExecute"} }

// identify returns all of a toleration but its time.
func identify(t value.Value) [4]string {
	return [...]string{t.Get("key").Text(), t.Get("operator").Text(), t.Get("value").Text(), t.Get("effect").Text()}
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
