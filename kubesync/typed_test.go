package kubesync_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
)

// Gadget is a custom kind with a Go type, which the client therefore caches.
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Color string `json:"color,omitempty"`
		Mode  string `json:"mode,omitempty"` // has a default
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type GadgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []Gadget `json:"items"`
}

func (g *Gadget) DeepCopyObject() runtime.Object     { return copyByJSON(g) }
func (l *GadgetList) DeepCopyObject() runtime.Object { return copyByJSON(l) }

func copyByJSON[T any](original *T) *T {
	var copied T
	data, _ := json.Marshal(original)
	_ = json.Unmarshal(data, &copied)
	return &copied
}

func addGadgets(s *runtime.Scheme) {
	version := schema.GroupVersion{Group: "typed.example.com", Version: "v1"}
	s.AddKnownTypes(version, &Gadget{}, &GadgetList{})
	metav1.AddToGroupVersion(s, version)
}

func gadget(color string) *Gadget {
	g := &Gadget{ObjectMeta: named("gear")}
	g.Spec.Color = color
	return g
}

// needGadgets installs their definition, unless another test has.
func (w *world) needGadgets() {
	w.tb.Helper()
	crd := &unstructured.Unstructured{}
	require.NoError(w.tb, crd.UnmarshalJSON([]byte(`{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "gadgets.typed.example.com"},
		"spec": {"group": "typed.example.com", "scope": "Namespaced", "names": {"plural": "gadgets", "kind": "Gadget"},
			"versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": {
				"type": "object", "properties": {
					"status": {"type": "object", "required": ["conditions"], "properties": {
						"conditions": {"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}},
					"spec": {"type": "object", "properties": {"color": {"type": "string"}, "mode": {"type": "string", "default": "auto"},
						"backup": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}}}}}]}}`)))
	require.NoError(w.tb, client.IgnoreAlreadyExists(server.admin.Create(w.tb.Context(), crd)))
	eventually(w.tb, func() error { return server.admin.List(w.tb.Context(), &GadgetList{}) })
}

func TestACustomKindWithAGoTypeIsCached(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.needGadgets()
		w.prunes(&Gadget{})
		for _, isDefinitionRead := range []bool{true, false} {
			if !isDefinitionRead {
				w.actWith(ownersFinalizers, readOwner, rbacv1.PolicyRule{APIGroups: []string{"typed.example.com"}, Resources: []string{"gadgets"}, Verbs: childVerbs})
			}
			red := gadget("red")
			assert.Len(t, w.settle(red).writes(), 1)
			w.assertAtRest(red)

			w.setStatus(red, `{"conditions": [{"type": "Ready", "status": "True"}]}`)
			assert.Equal(t, health.Ready, w.pass(red).Health.State)
			w.assertAtRest(red)

			assert.Len(t, w.settle(gadget("")).writes(), 1)
			w.assertAtRest(gadget(""))
			got := stored(w, red)
			assert.Equal(t, []string{"", "auto"}, []string{got.Spec.Color, got.Spec.Mode})
			assert.Len(t, got.Status.Conditions, 1)

			w.restart()
			isDefaultTakenForOurs := w.update && !isDefinitionRead
			assert.Equal(t, isDefaultTakenForOurs, len(w.settle(gadget("")).writes()) > 0)
			w.assertAtRest(gadget(""))
			assert.Equal(t, []string{"DELETE gadgets/gear"}, w.settle().writes())
		}
	})
}
