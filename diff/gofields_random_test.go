package diff_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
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
type maker struct {
	*rand.Rand
	above []reflect.Value // pointers to the structs around the value that is being built, to which an interface may lead back
}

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
		rv.Set(reflect.New(t.Elem()))
		if t.Elem().Kind() == reflect.Struct {
			m.above = append(slices.Clip(m.above), copyOf(rv))
		}
		rv.Elem().Set(m.value(t.Elem(), depth))
	case t.Kind() == reflect.Interface && n == 1 && m.above != nil:
		rv.Set(pickOne(m, m.above...))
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
		key, held := rv.MapKeys()[0], copyOf(rv) // by way of a cycle, the change may be to rv itself
		entry := copyOf(held.MapIndex(key))
		m.mutate(entry)
		held.SetMapIndex(key, entry)
	default:
		rv.Set(m.value(rv.Type(), 2))
	}
}

func copyOf(rv reflect.Value) reflect.Value {
	c := reflect.New(rv.Type()).Elem()
	c.Set(rv)
	return c
}

// blurred prints a value without the differences that docs/testing.md lists as having no meaning.
func blurred(rv reflect.Value, above ...any) string {
	var parts []string
	if rv.Kind() == reflect.Pointer && !rv.IsNil() && rv.Elem().Kind() == reflect.Struct {
		place := [2]any{rv.Type(), rv.Pointer()}
		if i := slices.Index(above, any(place)); i >= 0 {
			return fmt.Sprint("cycle to ", i)
		}
		above = append(slices.Clip(above), place)
	}
	switch rv.Kind() {
	case reflect.Invalid:
	case reflect.Pointer: // a pointer to nil or to nothing is nil
		return blurred(rv.Elem(), above...)
	case reflect.Interface:
		if rv.IsNil() || isPlainJSON(rv.Elem().Type()) {
			return blurred(rv.Elem(), above...)
		}
		return rv.Elem().Type().String() + "(" + blurred(rv.Elem(), above...) + ")"
	case reflect.Struct:
		for i := range rv.NumField() {
			parts = append(parts, blurred(rv.Field(i), above...))
		}
		return fmt.Sprintf("{%q}", parts)
	case reflect.Slice, reflect.Array:
		for i := range rv.Len() {
			parts = append(parts, blurred(rv.Index(i), above...))
		}
	case reflect.Map:
		for iter := rv.MapRange(); iter.Next(); {
			parts = append(parts, fmt.Sprintf("%#v:%s", iter.Key(), blurred(iter.Value(), above...)))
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

// failures is a test that only counts them.
type failures int

func (f *failures) Errorf(string, ...any) { *f++ }

func TestAssertionsSeeWhatDeepEqualSees(t *testing.T) {
	var seen, excused, cyclic int
	for seed := range uint64(4000) {
		build := func() reflect.Value {
			m := maker{Rand: rand.New(rand.NewPCG(seed, 1))}
			// In a struct, since the whole value may be a pointer to its equal.
			root := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "V", Type: m.goType(3)}}))
			m.above = []reflect.Value{root}
			root.Elem().Set(m.value(root.Type().Elem(), 2))
			return root
		}
		mutated := build()
		maker{Rand: rand.New(rand.NewPCG(seed, 2)), above: []reflect.Value{mutated}}.mutate(mutated.Elem())
		a, twin, b := build().Interface(), build().Interface(), mutated.Interface()
		x, y := blurred(reflect.ValueOf(a)), blurred(reflect.ValueOf(b))
		where := fmt.Sprintf("seed %d: %T\n%.500s\n%.500s", seed, a, x, y)

		passes := difftest.Equal(new(failures), a, b)
		switch {
		case reflect.DeepEqual(a, b):
			require.True(t, passes, where)
		case passes:
			require.Equal(t, x, y, where)
			excused++
		default:
			seen++
		}
		require.Equal(t, passes, must(diff.Equal(a, b, normalize.GoFields()))(t, where), where)
		require.Equal(t, must(diff.Equal(a, b))(t, where), must(diff.Diff(a, b))(t, where).Empty(), where)
		if strings.Contains(x+y, "cycle to") {
			cyclic++
		} else {
			canonical := func(x any) string { return string(must(normalize.Canonical(x, normalize.GoFields()))(t, where)) }
			require.Equal(t, passes, canonical(a) == canonical(b), where)
		}
		checkNormalize(t, where, a, twin)
	}
	t.Logf("%d differences seen, %d without meaning, %d pairs with a cycle", seen, excused, cyclic)
	require.Greater(t, seen, 2000)
	require.Greater(t, cyclic, 200)
}

func checkNormalize(t *testing.T, where string, a, twin any) {
	t.Helper()
	sorting := normalize.MustCompile(normalize.GoFields(), normalize.AnyOrder())
	once := must(normalize.Normalize(a, sorting))(t, where)
	require.Equal(t, reflect.TypeOf(a), reflect.TypeOf(once), where)
	require.True(t, reflect.DeepEqual(once, must(normalize.Normalize(once, sorting))(t, where)), "Normalize is idempotent: %s", where)
	kept := must(normalize.Normalize(a, normalize.GoFields()))(t, where)
	require.Equal(t, blurred(reflect.ValueOf(a)), blurred(reflect.ValueOf(kept)), where)

	wipe(reflect.ValueOf(&once).Elem())
	wipe(reflect.ValueOf(&kept).Elem())
	require.True(t, reflect.DeepEqual(a, twin), "the result shares memory with the input: %s", where)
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
		held := copyOf(rv.Elem())
		rv.Elem().SetZero() // first, so that a cycle ends
		wipe(held)
	case kind == reflect.Interface && !rv.IsNil():
		wipe(copyOf(rv.Elem()))
	}
	rv.SetZero()
}
