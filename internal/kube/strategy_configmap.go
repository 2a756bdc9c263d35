package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// configMapStrategy models ValidateConfigMapUpdate, in pkg/apis/core/validation.
func configMapStrategy(t *Table) {
	t.at("core/v1.ConfigMap").
		immutableWhen(isMarkedImmutable, "data", "binaryData", "immutable").
		strategy(schema.Strategy{PrepareDesired: spellAsStored})
}

func isMarkedImmutable(e schema.Edit) bool { return e.Old.Get("immutable").Bool() }

// spellAsStored spells empty data as the server has stored it. In an immutable object it takes another spelling for a change.
func spellAsStored(desired, live value.Value) (completed value.Value, respelled bool) {
	if !live.Get("immutable").Bool() {
		return desired, false
	}
	isNull := func(entry value.Member) bool { return entry.Value.Kind() == value.Null }
	for _, field := range []string{"data", "binaryData"} {
		data := desired.Get(field)
		switch entries := data.Members(nil); {
		case isNeedlesslyEmpty(data, live.Get(field)):
			desired, respelled = without(desired, field), true
		case slices.ContainsFunc(entries, isNull):
			for i := range entries {
				if isNull(entries[i]) {
					entries[i].Value = value.Of("")
				}
			}
			desired, respelled = desired.With(data.WithMembers(entries), field), true
		}
	}
	return desired, respelled
}
