package kube

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// statefulSetStrategy models ValidateStatefulSetUpdate, in pkg/apis/apps/validation.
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

// checkStatefulSet says when a new StatefulSet could not carry on with the pods and claims of the old one.
func checkStatefulSet(u *schema.Update) {
	validateSelector(u)
	if !selects(u.New, u.Old) {
		u.Note(schema.Irreplaceable, "spec.selector", "its pods do not meet the new selector, so a new StatefulSet would not adopt them")
	}
	sizes := map[string]value.Decimal{}
	size := func(claim value.Value) (value.Decimal, bool) {
		return quantity.Of(claim.Get("spec", "resources", "requests", "storage"), quantity.Milli)
	}
	for _, claim := range u.Old.Get("spec", "volumeClaimTemplates").Items() {
		sizes[claim.Get("metadata", "name").Text()], _ = size(claim)
	}
	for i, claim := range u.New.Get("spec", "volumeClaimTemplates").Items() {
		if to, ok := size(claim); ok && to.Compare(sizes[claim.Get("metadata", "name").Text()]) < 0 {
			u.Note(schema.Irreplaceable, path.Place("spec.volumeClaimTemplates").Index(i), "the claims that exist cannot shrink")
		}
	}
}
