package crd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/crd"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

func parse(tb testing.TB, text string) value.Value {
	tb.Helper()
	x, err := value.Decode([]byte(text))
	require.NoError(tb, err)
	return value.Of(x)
}

// withSpec returns a definition whose spec has this schema.
func withSpec(spec string) string {
	return fmt.Sprintf(`{"spec": {"group": "example.com", "names": {"kind": "Thing"}, "versions": [
		{"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": %s}}}}]}}`, spec)
}

func readSpec(t *testing.T, spec string) *schema.Field {
	t.Helper()
	read, err := crd.Read(parse(t, withSpec(spec)))
	require.NoError(t, err)
	return read.Versions["v1"].Field("spec")
}

const keyedList = `{"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
	"items": {"type": "object", "properties": {"name": {"type": "string", "default": "a"}, "value": {"type": "string"}}}}`

var fields = []struct {
	spec  string
	kind  schema.Kind
	flags schema.Flags
	order schema.Order
}{
	{spec: `{"type": "string"}`},
	{spec: `{"x-kubernetes-int-or-string": true}`},
	{spec: `{"type": "string", "format": "duration"}`, kind: schema.WordyDuration},
	{spec: `{"type": "string", "format": "date-time"}`, kind: schema.Time},
	{spec: `{"type": "string", "format": "byte"}`, kind: schema.Bytes},
	{spec: `{"pattern": "^[0-9]+(([KMGTPE]i)|[numkMGTPE])?$"}`, kind: schema.Quantity},
	{spec: `{"type": "string", "pattern": "^[0-9]+[KMGTPE]i$"}`},
	{spec: `{"type": "string", "nullable": true}`, flags: schema.Nullable},
	{spec: `{"type": "string", "nullable": true, "default": "a"}`, flags: schema.KeepNull | schema.Nullable | schema.KeepEmptyList},
	{spec: `{"type": "string", "x-kubernetes-validations": [{"rule": "self != ''"}, {"rule": " oldSelf ==\nself"}]}`},
	{spec: `{"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf || oldSelf == ''"}]}`},
	{spec: `{"type": "object"}`, kind: schema.Object},
	{spec: `{"type": "object", "x-kubernetes-map-type": "atomic"}`, kind: schema.Object, flags: schema.Atomic},
	{spec: `{"type": "array"}`, kind: schema.List, flags: schema.Atomic},
	{spec: `{"type": "array", "default": []}`, kind: schema.List, flags: schema.Atomic},
	{spec: `{"type": "array", "default": [1]}`, kind: schema.List, flags: schema.Atomic | schema.KeepEmptyList},
	{spec: `{"type": "array", "x-kubernetes-list-type": "atomic"}`, kind: schema.List, flags: schema.Atomic, order: schema.Ordered},
	{spec: `{"type": "array", "x-kubernetes-list-type": "set"}`, kind: schema.List, order: schema.Unordered},
	{spec: `{"properties": {"a": {"type": "object", "default": {"b": 1}}}}`, kind: schema.Object, flags: schema.DefaultedAsWhole},
	{spec: keyedList, kind: schema.List, order: schema.Unordered},
}

func TestFields(t *testing.T) {
	for _, want := range fields {
		f, got := readSpec(t, want.spec), schema.Type{}
		if f.Type != nil {
			got = *f.Type
		}
		assert.Equal(t, []any{want.kind, want.flags, want.order}, []any{got.Kind, f.Flags, got.Order}, want.spec)
	}
}

func TestKeysAndDefaults(t *testing.T) {
	list := readSpec(t, keyedList).Type
	assert.Equal(t, []string{"name"}, list.Keys)
	assert.Equal(t, "a", list.Elem.Type.Field("name").Default.Text())

	entry := readSpec(t, `{"type": "object", "additionalProperties": {"type": "string", "default": "a"}}`).Type.Field("any")
	assert.Equal(t, value.Null, entry.Default.Kind(), "an absent key has no default")
}

func TestPruning(t *testing.T) {
	const open = `"x-kubernetes-preserve-unknown-fields": true`
	assert.True(t, readSpec(t, `{"type": "object"}`).Type.Closed)
	assert.False(t, readSpec(t, `{"type": "object", "additionalProperties": true}`).Type.Closed)
	assert.False(t, readSpec(t, `{"type": "array", `+open+`, "items": {"type": "object"}}`).Type.Elem.Type.Closed)

	outer := readSpec(t, `{"type": "object", `+open+`, "properties": {"inner": {"type": "object"}}}`).Type
	assert.False(t, outer.Closed)
	assert.True(t, outer.Field("inner").Type.Closed, "pruning starts again below a declared property")

	embedded := readSpec(t, `{"type": "object", "x-kubernetes-embedded-resource": true}`).Type
	assert.NotNil(t, embedded.Field("metadata"))
	assert.Nil(t, embedded.Field("spec"))
}

func TestEmbeddedPodSpecKeepsItsOrder(t *testing.T) {
	pod := readSpec(t, fmt.Sprintf(`{"properties": {"initContainers": %[1]s, "env": %[1]s, "volumes": %[1]s}}`, keyedList)).Type
	assert.Equal(t, schema.Ordered, pod.Field("initContainers").Type.Order)
	assert.Equal(t, schema.Unordered, pod.Field("volumes").Type.Order)
	for env, want := range map[string]bool{
		`[{"name": "a", "value": "$b"}, {"name": "b"}]`:   false,
		`[{"name": "a", "value": "$(b)"}, {"name": "b"}]`: true,
		`[{"name": "a"}, {"name": "b"}, {"name": "a"}]`:   true,
	} {
		assert.Equal(t, want, pod.Field("env").Type.OrderedIf(parse(t, env)), env)
	}
}

