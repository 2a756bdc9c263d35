package normalize_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

type failing struct{}

func (failing) MarshalJSON() ([]byte, error) { return nil, errors.New("no way") }

type panicking struct{}

func (panicking) MarshalText() ([]byte, error) { panic("boom") }

type noisy struct{}

func (noisy) MarshalText() ([]byte, error) { return nil, errors.New("a\x1b[2J\nb") }

// caseless is a map key that loses a difference.
type caseless struct{ name string }

func (c caseless) MarshalText() ([]byte, error) { return []byte(strings.ToLower(c.name)), nil }

type private struct{ A, b int }

type linked struct{ Left, Right *linked }

func TestWhatJSONCannotHoldIsAnErrorWhereverJSONIsRead(t *testing.T) {
	ring, bag, list := &linked{}, object{}, []any{nil, nil}
	ring.Left, ring.Right, bag["x"], bag["y"], list[0], list[1] = ring, ring, bag, bag, list, list
	var self any
	self = &self

	for name, tt := range map[string]struct {
		value any
		rules rules
		want  string
	}{
		"pointer cycle":   {ring, nil, "a cycle"},
		"map cycle":       {bag, nil, "a cycle"},
		"secret cycle":    {bag, rules{normalize.Secret("v")}, "a cycle"},
		"list cycle":      {list, rules{normalize.AnyOrder()}, "a cycle"},
		"interface cycle": {self, nil, "at v: a cycle"},
		"NaN":             {[]float64{0, math.NaN()}, nil, "at v[1]: NaN is not a JSON number"},
		"infinity":        {math.Inf(1), nil, "at v: +Inf is not a JSON number"},
		"channel":         {make(chan int), nil, "at v: chan int has no JSON form"},
		"function":        {struct{ F func() }{}, nil, "at v.F: func() has no JSON form"},
		"complex":         {1i, nil, "complex128 has no JSON form"},
		"map key":         {map[bool]int{true: 1}, nil, "map[bool]int has no JSON form"},
		"json.Number":     {json.Number("1x"), nil, "not a number"},
		"raw JSON":        {raw(`{"a":`), nil, "at v: marshaling"},
		"failing":         {failing{}, nil, "at v: marshaling normalize_test.failing: no way"},
		"panicking":       {panicking{}, nil, "at v: marshaling normalize_test.panicking: panic: boom"},
		"noisy":           {noisy{}, nil, `marshaling normalize_test.noisy: a\x1b[2J\nb`},
		"panicking key":   {map[panicking]int{{}: 1}, nil, `at v[""]: marshaling normalize_test.panicking: panic: boom`},
		"unexported":      {private{b: 1}, nil, "at v: normalize_test.private has the unexported field b, which JSON leaves out: pass normalize.IgnoreUnexported()"},
		"only unexported": {&sync.Mutex{}, rules{normalize.IgnoreUnexported()}, "sync.Mutex has only unexported fields"},
		"bad tag": {struct {
			A int `steady:"unsorted"`
		}{}, nil, `"unsorted" in a steady tag`},
	} {
		t.Run(name, func(t *testing.T) {
			bad, good := object{"v": tt.value}, object{"v": 1}
			tt.rules = append(tt.rules, normalize.AsJSON())
			for function, err := range map[string]error{
				"Normalize":    second(normalize.Normalize(bad, tt.rules...)),
				"Canonical":    second(normalize.Canonical(bad, tt.rules...)),
				"Hash":         second(normalize.Hash(bad, tt.rules...)),
				"Equal":        second(diff.Equal(good, bad, tt.rules...)),
				"Equal itself": second(diff.Equal(bad, bad, tt.rules...)),
				"Diff":         second(diff.Diff(bad, good, tt.rules...)),
				"Diff added":   second(diff.Diff(object{}, bad, tt.rules...)),
				"Diff removed": second(diff.Diff(bad, object{}, tt.rules...)),
				"Drift added":  second(diff.Drift(bad, object{}, diff.Writer{Apply: true}, tt.rules...)),
				"Drift gone":   second(diff.Drift(object{}, bad, diff.Writer{}, tt.rules...)),
				"Diff itself":  second(diff.Diff(bad, bad, tt.rules...)),
				"Drift":        second(diff.Drift(bad, good, diff.Writer{}, tt.rules...)),
				"Drift live":   second(diff.Drift(good, bad, diff.Writer{}, tt.rules...)),
				"Drift itself": second(diff.Drift(bad, bad, diff.Writer{}, tt.rules...)),
			} {
				if strings.Contains(tt.want, "marshaling") && strings.HasSuffix(function, "itself") {
					assert.NoError(t, err, "identical values are equal without their marshaler")
				} else if assert.ErrorContains(t, err, tt.want, function) {
					assert.Less(t, len(err.Error()), 500, function)
				}
			}

			_, err := normalize.Hash(bad, normalize.Ignore("v"))
			assert.NoError(t, err, "what is ignored is not read")
		})
	}
}

