package difftest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

type backend struct {
	host string
	port int
}

type balancer struct {
	backends []backend
	timeout  time.Duration
	err      error
}

type (
	roundRobin struct{}
	leastConn  struct{}
)

type session struct {
	User  string `json:"user"`
	Token string `json:"-"`
}

type password string

func (password) MarshalText() ([]byte, error) { return []byte("REDACTED"), nil }

// logging is a recorder that can log.
type logging struct {
	recorder
	log strings.Builder
}

func (l *logging) Logf(format string, args ...any) { fmt.Fprintf(&l.log, format, args...) }

func TestEqualOnGoValues(t *testing.T) {
	ab, ba := []backend{{"a", 1}, {"b", 2}}, []backend{{"b", 2}, {"a", 1}}
	for name, c := range map[string]struct {
		want, got any
		rules     rules
		verdict
	}{
		"private fields":   {balancer{backends: ab}, balancer{backends: ab}, nil, verdict{}},
		"order":            {balancer{backends: ab}, balancer{backends: ba}, nil, says(`normalize.Unordered("backends")`)},
		"a duration":       {balancer{timeout: time.Minute}, balancer{timeout: time.Second}, nil, says(`timeout: "1m0s" → "1s"`)},
		"an error":         {errors.New("a"), errors.New("b"), nil, says(`"a" → "b"`)},
		"a private path":   {balancer{timeout: 1}, balancer{timeout: 2}, rules{normalize.Ignore("timeout")}, verdict{}},
		"a mistyped path":  {balancer{timeout: 1}, balancer{timeout: 2}, rules{normalize.Ignore("timout", "err")}, verdict{[]string{"nothing: Ignore(`timout`)"}, []string{"`err`"}}},
		"nothing exported": {backend{"a", 1}, backend{"b", 1}, rules{normalize.IgnoreUnexported()}, says(`host: "a" → "b"`)},
		"spelled duration": {object{"d": "90s"}, object{"d": "1m30s"}, nil, says("normalize.Duration(`d`)")},
		"spelled quantity": {object{"q": "1000m"}, object{"q": "1"}, nil, says("normalize.Quantity(`q`)")},
		"versions":         {object{"v": "1.10"}, object{"v": "1.1"}, nil, verdict{[]string{"v: "}, []string{"normalize."}}},
	} {
		t.Run(name, func(t *testing.T) {
			c.check(t, func(t assert.TestingT) bool { return difftest.Equal(t, c.want, c.got, c.rules...) })
		})
	}
}

type (
	allow struct{ Host string }
	deny  struct{ Host string }

	notFound  struct{ Name string }
	forbidden struct{ Name string }
	httpError struct {
		Code int
		Text string
	}
)

func (e *notFound) Error() string  { return e.Name }
func (e *forbidden) Error() string { return e.Name }
func (e httpError) Error() string  { return e.Text }

func TestEveryAssertionSeesWhatJSONHides(t *testing.T) {
	type stamped struct {
		time.Time
		Note string
	}
	type outcome struct {
		Err error
		n   int
	}
	type cached struct {
		Name  string
		Cache *int `json:"-"`
	}
	for name, c := range map[string]struct{ want, got any }{
		"a hidden field":        {session{"bob", "hunter2"}, session{"bob", "hunter3"}},
		"a hidden nil":          {cached{"a", new(int)}, cached{"a", nil}},
		"a dynamic type":        {list{allow{"h"}}, list{deny{"h"}}},
		"an error's type":       {&notFound{"x"}, &forbidden{"x"}},
		"an error's fields":     {outcome{httpError{404, "x"}, 1}, outcome{httpError{500, "x"}, 1}},
		"beside a time":         {stamped{Note: "a"}, stamped{Note: "b"}},
		"a typed map's keys":    {map[string][]string{"a": {}}, map[string][]string{"b": {}}},
		"a redacted string":     {password("hunter2"), password("hunter3")},
		"a type of no fields":   {roundRobin{}, leastConn{}},
		"a named scalar's type": {list{time.Duration(1)}, list{time.Month(1)}},
	} {
		for assertion, passes := range assertionsOn(t) {
			assert.True(t, passes(c.want, c.want), "%s: %s", assertion, name)
			assert.False(t, passes(c.want, c.got), "%s: %s", assertion, name)
			assert.True(t, assertion == "Contains" || !passes(c.got, c.want), "%s: %s, the other way", assertion, name)
		}
		equal, err := diff.Equal(c.want, c.got)
		assert.True(t, !equal && err == nil, name)
	}
	patch, empty := object{"labels": object{"x": nil}}, object{"labels": object{}}
	for assertion, passes := range assertionsOn(t) {
		assert.True(t, assertion == "Contains" || !passes(patch, empty) && !passes(empty, patch), assertion)
	}
}

