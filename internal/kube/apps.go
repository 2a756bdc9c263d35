package kube

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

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
	// A bare RollingUpdate gets no partition, and so replaces a lost pod with its old revision.
	t.at("apps/v1.StatefulSetUpdateStrategy").
		defaults(`{"type": "RollingUpdate"}`).
		flag(schema.Telling, "type").
		rewrite(func(m value.Members) value.Members {
			if is("type", "")(m) && !has("rollingUpdate")(m) {
				return m.Set("rollingUpdate", value.EmptyObject())
			}
			return m
		}).
		validWhen("rollingUpdate", rolling)
	t.at("apps/v1.StatefulSetSpec").flag(schema.Divisible, "updateStrategy")
	t.at("apps/v1.StatefulSet").flag(schema.Divisible, "spec")
	t.at("apps/v1.RollingUpdateStatefulSetStrategy").defaults(`{"partition": 0, "maxUnavailable": 1}`)

	t.at("apps/v1.DaemonSet").immutable("spec.selector").
		within("metadata", "annotations").flag(schema.Bookkeeping, "deprecated.daemonset.template.generation")
	t.at("apps/v1.DaemonSet").t.Resource.Evict = evictStall
	t.at("apps/v1.DaemonSetSpec").defaults(`{"revisionHistoryLimit": 10}`)
	t.at("apps/v1.DaemonSetUpdateStrategy").defaults(`{"type": "RollingUpdate"}`).rewrite(fillMaxUnavailable)
	t.at("apps/v1.RollingUpdateDaemonSet").defaults(`{"maxSurge": 0}`)

	t.at("apps/v1.ControllerRevision").immutable("data")
}

// fillMaxUnavailable states a DaemonSet's one default that depends on a field further up.
func fillMaxUnavailable(strategy value.Members) value.Members {
	settings := strategy.Get("rollingUpdate")
	switch {
	case isSet(settings.Get("maxUnavailable")) || isSet(settings) && settings.Kind() != value.Object:
	case is("type", "", "RollingUpdate")(strategy):
		return strategy.Set("rollingUpdate", settings.With(value.Of(1), "maxUnavailable"))
	case isSet(settings):
		return strategy.Set("rollingUpdate", settings.With(value.Of(0), "maxUnavailable"))
	}
	return strategy
}

// evictStall removes a maxUnavailable of zero where nothing may surge either. OnDelete leaves one behind.
func evictStall(desired, to value.Value) (value.Value, []path.Place) {
	names := []string{"spec", "updateStrategy", "rollingUpdate", "maxUnavailable"}
	isNone := func(limit value.Value) bool { return limit.IsZero() || limit.Text() == "0%" }
	strategy, unavailable := to.Get("spec", "updateStrategy"), to.Get(names...)
	if strategy.Get("type").Text() == "OnDelete" || isSet(desired.Get(names...)) ||
		!isSet(unavailable) || !isNone(unavailable) || !isNone(strategy.Get("rollingUpdate", "maxSurge")) {
		return to, nil
	}
	return without(to, names...), []path.Place{"spec.updateStrategy.rollingUpdate.maxUnavailable"}
}
