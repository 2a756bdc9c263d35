package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// crdStrategy models ValidateCustomResourceDefinitionUpdate, in k8s.io/apiextensions-apiserver.
func crdStrategy(t *Table) {
	const pkg = "apiextensions/v1."
	t.at(pkg+"CustomResourceDefinition").
		immutable("spec.group", "spec.names.plural").
		immutableWhen(established, "spec.scope", "spec.names.kind").
		strategy(schema.Strategy{PrepareForUpdate: checkStoredVersions})
	t.at(pkg+"CustomResourceConversion").validWhen("webhook", is("strategy", "Webhook"))
	t.at(pkg+"WebhookClientConfig").oneOf("url", "service")
	t.at(pkg+"ServiceReference").needs("name", "namespace")
}

func established(e schema.Edit) bool {
	return slices.ContainsFunc(e.Old.Get("status", "conditions").Items(), func(c value.Value) bool {
		return c.Get("type").Text() == "Established" && c.Get("status").Text() == "True"
	})
}

// checkStoredVersions models ValidateCustomResourceDefinitionStoredVersions.
// It is no lock, since replacing a CRD would delete its objects.
func checkStoredVersions(u *schema.Update) {
	for _, stored := range texts(u.Old.Get("status", "storedVersions")) {
		if !slices.ContainsFunc(u.New.Get("spec", "versions").Items(), func(v value.Value) bool { return v.Get("name").Text() == stored }) {
			u.Note(schema.Refused, "", "it drops a version that status.storedVersions lists; migrate the stored objects first")
			return
		}
	}
}
