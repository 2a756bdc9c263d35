package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// absences are the ways to write no member x.
var absences = []string{``, `"x": null`, `"x": []`, `"x": {}`}

type release[Values any] struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		Values Values `json:"values,omitempty"`
	} `json:"spec"`
}

func decodeAs[T any](t *testing.T, text string) any {
	t.Helper()
	var x T
	require.NoError(t, json.Unmarshal([]byte(text), &x))
	return x
}

func releaseCRD(t *testing.T, values string) normalize.Rule {
	t.Helper()
	return normalize.CRD(decode(t, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {"group": "example.com", "names": {"kind": "Release"},
		"versions": [{"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"values": `+values+`}}}}}}]}}`))
}

func releaseWith(values string) string {
	return `{"apiVersion": "example.com/v1", "kind": "Release", "spec": {"values": ` + values + `}}`
}

func TestExact(t *testing.T) {
	forms := map[string]func(*testing.T, string) any{
		"decoded": decodeAs[object], "a typed map": decodeAs[release[object]], "raw JSON": decodeAs[release[json.RawMessage]],
	}
	crds := map[string]normalize.Rule{"no CRD": {}, "a CRD": releaseCRD(t, `{"type": "object", "x-kubernetes-preserve-unknown-fields": true}`)}
	for formName, form := range forms {
		for crdName, crd := range crds {
			rules := normalize.MustCompile(crd, normalize.Exact("spec.values"))
			for _, shape := range []string{`{"n": 1, "in": {%s}}`, `{"list": [{%s}]}`} {
				for _, x := range absences {
					for _, y := range absences {
						a, b := releaseWith(fmt.Sprintf(shape, x)), releaseWith(fmt.Sprintf(shape, y))
						checkExact(t, fmt.Sprint(formName, ", ", crdName, ": ", a, b), form(t, a), form(t, b), x == y, rules)
					}
				}
			}
		}
	}
}

func checkExact(t *testing.T, about string, a, b any, same bool, rules normalize.Rule) {
	t.Helper()
	require.Equal(t, same, must(diff.Equal(a, b, rules))(t, about), about)
	require.Equal(t, same, must(diff.Diff(a, b, rules))(t, about).Empty(), about)
	require.Equal(t, same, must(normalize.Hash(a, rules))(t, about) == must(normalize.Hash(b, rules))(t, about), about)
	require.JSONEq(t, marshal(t, a), marshal(t, must(normalize.Normalize(a, rules))(t, about)), about)
	for _, apply := range []bool{false, true} {
		merged, report, err := diff.Merge(a, b, diff.Writer{Apply: apply, Previous: b}, rules)
		require.NoError(t, err, about)
		require.Equal(t, same, report.Empty(), "apply %v, %s", apply, about)
		require.JSONEq(t, marshal(t, a), marshal(t, merged), "apply %v, %s", apply, about)
	}
	if !same && strings.Contains(marshal(t, a), "apiVersion") { // which an apply needs
		body, _, err := diff.ApplyBody(a, b, diff.Writer{Apply: true, Previous: b}, rules)
		require.NoError(t, err, about)
		require.JSONEq(t, marshal(t, a), marshal(t, body), about)
	}
}

func TestExactAtItsOwnPath(t *testing.T) {
	for _, x := range absences {
		for _, y := range absences {
			a, b := decode(t, "{"+x+"}"), decode(t, "{"+y+"}")
			checkExact(t, x+" and "+y, a, b, x == y, normalize.Exact("x"))
		}
	}
	assert.True(t, must(diff.Equal(object{"y": nil}, object{"y": []any{}}, normalize.Exact("x")))(t, ""), "elsewhere nothing changes")

	type typed struct {
		List []int          `json:"list"`
		Map  map[string]int `json:"map"`
	}
	for _, other := range []typed{{List: []int{}}, {Map: map[string]int{}}} {
		checkExact(t, fmt.Sprintf("%#v", other), other, typed{}, false, normalize.Exact("."))
		checkExact(t, fmt.Sprintf("to %#v", other), typed{}, other, false, normalize.Exact("."))
	}
	assert.False(t, must(diff.Equal(object(nil), object{}, normalize.Exact(".")))(t, ""))
}

func TestExactOnABuiltInKind(t *testing.T) {
	pod := func(member string) object {
		return decode(t, `{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{`+member+` "name": "app"}]}}`)
	}
	for _, member := range []string{`"args": [],`, `"args": null,`, `"resources": {},`, `"laterField": [],`} {
		assert.False(t, must(diff.Equal(pod(member), pod(""), normalize.Exact("spec")))(t, member), member)
		assert.Empty(t, must(diff.Drift(pod(member), pod(""), diff.Writer{}, normalize.Exact("spec")))(t, member).Changes, member)
	}
	assert.True(t, must(diff.Equal(pod(`"terminationMessagePolicy": "File",`), pod(""), normalize.Exact("spec")))(t, ""), "a default still holds")

	revision := func(member string) object {
		return decode(t, `{"apiVersion": "apps/v1", "kind": "ControllerRevision", "data": {`+member+`}}`)
	}
	for _, x := range absences {
		for _, y := range absences {
			report := must(diff.Drift(revision(x), revision(y), diff.Writer{}, normalize.Exact("data")))(t, "")
			assert.Equal(t, x == y, report.Empty(), "free-form JSON from %s to %s", y, x)
		}
	}
}

func TestExactWantsNothingThatLiveCannotShow(t *testing.T) {
	const list = `{"type": "array", "items": {"type": "string"}`
	bare := `{"apiVersion": "example.com/v1", "kind": "Release", "metadata": {"name": "r"}, "spec": {}}`
	for name, c := range map[string]struct {
		desired string
		live    any
		crd     normalize.Rule
		drift   bool
	}{
		"metadata":               {desired: `{"metadata": {"name": "r", "labels": {}, "finalizers": [], "annotations": null}, "spec": {}}`, live: decode(t, bare)},
		"a null that is pruned":  {desired: releaseWith("null"), live: decode(t, bare), crd: releaseCRD(t, list+"}")},
		"a null that is allowed": {desired: releaseWith("null"), live: decode(t, bare), crd: releaseCRD(t, list+`, "nullable": true}`), drift: true},
		"a declared list":        {desired: releaseWith("[]"), live: decode(t, bare), crd: releaseCRD(t, list+"}"), drift: true},
		"an empty default":       {desired: `{"spec": {}}`, live: decode(t, releaseWith("[]")), crd: releaseCRD(t, list+`, "default": []}`)},
		"omitempty hides []":     {desired: releaseWith("[]"), live: decodeAs[release[[]string]](t, bare)},
		"omitempty hides {}":     {desired: releaseWith("{}"), live: decodeAs[release[object]](t, bare)},
		"omitempty hides null":   {desired: releaseWith("null"), live: decodeAs[release[*string]](t, bare)},
	} {
		report := must(diff.Drift(decode(t, c.desired), c.live, diff.Writer{}, c.crd, normalize.Exact(".")))(t, name)
		assert.Equal(t, c.drift, !report.Empty(), "%s: %v", name, report)
	}
}
