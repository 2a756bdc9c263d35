package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// volumeStrategy models ValidatePersistentVolumeUpdate, in pkg/apis/core/validation.
func volumeStrategy(t *Table) {
	sources := t.fieldNames("core/v1.PersistentVolumeSource")
	t.at("core/v1.PersistentVolumeSpec").oneOf(sources...).flag(schema.ServerSet, "claimRef")
	persistent := t.at("core/v1.PersistentVolume").
		immutable("spec.volumeMode").
		immutableWhen(func(e schema.Edit) bool { return !isSet(e.To) }, "spec.volumeAttributesClassName").
		immutableWhen(schema.Once(movesVolume), "spec.nodeAffinity").
		immutableWhen(onceSet("spec", "csi", "controllerExpandSecretRef"), "spec.csi.controllerExpandSecretRef")
	for _, source := range sources {
		persistent.immutable("spec." + source)
	}
}

// movesVolume holds when a volume has a node affinity, and that changes by more than stable labels in the place of beta ones.
func movesVolume(e schema.Edit) bool {
	stable := map[string]string{
		"failure-domain.beta.kubernetes.io/zone":   "topology.kubernetes.io/zone",
		"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
		"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
		"beta.kubernetes.io/arch":                  "kubernetes.io/arch",
		"beta.kubernetes.io/os":                    "kubernetes.io/os",
	}
	sameOrStable := func(from, to value.Value) bool {
		key, isBeta := stable[from.Get("key").Text()]
		return sameRequirement(from, to) || isBeta && sameRequirement(from.With(value.Of(key), "key"), to)
	}
	terms := func(volume value.Value) []value.Value {
		return volume.Get("spec", "nodeAffinity", "required", "nodeSelectorTerms").Items()
	}
	return isSet(e.Old.Get("spec", "nodeAffinity")) && !slices.EqualFunc(terms(e.Old), terms(e.New), func(from, to value.Value) bool {
		return slices.EqualFunc(from.Get("matchExpressions").Items(), to.Get("matchExpressions").Items(), sameOrStable) &&
			slices.EqualFunc(from.Get("matchFields").Items(), to.Get("matchFields").Items(), sameRequirement)
	})
}
