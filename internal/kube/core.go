package kube

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// core curates the rest of the core group.
func core(t *Table) {
	sealed := func(e schema.Edit) bool { return e.Old.Get("immutable").Bool() }
	t.at("core/v1.ConfigMap").immutableWhen(sealed, "data", "binaryData", "immutable").t.Resource.Complete = spellAsStored
	secret := t.at("core/v1.Secret").
		defaults(`{"type": "Opaque"}`).
		flag(schema.Secret, "data", "stringData").
		rewrite(foldStringData).
		immutable("type").
		immutableWhen(sealed, "data", "immutable")
	secret.field("data").Alias = "stringData"
	secret.t.Resource.Convert, secret.t.Resource.Complete = foldStringData, spellAsStored

	t.at("core/v1.ServiceAccount").flag(schema.ServerSet, "secrets", "imagePullSecrets").unordered("imagePullSecrets").
		within("secrets").flag(schema.Bookkeeping, "apiVersion", "fieldPath", "kind", "namespace", "resourceVersion", "uid") // only the name is kept

	t.at("core/v1.Namespace").within("metadata", "labels").flag(schema.Bookkeeping, "kubernetes.io/metadata.name")
	t.at("core/v1.NamespaceSpec").defaults(`{"finalizers": ["kubernetes"]}`).flag(schema.ReadOnly, "finalizers").unordered("finalizers")

	t.at("core/v1.LimitRangeSpec").unorderedUnless("limits", schema.Repeats("type"))
	t.at("core/v1.LimitRangeItem").rewrite(func(m value.Members) value.Members {
		if !is("type", "Container")(m) {
			return m
		}
		return dropImplied(dropImplied(m, "defaultRequest", "default", "max", "min"), "default", "max")
	})

	t.at("core/v1.ResourceQuota").immutableWhen(func(e schema.Edit) bool {
		return !maps.Equal(textSet(e.Old.Get("spec", "scopes")), textSet(e.New.Get("spec", "scopes")))
	}, "spec.scopes")
	t.at("core/v1.ResourceQuotaSpec").unordered("scopes")
	t.at("core/v1.ScopeSelector").unordered("matchExpressions")
	t.at("core/v1.ScopedResourceSelectorRequirement").unordered("values")

	t.at("core/v1.ReplicationController").rewrite(dropTemplateLabels)
	t.at("core/v1.ReplicationControllerSpec").validWhen("selector", selectsTemplate).rewrite(func(m value.Members) value.Members {
		if sameStrings(m.Get("selector"), m.Get("template").Get("metadata", "labels")) {
			return m.Delete("selector")
		}
		return m
	})

	t.at("core/v1.Node").
		immutableWhen(onceSet("spec", "podCIDR"), "spec.podCIDR", "spec.podCIDRs").
		immutable("spec.externalID").
		immutableWhen(onceSet("spec", "providerID"), "spec.providerID")
	t.at("core/v1.NodeSpec").ordered("podCIDRs").unordered("taints").flag(schema.ServerSet, "podCIDR", "podCIDRs", "taints").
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

func selectsTemplate(spec value.Members) bool {
	labels := spec.Get("template").Get("metadata", "labels")
	return !slices.ContainsFunc(spec.Get("selector").Members(nil), func(m value.Member) bool {
		return !isSet(labels.Get(m.Name)) || labels.Get(m.Name).Text() != m.Value.Text()
	})
}

// spellAsStored spells empty data as the server has stored it. In an immutable object it takes another spelling for a change.
func spellAsStored(desired, live value.Value) (completed value.Value, respelled bool) {
	if !live.Get("immutable").Bool() {
		return desired, false
	}
	isNull := func(entry value.Member) bool { return entry.Value.Kind() == value.Null }
	for _, field := range []string{"data", "binaryData"} {
		data := desired.Get(field)
		switch entries := data.Members(nil); {
		case isNeedlesslyEmpty(data, live.Get(field)):
			desired, respelled = without(desired, field), true
		case slices.ContainsFunc(entries, isNull):
			for i := range entries {
				if isNull(entries[i]) {
					entries[i].Value = value.Of("")
				}
			}
			desired, respelled = desired.With(data.WithMembers(entries), field), true
		}
	}
	return desired, respelled
}
