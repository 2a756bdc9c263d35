package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// storageClassStrategy models ValidateStorageClassUpdate, in pkg/apis/storage/validation.
func storageClassStrategy(t *Table) {
	t.at("storage/v1.StorageClass").
		immutable("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode").
		strategy(schema.Strategy{PrepareDesired: dropEmptyParameters})
}

// dropEmptyParameters spells them as the server has stored them. It takes {} for a change.
func dropEmptyParameters(desired, live value.Value) (completed value.Value, dropped bool) {
	if isNeedlesslyEmpty(desired.Get("parameters"), live.Get("parameters")) {
		return without(desired, "parameters"), true
	}
	return desired, false
}
