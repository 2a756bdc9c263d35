package diff_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// Embedded is exported, since reflection can embed no other type.
type Embedded struct {
	A int
	b string
}

type (
	namedInt  int
	namedList []string
)

// A maker builds Go types and values at random. Two with one seed build the same.
type maker struct{ *rand.Rand }

func pickOne[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func typesOf(values ...any) (types []reflect.Type) {
	for _, x := range values {
		types = append(types, reflect.TypeOf(x))
	}
	return types
}

var (
	keyTypes  = typesOf("", 0, false, uint8(0), 0.5, namedInt(0), redactedText(""), upstream{}, login{}, [2]int{})
	leafTypes = append(typesOf([]byte{}, float32(0), 1i, namedList{}, roundRobin{}, leastConn{}, box[[]int]{}), keyTypes...)
	anyType   = reflect.TypeFor[any]()
)

func (m maker) goType(depth int) reflect.Type {
	if depth <= 0 {
		return pickOne(m, leafTypes...)
	}
	switch m.IntN(8) {
	case 0:
		return reflect.SliceOf(m.goType(depth - 1))
	case 1:
		return reflect.ArrayOf(2, m.goType(depth-1))
	case 2:
		return reflect.MapOf(pickOne(m, append(keyTypes, anyType)...), m.goType(depth-1))
	case 3:
		return reflect.PointerTo(m.goType(depth - 1))
	case 4:
		return anyType
	}
	var fields []reflect.StructField
	if m.IntN(4) == 0 {
		t := pickOne(m, typesOf(Embedded{b: ""}, &Embedded{})...)
		fields = append(fields, reflect.StructField{Name: "Embedded", Type: t, Anonymous: true})
	}
	for _, i := range m.Perm(4)[:1+m.IntN(3)] {
		f := reflect.StructField{Name: "ABab"[i : i+1], Type: m.goType(depth - 1 - m.IntN(2))}
		f.Tag = pickOne[reflect.StructTag](m, "", "", `json:"-"`, `json:"a"`, `json:",omitempty"`, `json:"b,omitzero"`, `json:",string"`)
		if i >= 2 {
			f.PkgPath = "diff_test"
		}
		fields = append(fields, f)
	}
	return reflect.StructOf(fields)
}

func fieldOf(rv reflect.Value, i int) reflect.Value {
	return reflect.NewAt(rv.Field(i).Type(), unsafe.Pointer(rv.Field(i).UnsafeAddr())).Elem()
}

func (m maker) value(t reflect.Type, depth int) reflect.Value {
	rv := reflect.New(t).Elem()
	switch n := m.IntN(4); {
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			fieldOf(rv, i).Set(m.value(t.Field(i).Type, depth))
		}
	case n == 0:
	case t.Kind() == reflect.Bool:
		rv.SetBool(true)
	case t.Kind() == reflect.String:
		rv.SetString(fmt.Sprint(n))
	case rv.CanInt(), rv.CanUint(), rv.CanFloat():
		rv.Set(reflect.ValueOf(n).Convert(t))
	case rv.CanComplex():
		rv.SetComplex(complex(0, float64(n)))
	case t.Kind() == reflect.Pointer:
		rv.Set(m.value(t.Elem(), depth).Addr())
	case t.Kind() == reflect.Interface:
		rv.Set(m.value(m.goType(depth-1), depth-1))
	case t.Kind() == reflect.Map:
		rv.Set(reflect.MakeMap(t))
		for range m.IntN(3) {
			key := t.Key()
			if key == anyType {
				key = pickOne(m, keyTypes...)
			}
			rv.SetMapIndex(m.value(key, 0), m.value(t.Elem(), depth))
		}
	default:
		if t.Kind() == reflect.Slice {
			rv.Set(reflect.MakeSlice(t, m.IntN(4), 4))
		}
		for i := range rv.Len() {
			rv.Index(i).Set(m.value(t.Elem(), depth))
		}
	}
	return rv
}

// mutate replaces one place in rv with a new value.
func (m maker) mutate(rv reflect.Value) {
	switch kind := rv.Kind(); {
	case m.IntN(6) == 0:
		rv.Set(m.value(rv.Type(), 2))
	case kind == reflect.Struct && rv.NumField() > 0:
		m.mutate(fieldOf(rv, m.IntN(rv.NumField())))
	case (kind == reflect.Slice || kind == reflect.Array) && rv.Len() > 0:
		m.mutate(rv.Index(m.IntN(rv.Len())))
	case kind == reflect.Pointer && !rv.IsNil():
		m.mutate(rv.Elem())
	case kind == reflect.Interface && !rv.IsNil():
		content := copyOf(rv.Elem())
		m.mutate(content)
		rv.Set(content)
	case kind == reflect.Map && rv.Len() == 1: // with more, the choice would not be seeded
		entry := copyOf(rv.MapIndex(rv.MapKeys()[0]))
		m.mutate(entry)
		rv.SetMapIndex(rv.MapKeys()[0], entry)
	default:
		rv.Set(m.value(rv.Type(), 2))
	}
}

