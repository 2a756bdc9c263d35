package conformance

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/steady/steady/internal/conformance/apiserver"
)

var update = flag.Bool("update", false, "record the scenarios anew in "+recordFile)

const recordFile = "../../diff/testdata/server.jsonl"

// scenario is a small case that once showed a disagreement. testdata/scenarios.yaml explains the fields.
type scenario struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Only    string `json:"only"`
	Create  object `json:"create"`
	Status  object `json:"status"`
	Updated object `json:"theyUpdate"`
	Applied object `json:"theyApply"`
	Want    object `json:"want"`
}

// record is a line of recordFile, which the root module replays without a server.
type record struct {
	Name        string  `json:"name"`
	Verdict     verdict `json:"verdict"`
	Drift       bool    `json:"drift"`
	Immutable   bool    `json:"immutable"`
	WantNote    bool    `json:"wantNote,omitempty"`
	WantRefusal bool    `json:"wantRefusal,omitempty"`
	Manager     string  `json:"manager"`
	Write       string  `json:"write"`
	Previous    object  `json:"previous,omitempty"`
	Desired     object  `json:"desired"`
	Live        object  `json:"live"`
	CRD         object  `json:"crd,omitempty"`
}

func TestScenarios(t *testing.T) {
	server := startCluster(t)
	var records []record
	kinds := map[string]*served{}
	for _, s := range readYAML[[]scenario](t, "testdata/scenarios.yaml") {
		for _, how := range []style{{true, "unstructured"}, {false, "unstructured"}} {
			if s.Only == "" || s.Only == how.verb() {
				t.Run(s.Name+"/"+how.verb(), func(t *testing.T) {
					if kinds[s.Kind] == nil {
						kinds[s.Kind] = serveKind(t, server, s.Kind)
					}
					records = append(records, s.play(&controller{served: kinds[s.Kind], style: how, t: t}))
				})
			}
		}
	}
	t.Run("the judge can fail", func(t *testing.T) { testJudgeCanFail(t, server) })
	if *update && !t.Failed() {
		writeRecords(t, recordFile, records)
	}
	recorded := readRecords(t)
	for _, r := range records {
		assert.Equal(t, recorded[r.Name].Verdict, r.Verdict, "%s: record the scenarios with -update", r.Name)
	}
}

func (s scenario) play(c *controller) record {
	identity := object{"apiVersion": c.GroupVersion().String(), "kind": s.Kind, "metadata": object{"name": "web"}}
	if c.Namespaced {
		view(identity).SetNamespace(c.namespace)
	}
	if name := view(s.Create).GetName(); name != "" {
		view(identity).SetName(name)
	}
	previous := patched(s.Create, identity)
	desired := patched(previous, s.Want)
	for _, o := range []object{previous, desired, s.Updated, s.Applied} {
		if missing := c.model.Missing(o); len(missing) > 0 {
			c.t.Skip("this server does not keep", missing)
		}
	}
	fresh, err := c.rehearse(desired)
	require.NoError(c.t, err)

	c.create(previous)
	defer c.delete()
	if s.Status != nil {
		require.True(c.t, c.interfere(patched(c.live, object{"status": s.Status}), apiserver.Write{Subresource: "status"}))
	}
	if s.Updated != nil {
		require.True(c.t, c.interfere(patched(c.live, s.Updated), apiserver.Write{}))
	}
	if s.Applied != nil {
		require.True(c.t, c.interfere(patched(identity, s.Applied), apiserver.Write{Apply: true}))
	}
	r := record{Name: s.Name + "/" + c.verb(), Manager: us, Write: c.verb(), Previous: previous, Desired: desired, Live: c.live, CRD: c.crd}
	if c.shared {
		r.Previous = nil // it would take fields from the other manager, which the verdict does not cover
	}
	v, report := c.judge(desired, fresh)
	r.Verdict, r.Drift, r.Immutable = v, !report.Empty(), report.Immutable()
	r.WantNote, r.WantRefusal = len(report.Notes) > 0, warnsOfRefusal(report)
	return r
}

// patched returns a copy of o with a JSON merge patch applied.
func patched(o, patch object) object {
	out := object{}
	maps.Copy(out, runtime.DeepCopyJSON(o))
	for name, v := range patch {
		switch v := v.(type) {
		case nil:
			delete(out, name)
		case object:
			below, _ := out[name].(object)
			out[name] = patched(below, v)
		default:
			out[name] = withNulls(runtime.DeepCopyJSONValue(v))
		}
	}
	return out
}

func withNulls(v any) any {
	switch v := v.(type) {
	case object:
		for name, member := range v {
			v[name] = withNulls(member)
		}
	case []any:
		for _, item := range v {
			withNulls(item)
		}
	case string:
		if v == "<null>" {
			return nil
		}
	}
	return v
}

func writeRecords(t *testing.T, file string, records []record) {
	t.Helper()
	var text []byte
	for _, r := range records {
		line, err := json.Marshal(r)
		require.NoError(t, err)
		text = append(append(text, line...), '\n')
	}
	require.NoError(t, os.WriteFile(file, text, 0o644))
}

func readRecords(t *testing.T) map[string]record {
	t.Helper()
	text, err := os.ReadFile(recordFile)
	require.NoError(t, err)
	records := map[string]record{}
	for line := range bytes.Lines(text) {
		var r record
		require.NoError(t, json.Unmarshal(line, &r))
		records[r.Name] = r
	}
	return records
}
