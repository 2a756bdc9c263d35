package kube

import (
	"github.com/steady/steady/internal/schema"
)

// volumeStrategy models ValidatePersistentVolumeUpdate, in pkg/apis/core/validation.
func volumeStrategy(t *Table) {
	sources := t.fieldNames("core/v1.PersistentVolumeSource")
	t.at("core/v1.PersistentVolumeSpec").oneOf(sources...).flag(schema.ServerSet, "claimRef")
	persistent := t.at("core/v1.PersistentVolume").
		immutable("spec.volumeMode").
		immutableWhen(func(e schema.Edit) bool { return !isSet(e.To) }, "spec.volumeAttributesClassName").
		immutableWhen(onceSet("spec", "nodeAffinity"), "spec.nodeAffinity").
		immutableWhen(onceSet("spec", "csi", "controllerExpandSecretRef"), "spec.csi.controllerExpandSecretRef")
	for _, source := range sources {
		persistent.immutable("spec." + source)
	}
}
