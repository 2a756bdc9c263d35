package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

func apps(t *Table) {
	t.at("apps/v1.DeploymentSpec").defaults(`{"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}`)
	t.at("apps/v1.DeploymentStrategy").
		defaults(`{"type": "RollingUpdate"}`).
		defaultWhen("rollingUpdate", `{}`, isRolling)
	t.at("apps/v1.RollingUpdateDeployment").defaults(`{"maxSurge": "25%", "maxUnavailable": "25%"}`)

	t.at("apps/v1.ReplicaSetSpec").defaults(`{"replicas": 1}`)

	t.at("apps/v1.StatefulSetSpec").defaults(`{"replicas": 1, "podManagementPolicy": "OrderedReady",
		"revisionHistoryLimit": 10, "persistentVolumeClaimRetentionPolicy": {}}`)
	t.at("apps/v1.StatefulSetPersistentVolumeClaimRetentionPolicy").defaults(`{"whenDeleted": "Retain", "whenScaled": "Retain"}`)
	// A bare RollingUpdate gets no partition, and so replaces a lost pod with its old revision.
	t.at("apps/v1.StatefulSetUpdateStrategy").
		defaults(`{"type": "RollingUpdate"}`).
		rewrite(func(m value.Members) value.Members {
			if is("type", "")(m) && !has("rollingUpdate")(m) {
				return m.Set("rollingUpdate", value.EmptyObject())
			}
			return m
		})
	t.at("apps/v1.RollingUpdateStatefulSetStrategy").defaults(`{"partition": 0, "maxUnavailable": 1}`)

	t.at("apps/v1.DaemonSet").within("metadata", "annotations").flag(schema.Bookkeeping, "deprecated.daemonset.template.generation")
	t.at("apps/v1.DaemonSetSpec").defaults(`{"revisionHistoryLimit": 10}`)
	t.at("apps/v1.DaemonSetUpdateStrategy").defaults(`{"type": "RollingUpdate"}`).rewrite(fillMaxUnavailable)
	t.at("apps/v1.RollingUpdateDaemonSet").defaults(`{"maxSurge": 0}`)
}

func isRolling(strategy value.Members) bool { return is("type", "", "RollingUpdate")(strategy) }

// fillMaxUnavailable states a DaemonSet's one default that depends on a field further up.
func fillMaxUnavailable(strategy value.Members) value.Members {
	settings := strategy.Get("rollingUpdate")
	switch {
	case isSet(settings.Get("maxUnavailable")) || isSet(settings) && settings.Kind() != value.Object:
	case isRolling(strategy):
		return strategy.Set("rollingUpdate", settings.With(value.Of(1), "maxUnavailable"))
	case isSet(settings):
		return strategy.Set("rollingUpdate", settings.With(value.Of(0), "maxUnavailable"))
	}
	return strategy
}