type unspeakable struct{ n int }

func (unspeakable) Error() string { panic("boom") }

func TestWhatFieldsCannotBeReadIsAnError(t *testing.T) {
	var self any
	self = &self
	type badTag struct {
		a int `steady:"unsorted"`
	}
	for want, x := range map[string]any{
		"at v: a cycle": self, "not a number": json.Number("1x"), "panic: boom": unspeakable{1}, `"unsorted" in a steady tag`: []badTag{{1}},
	} {
		bad := object{"a": 1, "v": x}
		assert.ErrorContains(t, second(diff.Equal(object{"a": 2}, bad)), want)
		assert.ErrorContains(t, second(diff.Diff(bad, object{})), want)
		assert.ErrorContains(t, second(normalize.Normalize(bad)), want)
	}
}

func TestKeysThatMarshalAlike(t *testing.T) {
	_, err := normalize.Hash(map[caseless]int{{"a"}: 1, {"B"}: 2, {"b"}: 3})
	assert.EqualError(t, err, "normalize: at b: two keys of a map[normalize_test.caseless]int have this name")
}

func TestDefaultWithinItself(t *testing.T) {
	_, err := normalize.Hash(object{"retry": 1}, normalize.Default("**.retry", object{"retry": 3}))
	assert.ErrorContains(t, err, "a Default rule applies within its own value")
}

func TestQuotedStringsKeepTheirBytes(t *testing.T) {
	type quoted struct {
		S string `json:",string"`
	}
	equal, err := diff.Equal(quoted{"\xfe"}, quoted{"\xff"})
	require.NoError(t, err)
	assert.False(t, equal)
}

func second[T any](_ T, err error) error { return err }

func TestBadRules(t *testing.T) {
	for want, rule := range map[string]normalize.Rule{
		`rule Ignore: path "a[", column 3`:       normalize.Ignore("ok", "a["),
		`rule Unordered: path "" is empty`:       normalize.Unordered(""),
		`rule Keyed: path "a" needs the names`:   normalize.Keyed("a"),
		`rule Text: path "a" has a nil format`:   normalize.Text("a", nil),
		`rule Default: the value for path "a"`:   normalize.Default("a", math.NaN()),
		`rule CRD: spec.group: is missing`:       normalize.CRD(object{"spec": object{}}),
		`rule CRD: the definition is null`:       normalize.CRD(nil),
		`rule CRD: the definition is a string`:   normalize.CRD("kind: CustomResourceDefinition"),
		`rule Secret: path "a..b", column 3`:     normalize.Secret("a..b"),
		`rule Quantity: path "a[b]", column 4`:   normalize.Quantity("a[b]"),
		`rule Immutable: path "a b", column 2`:   normalize.Immutable("a b"),
		`rule Ordered: path "a[\"b]", column 6`:  normalize.Ordered(`a["b]`),
		`rule Duration: path "a[-1]", column 5:`: normalize.Duration("a[-1]"),
	} {
		_, err := normalize.Compile(normalize.AnyOrder(), rule)
		require.Error(t, err, want)
		assert.Contains(t, err.Error(), "normalize: "+want)
		assert.EqualError(t, second(normalize.Hash(1, rule)), err.Error())
		assert.EqualError(t, second(diff.Equal(1, 1, rule)), err.Error())
		assert.PanicsWithError(t, err.Error(), func() { normalize.MustCompile(rule) })
	}
}

func TestRulesKeepTheirOwnCopies(t *testing.T) {
	fallback, keys := []int{1}, []string{"id"}
	compiled := normalize.MustCompile(normalize.Default("a", fallback), normalize.Keyed("b", keys...))
	fallback[0], keys[0] = 2, "age"
	got, err := normalize.Canonical(raw(`{"a": [1], "b": [{"age": 1, "id": 2}, {"age": 2, "id": 1}]}`), compiled)
	require.NoError(t, err)
	assert.Equal(t, `{"b":[{"age":2,"id":1},{"age":1,"id":2}]}`, string(got))
}
