package diff_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

type upstream struct {
	host string
	port int
}

type (
	roundRobin struct{}
	leastConn  struct{}
)

// box holds a value in an unexported field.
type box[T any] struct{ v T }

func boxed[T any](v T) box[T] { return box[T]{v} }

type redactedText string

func (redactedText) MarshalText() ([]byte, error) { return []byte("REDACTED"), nil }

type logLevel int

func (l logLevel) MarshalText() ([]byte, error) { return []byte([]string{"debug", "info"}[l]), nil }

type login struct{ user, password string }

func (l login) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"user": l.user, "password": "***"})
}

type stamped struct {
	time.Time
	Note string
}

type coded struct {
	error
	Code int
}

type counter struct {
	mu   sync.Mutex
	once sync.Once
	lock *sync.RWMutex
	N    []int
}

type message struct {
	state, sizeCache int
	unknownFields    []byte
	Text             string
}

func (*message) ProtoReflect() {}

func mustURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil {
		panic(err)
	}
	return u
}

func TestGoFields(t *testing.T) {
	type hidden struct {
		Name  string `json:"name"`
		Token string `json:"-"`
		name  string
	}
	type base struct{ ID int }
	type shadowing struct {
		base
		ID int
	}
	type (
		anys   = map[string]any
		groups = map[string][]string
	)
	now, berlin := time.Unix(1e9, 0), time.FixedZone("", 3600)
	closure := func(n int) func() int { return func() int { return n } }
	one, channel := closure(1), make(chan int)
	busy := &counter{lock: new(sync.RWMutex)}
	busy.mu.Lock()
	busy.once.Do(func() {})
	stored := func(n int64) *atomic.Int64 {
		var a atomic.Int64
		a.Store(n)
		return &a
	}
	shared := func(x any) *sync.Map {
		var m sync.Map
		m.Store("k", x)
		return &m
	}
	built := func(text string) *strings.Builder {
		var b strings.Builder
		b.WriteString(text)
		return &b
	}
	ab, ba := []upstream{{"a", 1}, {"b", 2}}, []upstream{{"b", 2}, {"a", 1}}
	var none normalize.Rule

	for name, c := range map[string]struct {
		a, b any
		rule normalize.Rule
		want string // the report; empty if they are equal
	}{
		"private fields":    {upstream{"a", 1}, &upstream{"a", 2}, none, "port: 1 → 2"},
		"a hidden field":    {hidden{Token: "a"}, hidden{Token: "b"}, none, "Token: *** → ***"},
		"a name twice":      {hidden{Name: "a", name: "b"}, hidden{Name: "b", name: "a"}, none, "name: \"a\" → \"b\"\n[\"name#2\"]: \"b\" → \"a\""},
		"a shadowed field":  {shadowing{base{1}, 0}, shadowing{base{2}, 0}, none, `["base.ID"]: 1 → 2`},
		"beside a time":     {stamped{now, "a"}, stamped{now.In(berlin), "b"}, none, `Note: "a" → "b"`},
		"a redacted string": {boxed(redactedText("a")), boxed(redactedText("b")), none, "v: *** → ***"},
		"a redacted field":  {login{"al", "a1"}, login{"bo", "b2"}, none, "password: *** → ***\nuser: \"al\" → \"bo\""},
		"an enumeration":    {boxed(logLevel(0)), boxed(logLevel(1)), none, `v: "debug" → "info"`},
		"a password":        {mustURL("x://u:a@h"), mustURL("x://u:b@h"), none, "User.password: *** → ***"},
		"a duration":        {boxed(time.Minute), boxed(time.Second), none, `v: "1m0s" → "1s"`},

		"a dynamic type":   {anys{"p": roundRobin{}}, anys{"p": leastConn{}}, none, `p: {"diff_test.roundRobin": {}} → {"diff_test.leastConn": {}}`},
		"within that type": {anys{"p": upstream{"a", 1}}, anys{"p": upstream{"a", 2}}, none, "p.port: 1 → 2"},
		"the whole's type": {roundRobin{}, leastConn{}, none, `.: {"diff_test.roundRobin": {}} → {"diff_test.leastConn": {}}`},
		"a typed nil":      {boxed[any](nil), boxed[any]((*upstream)(nil)), none, `v: added {"*diff_test.upstream": null}`},
		"decoded numbers":  {anys{"n": 1, "l": []string{"a"}}, anys{"n": 1.0, "l": []any{"a"}}, none, ""},
		"an empty entry":   {groups{"admins": {}}, groups{"viewers": nil}, none, "admins: removed []\nviewers: added []"},
		"nil and empty":    {boxed(groups{"a": nil}), boxed(groups{"a": {}}), none, ""},
		"struct keys":      {map[upstream]bool{{"a", 1}: true}, map[upstream]bool{{"a", 1}: false}, none, `["{\"a\", 1}"]: true → false`},
		"interface keys":   {map[any]int{1: 1}, map[any]int{"1": 1}, none, "1: added 1\n[\"int(1)\"]: removed 1"},

		"equal errors":     {boxed(errors.New("EOF")), boxed(io.EOF), none, ""},
		"another message":  {boxed(errors.New("a")), boxed(errors.New("b")), none, `v: "a" → "b"`},
		"another error":    {io.EOF, fmt.Errorf("%w", io.EOF), none, `.: {"*errors.errorString": "EOF"} → {"*fmt.wrapError": "EOF"}`},
		"beside an error":  {boxed[error](coded{io.EOF, 1}), boxed[error](coded{io.EOF, 2}), none, "v.Code: 1 → 2"},
		"one instant":      {boxed(now), boxed(now.In(berlin)), none, ""},
		"one address":      {boxed(net.IP{1, 2, 3, 4}), boxed(net.IPv4(1, 2, 3, 4)), none, ""},
		"another address":  {boxed(netip.IPv6Loopback()), boxed(netip.IPv4Unspecified()), none, `v: "::1" → "0.0.0.0"`},
		"big numbers":      {[]any{big.NewInt(0), big.NewRat(2, 4), big.NewFloat(1)}, []any{new(big.Int), big.NewRat(1, 2), big.NewFloat(1).SetPrec(9)}, none, ""},
		"raw JSON":         {boxed(json.RawMessage(`{"a":1,"b":2}`)), boxed(json.RawMessage(`{"b":2, "a":1.0}`)), none, ""},
		"NaN":              {[]float64{math.NaN(), 1}, []float64{math.NaN(), math.Inf(1)}, none, `[1]: 1 → "+Inf"`},
		"one identity":     {[]any{one, channel, reflect.TypeFor[int](), berlin}, []any{one, channel, reflect.TypeFor[int](), berlin}, none, ""},
		"locks":            {busy, &counter{}, none, ""},
		"atomics":          {boxed(stored(1)), boxed(stored(2)), none, "v: 1 → 2"},
		"a sync.Map":       {[]*sync.Map{shared(1), shared(2)}, []*sync.Map{shared(1), shared(3)}, none, "[1].k: 2 → 3"},
		"a Builder":        {built("a"), built("b"), none, `.: "a" → "b"`},
		"protobuf's state": {&message{state: 1, sizeCache: 2}, &message{}, none, ""},
		"its unknown data": {&message{unknownFields: []byte{1}}, &message{}, none, `unknownFields: removed "0x01"`},

		"AnyOrder":         {boxed(ab), boxed(ba), normalize.AnyOrder(), ""},
		"Keyed":            {boxed(ab), boxed([]upstream{{"b", 3}, {"a", 1}}), normalize.Keyed("v", "host"), "v[host=b].port: 2 → 3"},
		"Ignore":           {boxed(ab), boxed(ab[:1]), normalize.Ignore("v[host=b]"), ""},
		"Default":          {box[*upstream]{}, boxed(&upstream{"a", 1}), normalize.Default("v", upstream{"a", 1}), ""},
		"a default type":   {box[any]{}, boxed[any](roundRobin{}), normalize.Default("v", roundRobin{}), ""},
		"a default time":   {box[*time.Duration]{}, boxed(new(time.Duration)), normalize.Default("v", time.Minute), `v: "1m0s" → "0s"`},
		"Quantity":         {boxed("1000m"), boxed("1"), normalize.Quantity("v"), ""},
		"Text":             {boxed([]byte(`{"a":1}`)), boxed([]byte(`{ "a": 2 }`)), normalize.Text("v", config.JSON), "v.a: 1 → 2"},
		"Secret":           {boxed("a"), boxed("b"), normalize.Secret("v"), "v: *** → ***"},
		"Immutable":        {boxed(1), boxed(2), normalize.Immutable("v"), "v: 1 → 2 (immutable)"},
		"IgnoreUnexported": {hidden{name: "a"}, hidden{name: "b"}, normalize.IgnoreUnexported(), ""},
		"a built-in kind": {
			boxed(anys{"apiVersion": "v1", "kind": "Service", "metadata": anys{}, "spec": anys{"type": "ClusterIP", "ports": []any{}}}),
			boxed(anys{"apiVersion": "v1", "kind": "Service", "metadata": anys{}, "spec": anys{}}), none, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			rules := normalize.MustCompile(normalize.GoFields(), c.rule)
			report, err := diff.Diff(c.a, c.b, rules)
			require.NoError(t, err)
			assert.Equal(t, report.String(), must(diff.Diff(c.a, c.b, c.rule))(t, name).String(), "without GoFields")
			if c.want == "" {
				assert.Empty(t, report.Changes)
			} else {
				assert.Equal(t, c.want, report.String())
			}
			equal, err := diff.Equal(c.b, c.a, rules)
			require.NoError(t, err)
			assert.Equal(t, c.want == "", equal)

			for _, x := range []any{c.a, c.b} {
				normal, err := normalize.Normalize(x, rules)
				require.NoError(t, err)
				assert.IsType(t, x, normal)
				report, err := diff.Diff(x, normal, rules)
				require.NoError(t, err)
				assert.Empty(t, report.Changes)
			}
		})
	}

	for _, pair := range [][2]any{{one, closure(1)}, {channel, make(chan int)}, {one, nil}, {reflect.TypeFor[int](), reflect.TypeFor[string]()}} {
		equal, err := diff.Equal(boxed(pair[0]), boxed(pair[1]), normalize.GoFields())
		require.NoError(t, err)
		assert.False(t, equal, "%T", pair[0])
	}
}

