package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// extensions curates apiextensions.k8s.io and apiregistration.k8s.io.
func extensions(t *Table) {
	const pkg = "apiextensions/v1."

	t.at(pkg+"CustomResourceDefinition").
		immutable("spec.group", "spec.names.plural").
		immutableWhen(established, "spec.scope", "spec.names.kind").
		t.Resource.Objection = dropsStoredVersion
	t.at(pkg + "CustomResourceDefinitionSpec").defaults(`{"conversion": {}}`)
	t.at(pkg+"CustomResourceDefinitionNames").
		defaultIf("singular", fromKind(strings.ToLower)).
		defaultIf("listKind", fromKind(func(kind string) string { return kind + "List" })).
		unordered("shortNames", "categories")
	t.at(pkg + "CustomResourceDefinitionVersion").ordered("additionalPrinterColumns").unordered("selectableFields")
	t.at(pkg+"CustomResourceConversion").defaults(`{"strategy": "None"}`).
		validWhen("webhook", is("strategy", "Webhook")).flag(schema.OmitZero, "webhook")
	t.at(pkg + "WebhookConversion").ordered("conversionReviewVersions")
	t.at(pkg+"WebhookClientConfig").oneOf("url", "service")
	t.at(pkg+"ServiceReference").defaults(`{"port": 443}`).needs("name", "namespace")
	t.at(pkg+"JSONSchemaProps").unordered("required", "enum")

	t.at("apiregistration/v1.APIServiceSpec").
		atMostOneOf("caBundle", "insecureSkipTLSVerify").
		validWhen("caBundle", has("service")).
		validWhen("insecureSkipTLSVerify", has("service"))
	t.at("apiregistration/v1.ServiceReference").defaults(`{"port": 443}`).needs("name", "namespace")
}

func fromKind(derive func(kind string) string) func(value.Members) value.Value {
	return func(m value.Members) value.Value {
		if kind := m.Get("kind").Text(); kind != "" {
			return value.Of(derive(kind))
		}
		return value.Value{}
	}
}

func established(e schema.Edit) bool {
	return slices.ContainsFunc(e.Old.Get("status", "conditions").Items(), func(c value.Value) bool {
		return c.Get("type").Text() == "Established" && c.Get("status").Text() == "True"
	})
}

// dropsStoredVersion is no lock, since replacing a CRD would delete its objects.
func dropsStoredVersion(from, to value.Value) string {
	for _, stored := range texts(from.Get("status", "storedVersions")) {
		if !slices.ContainsFunc(to.Get("spec", "versions").Items(), func(v value.Value) bool { return v.Get("name").Text() == stored }) {
			return "it drops a version that status.storedVersions lists; migrate the stored objects first"
		}
	}
	return ""
}
