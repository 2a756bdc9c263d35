package kube

import (
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// extensions curates apiextensions.k8s.io and apiregistration.k8s.io.
func extensions(t *Table) {
	const pkg = "apiextensions/v1."

	t.at(pkg + "CustomResourceDefinitionSpec").defaults(`{"conversion": {}}`)
	t.at(pkg+"CustomResourceDefinitionNames").
		defaultIf("singular", fromKind(strings.ToLower)).
		defaultIf("listKind", fromKind(func(kind string) string { return kind + "List" })).
		unordered("shortNames", "categories")
	t.at(pkg + "CustomResourceDefinitionVersion").ordered("additionalPrinterColumns").unordered("selectableFields")
	t.at(pkg+"CustomResourceConversion").defaults(`{"strategy": "None"}`).flag(schema.OmitZero, "webhook")
	t.at(pkg + "WebhookConversion").ordered("conversionReviewVersions")
	t.at(pkg + "ServiceReference").defaults(`{"port": 443}`)
	t.at(pkg+"JSONSchemaProps").unordered("required", "enum")

	t.at("apiregistration/v1.ServiceReference").defaults(`{"port": 443}`)
}

func fromKind(derive func(kind string) string) func(value.Members) value.Value {
	return func(m value.Members) value.Value {
		if kind := m.Get("kind").Text(); kind != "" {
			return value.Of(derive(kind))
		}
		return value.Value{}
	}
}