func copyOf(rv reflect.Value) reflect.Value {
	c := reflect.New(rv.Type()).Elem()
	c.Set(rv)
	return c
}

// blurred prints a value without the differences that docs/rules.md lists as having no meaning.
func blurred(rv reflect.Value) string {
	var parts []string
	switch rv.Kind() {
	case reflect.Invalid:
	case reflect.Pointer: // a pointer to nil or to nothing is nil
		return blurred(rv.Elem())
	case reflect.Interface:
		if rv.IsNil() || isPlainJSON(rv.Elem().Type()) {
			return blurred(rv.Elem())
		}
		return rv.Elem().Type().String() + "(" + blurred(rv.Elem()) + ")"
	case reflect.Struct:
		for i := range rv.NumField() {
			parts = append(parts, blurred(rv.Field(i)))
		}
		return fmt.Sprintf("{%q}", parts)
	case reflect.Slice, reflect.Array:
		for i := range rv.Len() {
			parts = append(parts, blurred(rv.Index(i)))
		}
	case reflect.Map:
		for iter := rv.MapRange(); iter.Next(); {
			parts = append(parts, fmt.Sprintf("%#v:%s", iter.Key(), blurred(iter.Value())))
		}
		slices.Sort(parts)
	case reflect.String:
		return strconv.Quote(rv.String())
	default:
		return fmt.Sprint(rv) // 1 is 1.0
	}
	if parts == nil {
		return "" // nil is empty
	}
	return fmt.Sprintf("%q", parts)
}

func isPlainJSON(t reflect.Type) bool {
	switch kind := t.Kind(); {
	case t.PkgPath() != "" || t == reflect.TypeFor[[]byte]():
		return false
	case kind == reflect.Slice, kind == reflect.Map && t.Key() == reflect.TypeFor[string]():
		return isPlainJSON(t.Elem())
	default:
		return t == anyType || kind <= reflect.Float64 || kind == reflect.String
	}
}

func TestGoFieldsSeesWhatDeepEqualSees(t *testing.T) {
	byFields, sorting := normalize.GoFields(), normalize.MustCompile(normalize.GoFields(), normalize.AnyOrder())
	var seen, excused int
	for seed := range uint64(4000) {
		build := func() reflect.Value {
			m := maker{rand.New(rand.NewPCG(seed, 1))}
			// In a struct, since the whole value may be a pointer to its equal.
			return m.value(reflect.StructOf([]reflect.StructField{{Name: "V", Type: m.goType(3)}}), 2)
		}
		mutated := build()
		maker{rand.New(rand.NewPCG(seed, 2))}.mutate(mutated)
		a, twin, b := build().Interface(), build().Interface(), mutated.Interface()
		where := fmt.Sprintf("seed %d\n%#v\n%#v", seed, a, b)

		equal, err := diff.Equal(a, b, byFields)
		require.NoError(t, err, where)
		report, err := diff.Diff(a, b, byFields)
		require.NoError(t, err, where)
		require.Equal(t, equal, report.Empty(), where)
		x, errX := normalize.Canonical(a, byFields)
		y, errY := normalize.Canonical(b, byFields)
		require.NoError(t, errors.Join(errX, errY), where)
		require.Equal(t, equal, string(x) == string(y), where)
		switch {
		case reflect.DeepEqual(a, b):
			require.True(t, equal, where)
		case equal:
			require.Equal(t, blurred(reflect.ValueOf(a)), blurred(reflect.ValueOf(b)), where)
			excused++
		default:
			seen++
		}

		once, err := normalize.Normalize(a, sorting)
		require.NoError(t, err, where)
		require.IsType(t, a, once, where)
		twice, err := normalize.Normalize(once, sorting)
		require.NoError(t, err, where)
		require.True(t, reflect.DeepEqual(once, twice), "%s\n%#v\n%#v", where, once, twice)
		kept, err := normalize.Normalize(a, byFields)
		require.NoError(t, err, where)
		require.Equal(t, blurred(reflect.ValueOf(a)), blurred(reflect.ValueOf(kept)), where)

		wipe(reflect.ValueOf(&once).Elem())
		wipe(reflect.ValueOf(&kept).Elem())
		require.True(t, reflect.DeepEqual(a, twin), "the result shares memory with the input: %s", where)
	}
	t.Logf("%d differences seen, %d without meaning", seen, excused)
	require.Greater(t, seen, 2000)
}

// wipe zeroes all memory that the addressable rv leads to.
func wipe(rv reflect.Value) {
	switch kind := rv.Kind(); {
	case kind == reflect.Struct:
		for i := range rv.NumField() {
			wipe(fieldOf(rv, i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range rv.Len() {
			wipe(rv.Index(i))
		}
	case kind == reflect.Map:
		for iter := rv.MapRange(); iter.Next(); {
			wipe(copyOf(iter.Value()))
		}
		rv.Clear()
	case kind == reflect.Pointer && !rv.IsNil():
		wipe(rv.Elem())
	case kind == reflect.Interface && !rv.IsNil():
		wipe(copyOf(rv.Elem()))
	}
	rv.SetZero()
}
