package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// clusterRoleStrategy knows the controller in pkg/controller/clusterroleaggregation, which fills rules again after each write.
func clusterRoleStrategy(t *Table) {
	t.at("rbac/v1.AggregationRule").needs("clusterRoleSelectors")
	t.at("rbac/v1.ClusterRole").strategy(schema.Strategy{PrepareForUpdate: func(u *schema.Update) {
		_, stated := u.Desired.Members(nil).Find("rules")
		if stated && isSet(u.New.Get("aggregationRule")) && !value.Same(u.Old.Get("rules"), u.New.Get("rules")) {
			u.Note(schema.Advice, "rules", `the control plane fills the rules of an aggregated ClusterRole, and each write wipes them: `+
				`leave rules out of desired or, as a typed ClusterRole cannot, pass normalize.Ignore("rules")`)
		}
	}})
}
