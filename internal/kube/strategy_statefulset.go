package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// statefulSetStrategy models ValidateStatefulSetUpdate, in pkg/apis/apps/validation,
// and what pkg/controller/statefulset does with the pods and PVCs that a new StatefulSet adopts.
func statefulSetStrategy(t *Table) {
	pods := rollsOut(rollsUnlessOnDelete)
	pods.AdoptsPods = true
	t.at("apps/v1.StatefulSet").
		strategy(schema.Strategy{PrepareForUpdate: checkStatefulSet}).
		lifecycle(pods).
		immutable("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates").
		flag(schema.DefaultedAsWhole, "spec")
	t.at("apps/v1.StatefulSetSpec").flag(schema.DefaultedAsWhole, "updateStrategy")
	t.at("apps/v1.StatefulSetUpdateStrategy").flag(schema.PresenceMatters, "type").validWhen("rollingUpdate", isRolling)
}

const claimTemplates path.Place = "spec.volumeClaimTemplates"

// checkStatefulSet says when a new StatefulSet could not carry on with the pods and PVCs of the old one.
func checkStatefulSet(u *schema.Update) {
	validateSelector(u)
	if !selects(u.New, u.Old) {
		u.Note(schema.Irreplaceable, "spec.selector", "its pods do not meet the new selector, so a new StatefulSet would not adopt them")
	}
	if mayHavePods(u.Old) {
		checkAdoptedPods(u)
	}
	checkAdoptedClaims(u) // they outlive their pods
}

func mayHavePods(set value.Value) bool {
	wanted := set.Get("spec", "replicas")
	return !isSet(wanted) || !wanted.IsZero() || !set.Get("status", "replicas").IsZero()
}

// checkAdoptedPods notes the changes that would not reach the pods. The controller replaces
// a pod only for a new pod template, and a pod's subdomain and volumes cannot be updated.
func checkAdoptedPods(u *schema.Update) {
	const cure = "; scale it to zero first"
	from, to := u.Old.Get("spec"), u.New.Get("spec")
	if from.Get("serviceName").Text() != to.Get("serviceName").Text() {
		u.Note(schema.Irreplaceable, "spec.serviceName", "its pods would keep the old subdomain, and get no DNS name under the new Service"+cure)
	}
	if !value.Same(from.Get("selector"), to.Get("selector")) && mayHaveOlderPods(u.Old) {
		u.Note(schema.Irreplaceable, "spec.selector", "pods of an older template may not meet the new selector; let the rollout finish first")
	}

	had, has := claimTemplatesByName(u.Old), claimTemplatesByName(u.New)
	for i, claim := range to.Get("volumeClaimTemplates").Items() {
		if !isSet(had[claim.Get("metadata", "name").Text()]) {
			u.Note(schema.Irreplaceable, claimTemplates.Index(i), "its pods cannot gain a volume, so a new StatefulSet would fail on each and roll nothing out"+cure)
		}
	}
	// A PVC template overrides the pod template's volume of the same name, which counts again once it goes.
	for _, volume := range from.Get("template", "spec", "volumes").Items() {
		name := volume.Get("name").Text()
		if isSet(had[name]) && !isSet(has[name]) && value.Same(from.Get("template"), to.Get("template")) {
			u.Note(schema.Irreplaceable, claimTemplates, "its pods would go on mounting the PVC in place of the pod template's volume"+cure)
		}
	}
}

func mayHaveOlderPods(set value.Value) bool {
	status := set.Get("status")
	isCurrent := sameNumber(status.Get("observedGeneration"), set.Get("metadata", "generation"))
	return !status.Get("replicas").IsZero() && (!isCurrent || !sameNumber(status.Get("updatedReplicas"), status.Get("replicas")))
}

// checkAdoptedClaims notes the changes that would not reach the PVCs. Of their storage, only the size can follow, and only upwards.
func checkAdoptedClaims(u *schema.Update) {
	size := func(claim value.Value) (value.Decimal, bool) {
		return quantity.Of(claim.Get("spec", "resources", "requests", "storage"), quantity.Milli)
	}
	had, has := claimTemplatesByName(u.Old), claimTemplatesByName(u.New)
	for i, claim := range u.New.Get("spec", "volumeClaimTemplates").Items() {
		name := claim.Get("metadata", "name").Text()
		old, existed := had[name]
		if !existed {
			continue
		}
		claim = has[name] // of several with one name, the controller uses the last
		from, _ := size(old)
		if to, ok := size(claim); ok && to.Compare(from) < 0 {
			u.Note(schema.Irreplaceable, claimTemplates.Index(i), "the PVCs that exist cannot shrink")
		}
		if storageOf(old) != storageOf(claim) {
			u.Note(schema.Irreplaceable, claimTemplates.Index(i), "the PVCs that exist would keep their old class, access modes and volume mode")
		}
	}
}

// storageTraits is the sort of volume that a PVC asks for.
type storageTraits struct {
	hasClass                                        bool // "" asks for no class, and absence for the default one
	class, attributesClass, accessModes, volumeMode string
}

func storageOf(claim value.Value) storageTraits {
	spec := claim.Get("spec")
	modes := texts(spec.Get("accessModes"))
	slices.Sort(modes)
	return storageTraits{
		hasClass:        isSet(classOf(claim)),
		class:           classOf(claim).Text(),
		attributesClass: spec.Get("volumeAttributesClassName").Text(),
		accessModes:     strings.Join(slices.Compact(modes), ","),
		volumeMode:      cmp.Or(spec.Get("volumeMode").Text(), "Filesystem"),
	}
}

func claimTemplatesByName(set value.Value) map[string]value.Value {
	return indexBy(set.Get("spec", "volumeClaimTemplates"), "metadata", "name")
}
