package kube

import "github.com/steady/steady/internal/schema"

func apps(t *Table) {
	rolling := is("type", "", "RollingUpdate")

	t.at("apps/v1.Deployment").immutable("spec.selector")
	t.at("apps/v1.DeploymentSpec").defaults(`{"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}`)
	t.at("apps/v1.DeploymentStrategy").
		defaults(`{"type": "RollingUpdate"}`).
		defaultWhen("rollingUpdate", `{}`, rolling).
		validWhen("rollingUpdate", rolling)
	t.at("apps/v1.RollingUpdateDeployment").defaults(`{"maxSurge": "25%", "maxUnavailable": "25%"}`)

	t.at("apps/v1.ReplicaSet").immutable("spec.selector")
	t.at("apps/v1.ReplicaSetSpec").defaults(`{"replicas": 1}`)

	t.at("apps/v1.StatefulSet").
		immutable("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates")
	t.at("apps/v1.StatefulSetSpec").defaults(`{"replicas": 1, "podManagementPolicy": "OrderedReady",
		"revisionHistoryLimit": 10, "persistentVolumeClaimRetentionPolicy": {}}`)
	t.at("apps/v1.StatefulSetPersistentVolumeClaimRetentionPolicy").defaults(`{"whenDeleted": "Retain", "whenScaled": "Retain"}`)
	t.at("apps/v1.StatefulSetUpdateStrategy").
		defaults(`{"type": "RollingUpdate"}`).
		defaultWhen("rollingUpdate", `{}`, rolling).
		validWhen("rollingUpdate", rolling)
	t.at("apps/v1.RollingUpdateStatefulSetStrategy").defaults(`{"partition": 0, "maxUnavailable": 1}`)

	t.at("apps/v1.DaemonSet").immutable("spec.selector").
		within("metadata", "annotations").flag(schema.Bookkeeping, "deprecated.daemonset.template.generation")
	t.at("apps/v1.DaemonSetSpec").defaults(`{"revisionHistoryLimit": 10}`)
	t.at("apps/v1.DaemonSetUpdateStrategy").defaults(`{"type": "RollingUpdate"}`).defaultWhen("rollingUpdate", `{}`, rolling)
	t.at("apps/v1.RollingUpdateDaemonSet").defaults(`{"maxUnavailable": 1, "maxSurge": 0}`)

	t.at("apps/v1.ControllerRevision").immutable("data")
}
