package kube

import (
	"github.com/steady/steady/internal/schema"
)

// secretStrategy models Convert_v1_Secret_To_core_Secret, in pkg/apis/core/v1/conversion.go,
// and ValidateSecretUpdate, in pkg/apis/core/validation.
func secretStrategy(t *Table) {
	t.at("core/v1.Secret").
		immutable("type").
		immutableWhen(isMarkedImmutable, "data", "immutable").
		strategy(schema.Strategy{ToStorage: foldStringData, PrepareDesired: spellAsStored})
}
