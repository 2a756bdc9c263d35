package kube

import (
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// claimStrategy models NormalizeDataSources, in pkg/api/persistentvolumeclaim,
// and ValidatePersistentVolumeClaimUpdate, in pkg/apis/core/validation.
func claimStrategy(t *Table) {
	t.at("core/v1.PersistentVolumeClaim").
		strategy(schema.Strategy{PrepareDesired: spellCoreGroup, PrepareForUpdate: prepareClaim}).
		immutable("spec").
		immutableWhen(replaces, "spec.storageClassName", "spec.volumeName").
		immutableWhen(cannotReclass, "spec.volumeAttributesClassName").
		immutableWhen(cannotResize, "spec.resources.requests.storage").
		within("spec").flag(schema.ServerSet, "storageClassName", "volumeName", "dataSource", "dataSourceRef")
	t.at("core/v1.TypedObjectReference").needs("kind", "name")
}

func prepareClaim(u *schema.Update) {
	retainDataSource(u)
	names := []string{"spec", "resources", "requests", "storage"}
	from, _ := quantity.Of(u.Old.Get(names...), quantity.Milli)
	to, _ := quantity.Of(u.New.Get(names...), quantity.Milli)
	if to.Compare(from) > 0 && !isBound(u.Old) && u.Old.Get("status", "phase").Text() != "Lost" {
		u.Note(schema.Postponed, "spec.resources.requests.storage", "a claim can grow only once it is bound")
	}
}

// retainDataSource copies dataSource to dataSourceRef, as the server does for any kind of source that a claim already has.
func retainDataSource(u *schema.Update) {
	old, spec := u.Old.Get("spec"), u.New.Get("spec")
	if isSet(spec.Get("dataSource")) && isSet(old.Get("dataSource")) && spec.Get("dataSourceRef", "name").IsZero() {
		u.New = u.New.With(old.Get("dataSourceRef"), "spec", "dataSourceRef")
	}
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