func TestHashRefusesGoFields(t *testing.T) {
	_, err := normalize.Hash(1, normalize.GoFields())
	assert.ErrorContains(t, err, "Hash refuses GoFields")
}

func TestNormalizeFreesLocks(t *testing.T) {
	type plain struct {
		sync.Mutex
		mu    sync.RWMutex
		Other [1]sync.Mutex `json:"-"`
		n     int
		N     int
	}
	held := &plain{n: 1, N: 2}
	held.Lock()
	held.mu.RLock()
	held.Other[0].Lock()
	copied, err := normalize.Normalize(held, normalize.IgnoreUnexported())
	require.NoError(t, err)
	assert.Equal(t, &plain{n: 1, N: 2}, copied)

	busy := &counter{lock: new(sync.RWMutex), N: []int{2, 1}}
	busy.mu.Lock()
	busy.lock.Lock()
	free, err := normalize.Normalize(busy, normalize.GoFields(), normalize.AnyOrder())
	require.NoError(t, err)
	assert.Equal(t, &counter{lock: new(sync.RWMutex), N: []int{1, 2}}, free)
}

func TestNormalizeKeepsAnErrorsIdentity(t *testing.T) {
	normal, err := normalize.Normalize(boxed([]error{io.EOF}), normalize.GoFields())
	require.NoError(t, err)
	assert.Same(t, io.EOF, normal.v[0])
}

