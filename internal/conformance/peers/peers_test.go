// Package peers compares ways to decide whether a write is due. A real API server is the judge.
package peers

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

type object = apiserver.Object

// An edit replaces the first of some text in a manifest.
type edit struct{ from, to string }

// A subject is a manifest, spelt as the server spells it, with everyday edits.
type subject struct {
	namespace, manifest string
	edits               []edit
}

const (
	plain    = "default"
	mirrored = "mirrored" // a namespace in which a webhook rewrites images

	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {labels: {app: web}}, spec: {replicas: 2,
		selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1",
		args: [--port=80], env: [{name: MODE, value: live}], ports: [{containerPort: 80}], resources: {requests: {cpu: 100m}},
		readinessProbe: {httpGet: {path: /ready, port: 80}}}]}}}}`
)

var (
	label = edit{"{labels: {app: web}}", "{labels: {app: web, team: shop}}"}
	image = edit{"web:1", "web:2"}

	subjects = []subject{
		{plain, deployment, []edit{
			label, image,
			{"replicas: 2", "replicas: 5"},
			{"--port=80", "--port=80, --debug"},
			{"value: live}", "value: live}, {name: TZ, value: UTC}"},
			{"cpu: 100m}", "cpu: 100m}, limits: {memory: 1Gi}"},
			{"port: 80}}}", `port: 80}}}, {name: mesh, image: "mesh:1"}`},
			{"template: {metadata: {", `template: {metadata: {annotations: {restartedAt: noon}, `},
		}},
		{mirrored, deployment, []edit{label, image}},
		{plain, `{apiVersion: apps/v1, kind: StatefulSet, metadata: {labels: {app: web}}, spec: {serviceName: web,
			selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}},
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`,
			[]edit{image, {"spec: {containers", "spec: {nodeSelector: {disk: ssd}, containers"}}},
		{plain, `{apiVersion: batch/v1, kind: CronJob, metadata: {labels: {app: web}}, spec: {schedule: "@daily",
			jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}}}}`,
			[]edit{{"@daily", "@hourly"}, {"schedule:", "suspend: true, schedule:"}}},
		{plain, `{apiVersion: v1, kind: Service, metadata: {labels: {app: web}}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}`,
			[]edit{label, {"port: 80}", "port: 80}, {name: metrics, port: 9090}"}, {"port: 80}", "port: 80, targetPort: 8080}"}}},
		{plain, `{apiVersion: v1, kind: ConfigMap, metadata: {labels: {app: web}}, data: {mode: live}}`,
			[]edit{{"live", "test"}, {"mode: live", "mode: live, zone: eu"}}},
		{plain, `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {labels: {app: web}},
			spec: {podSelector: {matchLabels: {app: web}}, ingress: [{ports: [{port: 80}]}]}}`,
			[]edit{{"{port: 80}", "{port: 80}, {port: 443}"}}},
	}
)

// A story is an object that the controller has applied as before. Then it wants after, and another writer edits it to theirs.
type story struct{ before, after, theirs string }

// stories leaves the subject alone, and has the controller and another writer each make every edit, and take it back.
func (s subject) stories(t *testing.T) []story {
	t.Helper()
	a := s.manifest
	all := []story{{a, a, a}}
	for _, e := range s.edits {
		require.Contains(t, a, e.from)
		b := strings.Replace(a, e.from, e.to, 1)
		all = append(all, story{a, b, a}, story{b, a, b}, story{a, a, b}, story{b, b, a})
	}
	return all
}

// A pass is what a controller knows when it decides.
type pass struct {
	*testing.T
	api                     *apiserver.Resource
	previous, desired, live object
	receipt                 diff.Receipt // of the last write that Steady asked for
}

var us = apiserver.Write{Manager: "us", Apply: true}

// A way says whether to write, and keeps its score.
type way struct {
	name   string
	asks   int // requests that it takes to decide
	writes func(*pass) bool

	needless, needlessIfMirrored, missed, requests int
}

func deepEqual(p *pass) bool {
	return !equality.Semantic.DeepEqual(stated(p.desired), stated(p.live))
}

func deepDerivative(p *pass) bool {
	return !equality.Semantic.DeepDerivative(stated(p.desired), stated(p.live))
}

// threeWay tries kubectl's patch on a copy, since a patch that is not empty may still change nothing.
func threeWay(p *pass) bool {
	meta := p.patchMeta()
	patch, err := strategicpatch.CreateThreeWayMergePatch(p.encode(p.previous), p.encode(p.desired), p.encode(p.live), meta, true)
	require.NoError(p, err)
	return !reflect.DeepEqual(p.live, p.patched(patch))
}

func dryRun(p *pass) bool {
	would, err := p.api.Update(p.desired, apiserver.Write{Manager: us.Manager, Apply: true, DryRun: true})
	require.NoError(p, err)
	return differ(p.live, would)
}

func drift(p *pass) bool {
	report, err := diff.Drift(p.desired, p.live, diff.Writer{Manager: us.Manager, Apply: true})
	require.NoError(p, err)
	return report.Remedy() != diff.RemedyNone
}

func driftWithReceipt(p *pass) bool {
	covered, err := p.receipt.Covers(p.desired, p.live)
	require.NoError(p, err)
	return !covered && drift(p)
}

func TestTheTableInTheReadme(t *testing.T) {
	server := apiserver.Start(t, "")
	mirrorImages(t, server)
	ways := []*way{
		{name: "`DeepEqual`", writes: deepEqual},
		{name: "`DeepDerivative`", writes: deepDerivative},
		{name: "a three-way merge", writes: threeWay},
		{name: "a dry run", writes: dryRun, asks: 1},
		{name: "`diff.Drift`", writes: drift},
		{name: "`diff.Drift` and a receipt", writes: driftWithReceipt},
	}

	var passes, due int
	for _, s := range subjects {
		api, err := server.Resource(view(parse(t, s.manifest, "", "")).GroupVersionKind())
		require.NoError(t, err)
		for _, story := range s.stories(t) {
			p := begin(t, api, story, s.namespace, fmt.Sprint("web-", passes))
			for range 2 { // The second pass finds what the first has written.
				passes++
				if p.judge(ways) {
					due++
				}
			}
		}
	}

	table := fmt.Sprintf("| In %d passes, of which %d need a write ", passes, due) +
		"| Missed changes | Needless writes | More, behind a webhook | Requests |\n|---|---|---|---|---|\n"
	for _, w := range ways {
		table += fmt.Sprintf("| %s | %d | %d | %d | %d |\n", w.name, w.missed, w.needless, w.needlessIfMirrored, w.requests)
	}
	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	assert.True(t, strings.Contains(strings.ReplaceAll(string(readme), "\r\n", "\n"), table), "README.md lacks this table:\n%s", table)
}

// begin plays a story up to the controller's next pass.
func begin(t *testing.T, api *apiserver.Resource, s story, namespace, name string) *pass {
	t.Helper()
	p := &pass{T: t, api: api, previous: parse(t, s.before, namespace, name), desired: parse(t, s.after, namespace, name)}
	var err error
	p.live, err = api.Create(p.previous, us)
	require.NoError(t, err)
	p.receipt, err = diff.NewReceipt(p.previous, p.live)
	require.NoError(t, err)

	theirs := parse(t, s.theirs, namespace, name)
	patch, err := strategicpatch.CreateTwoWayMergePatchUsingLookupPatchMeta(p.encode(p.previous), p.encode(theirs), p.patchMeta())
	require.NoError(t, err)
	p.live, err = api.Update(p.patched(patch), apiserver.Write{Manager: "them"})
	require.NoError(t, err)
	return p
}

// judge asks each way, and then applies desired whatever they have said. A write was due if that changes the object.
func (p *pass) judge(ways []*way) (due bool) {
	says := map[*way]bool{}
	for _, w := range ways {
		says[w] = w.writes(p)
	}
	stored, err := p.api.Update(p.desired, us)
	require.NoError(p, err)
	due = differ(p.live, stored)

	for _, w := range ways {
		w.requests += w.asks
		if says[w] {
			w.requests++
		}
		switch {
		case says[w] && !due && view(p.desired).GetNamespace() == mirrored:
			w.needlessIfMirrored++
		case says[w] && !due:
			w.needless++
		case !says[w] && due:
			w.missed++
		}
	}
	if driftWithReceipt(p) {
		p.receipt, err = diff.NewReceipt(p.desired, stored)
		require.NoError(p, err)
	}
	p.previous, p.live = p.desired, stored
	return due
}

// stated returns the part of an object that the manifests speak of.
func stated(o object) object {
	part := maps.Clone(o)
	delete(part, "status")
	part["metadata"] = view(o).GetLabels()
	return part
}

func differ(a, b object) bool { return !reflect.DeepEqual(stated(a), stated(b)) }

// mirrorImages starts the webhook, and waits until it is in effect.
func mirrorImages(t *testing.T, server *apiserver.Server) {
	t.Helper()
	namespaces, err := server.Resource(schema.GroupVersionKind{Version: "v1", Kind: "Namespace"})
	require.NoError(t, err)
	_, err = namespaces.Create(parse(t, "{apiVersion: v1, kind: Namespace}", "", mirrored), us)
	require.NoError(t, err)

	const mirror = "mirror.example.com/"
	server.Mutate(t, mirrored, func(o object) {
		containers, _, _ := unstructured.NestedFieldNoCopy(o, "spec", "template", "spec", "containers")
		items, _ := containers.([]any)
		for _, item := range items {
			container := item.(object)
			container["image"] = mirror + strings.TrimPrefix(container["image"].(string), mirror)
		}
	})
	probe := parse(t, deployment, mirrored, "probe")
	deployments, err := server.Resource(view(probe).GroupVersionKind())
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		stored, _ := deployments.Create(probe, apiserver.Write{Manager: us.Manager, DryRun: true})
		return strings.Contains(fmt.Sprint(stored), mirror)
	}, time.Minute, 10*time.Millisecond, "the webhook is not called")
}

func view(o object) *unstructured.Unstructured { return &unstructured.Unstructured{Object: o} }

func parse(t *testing.T, manifest, namespace, name string) (o object) {
	t.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(manifest))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &o))
	view(o).SetNamespace(namespace)
	view(o).SetName(name)
	return o
}

func (p *pass) encode(o object) []byte {
	data, err := json.Marshal(o)
	require.NoError(p, err)
	return data
}

func (p *pass) patchMeta() strategicpatch.LookupPatchMeta {
	typed, err := scheme.Scheme.New(view(p.desired).GroupVersionKind())
	require.NoError(p, err)
	meta, err := strategicpatch.NewPatchMetaFromStruct(typed)
	require.NoError(p, err)
	return meta
}

// patched returns what a strategic merge patch makes of live.
func (p *pass) patched(patch []byte) (o object) {
	data, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(p.encode(p.live), patch, p.patchMeta())
	require.NoError(p, err)
	require.NoError(p, json.Unmarshal(data, &o))
	return o
}
