package difftest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"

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

func TestPrivateFields(t *testing.T) {
	want := balancer{backends: []backend{{"a", 1}, {"b", 2}}, err: errors.New("down")}
	got := balancer{backends: []backend{{"b", 2}, {"a", 1}}, err: errors.New("down")}

	difftest.Equal(t, want, got, normalize.AnyOrder())
}

func TestPrivateFieldsWithGoCmp(t *testing.T) {
	want := balancer{backends: []backend{{"a", 1}, {"b", 2}}, err: errors.New("down")}
	got := balancer{backends: []backend{{"b", 2}, {"a", 1}}, err: errors.New("down")}

	if d := cmp.Diff(want, got,
		cmp.AllowUnexported(balancer{}, backend{}),
		cmpopts.SortSlices(func(a, b backend) bool { return a.host < b.host || a.host == b.host && a.port < b.port }),
		cmp.Comparer(func(a, b error) bool { return fmt.Sprintf("%T %[1]v", a) == fmt.Sprintf("%T %[1]v", b) }),
	); d != "" {
		t.Errorf("mismatch (-want +got):\n%s", d)
	}
}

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

func TestWhatJSONHidesIsLogged(t *testing.T) {
	want, got := session{"bob", "hunter2"}, session{"bob", "hunter3"}
	for name, assertion := range map[string]func(assert.TestingT) bool{
		"Equal":    func(t assert.TestingT) bool { return difftest.Equal(t, want, got) },
		"Contains": func(t assert.TestingT) bool { return difftest.Contains(t, want, got) },
		"Stable": func(t assert.TestingT) bool {
			return difftest.Stable(t, []session{want, got}, func(in []session) session { return in[0] })
		},
		"Golden": func(l assert.TestingT) bool { return difftest.Golden(l, file(t, "a.yaml", "user: bob"), got) },
	} {
		var l logging
		assert.True(t, assertion(&l), name)
		assert.Contains(t, l.log.String(), "at Token; normalize.GoFields()", name)
		assert.NotContains(t, l.log.String(), "hunter", name)
	}
	var l logging
	assert.True(t, difftest.Equal(&l, want, want))
	assert.Empty(t, l.log.String())
	assert.False(t, difftest.Equal(&l, want, got, normalize.GoFields()))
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
	_, err = m.Match(cyclic())
	assert.ErrorContains(t, err, "a cycle")
	ok, err = difftest.Matcher{}.Match(nil)
	assert.NoError(t, err)
	assert.True(t, ok)
}
