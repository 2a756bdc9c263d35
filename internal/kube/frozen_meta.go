package kube

import (
	"github.com/steady/steady/internal/schema"
)

// meta curates what all kinds share.
func meta(t *Table) {
	t.at("meta/v1.ObjectMeta").
		flag(schema.Bookkeeping, "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink")
	t.at("meta/v1.ListMeta").flag(schema.Bookkeeping, "resourceVersion", "selfLink")
	t.at("meta/v1.LabelSelector").unordered("matchExpressions")
	t.at("meta/v1.LabelSelectorRequirement").unordered("values")

	namespaced := t.byName["meta/v1.ObjectMeta"]
	cluster := t.variantOf(namespaced)
	cluster.Fields["namespace"].Flags |= schema.Bookkeeping
	t.metadata = &schema.Field{Type: namespaced, Flags: schema.OmitZero}
	t.clusterMetadata = &schema.Field{Type: cluster, Flags: schema.OmitZero}
	for _, kind := range t.byKind {
		if f := kind.Field("metadata"); kind.Resource.Cluster && f != nil && f.Type == namespaced {
			f.Type = cluster
		}
	}
	t.custom = &schema.Type{Kind: schema.Object, Resource: &schema.Resource{Custom: true}}
}