func assertionsOn(t *testing.T, r ...normalize.Rule) map[string]func(want, got any) bool {
	t.Helper()
	golden := func(name string) func(want, got any) bool {
		return func(want, got any) bool {
			path := filepath.Join(t.TempDir(), name)
			t.Setenv("STEADY_UPDATE", "1")
			difftest.Golden(t, path, want, r...)
			t.Setenv("STEADY_UPDATE", "")
			return difftest.Golden(new(recorder), path, got, r...)
		}
	}
	return map[string]func(want, got any) bool{
		"Equal":    func(want, got any) bool { return difftest.Equal(new(recorder), want, got, r...) },
		"Contains": func(want, got any) bool { return difftest.Contains(new(recorder), want, got, r...) },
		"Match": func(want, got any) bool {
			ok, _ := difftest.Match(want, r...).Match(got)
			return ok
		},
		"Stable": func(want, got any) bool {
			return difftest.Stable(new(recorder), list{want, got}, func(in list) any { return in[0] }, r...)
		},
		"Golden YAML": golden("a.yaml"),
		"Golden JSON": golden("a.json"),
	}
}

func TestStableOnGoValues(t *testing.T) {
	in := []backend{{"a", 1}, {"b", 2}, {"c", 3}}
	render := func(in []backend) balancer { return balancer{backends: in} }
	says("depends on the order", "backends: reordered").check(t, func(t assert.TestingT) bool { return difftest.Stable(t, in, render) })
	difftest.Stable(t, in, render, normalize.Unordered("backends"))
	says("roundRobin", "leastConn").check(t, func(t assert.TestingT) bool {
		return difftest.Stable(t, list{roundRobin{}, leastConn{}}, func(in list) any { return in[0] }, normalize.GoFields())
	})
}

func TestOptionLeavesWhatJSONHidesToGoCmp(t *testing.T) {
	type holder struct {
		Items []session `steady:"unordered"`
		Cache int       `json:"-"`
	}
	a, b := session{"a", "1"}, session{"b", "2"}
	for name, c := range map[string]struct {
		x, y  any
		rule  normalize.Rule
		equal bool
	}{
		"hidden field":        {a, session{"a", "2"}, normalize.Rule{}, false},
		"inside a set":        {holder{Items: []session{a, b}}, holder{Items: []session{b, {"a", "3"}}}, normalize.Rule{}, false},
		"moved with its item": {holder{Items: []session{a, b}}, holder{Items: []session{b, a}}, normalize.Rule{}, true},
		"ignored by its name": {holder{Cache: 1}, holder{Cache: 2}, normalize.Ignore("Cache"), true},
		"redacted":            {password("a"), password("b"), normalize.Rule{}, false},
		"dynamic type":        {list{roundRobin{}}, list{leastConn{}}, normalize.Rule{}, false},
		"decoded":             {list{a}, list{object{"user": "a"}}, normalize.Rule{}, true},
		"under GoFields":      {[]backend{{"a", 1}, {"b", 2}}, []backend{{"b", 2}, {"a", 1}}, normalize.MustCompile(normalize.GoFields(), normalize.AnyOrder()), true},
	} {
		assert.Equal(t, c.equal, cmp.Equal(c.x, c.y, difftest.Option(c.rule)), name)
	}
	byFields := cmp.Options{difftest.Option(normalize.GoFields()), cmp.Exporter(func(reflect.Type) bool { return true })}
	assert.False(t, cmp.Equal(balancer{err: errors.New("a")}, balancer{err: errors.New("b")}, byFields))
}

