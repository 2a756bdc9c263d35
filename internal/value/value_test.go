package value_test

import (
	"encoding/json"
	"math"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/value"
)

type (
	Left struct {
		Both, Shadowed int
		Named          int `json:"Tie"`
	}
	Right struct{ Both, Tie int }
	inner struct{ Promoted []int }
	Label string

	negativeIsZero int
	letter         byte
	nested         []nested
)

func (n negativeIsZero) IsZero() bool { return n < 0 }

func (l letter) MarshalText() ([]byte, error) { return []byte{byte(l)}, nil }

func (l *letter) UnmarshalText(text []byte) error {
	*l = letter(text[0])
	return nil
}

// samples are the corners of encoding/json.
func samples() map[string]any {
	zero := 0
	pointer := &zero
	return map[string]any{
		"embedding": struct {
			Left
			*Right
			inner
			Label
			Shadowed string
		}{Left{Shadowed: 2, Named: 3}, &Right{}, inner{[]int{6}}, "l", "s"},
		"nil embedding": struct{ *Right }{},
		"named embedding": struct {
			Right `json:"right"`
		}{},
		"names": struct {
			Skipped int `json:"-"`
			Dash    int `json:"-,"` //nolint:staticcheck // the corner under test
			Odd     int `json:"a b/$"`
			Own     int `json:",omitempty"`
		}{0, 2, 3, 4},
		"omitempty": struct {
			A string         `json:",omitempty"`
			B []int          `json:",omitempty"`
			C map[string]int `json:",omitempty"`
			D *int           `json:",omitempty"`
			E any            `json:",omitempty"`
			F [0]int         `json:",omitempty"`
			G float64        `json:",omitempty"`
		}{D: &zero, E: false},
		"omitzero": struct {
			A, B negativeIsZero `json:",omitzero"`
			C    time.Time      `json:",omitzero"`
			D    Right          `json:",omitzero"`
			E    []int          `json:",omitzero"`
		}{A: 0, B: 1, E: []int{}},
		"quoted": struct {
			A int     `json:",string"`
			B *int    `json:",string"`
			C string  `json:",string"`
			D bool    `json:",string"`
			E float32 `json:",string"`
		}{1, &zero, `"<`, true, 0.1},
		"keys":      []any{map[int8]int{-1: 1, 10: 2}, map[Label]int{"l": 1}, map[netip.Addr]int{netip.IPv6Loopback(): 1}, map[letter]int{'a': 1}},
		"bytes":     []any{[]byte("hi"), [2]byte{1, 2}, []letter("hi"), []byte{}, []byte(nil)},
		"numbers":   []any{uint64(math.MaxUint64), int64(math.MinInt64), float32(16777218e3), 5e-324, json.Number("1.50"), uintptr(1)},
		"pointers":  []any{&pointer, (*int)(nil), (*time.Time)(nil), &[]any{&Right{}}},
		"raw":       map[string]json.RawMessage{"a": []byte(` {"b": [1, "\u00e9\ud83d\ude00"]} `), "c": nil},
		"recursive": nested{{}, {{}, nil}},
	}
}

func TestReadsWhatJSONWrites(t *testing.T) {
	for name, x := range samples() {
		t.Run(name, func(t *testing.T) {
			want, err := json.Marshal(x)
			require.NoError(t, err)
			plain, err := value.Of(x).Plain()
			require.NoError(t, err)
			got, err := json.Marshal(plain)
			require.NoError(t, err)
			assert.JSONEq(t, string(want), string(got))
			assert.True(t, value.Same(value.Of(x), value.Of(samples()[name])))

			for _, source := range []any{x, plain} {
				built, err := value.Build(x, value.Of(source))
				require.NoError(t, err)
				require.Equal(t, reflect.TypeOf(x), reflect.TypeOf(built))
				got, err = json.Marshal(built)
				require.NoError(t, err)
				assert.JSONEq(t, string(want), string(got), "built from %T", source)
			}
		})
	}
}

func TestBuildRefusesWhatATypeCannotHold(t *testing.T) {
	type target struct {
		Small []int8
		Count uint
		Pair  [2]int
		Time  time.Time
		Bytes []byte
	}
	for text, want := range map[string]string{
		`{"Small": [1, 128]}`: "Small[1]: int8 cannot hold",
		`{"Small": [1.5]}`:    "Small[0]: int8 cannot hold",
		`{"Count": -1}`:       "Count: uint cannot hold",
		`{"Pair": [1]}`:       "Pair: [2]int cannot hold",
		`{"Time": "noon"}`:    "Time: time.Time cannot hold",
		`{"Bytes": "!"}`:      "Bytes: []uint8 cannot hold",
	} {
		_, err := value.Build(target{}, value.Of(json.RawMessage(text)))
		assert.ErrorContains(t, err, want)
	}
}

type optional struct {
	Value int
	Set   bool `json:"-"`
}

func (o optional) IsZero() bool { return !o.Set }

// A field that JSON does not write can still decide whether omitzero leaves out the struct around it.
func TestSameSeesWhatOmitzeroSees(t *testing.T) {
	type flagged struct {
		Set bool `json:"-"`
	}
	type fields struct {
		Method  optional   `json:",omitzero"`
		Pointer *optional  `json:",omitzero"`
		Nested  [1]flagged `json:",omitzero"`
	}
	type outer struct{ fields }
	for name, build := range map[string]func(set bool) fields{
		"method":  func(set bool) fields { return fields{Method: optional{5, set}} },
		"pointer": func(set bool) fields { return fields{Pointer: &optional{5, set}} },
		"nested":  func(set bool) fields { return fields{Nested: [1]flagged{{set}}} },
	} {
		assert.False(t, value.Same(value.Of(build(true)), value.Of(build(false))), name)
		assert.False(t, value.Same(value.Of(outer{build(true)}), value.Of(outer{build(false)})), name)
		assert.True(t, value.Same(value.Of(outer{build(true)}), value.Of(outer{build(true)})), name)
	}
}

func TestSameDoesNotAllocate(t *testing.T) {
	build := func() any {
		return []any{&Left{}, map[string]string{"a": "b"}, map[string]any{"a": []any{1.5}}, time.Time{}}
	}
	a, b := value.Of(build()), value.Of(build())
	assert.Zero(t, testing.AllocsPerRun(10, func() { value.Same(a, b) }))
}
