package difftest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

type (
	object = map[string]any
	list   = []any
	rules  = []normalize.Rule
)

// recorder is a test that only keeps its failures.
type recorder struct{ strings.Builder }

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.Builder, format, args...) }

// verdict is what an assertion should do: pass in silence, or else fail with all of says and none of hides.
type verdict struct{ says, hides []string }

func (v verdict) check(t *testing.T, assertion func(assert.TestingT) bool) {
	t.Helper()
	var r recorder
	passed := assertion(&r)
	assert.Equal(t, v.says == nil, passed, "result")
	assert.Equal(t, v.says == nil, r.Len() == 0, "silence: %s", &r)
	for _, text := range v.says {
		assert.Contains(t, r.String(), text)
	}
	for _, text := range v.hides {
		assert.NotContains(t, r.String(), text)
	}
}

func says(texts ...string) verdict { return verdict{says: texts} }

func TestEqual(t *testing.T) {
	ports := func(ports ...any) object { return object{"ports": ports} }
	for name, c := range map[string]struct {
		want, got any
		rules     rules
		verdict
	}{
		"nil":       {nil, nil, nil, verdict{}},
		"unordered": {ports(80, 443), ports(443, 80), rules{normalize.Unordered("ports")}, verdict{}},
		"ordered":   {ports(80, 443), ports(443, 80), nil, says("ports: reordered", `normalize.Unordered("ports")`)},
		"modified":  {ports(80), ports(81), nil, verdict{[]string{"ports[0]: 80 → 81"}, []string{"matched nothing"}}},
		"mistyped path": {
			ports(80, 443), ports(443, 80), rules{normalize.Unordered("prots"), normalize.Immutable("ports[*]")},
			verdict{[]string{"rules that matched nothing: Unordered(`prots`)"}, []string{"Immutable("}},
		},
		"path on one side only": {
			object{"a": 1}, object{"a": 2, "b": 3}, rules{normalize.Ignore("b")},
			verdict{[]string{"a: 1 → 2"}, []string{"matched nothing"}},
		},
		"path into text": {
			object{"file": `{"a":1,"b":1}`}, object{"file": `{"a":2,"b":2}`},
			rules{normalize.MustCompile(normalize.Text("file", config.JSON), normalize.Ignore("file.a", "file.c"))},
			verdict{[]string{"file.b: 1 → 2", "matched nothing: Ignore(`file.c`)"}, []string{"file.a"}},
		},
		"secret": {
			object{"key": "hunter2"}, object{"key": "hunter3"}, rules{normalize.Secret("key")},
			verdict{[]string{"key: *** → ***"}, []string{"hunter"}},
		},
		"malformed rule":  {1, 1, rules{normalize.Ignore("a[")}, says("rule Ignore")},
		"two functions":   {object{"f": func() {}}, object{"f": func() {}}, nil, says("f: ")},
		"a cycle":         {cyclic(), cyclic(), nil, verdict{}},
		"a cycle as JSON": {cyclic(), cyclic(), rules{normalize.AsJSON()}, says("at self.self", "a cycle")},
		"a merge patch":   {object{"labels": object{"x": nil}}, object{"labels": object{}}, nil, says("labels.x: removed null")},
		"a patch as JSON": {object{"labels": object{"x": nil}}, object{"labels": object{}}, rules{normalize.AsJSON()}, verdict{}},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, func(t assert.TestingT) bool { return difftest.Equal(t, c.want, c.got, c.rules...) })
		})
	}
}

func cyclic() object {
	o := object{}
	o["self"] = o
	return o
}

func service(spec object) object {
	return object{"apiVersion": "v1", "kind": "Service", "metadata": object{"name": "web"}, "spec": spec}
}

func TestNoDriftGoesByTheRemedy(t *testing.T) {
	configMap := func(data object, managedFields ...any) object {
		return object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": object{"name": "a", "uid": "u", "managedFields": managedFields}, "data": data}
	}
	entry := func(operation string, keys ...string) object {
		data := object{}
		for _, key := range keys {
			data["f:"+key] = object{}
		}
		return object{"manager": "me", "operation": operation, "apiVersion": "v1", "fieldsV1": object{"f:data": data}}
	}
	desired, both := object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": object{"name": "a"}, "data": object{"a": "1"}}, object{"a": "1", "b": "2"}
	for name, c := range map[string]struct {
		live object
		verdict
	}{
		"as applied":             {configMap(object{"a": "1"}, entry("Apply", "a")), verdict{}},
		"a key left from update": {configMap(both, entry("Apply", "a"), entry("Update", "a", "b")), says("remedy: ")},
		"no managedFields":       {configMap(object{"a": "1"}), verdict{}},
		"and a label":            {withLabel(configMap(object{"a": "1"})), says("may be needed", "managedFields")},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, func(t assert.TestingT) bool {
				return difftest.NoDrift(t, desired, c.live, diff.Writer{Manager: "me", Apply: true})
			})
		})
	}
}

func withLabel(o object) object {
	o["metadata"].(object)["labels"] = object{"a": "b"}
	return o
}

func TestNoDrift(t *testing.T) {
	live := service(object{"clusterIP": "10.0.0.7", "type": "ClusterIP", "ports": list{object{"port": 80, "protocol": "TCP", "targetPort": 80}}})
	for name, c := range map[string]struct {
		desired any
		rules   rules
		verdict
	}{
		"defaults and allocated values": {service(object{"ports": list{object{"port": 80}}}), nil, verdict{}},
		"another target": {
			service(object{"ports": list{object{"port": 80, "targetPort": 8080}}}), rules{normalize.Ignore("spec.port")},
			says("targetPort: 80 → 8080", "matched nothing: Ignore(`spec.port`)"),
		},
		"nothing desired": {nil, nil, says("desired is nil")},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, func(t assert.TestingT) bool { return difftest.NoDrift(t, c.desired, live, diff.Writer{}, c.rules...) })
		})
	}
}
