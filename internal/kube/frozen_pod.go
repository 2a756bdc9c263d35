package kube

import (
	"slices"

	"github.com/steady/steady/internal/value"
)

// pod curates what holds for a Pod, but not for a template.
func pod(t *Table) {
	spec := t.at("core/v1.Pod").within("spec").
		defaults(`{"enableServiceLinks": true, "priority": 0, "preemptionPolicy": "PreemptLowerPriority"}`).
		rewrite(dropHostPorts).
		rewrite(dropPodRequests).
		rewrite(dropAdmittedTolerations)
	for _, list := range []string{"containers", "initContainers"} {
		spec.within(list, "resources").rewrite(func(m value.Members) value.Members {
			return dropImplied(m, "requests", "limits")
		})
	}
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
