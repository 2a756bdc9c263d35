package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

const cornerFile = "../../diff/testdata/faults/corners.jsonl"

// corner is an object and some edits of it, which the server alone judges. testdata/corners.yaml explains the fields.
type corner struct {
	Name       string            `json:"name"`
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Only       string            `json:"only"`
	Since      uint              `json:"since"`
	Spec       object            `json:"spec"`
	Stored     object            `json:"stored"`
	RootRule   string            `json:"rootRule"`
	Create     object            `json:"create"`
	Status     object            `json:"status"`
	Wants      map[string]object `json:"wants"`
	Same       map[string]object `json:"same"`
}

func TestCorners(t *testing.T) {
	server := startCluster(t)
	corners := readYAML[[]corner](t, "testdata/corners.yaml")
	corners = slices.DeleteFunc(corners, func(c corner) bool { return c.Since > server.Minor })
	crds := make([]object, len(corners))
	for i := range corners {
		if c := &corners[i]; c.Spec != nil {
			c.APIVersion, c.Kind = "corners.example.com/v1", fmt.Sprint("Corner", i)
			crds[i] = c.definition(t)
			_, err := resourceOf(t, server, crds[i]).Create(crds[i], apiserver.Write{Manager: "admin"})
			require.NoError(t, err, c.Name)
		}
	}
	var records []record
	for i, c := range corners {
		for _, verb := range []string{"apply", "update"} {
			if c.Only == "" || c.Only == verb {
				t.Run(c.Name+"/"+verb, func(t *testing.T) { records = append(records, c.play(t, server, crds[i], verb)...) })
			}
		}
	}
	if *update && !t.Failed() {
		writeRecords(t, cornerFile, records)
	}
	t.Run("pull policies", func(t *testing.T) { testPullPolicies(t, server) })
}

func resourceOf(t *testing.T, server *apiserver.Server, o object) (r *apiserver.Resource) {
	t.Helper()
	eventually(t, func() (err error) {
		r, err = server.Resource(view(o).GroupVersionKind())
		return err
	})
	return r
}

