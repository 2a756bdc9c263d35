package kube

import (
	"slices"

	"github.com/steady/steady/internal/value"
)

// volumes curates pod volumes, claims and persistent volumes.
func volumes(t *Table) {
	t.at("core/v1.Volume").
		defaultWhen("emptyDir", `{}`, func(m value.Members) bool {
			return !slices.ContainsFunc(m, func(source value.Member) bool {
				return source.Name != "name" && source.Name != "emptyDir" && isSet(source.Value)
			})
		})
	for _, source := range []string{"ConfigMap", "Secret", "DownwardAPI"} {
		t.at("core/v1."+source+"VolumeSource").defaults(`{"defaultMode": 420}`).unorderedUnless("items", repeats("path"))
		t.at("core/v1."+source+"Projection").unorderedUnless("items", repeats("path"))
	}
	t.at("core/v1.ProjectedVolumeSource").defaults(`{"defaultMode": 420}`).ordered("sources")
	t.at("core/v1.ServiceAccountTokenProjection").defaults(`{"expirationSeconds": 3600}`)
	t.at("core/v1.HostPathVolumeSource").defaults(`{"type": ""}`)
	t.at("core/v1.ImageVolumeSource").defaultIf("pullPolicy", pullPolicy("reference"))

	t.at("core/v1.PersistentVolumeClaimSpec").defaults(`{"volumeMode": "Filesystem"}`).unordered("accessModes")
	t.at("core/v1.PersistentVolumeClaimStatus").defaults(`{"phase": "Pending"}`).unordered("accessModes")
	t.at("apps/v1.StatefulSetSpec").detach("volumeClaimTemplates") // the server stores a template as it is written
	t.at("core/v1.PersistentVolumeClaim").within("spec").rewrite(foldDataSource)

	t.at("core/v1.PersistentVolumeSpec").
		defaults(`{"persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem"}`).
		ordered("mountOptions").
		firstCounts("accessModes") // a CSI driver is told no other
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
