package kube

// dataSources says that a source without a group is of the core group, also in a template, which the server stores as it is written.
func dataSources(t *Table) {
	t.at("core/v1.PersistentVolumeClaimSpec").within("dataSource").defaults(`{"apiGroup": ""}`)
}
