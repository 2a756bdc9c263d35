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
		immutableWhen(replaces, "spec.volumeName").
		immutableWhen(replacesClass, "spec.storageClassName").
		immutableAnnotation(replacesClassAnnotation, classAnnotation).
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
		u.Note(schema.Postponed, "spec.resources.requests.storage", "a PVC can grow only once it is bound")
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

// classAnnotation is the older way to name a claim's class, and outranks the field.
const classAnnotation = "volume.beta.kubernetes.io/storage-class"

func classOf(claim value.Value) value.Value {
	if annotated := claim.Get("metadata", "annotations", classAnnotation); isSet(annotated) {
		return annotated
	}
	return claim.Get("spec", "storageClassName")
}

// replacesClass holds unless the field is filled in, with what the annotation says if there is one.
func replacesClass(e schema.Edit) bool {
	return replaces(e) || isSet(classOf(e.Old)) && classOf(e.Old).Text() != e.To.Text()
}

// replacesClassAnnotation holds unless the annotation goes in the same write that moves its value to the field.
func replacesClassAnnotation(e schema.Edit) bool {
	from, to := e.Old.Get("spec", "storageClassName"), e.New.Get("spec", "storageClassName")
	moves := !isSet(e.To) && !isSet(from) && to.Text() == e.From.Text()
	return e.From.Text() != e.To.Text() && !moves
}

// cannotReclass holds unless a bound claim names an attributes class, or gives up one before any has taken effect.
func cannotReclass(e schema.Edit) bool {
	return !isBound(e.Old) || e.To.IsZero() && isSet(e.Old.Get("status", "currentVolumeAttributesClassName"))
}

// cannotResize holds unless a bound claim grows, or shrinks to more than it has so far. The admission plugin
// PersistentVolumeClaimResize lets it grow only if it has a class. Whether that allows expansion, no claim shows.
func cannotResize(e schema.Edit) bool {
	from, _ := quantity.Of(e.From, quantity.Milli)
	to, _ := quantity.Of(e.To, quantity.Milli)
	capacity, _ := quantity.Of(e.Old.Get("status", "capacity", "storage"), quantity.Milli)
	if to.Compare(from) > 0 {
		return !isBound(e.Old) || classOf(e.Old).Text() == ""
	}
	return !isBound(e.Old) || to.Compare(capacity) <= 0
}
