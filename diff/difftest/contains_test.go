package difftest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

func TestContainsReportsALongListInPart(t *testing.T) {
	var want, got list
	for i := range 2000 {
		want, got = append(want, object{"a": i}), append(got, object{"a": -1 - i})
	}
	says("[0]: removed", "the search stopped after").check(t, func(t assert.TestingT) bool { return difftest.Contains(t, want, got, normalize.AnyOrder()) })
}

func TestContains(t *testing.T) {
	web := service(object{"type": "LoadBalancer", "externalTrafficPolicy": "Local", "ports": list{
		object{"name": "http", "port": 80}, object{"name": "https", "port": 443, "targetPort": 8443},
	}})
	spec := func(spec object) object { return object{"spec": spec} }
	pod := func(args ...any) object {
		return object{"apiVersion": "v1", "kind": "Pod", "spec": object{"containers": list{object{"name": "a", "args": args}}}}
	}
	env := func(variables ...string) object {
		var env list
		for _, v := range variables {
			env = append(env, object{"name": v[:1], "value": v[2:]})
		}
		return object{"apiVersion": "v1", "kind": "Pod", "spec": object{"containers": list{object{"name": "a", "env": env}}}}
	}
	flags := rules{normalize.Flags("**.args")}
	lb := balancer{backends: []backend{{"a", 1}, {"b", 2}, {"c", 3}}, timeout: 5}
	anyOrder, asJSON := rules{normalize.AnyOrder()}, rules{normalize.Text("f", config.JSON)}
	type pointed struct{ N *int }
	zero, one := 0, 1
	wider := cyclic()
	wider["more"] = 1

	for name, c := range map[string]struct {
		want, got any
		rules     rules
		verdict
	}{
		"a part":           {object{"a": 1}, object{"a": 1, "b": 2}, nil, verdict{}},
		"a change":         {object{"a": 1}, object{"a": 2, "b": 2}, nil, verdict{[]string{"a: 1 → 2"}, []string{"b:"}}},
		"a lack":           {object{"a": 1}, object{}, nil, says("a: removed 1")},
		"nil got":          {object{"a": 1}, nil, nil, says("removed")},
		"a stated zero":    {object{"a": 0}, object{"a": 1}, nil, says("a: 0 → 1")},
		"a stated absence": {object{"a": nil, "b": list{}}, object{"a": 1, "b": list{2}}, nil, says("a: added 1", "b: added [2]")},
		"a zero field":     {backend{host: "a"}, backend{"a", 1}, nil, verdict{}},
		"a pointer":        {pointed{&zero}, pointed{&one}, nil, says("N: 0 → 1")},
		"ignored":          {object{"a": 1}, object{"a": 2}, rules{normalize.Ignore("a")}, verdict{}},
		"a map and fields": {object{"backends": list{object{"host": "b"}}}, lb, nil, verdict{}},
		"a dynamic type":   {list{roundRobin{}, backend{}}, list{leastConn{}, backend{}}, nil, says("roundRobin")},

		"a default":       {spec(object{"sessionAffinity": "None"}), web, nil, verdict{}},
		"no default":      {service(object{}), web, nil, verdict{}},
		"a false default": {spec(object{"type": "ClusterIP"}), web, nil, says(`spec.type: "ClusterIP" → "LoadBalancer"`)},
		"a dependent":     {spec(object{"externalTrafficPolicy": "Cluster"}), web, nil, says(`"Cluster" → "Local"`)},
		"a keyed item":    {spec(object{"ports": list{object{"name": "https"}, object{"port": 80}}}), web, nil, verdict{}},
		"within an item":  {spec(object{"ports": list{object{"port": 443, "targetPort": 1}}}), web, nil, says("spec.ports[port=443,protocol=TCP].targetPort: 1 → 8443")},
		"a missing item":  {spec(object{"ports": list{object{"port": 22}}}), web, nil, says("spec.ports[port=22,protocol=TCP]: removed")},
		"another kind":    {object{"apiVersion": "v1", "kind": "Pod"}, web, nil, says(`kind: "Pod" → "Service"`)},
		"stringData":      {secret("stringData", "a"), secret("data", "YQ=="), nil, verdict{}},
		"a secret":        {object{"stringData": object{"k": "hunter2"}}, secret("data", "YQ=="), nil, verdict{[]string{"data.k: *** → ***"}, []string{"hunter", "aHVudGVy", "YQ"}}},

		"a subsequence": {list{1, 3}, list{1, 2, 3}, nil, verdict{}},
		"out of order":  {list{3, 1}, list{1, 2, 3}, nil, says("reordered", "normalize.Unordered")},
		"args in order": {pod("b", "a"), pod("a", "b"), nil, verdict{[]string{"args: "}, []string{"Unordered"}}},
		"any order":     {list{3, 1}, list{1, 2, 3}, anyOrder, verdict{}},
		"repeats count": {list{1, 1}, list{1, 2}, anyOrder, says("[1]: removed 1")},
		"an item yields": {
			list{object{"a": 1, "b": 2}, object{"b": 2, "a": 1, "c": nil}, object{"a": 1}},
			list{object{"a": 1, "b": 2}, object{"a": 1, "b": 2, "c": 3}, object{"a": 1, "b": 9}}, anyOrder, verdict{},
		},
		"free variables":     {env("B=1", "A=2"), env("P=1", "U=$(P)", "A=2", "B=1"), nil, verdict{}},
		"a reference moved":  {env("U=$(P)", "P=1"), env("P=1", "U=$(P)", "A=2"), nil, says("env: ")},
		"flags":              {pod("--max", "9", "--min=1"), pod("--min=1", "--log", "--max", "9"), flags, verdict{}},
		"another's value":    {pod("--min", "9"), pod("--min", "1", "--max", "9"), flags, says(`removed "--min"`, `removed "9"`)},
		"a repeated flag":    {pod("--tag=b", "--tag=a"), pod("--tag=a", "--tag=b"), flags, says(`removed "--tag=a"`)},
		"a word after flags": {pod("--a=1", "run"), pod("run", "--a=1"), flags, says(`removed "run"`)},

		"inside a text":       {object{"f": `{"a":1}`}, object{"f": `{"b":2,"a":1}`}, asJSON, verdict{}},
		"a change in text":    {object{"f": `{"a":2}`}, object{"f": `{"b":2,"a":1}`}, asJSON, says("f.a: 2 → 1")},
		"a cycle":             {cyclic(), wider, nil, verdict{}},
		"a lack in a cycle":   {wider, cyclic(), nil, says("more: removed 1")},
		"nothing there":       {object{"a": nil, "b": list{}}, object{"b": nil}, nil, verdict{}},
		"a typed map's key":   {map[string][]string{"a": {}}, map[string][]string{"b": {}}, nil, says("a: removed []")},
		"a hidden field":      {session{Token: "a"}, session{"bob", "b"}, nil, says("Token: *** → ***")},
		"a marshaler's form":  {object{"p": "REDACTED"}, object{"p": password("a")}, nil, verdict{}},
		"a Go value in a map": {object{"timeout": time.Duration(5)}, lb, nil, verdict{}},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, func(t assert.TestingT) bool { return difftest.Contains(t, c.want, c.got, c.rules...) })
		})
	}
}
