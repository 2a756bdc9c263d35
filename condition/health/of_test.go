package health_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/condition/health"
)

type tree = map[string]any

type testCase struct {
	Want, Error  string
	Metadata     tree
	Spec, Status any
	Probes       []health.Probe

	object tree
}

func loadCases(tb testing.TB) (all []testCase) {
	tb.Helper()
	data, err := os.ReadFile("testdata/objects.yaml")
	require.NoError(tb, err)
	var byKind map[string][]testCase
	require.NoError(tb, yaml.Unmarshal(data, &byKind))
	for key, cases := range byKind {
		apiVersion, kind, _ := strings.Cut(key, " ")
		for _, c := range cases {
			metadata := tree{"namespace": "shop", "name": "web", "generation": 2}
			maps.Copy(metadata, c.Metadata)
			c.object = tree{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": c.Spec, "status": c.Status}
			all = append(all, c)
		}
	}
	return all
}

func show(v health.Verdict) string {
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", v.State, v.Reason, v.Message), " : ")
}

func TestOf(t *testing.T) {
	for _, c := range loadCases(t) {
		data, err := json.Marshal(c.object)
		require.NoError(t, err)
		var decoded any // with numbers as float64
		require.NoError(t, json.Unmarshal(data, &decoded))
		name := fmt.Sprint(c.object["kind"], " shop/web")

		for _, object := range []any{c.object, decoded, json.RawMessage(data)} {
			v, err := health.Of(object, c.Probes...)
			assert.Equal(t, name, v.Object)
			if c.Error == "" {
				assert.NoError(t, err, "%s", data)
				assert.Equal(t, c.Want, show(v), "%s", data)
			} else {
				assert.EqualError(t, err, "health: "+name+": "+c.Error)
				assert.Equal(t, "Unknown Unreadable: "+c.Error, show(v))
			}
		}
	}
}

// Service is a custom kind with the name of a built-in one, as Knative has.
type Service struct {
	Metadata tree `json:"metadata"`
	Status   tree `json:"status"`
}

func TestACustomGoTypeIsKnownByItsName(t *testing.T) {
	service := &Service{Metadata: tree{"name": "web"}, Status: tree{"conditions": []tree{{"type": "Serving", "status": "True"}}}}
	core, serving := health.Probe{Kind: "Service"}, health.Probe{Group: "a.example.com", Kind: "Service", Ready: "Serving"}

	v, err := health.Of(service, core)
	require.NoError(t, err)
	assert.Equal(t, health.Unknown, v.State)

	v, err = health.Of(service, core, serving)
	require.NoError(t, err)
	assert.Equal(t, health.Verdict{Object: "Service web", State: health.Ready}, v)

	_, err = health.Of(service, serving, health.Probe{Group: "b.example.com", Kind: "Service"})
	assert.ErrorContains(t, err, `probes for the groups "a.example.com" and "b.example.com"`)
}

// Prometheus is a program's own Go type for a kind that has a row.
type Prometheus Service

func TestAProbeMatchesAnOwnGoTypeByItsKindAlone(t *testing.T) {
	for _, group := range []string{"", "monitoring.coreos.com"} {
		v, err := health.Of(Prometheus{}, health.Probe{Group: group, Kind: "Prometheus"})
		require.NoError(t, err)
		assert.Equal(t, health.Ready, v.State, group)
	}
}

func TestWhatIsNoObject(t *testing.T) {
	for want, object := range map[string]any{
		"health: <nil>: the object is nil":                nil,
		"health: *health_test.Service: the object is nil": (*Service)(nil),
		"health: string: want an object, got a string":    "web",
		"want an object, got a list":                      []any{tree{}},
		"chan int has no JSON form":                       make(chan int),
		"not a Kubernetes object":                         struct{ Status tree }{},
		"it has no apiVersion and kind":                   tree{"kind": "ConfigMap"},
		"kind: want a string, got a number":               tree{"apiVersion": "v1", "kind": 1},
		"a PodList has no health":                         tree{"apiVersion": "v1", "kind": "PodList"},
		"status.observedGeneration: NaN is not":           Service{Status: tree{"observedGeneration": math.NaN()}},
	} {
		v, err := health.Of(object)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, health.Unknown, v.State, want)
	}
}

func FuzzOf(f *testing.F) {
	for _, c := range loadCases(f) {
		data, err := json.Marshal(c.object)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := health.Of(json.RawMessage(data))
		require.True(t, err == nil || v.State == health.Unknown)
		require.Equal(t, v.State == health.Ready, v.Reason == "")
		require.LessOrEqual(t, len(v.Message), 512)
		require.NotContains(t, v.Object+v.Reason+v.Message, "\n")
	})
}