const twoVersions = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {
	"group": "example.com", "names": {"kind": "Thing"}, "scope": "Cluster", "versions": [
		{"name": "v1", "schema": {"openAPIV3Schema": {"type": "object"}}},
		{"name": "v2", "storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`

func TestVersions(t *testing.T) {
	read, err := crd.Read(parse(t, twoVersions))
	require.NoError(t, err)
	assert.Equal(t, "v2", read.Storage)
	assert.Equal(t, &schema.Resource{APIVersion: "example.com/v1", Kind: "Thing", Cluster: true, Custom: true, WritesStatus: true,
		Versions: []string{"example.com/v1", "example.com/v2"}},
		read.Versions["v1"].Resource)
	assert.False(t, read.Versions["v2"].Resource.WritesStatus)
}

const inSpec = "spec.versions[0].schema.openAPIV3Schema.properties.spec"

var mistakes = [][2]string{
	{`"kind: CustomResourceDefinition"`, "pass a typed, unstructured or decoded CustomResourceDefinition"},
	{`{"kind": "Deployment"}`, `kind: is "Deployment", not CustomResourceDefinition`},
	{`{"apiVersion": "apiextensions.k8s.io/v1beta1"}`, "not apiextensions.k8s.io/v1"},
	{`{}`, "spec: is missing"},
	{`{"spec": {"group": "a", "names": {"kind": "A"}, "versions": []}}`, "spec.versions: is missing"},
	{`{"spec": {"group": "a", "names": {"kind": "A"}, "scope": "Global"}}`, `spec.scope: "Global" is none of Namespaced, Cluster`},
	{`{"spec": {"group": "a", "names": {"kind": "A"}, "versions": [{"name": "v1"}]}}`, "spec.versions[0].schema: is missing"},
	{withSpec(`{"type": "text"}`), inSpec + `.type: "text" is none of`},
	{withSpec(`{"type": "array", "items": [{}]}`), inSpec + ".items: is "},
	{withSpec(`{"type": "object", "additionalProperties": "yes"}`), inSpec + ".additionalProperties: is "},
	{withSpec(`{"type": "array", "x-kubernetes-list-type": "map"}`), "x-kubernetes-list-map-keys: is missing"},
	{withSpec(`{"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"]}`), `"id" is not a property of the items`},
}

func TestErrorsNameThePlace(t *testing.T) {
	for _, row := range mistakes {
		_, err := crd.Read(parse(t, row[0]))
		assert.ErrorContains(t, err, row[1], row[0])
	}
	cycle := map[string]any{}
	cycle["spec"] = cycle
	_, err := crd.Read(value.Of(cycle))
	assert.ErrorIs(t, err, value.ErrTooDeep)
}

// Whatever definition is accepted, the laws hold under it.
func FuzzReadCRD(f *testing.F) {
	for _, field := range fields {
		f.Add(withSpec(field.spec), `[{"name": "b"}, {"value": "1m"}, null]`)
		f.Add(withSpec(field.spec), `{"a": null, "b": []}`)
		f.Add(withSpec(field.spec), `"90s"`)
	}
	for _, row := range mistakes {
		f.Add(row[0], `null`)
	}
	f.Add(twoVersions, `1`)
	f.Fuzz(func(t *testing.T, definition, spec string) {
		decoded, err := value.Decode([]byte(definition))
		content, malformed := value.Decode([]byte(spec))
		if err != nil || malformed != nil || len(definition)+len(spec) > 4000 {
			return
		}
		read, err := crd.Read(value.Of(decoded))
		if err != nil {
			return
		}
		require.Contains(t, read.Versions, read.Storage)

		rule := normalize.CRD(decoded)
		thing := map[string]any{"apiVersion": read.Group + "/" + read.Storage, "kind": read.Kind, "spec": content}
		normal, err := normalize.Normalize(thing, rule)
		require.NoError(t, err)
		report, err := diff.Diff(thing, normal, rule)
		require.NoError(t, err)
		require.Empty(t, report.Changes)
		before, err := normalize.Canonical(thing, rule)
		require.NoError(t, err)
		after, err := normalize.Canonical(normal, rule)
		require.NoError(t, err)
		require.Equal(t, string(before), string(after))
	})
}

func TestStorageVersionPrunesUnlessAWebhookConverts(t *testing.T) {
	for strategy, kept := range map[string]bool{"None": false, "Webhook": true} {
		read, err := crd.Read(parse(t, `{"spec": {"group": "a", "names": {"kind": "A"}, "conversion": {"strategy": "`+strategy+`"}, "versions": [
			{"name": "v1", "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}},
			{"name": "v2", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": `+keyedList+`}}}}]}}`))
		require.NoError(t, err)
		assert.Equal(t, kept, read.Versions["v2"].Field("spec") != nil, strategy)
		assert.NotNil(t, read.First.Versions["v2"].Field("spec"), strategy)
	}
}
