package kube

func storage(t *Table) {
	t.at("storage/v1.StorageClass").
		defaults(`{"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}`).
		ordered("mountOptions").
		unordered("allowedTopologies")
	t.at("core/v1.TopologySelectorTerm").unordered("matchLabelExpressions")
	t.at("core/v1.TopologySelectorLabelRequirement").unordered("values")

	t.at("storage/v1.CSIDriverSpec").
		defaults(`{"attachRequired": true, "volumeLifecycleModes": ["Persistent"], "fsGroupPolicy": "ReadWriteOnceWithFSType",
			"podInfoOnMount": false, "storageCapacity": false, "requiresRepublish": false, "seLinuxMount": false,
			"preventPodSchedulingIfMissing": false}`).
		unordered("tokenRequests")
	t.at("storage/v1.CSINodeDriver").unordered("topologyKeys")
}
