package kube

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// csiNodeStrategy models ValidateCSINodeUpdate, in pkg/apis/storage/validation.
func csiNodeStrategy(t *Table) {
	t.at("storage/v1.CSINode").
		strategy(schema.Strategy{PrepareForUpdate: noteAllocatable}).
		immutableWhen(schema.Once(altersDriver), "spec.drivers").
		mutable("spec.drivers.allocatable")
}

// altersDriver holds when a driver stays on a node, but with another identity or topology. Drivers may come and go.
func altersDriver(e schema.Edit) bool {
	old := driversByName(e.Old)
	return slices.ContainsFunc(e.New.Get("spec", "drivers").Items(), func(driver value.Value) bool {
		was, stays := old[driver.Get("name").Text()]
		return stays && (was.Get("nodeID").Text() != driver.Get("nodeID").Text() ||
			!slices.Equal(texts(was.Get("topologyKeys")), texts(driver.Get("topologyKeys"))))
	})
}

// noteAllocatable notes that older releases lock the allocatable volumes of a driver too.
func noteAllocatable(u *schema.Update) {
	old := driversByName(u.Old)
	for _, driver := range u.New.Get("spec", "drivers").Items() {
		if name := driver.Get("name").Text(); isSet(old[name]) {
			u.Note(schema.Unlocked, path.Place("spec.drivers").Match([]string{"name"}, []string{name}).Member("allocatable"), "1.35")
		}
	}
}

func driversByName(node value.Value) map[string]value.Value {
	return indexBy(node.Get("spec", "drivers"), "name")
}
