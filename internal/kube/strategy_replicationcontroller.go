package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// replicationControllerStrategy models SetDefaults_ReplicationController, in pkg/apis/core/v1,
// and ValidatePodTemplateSpecForRC, in pkg/apis/core/validation.
func replicationControllerStrategy(t *Table) {
	t.at("core/v1.ReplicationController").strategy(schema.Strategy{PrepareForUpdate: prepareReplicationController}).
		within("metadata").flag(schema.Inherited, "labels")
	t.at("core/v1.ReplicationControllerSpec").validWhen("selector", selectsTemplate).flag(schema.Inherited, "selector")
}

func prepareReplicationController(u *schema.Update) {
	followTemplateLabels(u)
	noteCopiedLabels(u, "spec", "selector")
}

func selectsTemplate(spec value.Members) bool {
	labels := spec.Get("template").Get("metadata", "labels")
	return !slices.ContainsFunc(spec.Get("selector").Members(nil), func(m value.Member) bool {
		return !isSet(labels.Get(m.Name)) || labels.Get(m.Name).Text() != m.Value.Text()
	})
}
