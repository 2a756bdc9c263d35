package kube

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/schema"
)

// Users store hashes, and a changed one restarts their pods. If a test in this
// file fails, move the new knowledge to later.txt or later.go: see internal/conformance/README.md.

func TestFirstTableIsFrozen(t *testing.T) {
	assert.Equal(t, "376c91768b3c57b46c569ac9f9e95265d201104f9bcfda2160b7f079e2e512da", digest(firstTable))
}

func TestFirstKnowledgeIsFrozen(t *testing.T) {
	assert.Equal(t, "cc88bdf6052369a3abf15f74c1488b02e3c46d9bd147cb0ad0962bc643703d02", fingerprint(t, First()))
}

func TestFingerprintSeesOnlyCanonicalForm(t *testing.T) {
	with := func(layer func(entry)) string {
		return fingerprint(t, build(firstTable, append(frozen(), func(table *Table) { layer(table.at("apps/v1.Deployment")) })))
	}
	first := fingerprint(t, First())
	assert.NotEqual(t, first, with(func(e entry) { e.within("spec").defaults(`{"replicas": 2}`) }))
	assert.NotEqual(t, first, with(func(e entry) { e.within("spec", "template", "spec").unordered("containers") }))
	assert.NotEqual(t, first, with(func(e entry) { e.within("metadata", "labels").flag(schema.Bookkeeping, "a") }))
	assert.NotEqual(t, first, with(func(e entry) { e.rewrite(dropTemplateLabels) }))
	assert.Equal(t, first, with(func(e entry) { e.immutable("spec").within("metadata", "labels").flag(schema.ServerSet, "a") }))
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// fingerprint digests all that a table says about canonical form. It sees where
// there is a function, but not what that does: testdata/hashes.txt pins that.
func fingerprint(t *testing.T, table *Table) string {
	t.Helper()
	d := digester{t, map[*schema.Type]string{}}
	parts := []string{d.typ(table.custom), d.field(table.metadata), d.field(table.clusterMetadata)}
	for _, name := range slices.Sorted(maps.Keys(table.byName)) {
		parts = append(parts, name, d.typ(table.byName[name]))
	}
	return digest(strings.Join(parts, "\n"))
}

type digester struct {
	t    *testing.T
	seen map[*schema.Type]string
}

func (d digester) typ(t *schema.Type) string {
	if known, ok := d.seen[t]; ok || t == nil {
		return known
	}
	d.seen[t] = "itself"
	elem := d.field(t.Elem)
	text := fmt.Sprintln(t.Kind, t.Order, t.Keys, t.Closed, t.OrderedIf != nil, t.Rewrite != nil, elem)
	if r := t.Resource; r != nil {
		text += fmt.Sprintln(r.APIVersion, r.Kind, r.Cluster, r.Custom)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		if field := d.field(t.Fields[name]); field != elem {
			text += fmt.Sprintln(name, field)
		}
	}
	d.seen[t] = digest(text)
	return d.seen[t]
}

func (d digester) field(f *schema.Field) string {
	if f == nil {
		return ""
	}
	plain, err := f.Default.Plain()
	require.NoError(d.t, err)
	fallback, err := json.Marshal(plain)
	require.NoError(d.t, err)
	return fmt.Sprintln(d.typ(f.Type), f.Alias, string(fallback), f.DefaultIf != nil, f.Has(schema.OmitZero),
		f.Has(schema.NullIsZero), f.Has(schema.KeepNull), f.Has(schema.KeepEmptyList), f.Has(schema.Bookkeeping))
}
