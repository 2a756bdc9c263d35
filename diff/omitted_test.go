package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// A gadget's Go type omits zeros for which its CRD has other defaults.
type gadget struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   map[string]any `json:"metadata"`
	Spec       gadgetSpec     `json:"spec"`
}

type gadgetSpec struct {
	Enabled bool                  `json:"enabled,omitempty"`
	Note    *string               `json:"note,omitempty"`
	Methods []string              `json:"methods,omitempty"`
	Stages  []gadgetPart          `json:"stages,omitempty"`
	Routes  map[string]gadgetPart `json:"routes,omitempty"`
}

type gadgetPart struct {
	Weight int `json:"weight,omitempty"`
}

func gadgetRule(t *testing.T) normalize.Rule {
	t.Helper()
	const part = `{"type": "object", "properties": {"weight": {"type": "integer", "default": 5}}}`
	return normalize.CRD(decode(t, `{"spec": {"group": "example.com", "names": {"kind": "Gadget"}, "versions": [{"name": "v1",
		"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {
			"enabled": {"type": "boolean", "default": true},
			"note": {"type": "string", "nullable": true, "default": "none"},
			"methods": {"type": "array", "items": {"type": "string"}, "default": ["GET"]},
			"stages": {"type": "array", "items": `+part+`},
			"routes": {"type": "object", "additionalProperties": `+part+`}}}}}}}]}}`))
}

func storedGadget(spec gadgetSpec) *gadget {
	return &gadget{"example.com/v1", "Gadget", object{"name": "web", "uid": "1"}, spec}
}

func wantedGadget(t *testing.T, spec string) object {
	t.Helper()
	return decode(t, `{"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "web"}, "spec": `+spec+`}`)
}

func TestAZeroThatLiveOmitsIsNotItsDefault(t *testing.T) {
	live := storedGadget(gadgetSpec{Stages: []gadgetPart{{}}, Routes: map[string]gadgetPart{"a": {}}})
	w := diff.Writer{Apply: true, Previous: wantedGadget(t, `{}`)}
	for spec, want := range map[string]string{
		`{"enabled": true}`:                         `spec.enabled: false → true`,
		`{"note": "none"}`:                          `spec.note: null → "none"`,
		`{"methods": ["GET"]}`:                      `spec.methods[0]: added "GET"`,
		`{"stages": [{}]}`:                          `spec.stages[0].weight: 0 → 5`,
		`{"routes": {"a": {"weight": 5}}}`:          `spec.routes.a.weight: 0 → 5`,
		`{"enabled": false, "methods": []}`:         ``,
		`{"routes": {"a": {"weight": 0}}}`:          ``,
		`{"note": null, "stages": [{"weight": 0}]}`: ``,
	} {
		report := must(diff.Drift(wantedGadget(t, spec), live, w, gadgetRule(t)))(t, spec)
		if report.Notes = nil; want == "" {
			assert.Empty(t, report.Changes, spec)
		} else {
			assert.Equal(t, want, report.String(), spec)
		}
	}

	delete(live.Metadata, "uid") // a fake client fills no defaults
	assert.Empty(t, must(diff.Drift(wantedGadget(t, `{"enabled": true}`), live, w, gadgetRule(t)))(t, "never stored").Changes)
}

func TestAZeroThatLiveCannotShowIsNoDrift(t *testing.T) {
	desired := wantedGadget(t, `{"enabled": false, "stages": [{"weight": 0}], "routes": {"a": {"weight": 0}}}`)
	zeros := gadgetSpec{Stages: []gadgetPart{{}}, Routes: map[string]gadgetPart{"a": {}}}
	for _, w := range []diff.Writer{{}, {Apply: true}, {Apply: true, Previous: desired}} {
		assert.Empty(t, must(diff.Drift(desired, storedGadget(zeros), w))(t, "zeros").Changes)
		assert.Empty(t, must(diff.Drift(desired, storedGadget(zeros), w, normalize.Unordered("spec.stages")))(t, "unordered").Changes)

		others := gadgetSpec{Enabled: true, Stages: []gadgetPart{{1}}, Routes: map[string]gadgetPart{"a": {1}}}
		merged, report, err := diff.Merge(desired, storedGadget(others), w)
		require.NoError(t, err)
		assert.Len(t, report.Changes, 3, "%v", report)
		assert.Equal(t, zeros, merged.Spec)

		decoded := decode(t, marshal(t, storedGadget(zeros)))
		assert.Len(t, must(diff.Drift(desired, decoded, w))(t, "a map can show a zero").Changes, 3)
		assert.Len(t, must(diff.Drift(desired, storedGadget(zeros), w, normalize.Default("spec.enabled", true)))(t, "default").Changes, 1)
	}
}

func TestMergeStatesADefaultThatWouldReadAsZero(t *testing.T) {
	note := "none"
	live := storedGadget(gadgetSpec{Enabled: true, Note: &note, Methods: []string{"PUT"}})
	desired, w := wantedGadget(t, `{"stages": [{}]}`), diff.Writer{Previous: wantedGadget(t, `{"methods": ["PUT"]}`)}
	merged, _, err := diff.Merge(desired, live, w, gadgetRule(t))
	require.NoError(t, err)
	assert.Equal(t, gadgetSpec{Enabled: true, Note: &note, Methods: []string{"GET"}, Stages: []gadgetPart{{5}}}, merged.Spec)
	assert.Empty(t, must(diff.Drift(desired, merged, w, gadgetRule(t)))(t, "after Merge").Changes)
}
