package diff_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// comparisons are pairs of values, each with its report, which is empty if they are equal.
type comparisons map[string]struct {
	a, b any
	rule normalize.Rule
	want string
}

func (all comparisons) check(t *testing.T) {
	t.Helper()
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			if report := must(diff.Diff(c.a, c.b, c.rule))(t, name); c.want == "" {
				assert.Empty(t, report.Changes)
			} else {
				assert.Equal(t, c.want, report.String())
			}
			assert.Equal(t, c.want == "", must(diff.Equal(c.b, c.a, c.rule))(t, name))
			assert.True(t, must(diff.Equal(c.a, must(normalize.Normalize(c.a, c.rule))(t, name), c.rule))(t, name), "Normalize")
		})
	}
}

type color string

type statusError struct {
	Code  int
	trace string
}

func (statusError) Error() string { return "failed" }

type phase int

func (p phase) String() string { return []string{"Pending", "Running", "Unknown", "Unknown"}[p] }

func TestWhichWayAValueIsRead(t *testing.T) {
	type server struct {
		Host  string   `json:"host"`
		Level logLevel `json:"level"`
		Token string   `json:"-"`
		hits  int
	}
	type widget struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   object `json:"metadata"`
		Cache      string `json:"-"`
		hits       int
	}
	type linked struct {
		N      int     `json:"n"`
		Parent *linked `json:"-"`
	}
	loop := &linked{N: 1}
	loop.Parent = loop
	a, b := server{"a", 1, "x", 1}, server{"b", 0, "y", 2}
	decodedA, decodedB := object{"host": "a", "level": "info"}, object{"host": "b", "level": "debug"}
	asJSON, strict, none := normalize.AsJSON(), normalize.GoFields(), normalize.Rule{}
	first, second := widget{"example.com/v1", "Widget", object{}, "x", 1}, widget{"example.com/v1", "Widget", object{}, "y", 2}
	comparisons{
		"beside its JSON":          {a, decodedA, none, ""},
		"beside other JSON":        {a, decodedB, none, "host: \"a\" → \"b\"\nlevel: \"info\" → \"debug\""},
		"in an interface":          {boxed[any](a), boxed[any](decodedA), none, ""},
		"in an unordered list":     {[]any{a, decodedB}, []any{b, decodedA}, normalize.AnyOrder(), ""},
		"a named scalar":           {object{"c": color("red")}, object{"c": "red"}, none, ""},
		"a map of hidden fields":   {upstream{"a", 1}, object{"host": "a", "port": 2}, none, "port: 1 → 2"},
		"an error is no string":    {[]any{io.EOF}, []any{"EOF"}, none, `[0]: {"*errors.errorString": "EOF"} → "EOF"`},
		"decoded nulls":            {object{"a": nil, "b": []any{}, "c": a}, object{"c": a}, none, ""},
		"a Kubernetes object":      {first, second, none, ""},
		"slices of two types":      {[]roundRobin{{}}, []leastConn{{}}, none, `.: {"[]diff_test.roundRobin": [{}]} → {"[]diff_test.leastConn": [{}]}`},
		"nil and nil bytes":        {nil, []byte(nil), none, ""},
		"pointers and values":      {[]*upstream{{"a", 1}}, []upstream{{"a", 1}}, none, ""},
		"strictly, beside JSON":    {a, decodedA, strict, ""},
		"strictly, a null field":   {struct{ A, B []int }{}, object{"A": nil}, strict, ""},
		"strictly, a null key":     {map[string]*int{"x": nil}, object{}, strict, "x: removed null"},
		"strictly, a named scalar": {object{"c": color("red")}, object{"c": "red"}, strict, `c: {"diff_test.color": "red"} → "red"`},
		"strictly, an object":      {first, second, strict, "Cache: *** → ***\nhits: 1 → 2"},
		"as JSON":                  {[]any{roundRobin{}, redactedText("a")}, []any{leastConn{}, redactedText("b")}, asJSON, ""},
		"the later rule wins":      {roundRobin{}, leastConn{}, normalize.MustCompile(strict, asJSON), ""},
	}.check(t)
	assert.Equal(t, "a.n: 1 → 2", must(diff.Diff(object{"a": loop}, object{"a": object{"n": 2}}))(t, "a hidden cycle").String())
}

