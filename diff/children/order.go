package children

import (
	"cmp"
	"slices"
	"strings"
)

// stage is when a kind is written. What an object needs comes before it.
type stage int

const (
	definitions stage = iota
	accounts
	bindings
	configuration
	services
	workloads
	rest
	webhooks // last, since they could refuse the writes that start their own server
)

var stages = map[groupKind]stage{
	{"apiextensions.k8s.io", "CustomResourceDefinition"}: definitions,
	{"", "Namespace"}: definitions,

	{"", "ServiceAccount"}:                              accounts,
	{"rbac.authorization.k8s.io", "ClusterRole"}:        accounts,
	{"rbac.authorization.k8s.io", "Role"}:               accounts,
	{"rbac.authorization.k8s.io", "ClusterRoleBinding"}: bindings,
	{"rbac.authorization.k8s.io", "RoleBinding"}:        bindings,

	{"", "ConfigMap"}:                      configuration,
	{"", "Secret"}:                         configuration,
	{"", "LimitRange"}:                     configuration,
	{"", "ResourceQuota"}:                  configuration,
	{"", "PersistentVolume"}:               configuration,
	{"", "PersistentVolumeClaim"}:          configuration,
	{"node.k8s.io", "RuntimeClass"}:        configuration,
	{"scheduling.k8s.io", "PriorityClass"}: configuration,
	{"storage.k8s.io", "StorageClass"}:     configuration,

	{"", "Service"}: services,

	{"", "Pod"}:                   workloads,
	{"", "ReplicationController"}: workloads,
	{"apps", "DaemonSet"}:         workloads,
	{"apps", "Deployment"}:        workloads,
	{"apps", "ReplicaSet"}:        workloads,
	{"apps", "StatefulSet"}:       workloads,
	{"batch", "CronJob"}:          workloads,
	{"batch", "Job"}:              workloads,

	{"admissionregistration.k8s.io", "MutatingAdmissionPolicy"}:          webhooks,
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"}:   webhooks,
	{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}:     webhooks,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"}:        webhooks,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"}: webhooks,
	{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}:   webhooks,
	{"apiregistration.k8s.io", "APIService"}:                             webhooks,
}

// placed is a step, and what decides its place in the plan.
type placed struct {
	step    *Step
	object  *object
	stage   stage
	removes bool
}

func place(step Step, o *object, removes bool) placed {
	at, listed := stages[o.groupKind]
	if !listed {
		at = rest
	}
	return placed{&step, o, at, removes}
}

// inOrder returns the steps by stage and identity, with removals last and in reverse.
func inOrder(all []placed) []Step {
	slices.SortFunc(all, func(a, b placed) int {
		switch {
		case a.removes && b.removes:
			return b.compare(a)
		case a.removes:
			return 1
		case b.removes:
			return -1
		}
		return a.compare(b)
	})
	steps := slices.Grow([]Step(nil), len(all))
	for _, p := range all {
		steps = append(steps, *p.step)
	}
	return steps
}

func (p placed) compare(q placed) int {
	if p.stage != q.stage {
		return cmp.Compare(p.stage, q.stage)
	}
	a, b := p.object, q.object
	return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.group, b.group), strings.Compare(a.namespace, b.namespace), strings.Compare(a.name, b.name))
}
