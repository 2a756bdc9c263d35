package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

func storage(t *Table) {
	t.at("storage/v1.StorageClass").
		defaults(`{"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}`).
		ordered("mountOptions").
		unordered("allowedTopologies").
		immutable("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode").
		t.Resource.Complete = dropEmptyParameters
	t.at("core/v1.TopologySelectorTerm").unordered("matchLabelExpressions")
	t.at("core/v1.TopologySelectorLabelRequirement").unordered("values")

	t.at("storage/v1.CSIDriver").immutable("spec.attachRequired", "spec.volumeLifecycleModes")
	t.at("storage/v1.CSIDriverSpec").
		defaults(`{"attachRequired": true, "volumeLifecycleModes": ["Persistent"], "fsGroupPolicy": "ReadWriteOnceWithFSType",
			"podInfoOnMount": false, "storageCapacity": false, "requiresRepublish": false, "seLinuxMount": false,
			"preventPodSchedulingIfMissing": false}`).
		unordered("tokenRequests")

	t.at("storage/v1.CSINode").immutableWhen(schema.Once(altersDriver), "spec.drivers")
	t.at("storage/v1.CSINodeDriver").unordered("topologyKeys")
	t.at("storage/v1.CSIStorageCapacity").immutable("nodeTopology", "storageClassName")
	t.at("storage/v1.VolumeAttachment").immutable("spec")
	t.at("storage/v1.VolumeAttributesClass").immutable("driverName", "parameters")
	t.at("storagemigration/v1.StorageVersionMigration").immutable("spec")
}

// altersDriver holds when a driver stays on a node, but not as it was. Drivers may come and go.
func altersDriver(e schema.Edit) bool {
	describe := func(driver value.Value) []string {
		facts := []string{driver.Get("nodeID").Text(), driver.Get("allocatable").Kind().String(), driver.Get("allocatable", "count").Spelling()}
		return append(facts, texts(driver.Get("topologyKeys"))...)
	}
	old := map[string][]string{}
	for _, driver := range e.Old.Get("spec", "drivers").Items() {
		old[driver.Get("name").Text()] = describe(driver)
	}
	return slices.ContainsFunc(e.New.Get("spec", "drivers").Items(), func(driver value.Value) bool {
		was, ok := old[driver.Get("name").Text()]
		return ok && !slices.Equal(was, describe(driver))
	})
}

// dropEmptyParameters spells them as the server has stored them. It takes {} for a change.
func dropEmptyParameters(desired, live value.Value) (completed value.Value, dropped bool) {
	if isNeedlesslyEmpty(desired.Get("parameters"), live.Get("parameters")) {
		return without(desired, "parameters"), true
	}
	return desired, false
}
