package rules

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

type object = apiserver.Object

// releaseCRD has two versions, and no status subresource.
const releaseCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: releases.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Release, plural: releases}
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              chart: {type: string}
              values: {type: object, x-kubernetes-preserve-unknown-fields: true}
              list: {type: array, items: {type: integer}}
              nullableList: {type: array, nullable: true, items: {type: integer}}
              map: {type: object, additionalProperties: {type: integer}}
  - {name: v2, served: true, storage: false, schema: *schema}
`

func TestOnAServer(t *testing.T) {
	c := cluster{apiserver.Start(t, ""), map[string]*apiserver.Resource{}}
	c.create(t, parse(t, releaseCRD), "admin")
	t.Run("Handover", c.testHandover)
	t.Run("Handover beside csaupgrade", c.testHandoverBesideCSAUpgrade)
	t.Run("Handover across versions", c.testHandoverAcrossVersions)
	t.Run("Receipt", c.testReceipt)
	t.Run("Exact", c.testExact)
}

type cluster struct {
	server    *apiserver.Server
	resources map[string]*apiserver.Resource
}

func (c cluster) resource(t *testing.T, o object) *apiserver.Resource {
	t.Helper()
	kind := view(o).GroupVersionKind()
	if c.resources[kind.String()] == nil {
		require.EventuallyWithT(t, func(t *assert.CollectT) { // a CRD takes a moment to be published
			r, err := c.server.Resource(kind)
			require.NoError(t, err)
			c.resources[kind.String()] = r
		}, time.Minute, 50*time.Millisecond)
	}
	return c.resources[kind.String()]
}

func (c cluster) create(t *testing.T, o object, manager string) object {
	t.Helper()
	stored, err := c.resource(t, o).Create(o, apiserver.Write{Manager: manager})
	require.NoError(t, err)
	return stored
}

func (c cluster) send(t *testing.T, o object, w diff.Writer) object {
	t.Helper()
	stored, err := c.resource(t, o).Update(o, apiserver.Write{Manager: w.Manager, Apply: w.Apply})
	require.NoError(t, err)
	return stored
}

// tryWrite applies desired, or updates with Merge's result.
func (c cluster) tryWrite(t *testing.T, desired, live object, w diff.Writer, rules ...normalize.Rule) (stored object, err error) {
	t.Helper()
	if !w.Apply {
		desired, _, err = diff.Merge(desired, live, w, rules...)
		require.NoError(t, err)
	}
	return c.resource(t, desired).Update(desired, apiserver.Write{Manager: w.Manager, Apply: w.Apply})
}

func (c cluster) write(t *testing.T, desired, live object, w diff.Writer) object {
	t.Helper()
	stored, err := c.tryWrite(t, desired, live, w)
	require.NoError(t, err)
	return stored
}

func drift(t *testing.T, desired, live object, w diff.Writer, rules ...normalize.Rule) diff.Report {
	t.Helper()
	report, err := diff.Drift(desired, live, w, rules...)
	require.NoError(t, err)
	return report
}

func view(o object) *unstructured.Unstructured { return &unstructured.Unstructured{Object: o} }

func parse(t *testing.T, text string) (o object) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &o))
	return o
}

func marshal(t *testing.T, x any) string {
	t.Helper()
	data, err := json.Marshal(x)
	require.NoError(t, err)
	return string(data)
}

func typed[T any](t *testing.T, o object) *T {
	t.Helper()
	x := new(T)
	require.NoError(t, json.Unmarshal([]byte(marshal(t, o)), x))
	return x
}
