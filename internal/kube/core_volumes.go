package kube

import (
	"maps"
	"slices"

	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// volumes curates pod volumes, claims and persistent volumes.
func volumes(t *Table) {
	volume := t.at("core/v1.Volume")
	volume.oneOf(fieldNames(t.at("core/v1.VolumeSource"))...).
		defaultWhen("emptyDir", `{}`, func(m value.Members) bool {
			return !slices.ContainsFunc(m, func(source value.Member) bool {
				return source.Name != "name" && source.Name != "emptyDir" && isSet(source.Value)
			})
		})
	for _, source := range []string{"ConfigMap", "Secret", "DownwardAPI"} {
		t.at("core/v1."+source+"VolumeSource").defaults(`{"defaultMode": 420}`).unorderedUnless("items", schema.Repeats("path"))
		t.at("core/v1."+source+"Projection").unorderedUnless("items", schema.Repeats("path"))
	}
	t.at("core/v1.ProjectedVolumeSource").defaults(`{"defaultMode": 420}`).ordered("sources")
	t.at("core/v1.ServiceAccountTokenProjection").defaults(`{"expirationSeconds": 3600}`)
	t.at("core/v1.HostPathVolumeSource").defaults(`{"type": ""}`)
	t.at("core/v1.ImageVolumeSource").defaultIf("pullPolicy", pullPolicy("reference"))

	t.at("core/v1.PersistentVolumeClaimSpec").defaults(`{"volumeMode": "Filesystem"}`).unordered("accessModes")
	t.at("core/v1.PersistentVolumeClaimStatus").defaults(`{"phase": "Pending"}`).unordered("accessModes")
	claim := t.at("core/v1.PersistentVolumeClaim")
	claim.within("spec").flag(schema.ServerSet, "storageClassName", "volumeName", "dataSource", "dataSourceRef")
	claim.immutable("spec").
		immutableWhen(replaces, "spec.storageClassName", "spec.volumeName").
		immutableWhen(func(e schema.Edit) bool { return !isBound(e.Old) }, "spec.volumeAttributesClassName").
		immutableWhen(cannotResize, "spec.resources.requests.storage")

	t.at("core/v1.PersistentVolumeSpec").
		defaults(`{"persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem"}`).
		oneOf(fieldNames(t.at("core/v1.PersistentVolumeSource"))...).
		flag(schema.ServerSet, "claimRef").
		unordered("accessModes").
		ordered("mountOptions")
	persistent := t.at("core/v1.PersistentVolume").
		immutable("spec.volumeMode").
		immutableWhen(onceSet("spec", "nodeAffinity"), "spec.nodeAffinity").
		immutableWhen(onceSet("spec", "csi", "controllerExpandSecretRef"), "spec.csi.controllerExpandSecretRef")
	for _, source := range fieldNames(t.at("core/v1.PersistentVolumeSource")) {
		persistent.immutable("spec." + source)
	}
}

func fieldNames(e entry) []string { return slices.Sorted(maps.Keys(e.t.Fields)) }

func isBound(claim value.Value) bool { return claim.Get("status", "phase").Text() == "Bound" }

// cannotResize holds unless a bound claim grows, or shrinks to more than it has so far.
func cannotResize(e schema.Edit) bool {
	from, _ := quantity.Of(e.From, quantity.Milli)
	to, _ := quantity.Of(e.To, quantity.Milli)
	capacity, _ := quantity.Of(e.Old.Get("status", "capacity", "storage"), quantity.Milli)
	return !isBound(e.Old) || to.Compare(from) < 0 && to.Compare(capacity) <= 0
}
