package conditions

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/internal/conformance/apiserver"
)

var parentConditions = condition.MustDefine(
	condition.Definition{Type: "Accepted", Reason: "Accepted", Checks: []string{"NoMatchingParent"}},
	condition.Definition{Type: "ResolvedRefs", Reason: "ResolvedRefs", Checks: []string{"BackendNotFound"}},
)

const ours = "status.parents[controllerName=example.com/gw,parentRef.name=edge]"

// Ours is the second parent. Each of the others shares one of its two keys.
const routeYAML = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, namespace: default, generation: 1}
spec:
  parentRefs: [{name: edge}, {name: core}]
status:
  parents:
  - controllerName: other.io/gw
    parentRef: {name: edge, sectionName: https}
    conditions:
    - {type: Accepted, status: "False", reason: Pending, message: "<theirs>", lastTransitionTime: "2020-01-01T01:00:00+01:00"}
  - controllerName: example.com/gw
    parentRef: {name: edge}
  - controllerName: example.com/gw
    parentRef: {name: core}
    conditions:
    - {type: ResolvedRefs, status: "True", reason: Fine, message: "", observedGeneration: 7, lastTransitionTime: "2020-01-01T00:00:00Z"}
`

type object interface {
	metav1.Object
	runtime.Object
}

func forEachForm(t *testing.T, f func(t *testing.T, empty func() object)) {
	t.Helper()
	t.Run("typed", func(t *testing.T) { f(t, func() object { return new(gatewayv1.HTTPRoute) }) })
	t.Run("unstructured", func(t *testing.T) { f(t, func() object { return new(unstructured.Unstructured) }) })
}

func convert[T any](t *testing.T, from any, to T) T {
	t.Helper()
	data, err := json.Marshal(from)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, to))
	return to
}

func parse(t *testing.T, text string) (o apiserver.Object) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &o))
	return o
}

// othersOf returns the JSON of the status without our parent.
func othersOf(t *testing.T, route any) string {
	t.Helper()
	status := convert(t, route, new(struct{ Status map[string]json.RawMessage })).Status
	require.Len(t, status, 1, "a route's status has only parents")
	parents := *convert(t, status["parents"], new([]json.RawMessage))
	require.Len(t, parents, 3)
	return string(parents[0]) + string(parents[2])
}

func resolve(backend error) func(*condition.Machine) error {
	return func(m *condition.Machine) error {
		_, _ = m.Report("Accepted", "NoMatchingParent", nil)
		_, _ = m.Report("ResolvedRefs", "BackendNotFound", backend)
		return nil
	}
}

func TestAtOnARoute(t *testing.T) {
	forEachForm(t, func(t *testing.T, empty func() object) {
		t.Helper()
		route := convert(t, parse(t, routeYAML), empty())
		at, others, found := condition.At(route, ours), othersOf(t, route), route.DeepCopyObject()

		conflict := errors.New("conflict")
		_, err := parentConditions.Reconcile(at, resolve(nil), func() error { return conflict })
		require.ErrorIs(t, err, conflict)
		assert.Equal(t, found, route)

		for _, pass := range []struct {
			generation int64
			backend    error
			writes     bool
		}{{1, nil, true}, {1, nil, false}, {2, nil, true}, {2, errors.New("no Service web"), true}} {
			route.SetGeneration(pass.generation)
			wrote := false
			_, err := parentConditions.Reconcile(at, resolve(pass.backend), func() error { wrote = true; return nil })
			require.NoError(t, err)
			assert.Equal(t, pass.writes, wrote)
			assert.Equal(t, others, othersOf(t, route))

			// DeepCopyObject panics on a type that an unstructured object may not hold.
			list := convert(t, route.DeepCopyObject(), new(gatewayv1.HTTPRoute)).Status.Parents[1].Conditions
			assert.Empty(t, metavalidation.ValidateConditions(list, nil))
			assert.Equal(t, pass.backend == nil, meta.IsStatusConditionTrue(list, "ResolvedRefs"))
			assert.Equal(t, pass.generation, meta.FindStatusCondition(list, "Accepted").ObservedGeneration)
		}

		m := parentConditions.NewMachine()
		require.NoError(t, errors.Join(m.Restore(at), m.Omit("ResolvedRefs")))
		changed, err := m.Apply(at)
		require.NoError(t, err)
		assert.True(t, changed)
		assert.Len(t, convert(t, route, new(gatewayv1.HTTPRoute)).Status.Parents[1].Conditions, 1)
		assert.Equal(t, others, othersOf(t, route))

		for _, want := range []condition.Status{condition.True, condition.Unknown} {
			c, err := condition.Get(at, "Accepted")
			require.NoError(t, err)
			assert.Equal(t, want, c.Status)
			route.SetGeneration(3)
		}
	})
}

// install creates a CRD, and waits until its kind is served.
func install(t *testing.T, server *apiserver.Server, crd string, kind schema.GroupVersionKind) (served *apiserver.Resource) {
	t.Helper()
	crds, err := server.Resource(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"})
	require.NoError(t, err)
	_, err = crds.Create(parse(t, crd), apiserver.Write{Manager: "test"})
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		served, err = server.Resource(kind)
		return err == nil
	}, time.Minute, 100*time.Millisecond)
	return served
}

// serveRoutes installs the HTTPRoute CRD of the Gateway API's own module.
func serveRoutes(t *testing.T) *apiserver.Resource {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api").Output()
	require.NoError(t, err)
	crd, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml"))
	require.NoError(t, err)
	return install(t, apiserver.Start(t, ""), string(crd), schema.GroupVersionKind{Group: gatewayv1.GroupName, Version: "v1", Kind: "HTTPRoute"})
}

func TestAtAgainstTheServer(t *testing.T) {
	routes, status := serveRoutes(t), apiserver.Write{Manager: "test", Subresource: "status"}
	forEachForm(t, func(t *testing.T, empty func() object) {
		t.Helper()
		manifest := parse(t, routeYAML)
		stored, err := routes.Create(manifest, apiserver.Write{Manager: "test"})
		require.NoError(t, err)
		defer func() { require.NoError(t, routes.Delete(stored)) }()
		stored["status"] = manifest["status"] // The CRD refuses our parent until it has conditions.

		var others []string
		writes := 0
		for _, backend := range []error{nil, nil, errors.New("no Service web"), errors.New("no Service web")} {
			route := convert(t, stored, empty())
			_, err := parentConditions.Reconcile(condition.At(route, ours), resolve(backend), func() (err error) {
				writes++
				stored, err = routes.Update(*convert(t, route, new(apiserver.Object)), status)
				return err
			})
			require.NoError(t, err)
			others = append(others, othersOf(t, stored))
			assert.Equal(t, others[0], others[len(others)-1])
		}
		assert.Equal(t, 2, writes)
	})
}
