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
	crdKind:       definitions,
	namespaceKind: definitions,

	accountKind:                       accounts,
	{rbacGroup, "ClusterRole"}:        accounts,
	{rbacGroup, "Role"}:               accounts,
	{rbacGroup, "ClusterRoleBinding"}: bindings,
	{rbacGroup, "RoleBinding"}:        bindings,

	configMapKind:                                configuration,
	secretKind:                                   configuration,
	{"", "LimitRange"}:                           configuration,
	{"", "ResourceQuota"}:                        configuration,
	{"", "PersistentVolume"}:                     configuration,
	pvcKind:                                      configuration,
	{"node.k8s.io", "RuntimeClass"}:              configuration,
	{"scheduling.k8s.io", "PriorityClass"}:       configuration,
	{"resource.k8s.io", "ResourceClaim"}:         configuration,
	{"resource.k8s.io", "ResourceClaimTemplate"}: configuration,
	{"storage.k8s.io", "StorageClass"}:           configuration,

	serviceKind: services,

	{"", "PodTemplate"}: workloads,
	podKind:             workloads,
	replicationKind:     workloads,
	daemonSetKind:       workloads,
	deploymentKind:      workloads,
	replicaSetKind:      workloads,
	statefulSetKind:     workloads,
	cronJobKind:         workloads,
	jobKind:             workloads,

	{"admissionregistration.k8s.io", "MutatingAdmissionPolicy"}:          webhooks,
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"}:   webhooks,
	{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}:     webhooks,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"}:        webhooks,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"}: webhooks,
	{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}:   webhooks,
	{"apiregistration.k8s.io", "APIService"}:                             webhooks,
}

func stageOf(ref Ref) stage {
	if at, listed := stages[ref.groupKind()]; listed {
		return at
	}
	return rest
}

func compareByStage(a, b Ref) int {
	if a.groupKind() != b.groupKind() {
		return cmp.Or(cmp.Compare(stageOf(a), stageOf(b)), strings.Compare(a.Kind, b.Kind), strings.Compare(a.Group, b.Group))
	}
	return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
}

func inOrderOfRemoval(steps []Step) []Step {
	slices.SortFunc(steps, func(a, b Step) int { return compareByStage(b.Ref(), a.Ref()) })
	return steps
}
