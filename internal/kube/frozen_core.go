package kube

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// core curates the rest of the core group.
func core(t *Table) {
	t.at("core/v1.Secret").
		defaults(`{"type": "Opaque"}`).
		flag(schema.Secret, "data", "stringData").
		rewrite(foldStringData).
		edit("data", func(f *schema.Field) { f.Alias = "stringData" })

	t.at("core/v1.ServiceAccount").unordered("imagePullSecrets").
		within("secrets").flag(schema.Bookkeeping, "apiVersion", "fieldPath", "kind", "namespace", "resourceVersion", "uid") // only the name is kept

	t.at("core/v1.Namespace").within("metadata", "labels").flag(schema.Bookkeeping, "kubernetes.io/metadata.name")
	t.at("core/v1.NamespaceSpec").defaults(`{"finalizers": ["kubernetes"]}`).unordered("finalizers")

	t.at("core/v1.LimitRangeSpec").unorderedUnless("limits", repeats("type"))
	t.at("core/v1.LimitRangeItem").rewrite(func(m value.Members) value.Members {
		if !is("type", "Container")(m) {
			return m
		}
		return dropImplied(dropImplied(m, "defaultRequest", "default", "max", "min"), "default", "max")
	})

	t.at("core/v1.ResourceQuotaSpec").unordered("scopes")
	t.at("core/v1.ScopeSelector").unordered("matchExpressions")
	t.at("core/v1.ScopedResourceSelectorRequirement").unordered("values")

	t.at("core/v1.ReplicationController").rewrite(dropTemplateLabels)
	t.at("core/v1.ReplicationControllerSpec").rewrite(func(m value.Members) value.Members {
		if sameStrings(m.Get("selector"), m.Get("template").Get("metadata", "labels")) {
			return m.Delete("selector")
		}
		return m
	})

	t.at("core/v1.NodeSpec").ordered("podCIDRs").unordered("taints").
		defaultIf("podCIDR", firstOf("podCIDRs")).
		defaultIf("podCIDRs", listOf("podCIDR")).
		rewrite(foldFirst("podCIDR", "podCIDRs"))
	t.at("core/v1.NodeStatus").ordered("addresses")
}

// foldStringData moves a Secret's stringData into its data, where it wins.
func foldStringData(m value.Members) value.Members {
	plain, data := m.Get("stringData"), m.Get("data")
	entries := plain.Members(nil)
	isText := func(v value.Value) bool { return v.Kind() == value.String || !isSet(v) }
	if plain.Kind() != value.Object || isSet(data) && data.Kind() != value.Object ||
		slices.ContainsFunc(entries, func(e value.Member) bool { return !isText(e.Value) }) {
		return m
	}
	for i := range entries {
		entries[i].Value = value.Of(base64.StdEncoding.EncodeToString([]byte(entries[i].Value.Text())))
	}
	entries = data.Members(entries)
	slices.SortStableFunc(entries, func(a, b value.Member) int { return strings.Compare(a.Name, b.Name) })
	entries = slices.CompactFunc(entries, func(a, b value.Member) bool { return a.Name == b.Name })
	return m.Delete("stringData").Set("data", data.WithMembers(entries))
}
