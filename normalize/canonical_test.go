package normalize_test

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

type (
	object = map[string]any
	raw    = json.RawMessage
	rules  = []normalize.Rule
)

type tagged struct {
	Zones []string `json:"zones" steady:"unordered"`
	Users []object `json:"users" steady:"key=name"`
	Seen  int      `json:"seen"  steady:"ignore"`
	Token string   `json:"token" steady:"secret"`
}

func upper(text string) (any, error) { return strings.ToUpper(text), nil }

func tree(text string) (any, error) {
	var x any
	err := json.Unmarshal([]byte(text), &x)
	return x, err
}

// Hash digests these bytes, so a change to an expectation here restarts users' pods.
func TestCanonical(t *testing.T) {
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	for name, tt := range map[string]struct {
		value any
		rules rules
		want  string
	}{
		"nil":     {nil, nil, `null`},
		"absence": {raw(`{"z": null, "y": [], "x": {}, "w": "", "v": 0, "u": false, "t": [null, []]}`), nil, `{"t":[null,null],"u":false,"v":0,"w":"","x":{}}`},
		"numbers": {
			[]any{1.0, uint8(1), json.Number("10e-1"), float32(0.1), math.Copysign(0, -1), int64(1<<53 + 1), 1e21, 1e22, 1e-30, json.Number("1e999999999")},
			nil, `[1,1,1,0.1,0,9007199254740993,1000000000000000000000,1e22,1e-30,1e999999999]`,
		},
		"strings":        {[]any{"<é>\u2028", "\"\\\n\x01", "\xff", "\xfe", []byte("hi")}, nil, "[\"<é>\u2028\"," + `"\"\\\n\u0001","\udcff","\udcfe","aGk="]`},
		"marshalers":     {[]any{noon.In(time.FixedZone("", 3600)), big.NewInt(7), time.Second}, nil, `["2026-01-02T12:00:00Z",7,1000000000]`},
		"a nil map":      {map[string]string(nil), nil, `{}`},
		"an empty field": {struct{ Nil, Empty map[string]int }{Empty: map[string]int{}}, nil, `{}`},
		"tags": {
			tagged{[]string{"b", "a"}, []object{{"name": "y", "age": 1}, {"name": "x", "age": 2}}, 7, "s"},
			nil, `{"token":"s","users":[{"age":2,"name":"x"},{"age":1,"name":"y"}],"zones":["a","b"]}`,
		},
		"a rule outranks a tag": {tagged{Zones: []string{"b", "a"}}, rules{normalize.Ordered("zones")}, `{"token":"","zones":["b","a"]}`},

		"AnyOrder":          {raw(`[[10, 9, 9], "b", true, "a", {}]`), rules{normalize.AnyOrder()}, `["a","b",[9,9,10],true,{}]`},
		"Unordered":         {raw(`{"a": [[2, 1], [0]], "b": [2, 1]}`), rules{normalize.Unordered("a"), normalize.Unordered()}, `{"a":[[0],[2,1]],"b":[2,1]}`},
		"the later wins":    {raw(`{"a": [2, 1], "b": [2, 1]}`), rules{normalize.Ordered("a"), normalize.Unordered("*"), normalize.Ordered("b")}, `{"a":[1,2],"b":[2,1]}`},
		"AnyOrder yields":   {raw(`{"a": [2, 1]}`), rules{normalize.Ordered("a"), normalize.AnyOrder()}, `{"a":[2,1]}`},
		"Keyed":             {raw(`[{"a": 1, "m": {"id": 10}}, {"a": 2, "m": {"id": 9}}]`), rules{normalize.Keyed(".", "m.id")}, `[{"a":2,"m":{"id":9}},{"a":1,"m":{"id":10}}]`},
		"Ignore":            {raw(`{"x.io/a": 1, "y.io/a": 2, "l": [{"n": "a"}, {"n": "b", "t": 1}]}`), rules{normalize.Ignore(`["x.io/*"]`, "l[n=a]", "**.t")}, `{"l":[{"n":"b"}],"y.io/a":2}`},
		"Default":           {raw(`[{"w": 1.0}, {"w": 0}, {}]`), rules{normalize.Default("[*].w", 1)}, `[{},{"w":0},{}]`},
		"Quantity":          {raw(`["1000m", 1, "1Ki", "0.5", "lots"]`), rules{normalize.Quantity("[*]")}, `["1","1","1Ki","500m","lots"]`},
		"Duration":          {raw(`["90s", "1.5m", "soon"]`), rules{normalize.Duration("[*]")}, `["1m30s","1m30s","soon"]`},
		"Text":              {object{"s": "a", "b": []byte("a")}, rules{normalize.Text("*", upper)}, `{"b":"A","s":"A"}`},
		"Text with a tree":  {object{"s": `{"b": [], "a": null, "t": 1}`}, rules{normalize.Text("s", tree), normalize.Ignore("s.t")}, `{"s":"{\"a\":null,\"b\":[]}"}`},
		"Text, unparsed":    {object{"s": `{`}, rules{normalize.Text("s", tree)}, `{"s":{"\u0024unparsed":"{"}}`},
		"Text, no string":   {object{"s": object{"$unparsed": "{"}}, rules{normalize.Text("s", tree)}, `{"s":{"$unparsed":"{"}}`},
		"Secret, Immutable": {object{"a": 1}, rules{normalize.Secret("a"), normalize.Immutable("a"), {}}, `{"a":1}`},
		"IgnoreUnexported":  {struct{ A, b int }{1, 2}, rules{normalize.IgnoreUnexported()}, `{"A":1}`},

		"a built-in kind": {
			raw(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a", "uid": "1", "labels": {}},
				"spec": {"type": "ClusterIP", "ports": [{"port": 443, "targetPort": 443}, {"port": 80, "protocol": "TCP"}]}}`),
			nil, `{"apiVersion":"v1","kind":"Service","metadata":{"name":"a"},"spec":{"ports":[{"port":80},{"port":443}]}}`,
		},
		"AnyOrder spares args": {
			raw(`{"apiVersion": "v1", "kind": "PodTemplate", "template": {"spec": {"containers": [{"name": "b", "args": ["z", "y"]}, {"name": "a"}]}}}`),
			rules{normalize.AnyOrder()}, `{"apiVersion":"v1","kind":"PodTemplate","template":{"spec":{"containers":[{"args":["z","y"],"name":"b"},{"name":"a"}]}}}`,
		},
		"stringData": {raw(`{"apiVersion": "v1", "kind": "Secret", "stringData": {"k": "hi"}}`), nil, `{"apiVersion":"v1","data":{"k":"aGk="},"kind":"Secret"}`},
		"Literal": {
			raw(`{"apiVersion": "v1", "kind": "Service", "metadata": {"uid": "1"}, "spec": {"type": "ClusterIP"}}`),
			rules{normalize.Literal()}, `{"apiVersion":"v1","kind":"Service","metadata":{"uid":"1"},"spec":{"type":"ClusterIP"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := normalize.Canonical(tt.value, tt.rules...)
			require.NoError(t, err)
			assert.Equal(t, tt.want, string(got))

			normal, err := normalize.Normalize(tt.value, tt.rules...)
			require.NoError(t, err)
			got, err = normalize.Canonical(normal, tt.rules...)
			require.NoError(t, err)
			assert.Equal(t, tt.want, string(got), "after Normalize")
		})
	}
}

// These come from: printf %s CANONICAL | openssl sha256 -binary | base32 | cut -c-32 | tr A-Z a-z
func TestHashIsStable(t *testing.T) {
	for canonical, want := range map[string]string{
		`null`:              "v1-oqru5gfp45ey7no26hzwvqwxrlgdhfde",
		`{"a":[1,0.5,"é"]}`: "v1-vl4bqhmb5yj3pqpctqaqjnf6emk3sgr5",
		`{"apiVersion":"v1","data":{"k":"v"},"kind":"ConfigMap"}`: "v1-76kel4ibqdwzp5kn2jqrrz3qutn4ny5f",
	} {
		got, err := normalize.Hash(raw(canonical))
		require.NoError(t, err)
		assert.Equal(t, want, got, canonical)
	}
}
