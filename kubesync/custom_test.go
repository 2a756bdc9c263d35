package kubesync_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
)

// widgetDefinition defines a kind in a group of the world's own. Its spec has a default, and the given strings.
func (w *world) widgetDefinition(fields ...string) *unstructured.Unstructured {
	properties := `"ports": {"type": "array", "items": {"type": "object", "properties": {
		"port": {"type": "integer"}, "protocol": {"type": "string", "default": "TCP"}}}}`
	for _, name := range fields {
		properties += fmt.Sprintf(`, %q: {"type": "string"}`, name)
	}
	crd := &unstructured.Unstructured{}
	require.NoError(w.tb, crd.UnmarshalJSON(fmt.Appendf(nil, `{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.%[1]s.example.com"},
		"spec": {"group": "%[1]s.example.com", "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"},
			"versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": {
				"type": "object", "properties": {
					"status": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
					"spec": {"type": "object", "properties": {%s}}}}}}]}}`, w.namespace, properties)))
	return crd
}

func (w *world) widget(fields ...string) *unstructured.Unstructured {
	spec := map[string]any{"ports": []any{map[string]any{"port": 80}}}
	for name, text := range pairs(fields...) {
		spec[name] = text
	}
	u := widget("gear", spec)
	u.SetAPIVersion(w.namespace + ".example.com/v1")
	return u
}

// awaitWidgets waits until the server keeps a field of widgets.
func (w *world) awaitWidgets(field string) {
	eventually(w.tb, func() error {
		probe := w.widget(field, "yes")
		probe.SetName("probe")
		probe.SetNamespace(w.namespace)
		return server.admin.Create(w.tb.Context(), probe, client.DryRunAll, client.FieldValidation("Strict"))
	})
}

// upgradeWidgets gives the definition other fields, of which the last is new.
func (w *world) upgradeWidgets(fields ...string) {
	w.tb.Helper()
	upgraded := w.widgetDefinition(fields...)
	upgraded.SetResourceVersion(stored(w, upgraded).GetResourceVersion())
	require.NoError(w.tb, server.admin.Update(w.tb.Context(), upgraded))
	w.awaitWidgets(fields[len(fields)-1])
}

func readsOfDefinitions(o outcome) int {
	return len(o.only(func(r string) bool { return strings.HasPrefix(r, "GET widgets.") }))
}

func TestACustomKindIsJudgedByItsDefinition(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		create(w, "person", w.widgetDefinition("color"))
		w.awaitWidgets("color")
		w.options.Probes = []health.Probe{{Group: w.namespace + ".example.com", Kind: "Widget", Ready: "Turning"}}
		w.prunes(w.widget())
		assert.Equal(t, 1, readsOfDefinitions(w.settle(w.widget("color", "red"))))
		w.setStatus(w.widget(), `{"conditions": [{"type": "Turning", "status": "True"}]}`)

		w.restart()
		o := w.settle(w.widget("color", "red"))
		assert.Empty(t, o.writes(), "the default is known")
		assert.Equal(t, health.Ready, o.Health.State)

		w.upgradeWidgets("color", "size")
		w.settle(w.widget("color", "red", "size", "big"))
		assert.Equal(t, "big", stored(w, w.widget()).Object["spec"].(map[string]any)["size"], "a field that is newer than the Syncer's CRD")
		assert.Zero(t, readsOfDefinitions(w.pass(w.widget("color", "red", "size", "big"))))

		assert.Equal(t, []string{"DELETE widgets/gear"}, w.settle().writes())
	})
}

func TestACustomKindWorksWithoutItsDefinition(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		create(w, "person", w.widgetDefinition("color"))
		w.awaitWidgets("color")
		w.actWith(ownersFinalizers, rbacv1.PolicyRule{APIGroups: []string{w.namespace + ".example.com"}, Resources: []string{"widgets"}, Verbs: childVerbs})
		for _, color := range []string{"red", "blue"} {
			assert.Len(t, w.settle(w.widget("color", color)).writes(), 1)
			assert.Equal(t, []string{"GET widgets/gear"}, w.pass(w.widget("color", color)).requests, "the client does not cache it")
		}
	})
}

// countingMapper counts the looks for a kind, each of which may ask the server.
type countingMapper struct {
	meta.RESTMapper
	looks int
}

func (m *countingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	m.looks++
	return m.RESTMapper.RESTMapping(kind, versions...)
}

func TestAKindToPruneMayBeInstalledLater(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	mapper := &countingMapper{RESTMapper: server.admin.RESTMapper()}
	var err error
	w.client, err = client.New(server.config, client.Options{Mapper: mapper})
	require.NoError(t, err)
	w.options.Indexer = w.cache
	w.prunes(w.widget())
	w.settle()
	mapper.looks = 0
	w.settle()
	assert.Zero(t, mapper.looks)

	create(w, "person", w.widgetDefinition("color"))
	w.awaitWidgets("color")
	w.settle(w.widget())
	w.settle()
	assert.False(t, w.exists(w.widget()))
}

func TestAKindMayComeWithItsDefinition(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	w.owner = create(w, "person", &rbacv1.ClusterRole{ObjectMeta: named(w.namespace)})
	gear := w.widget("color", "red")
	gear.SetNamespace(w.namespace)
	o := w.pass(gear, w.widgetDefinition("color"))
	require.NoError(t, o.err)
	assert.Equal(t, "Wait gear", o.actions()[0])
	assert.Positive(t, o.RequeueAfter)
	w.awaitWidgets("color")
	w.settle(gear, w.widgetDefinition("color"))
	assert.True(t, w.exists(gear))
}

func TestAReceiptHidesNoFieldThatTheDefinitionGains(t *testing.T) {
	inEachMode(t, func(w *world) {
		create(w, "person", w.widgetDefinition("color"))
		w.awaitWidgets("color")
		w.client = strippingClient{w.client, w.stripped}
		w.restart()
		w.settle(w.widget("color", "red"))
		w.edit("person", w.widget(), `{"metadata": {"labels": {"theirs": "yes"}}}`)
		w.settle(w.widget("color", "blue"))

		w.upgradeWidgets("color", "size")
		w.settle(w.widget("color", "blue", "size", "big"))
		assert.Equal(w.tb, "big", stored(w, w.widget()).Object["spec"].(map[string]any)["size"])

		mistyped := w.widget("color", "blue", "size", "big", "sise", "small")
		assert.Equal(w.tb, 1, readsOfDefinitions(w.pass(mistyped)))
		assert.Equal(w.tb, []string{"GET widgets/gear"}, w.pass(mistyped).requests)
	})
}

// strippingClient reads objects as from a cache, which may strip them.
type strippingClient struct {
	client.Client
	strips bool
}

func (c strippingClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	err := c.Client.Get(ctx, key, into, options...)
	if c.strips {
		into.SetManagedFields(nil)
	}
	return err
}

func (c strippingClient) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	err := c.Client.List(ctx, into, options...)
	for _, object := range items(into) {
		if c.strips {
			object.SetManagedFields(nil)
		}
	}
	return err
}
