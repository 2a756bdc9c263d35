package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// csiNodeStrategy models ValidateCSINodeUpdate, in pkg/apis/storage/validation.
func csiNodeStrategy(t *Table) {
	t.at("storage/v1.CSINode").immutableWhen(schema.Once(altersDriver), "spec.drivers")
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
