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
	volume.atMostOneOf(fieldNames(t.at("core/v1.VolumeSource"))...).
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
	t.at("core/v1.FCVolumeSource").oneOf("targetWWNs", "wwids")
	t.at("core/v1.FlockerVolumeSource").oneOf("datasetName", "datasetUUID")
	for source, field := range map[string]string{
		"AzureDisk": "diskName", "ConfigMap": "name", "HostPath": "path", "Image": "reference", "Secret": "secretName",
		"ISCSI": "iqn", "ISCSIPersistent": "iqn", "RBD": "image", "RBDPersistent": "image", "ScaleIO": "gateway", "ScaleIOPersistent": "gateway",
	} {
		t.at("core/v1." + source + "VolumeSource").needs(field)
	}

	t.at("core/v1.TypedObjectReference").needs("kind", "name")
	t.at("core/v1.PersistentVolumeClaimSpec").defaults(`{"volumeMode": "Filesystem"}`).unordered("accessModes")
	t.at("core/v1.PersistentVolumeClaimStatus").defaults(`{"phase": "Pending"}`).unordered("accessModes")
	t.at("apps/v1.StatefulSetSpec").within("volumeClaimTemplates") // what follows does not hold for a template
	claim := t.at("core/v1.PersistentVolumeClaim")
	claim.within("spec").
		flag(schema.ServerSet, "storageClassName", "volumeName", "dataSource", "dataSourceRef").
		rewrite(foldDataSource)
	claim.t.Resource.Complete, claim.t.Resource.Retain = spellCoreGroup, retainDataSource
	claim.immutable("spec").
		immutableWhen(replaces, "spec.storageClassName", "spec.volumeName").
		immutableWhen(cannotReclass, "spec.volumeAttributesClassName").
		immutableWhen(cannotResize, "spec.resources.requests.storage")

	t.at("core/v1.PersistentVolumeSpec").
		defaults(`{"persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem"}`).
		oneOf(fieldNames(t.at("core/v1.PersistentVolumeSource"))...).
		flag(schema.ServerSet, "claimRef").
		unordered("accessModes").
		ordered("mountOptions")
	persistent := t.at("core/v1.PersistentVolume").
		immutable("spec.volumeMode").
		immutableWhen(func(e schema.Edit) bool { return !isSet(e.To) }, "spec.volumeAttributesClassName").
		immutableWhen(onceSet("spec", "nodeAffinity"), "spec.nodeAffinity").
		immutableWhen(onceSet("spec", "csi", "controllerExpandSecretRef"), "spec.csi.controllerExpandSecretRef")
	for _, source := range fieldNames(t.at("core/v1.PersistentVolumeSource")) {
		persistent.immutable("spec." + source)
	}
}

// foldDataSource keeps one of the two fields that the server copies into each other.
func foldDataSource(m value.Members) value.Members {
	target := func(ref value.Value) [3]string {
		return [...]string{ref.Get("apiGroup").Text(), ref.Get("kind").Text(), ref.Get("name").Text()}
	}
	source, ref := m.Get("dataSource"), m.Get("dataSourceRef")
	switch to := target(source); {
	case source.Kind() != value.Object:
		return m
	case isSet(ref) && target(ref) != to:
		return m // invalid, which must show
	case isSet(ref):
	case to[0] == "" && to[1] == "PersistentVolumeClaim", to[0] == "snapshot.storage.k8s.io" && to[1] == "VolumeSnapshot":
		m = m.Set("dataSourceRef", source)
	default: // the server drops any other source
	}
	return m.Delete("dataSource")
}

// retainDataSource copies dataSource to dataSourceRef, as the server does for any kind of source that a claim already has.
func retainDataSource(from, to value.Value) value.Value {
	source := to.Get("spec", "dataSource")
	if isSet(source) && isSet(from.Get("spec", "dataSource")) && to.Get("spec", "dataSourceRef", "name").IsZero() {
		return to.With(from.Get("spec", "dataSourceRef"), "spec", "dataSourceRef")
	}
	return to
}

// spellCoreGroup spells a data source's empty group as live does. The server takes "" and absent for different.
func spellCoreGroup(desired, live value.Value) (completed value.Value, respelled bool) {
	want, have := desired.Get("spec", "dataSource"), live.Get("spec", "dataSource")
	group, stored := want.Get("apiGroup"), have.Get("apiGroup")
	if !isSet(want) || !isSet(have) || group.Text()+stored.Text() != "" || isSet(group) == isSet(stored) {
		return desired, false
	}
	return desired.With(stored, "spec", "dataSource", "apiGroup"), true
}

func fieldNames(e entry) []string { return slices.Sorted(maps.Keys(e.t.Fields)) }

func isBound(claim value.Value) bool { return claim.Get("status", "phase").Text() == "Bound" }

// cannotReclass holds unless a bound claim names an attributes class, or gives up one before any has taken effect.
func cannotReclass(e schema.Edit) bool {
	return !isBound(e.Old) || e.To.IsZero() && isSet(e.Old.Get("status", "currentVolumeAttributesClassName"))
}

// cannotResize holds unless a bound claim grows, or shrinks to more than it has so far.
func cannotResize(e schema.Edit) bool {
	from, _ := quantity.Of(e.From, quantity.Milli)
	to, _ := quantity.Of(e.To, quantity.Milli)
	capacity, _ := quantity.Of(e.Old.Get("status", "capacity", "storage"), quantity.Milli)
	return !isBound(e.Old) || to.Compare(from) < 0 && to.Compare(capacity) <= 0
}