func TestNormalizeSortsWhereItCannotLeaveOut(t *testing.T) {
	// Without its id, the second item's list would lose its order.
	rules := normalize.MustCompile(normalize.AnyOrder(), normalize.Ignore("[*].id"), normalize.Ordered("[id=x].list"))
	in := []map[string]any{{"n": 2}, {"id": "x", "list": []int{2, 1}}, {"n": 1}}
	out, err := normalize.Normalize(in, rules)
	require.NoError(t, err)
	assert.Equal(t, []map[string]any{in[1], in[2], in[0]}, out)
}

// cached fills a cache under its lock whenever it is marshaled.
type cached struct {
	Name  string
	mu    sync.Mutex
	calls int
}

func (c *cached) MarshalJSON() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls++
	return json.Marshal(c.Name)
}

// This shows its worth under the race detector.
func TestAMarshalerThatLocksMayBeShared(t *testing.T) {
	shared := map[string]any{"c": &cached{Name: "a"}}
	var wg sync.WaitGroup
	for range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for range 50 {
				equal, err := diff.Equal(shared, shared)
				assert.True(t, equal && err == nil)
				_, err = diff.Diff(shared, map[string]any{})
				assert.NoError(t, err)
				_, err = normalize.Hash(shared)
				assert.NoError(t, err)
			}
		}()
	}
	wg.Wait()
}

func TestAReferenceIsNotTheObject(t *testing.T) {
	type ref struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Name       string `json:"name"`
		Type       string `json:"type"`
	}
	opaque, blank := ref{"v1", "Secret", "db", "Opaque"}, ref{"v1", "Secret", "db", ""}
	for _, pair := range [][2]any{{opaque, blank}, {[]ref{opaque}, []ref{blank}}} {
		equal, err := diff.Equal(pair[0], pair[1])
		require.NoError(t, err)
		assert.False(t, equal)
	}
	equal, err := diff.Equal(opaque, map[string]any{"apiVersion": "v1", "kind": "Secret", "name": "db", "type": "Opaque"})
	require.NoError(t, err)
	assert.True(t, equal)

	hash := func(x any, rules ...normalize.Rule) string {
		h, err := normalize.Hash(x, rules...)
		require.NoError(t, err)
		return h
	}
	assert.NotEqual(t, hash(opaque), hash(blank))
	assert.NotEqual(t, hash(opaque, normalize.Literal()), hash(blank, normalize.Literal()))
}