func (c corner) definition(t *testing.T) object {
	t.Helper()
	version := func(name string, spec object, storage bool) object {
		root := object{"type": "object", "properties": object{"spec": spec}}
		if c.RootRule != "" {
			root["x-kubernetes-validations"] = []any{object{"rule": c.RootRule}}
		}
		return object{"name": name, "served": true, "storage": storage, "schema": object{"openAPIV3Schema": root}}
	}
	versions := []any{version("v1", c.Spec, c.Stored == nil)}
	if c.Stored != nil {
		versions = append(versions, version("v1beta1", c.Stored, true))
	}
	crd := parse(t, fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.corners.example.com},
		spec: {group: corners.example.com, scope: Namespaced, names: {kind: %[2]s, plural: %[1]ss}}}`, strings.ToLower(c.Kind), c.Kind))
	return patched(crd, object{"spec": object{"versions": versions}})
}

func (c corner) play(t *testing.T, server *apiserver.Server, crd object, verb string) (records []record) {
	t.Helper()
	previous := patched(object{"apiVersion": cmp.Or(c.APIVersion, "v1"), "kind": c.Kind, "metadata": object{"name": "corner"}}, c.Create)
	resource := resourceOf(t, server, previous)
	if resource.Namespaced {
		view(previous).SetNamespace("work")
	}
	live, err := resource.Create(previous, apiserver.Write{Manager: us, Apply: verb == "apply"})
	require.NoError(t, err)
	defer func() { require.NoError(t, resource.Delete(previous)) }()
	if c.Status != nil {
		_, err = resource.Update(patched(live, object{"status": c.Status}), apiserver.Write{Manager: "other", Subresource: "status"})
		require.NoError(t, err)
	}
	live, err = resource.Get(previous)
	require.NoError(t, err)

	try := func(name string, want object, same bool) {
		r := record{Name: c.Name + "/" + name + "/" + verb, Manager: us, Write: verb, Previous: previous, Desired: patched(previous, want), Live: live, CRD: crd}
		r.Verdict = askServer(t, resource, r, want)
		if same {
			require.NotEqual(t, immutable, r.Verdict, r.Name)
			r.Verdict = reordered
		}
		r.Drift, r.Immutable = r.Verdict == changed || r.Verdict == immutable, r.Verdict == immutable
		checkCorner(t, resource, r)
		records = append(records, r)
	}
	try("again", nil, false)
	for _, name := range slices.Sorted(maps.Keys(c.Wants)) {
		try(name, c.Wants[name], false)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Same)) {
		try(name, c.Same[name], true)
	}
	return records
}

// askServer writes desired as a dry run, and compares raw JSON.
func askServer(t *testing.T, resource *apiserver.Resource, r record, want object) verdict {
	t.Helper()
	body := r.Desired
	switch {
	case r.Write == "apply":
	case r.CRD != nil:
		body = patched(body, object{"metadata": object{"resourceVersion": view(r.Live).GetResourceVersion()}})
	default:
		body = patched(patched(r.Live, want), body)
	}
	after, err := resource.Update(body, apiserver.Write{Manager: us, Apply: r.Write == "apply", DryRun: true})
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		t.Log(r.Name, err)
		return immutable
	}
	require.NoError(t, err, r.Name)
	if reflect.DeepEqual(unrecorded(after), unrecorded(r.Live)) {
		return unchanged
	}
	return changed
}

func checkCorner(t *testing.T, resource *apiserver.Resource, r record) {
	t.Helper()
	var rules []normalize.Rule
	if r.CRD != nil {
		rules = append(rules, normalize.CRD(r.CRD))
	}
	merged, report, err := diff.Merge(r.Desired, r.Live, diff.Writer{Manager: us, Apply: r.Write == "apply"}, rules...)
	require.NoError(t, err, r.Name)
	assert.Equal(t, [2]bool{r.Drift, r.Immutable}, [2]bool{!report.Empty(), report.Immutable()}, "%s: %s\n%v", r.Name, r.Verdict, report)
	updated, err := resource.Update(merged, apiserver.Write{Manager: us, DryRun: true})
	assert.Equal(t, r.Immutable, err != nil, "%s: updating with Merge's result: %v", r.Name, err)
	if r.Write != "apply" || r.Immutable {
		return
	}
	// Applying the body must leave what updating with Merge's result does.
	body, report, err := diff.ApplyBody(r.Desired, r.Live, diff.Writer{Manager: us, Apply: true}, rules...)
	require.NoError(t, err, r.Name)
	applied, err := resource.Update(body, apiserver.Write{Manager: us, Apply: true, DryRun: true})
	if assert.NoError(t, err, "%s\n%v", r.Name, report) {
		assert.Equal(t, unrecorded(updated), unrecorded(applied), r.Name)
	}
}

func unrecorded(o object) object {
	return patched(o, object{"metadata": object{"managedFields": nil, "generation": nil}})
}

// testPullPolicies lets the server default the policies of references that are valid, or nearly so.
func testPullPolicies(t *testing.T, server *apiserver.Server) {
	t.Helper()
	long, hex := func(n int) string { return strings.Repeat("x", n) }, func(n int) string { return strings.Repeat("a", n) }
	parts := [][]string{
		{"", "", "", "docker.io/", "index.docker.io/", "localhost/", "example.com:5000/", "Example/", "a_b.example/", "A_b/", "-a.example/",
			"a-.example/", "a..b/", "[::1]/", "[::1]:5000/", "[g]/", "[]/", "example:/", "example:x/", "https://example.com/", "/", "shop/"},
		{"app", "app", "shop/app", "a.b_c__d---e", "App", "a___b", "a._b", "-a", "a-", "a//b", "a b", "é", "", "$(IMAGE)",
			hex(64), hex(63), long(247), long(248), long(255), long(256), "a/" + long(253), "a/" + long(254)},
		{"", "", "", ":latest", ":latest", ":Latest", ":1", ":", ":latest:latest"},
		{"", "", "", "", "", "@", "@sha256:" + hex(64), "@sha256:" + hex(63), "@sha256:" + strings.Repeat("A", 64),
			"@sha384:" + hex(96), "@sha512:" + hex(128), "@md5:" + hex(32)},
	}
	random, always := rand.New(rand.NewPCG(1, 2)), 0
	for range 10 {
		var containers []any
		for i := range 500 {
			image := ""
			for _, choices := range parts {
				image += choices[random.IntN(len(choices))]
			}
			if server.Minor < 34 && strings.Contains(image, long(247)) {
				continue // those releases count the registry's host towards the limit on a name
			}
			containers = append(containers, object{"name": fmt.Sprint("c", i), "image": cmp.Or(image, "app")})
		}
		sent := object{"apiVersion": "v1", "kind": "PodTemplate", "metadata": object{"name": "images", "namespace": "work"},
			"template": object{"spec": object{"containers": containers}}}
		stored, err := resourceOf(t, server, sent).Create(sent, apiserver.Write{Manager: us, DryRun: true})
		require.NoError(t, err)
		report, err := diff.Diff(sent, stored)
		require.NoError(t, err)
		assert.Empty(t, report.Changes)
		always += strings.Count(fmt.Sprint(stored), "imagePullPolicy:Always")
	}
	assert.Greater(t, always, 200)
}
