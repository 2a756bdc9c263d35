package kubesync_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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

		upgraded := w.widgetDefinition("color", "size")
		upgraded.SetResourceVersion(stored(w, upgraded).GetResourceVersion())
		require.NoError(t, server.admin.Update(t.Context(), upgraded))
		w.awaitWidgets("size")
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