func TestFailuresReadAsGo(t *testing.T) {
	var none normalize.Rule
	local := func() any {
		type color string
		return color("red")
	}
	comparisons{
		"an enum":           {boxed(phase(0)), boxed(phase(1)), none, `v: "Pending" → "Running"`},
		"two of one name":   {boxed(phase(2)), boxed(phase(3)), none, `v: 2 → 3`},
		"one with no name":  {boxed(phase(0)), boxed(phase(9)), none, `v: "Pending" → 9`},
		"text":              {boxed([]byte("héllo")), boxed([]byte("hallo")), none, `v: "héllo" → "hallo"`},
		"binary":            {boxed([]byte("ab\x00")), boxed([]byte("abc")), none, "v: \"0x616200\" → \"0x616263\"\n    the first difference is at offset 2"},
		"secret bytes":      {boxed([]byte{0}), boxed([]byte{1}), normalize.Secret("v"), "v: *** → ***"},
		"an error's fields": {boxed[error](statusError{404, "a"}), boxed[error](statusError{500, "a"}), none, "v.Code: 404 → 500"},
		"its private ones":  {boxed[error](statusError{404, "a"}), boxed[error](statusError{404, "b"}), none, ""},
		"a new error":       {box[error]{}, boxed[error](statusError{404, ""}), none, `v: added {"diff_test.statusError": ["failed", {"Code": 404}]}`},
		"an error's number": {boxed[error](syscall.Errno(9998)), boxed[error](syscall.Errno(9998)), none, ""},
	}.check(t)
	assert.False(t, must(diff.Equal([]any{color("red"), 1}, []any{1, local()}, normalize.AnyOrder()))(t, "two types of one name"))
}

func TestBy(t *testing.T) {
	type sample struct {
		At     time.Time
		Load   float64 `json:"load,omitempty"`
		Color  color
		Weight *int
	}
	type credentials struct {
		key string `steady:"secret"`
	}
	noTimes := normalize.By(func(time.Time) any { return nil })
	rounded := normalize.By(func(f float64) any { return math.Round(f*10) / 10 })
	folded := normalize.By(func(c color) any { return strings.ToLower(string(c)) })
	cause := normalize.By(func(err error) any {
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		return err
	})
	orZero := normalize.By(func(n *int) any {
		if n == nil {
			return 0
		}
		return *n
	})
	now, later := time.Unix(1, 0), time.Unix(2, 0)
	comparisons{
		"a type left out":     {sample{At: now}, sample{At: later}, noTimes, ""},
		"items left out":      {[]any{now, 1}, []any{1, later, &now}, noTimes, ""},
		"keys left out":       {map[string]time.Time{"a": now}, map[string]time.Time{"b": now}, noTimes, ""},
		"rounded":             {sample{Load: 0.1 + 0.21}, sample{Load: 0.3}, rounded, ""},
		"rounded to nothing":  {sample{Load: 0.01}, sample{}, rounded, ""},
		"still different":     {sample{Load: 0.31}, sample{Load: 0.39}, rounded, "load: 0.3 → 0.4"},
		"folded":              {sample{Color: "Red"}, sample{Color: "RED"}, folded, ""},
		"an interface":        {boxed(fmt.Errorf("a: %w", io.EOF)), boxed(io.EOF), cause, ""},
		"another cause":       {boxed(fmt.Errorf("a: %w", io.EOF)), boxed(io.ErrShortWrite), cause, `v: "EOF" → "short write"`},
		"a nil pointer":       {sample{Weight: new(int)}, sample{}, orZero, ""},
		"the whole value":     {color("A"), color("a"), folded, ""},
		"in any order":        {[]color{"a", "B"}, []color{"b", "A"}, normalize.MustCompile(folded, normalize.AnyOrder()), ""},
		"as a key":            {[]sample{{Color: "A", Load: 1}}, []sample{{Color: "a", Load: 2}}, normalize.MustCompile(folded, normalize.Keyed(".", "Color")), "[Color=a].load: 1 → 2"},
		"strings of a string": {boxed("a b"), boxed("a  c"), normalize.By(func(s string) any { return strings.Fields(s) }), `v[1]: "b" → "c"`},
		"one after another":   {sample{Load: 0.31}, sample{Load: 0.32}, normalize.MustCompile(rounded, normalize.By(func(s sample) any { return []float64{s.Load} })), ""},
		"a secret":            {credentials{"a"}, credentials{"b"}, normalize.By(func(c credentials) any { return c.key }), ".: *** → ***"},
	}.check(t)

	sorted := must(normalize.Normalize([]color{"C", "a", "B"}, folded, normalize.AnyOrder()))(t, "")
	assert.Equal(t, []color{"a", "B", "C"}, sorted)

	_, err := diff.Equal(boxed(1), boxed(1), normalize.By(func(int) any { panic("hunter2") }))
	assert.EqualError(t, err, "diff: the first value at v: the function of By[int] called panic with a string")

	_, errHash := normalize.Hash(1, folded)
	_, errCanonical := normalize.Canonical(1, folded)
	_, errDrift := diff.Drift(object{}, object{}, diff.Writer{}, folded)
	_, _, errMerge := diff.Merge(object{}, object{}, diff.Writer{}, folded)
	_, _, errBody := diff.ApplyBody(object{}, object{}, diff.Writer{}, folded)
	_, errReceipt := diff.NewReceipt(object{}, object{}, folded)
	for _, err := range []error{errHash, errCanonical, errDrift, errMerge, errBody, errReceipt} {
		assert.ErrorContains(t, err, "rule By: ")
	}
}