// rawExtension is like Kubernetes' type of that name.
type rawExtension struct{ Raw []byte }

func (r rawExtension) MarshalJSON() ([]byte, error) { return r.Raw, nil }

func TestOptionIsLinear(t *testing.T) {
	for name, build := range map[string]func(keys int, text string) any{
		"raw JSON": func(keys int, text string) any {
			tree := object{}
			for i := range keys {
				tree[fmt.Sprint("key", i)] = text
			}
			raw, _ := json.Marshal(tree)
			return rawExtension{raw}
		},
		"number keys": func(keys int, text string) any {
			m := map[int]string{}
			for i := range keys {
				m[i] = text
			}
			return m
		},
		"address keys": func(keys int, text string) any {
			m := map[netip.Addr]string{}
			for i := range keys {
				m[netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)})] = text
			}
			return object{"m": m}
		},
	} {
		allocations := func(keys int) float64 {
			x, y := build(keys, "a"), build(keys, "b")
			return testing.AllocsPerRun(1, func() { assert.False(t, cmp.Equal(x, y, difftest.Option())) })
		}
		assert.Less(t, allocations(500), 15*allocations(50), name)
	}
}

func TestMatcher(t *testing.T) {
	m := difftest.Match(backend{"a", 1})
	ok, err := m.Match(backend{"a", 2})
	assert.NoError(t, err)
	assert.False(t, ok)
	assert.Contains(t, m.FailureMessage(backend{"a", 2}), "port: 1 → 2")
	_, err = m.Match(json.Number("x"))
	assert.ErrorContains(t, err, "not a number")
	ok, err = difftest.Matcher{}.Match(nil)
	assert.NoError(t, err)
	assert.True(t, ok)
}

func TestEveryAssertionFollowsBy(t *testing.T) {
	type sample struct {
		Load  float64
		Items []any
	}
	tenths := normalize.By(func(f float64) any { return int(f * 10) })
	noTimes := normalize.By(func(time.Time) any { return nil })
	want := sample{0.31, list{time.Unix(1, 0), allow{"a"}, 0.11}}
	near, far := sample{0.32, list{allow{"a"}, 0.12}}, sample{0.41, want.Items}
	for assertion, passes := range assertionsOn(t, tenths, noTimes) {
		assert.True(t, passes(want, near), assertion)
		assert.False(t, passes(want, far), assertion)
	}
	assert.True(t, cmp.Equal(want, near, difftest.Option(tenths, noTimes)))
	assert.False(t, cmp.Equal(want, far, difftest.Option(tenths, noTimes)))
	says("rule By").check(t, func(t assert.TestingT) bool { return difftest.NoDrift(t, want, near, diff.Writer{}, tenths) })
}

// Two packages often have a type of one name. Two functions stand in for them here.
func TestTypesOfOneName(t *testing.T) {
	first := func() any {
		type config struct{ Port int }
		return config{80}
	}()
	second := func() any {
		type config struct{ Port int }
		return config{80}
	}()
	assert.False(t, difftest.Equal(new(recorder), list{first}, list{second}))
	for _, name := range []string{"difftest_test.config", "difftest_test.config#2"} {
		path := file(t, "a.yaml", `- {$type: "`+name+`", $value: {Port: 80}}`)
		difftest.Golden(t, path, list{first}, normalize.GoFields())
		difftest.Golden(t, path, list{second}, normalize.GoFields())
	}
	path := file(t, "a.yaml", `- {$type: difftest_test.config, $package: example.com/other, $value: {Port: 80}}`)
	says("in example.com/other").check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, list{first}) })
}