func TestOmitZero(t *testing.T) {
	type options struct {
		Class  color
		Size   int
		Public *bool
		Since  time.Time
		Limits struct{ Max int }
		Ports  []int
	}
	all := normalize.OmitZero("**")
	comparisons{
		"zeros":             {options{}, object{}, all, ""},
		"decoded":           {object{"a": "", "b": 0, "c": false}, object{}, all, ""},
		"a value":           {options{}, options{Size: 1}, all, "Size: added 1"},
		"a pointer to zero": {options{}, options{Public: new(bool)}, all, "Public: added false"},
		"an item":           {options{Ports: []int{1}}, options{Ports: []int{1, 0}}, all, "Ports[1]: added 0"},
		"a default":         {options{}, options{Size: 5}, normalize.MustCompile(all, normalize.Default("Size", 5)), ""},
	}.check(t)
	assert.Equal(t, "{}", string(must(normalize.Canonical(options{}, all))(t, "")))

	live := options{Class: "standard", Size: 1, Public: to(true), Since: time.Unix(1, 0).UTC()}
	for _, w := range []diff.Writer{{Guess: true}, {Previous: options{}}, {Previous: options{}, Apply: true}} {
		merged, report, err := diff.Merge(options{Size: 2, Public: to(false)}, live, w, all)
		require.NoError(t, err)
		assert.Equal(t, []string{"Modified Public", "Modified Size"}, changesOf(report), "%+v", w)
		assert.Equal(t, options{Class: "standard", Size: 2, Public: to(false), Since: live.Since}, merged)
	}
	report := must(diff.Drift(options{}, options{Class: "cold"}, diff.Writer{Previous: options{Class: "cold"}}, all))(t, "")
	assert.Equal(t, `Class: removed "cold"`, report.String())

	desired := object{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": object{"name": "a"}, "spec": object{"class": "", "size": 2}}
	stored := stored(t, object{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": object{"name": "a"}, "spec": object{"class": "x", "size": 1}},
		claim{manager: "me", fields: object{"spec": object{"size": 1}}}, claim{manager: "other", fields: object{"spec": object{"class": "x"}}})
	body, _, err := diff.ApplyBody(desired, stored, diff.Writer{Manager: "me"}, normalize.OmitZero("spec.class"))
	require.NoError(t, err)
	assert.Equal(t, object{"size": int64(2)}, body["spec"])
}

func TestOnlyAKubernetesObjectHasKubernetesMetadata(t *testing.T) {
	type vm struct {
		Name     string            `json:"name,omitempty"`
		Metadata map[string]string `json:"metadata"`
		Status   string            `json:"status,omitempty"`
	}
	type pairs = map[string]string
	for want, c := range map[string][2]vm{
		`metadata.ssh-keys: removed "k"`: {{"a", pairs{"a": "1"}, ""}, {"a", pairs{"a": "1", "ssh-keys": "k"}, ""}},
		`metadata.uid: removed "k"`:      {{"a", pairs{"name": "1"}, ""}, {"a", pairs{"name": "1", "uid": "k"}, ""}},
		`metadata: removed {"a": "1"}`:   {{"a", nil, ""}, {"a", pairs{"a": "1"}, ""}},
		`status: "STOPPED" → "RUNNING"`:  {{"", pairs{}, "RUNNING"}, {"", pairs{}, "STOPPED"}},
	} {
		for _, rule := range []normalize.Rule{{}, normalize.Literal()} {
			report := must(diff.Drift(viaJSON(t, c[0]), viaJSON(t, c[1]), diff.Writer{}, rule))(t, want)
			assert.Equal(t, want, report.String())
			report = must(diff.Drift(c[0], c[1], diff.Writer{Manager: "me"}, rule))(t, want)
			assert.Equal(t, diff.RemedyWrite, report.Remedy(), want)
			assert.Empty(t, report.Notes, want)
		}
	}
	kindless := object{"metadata": object{"name": "a", "uid": "u", "labels": object{"theirs": "x"}}, "status": object{"ready": true}}
	assert.Empty(t, must(diff.Drift(object{"metadata": object{"name": "a"}}, kindless, diff.Writer{}))(t, "").Changes)
}
