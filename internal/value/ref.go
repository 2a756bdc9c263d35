package value

import (
	"reflect"
	"strings"
	"time"
)

// Ref is a place in a Go value, reached by JSON names, that can be changed.
// Where a [Value] shows the JSON, a Ref shows what Go holds: a struct is not
// marshaled, omitempty hides nothing, and a nil pointer reads as a zero value,
// so that its type can still be examined. The zero Ref is null.
type Ref struct{ rv reflect.Value }

// RefOf returns the Ref for x. To be changed, x must be a pointer or a map.
func RefOf(x any) Ref { return Ref{reflect.ValueOf(x)} }

// held returns what r holds behind pointers and interfaces.
func (r Ref) held() reflect.Value {
	rv := r.rv
	for hops := 0; hops < MaxDepth && (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Interface); hops++ {
		if rv.Kind() == reflect.Pointer && rv.IsNil() {
			rv = reflect.Zero(rv.Type().Elem())
		} else {
			rv = rv.Elem()
		}
	}
	return rv
}

// Kind returns Object for a struct or a map[string]any, List for a slice, String
// for a string, Null for nothing, and Invalid for the rest.
func (r Ref) Kind() Kind {
	switch rv := r.held(); {
	case !rv.IsValid():
		return Null
	case rv.Kind() == reflect.String:
		return String
	case rv.Kind() == reflect.Slice:
		return List
	case rv.Kind() == reflect.Struct, isTree(rv):
		return Object
	}
	return Invalid
}

// String names the Go type of what r holds, for an error.
func (r Ref) String() string {
	if rv := r.held(); rv.IsValid() {
		return rv.Type().String()
	}
	return "nil"
}

// Value returns what r holds as JSON shows it.
func (r Ref) Value() Value {
	if !r.rv.IsValid() {
		return Value{}
	}
	return at(r.rv, TypeOf(r.rv.Type()), 0)
}

// Member returns a member of an object. It reports false only for a struct with
// no such field: a map, or null, could be given one.
func (r Ref) Member(name string) (Ref, bool) {
	rv := r.held()
	switch {
	case isTree(rv):
		return RefOf(treeOf(rv)[name]), true
	case rv.Kind() != reflect.Struct:
		return Ref{}, true
	}
	index := TypeOf(rv.Type()).fieldIndex(name)
	for _, i := range index {
		rv = Ref{rv}.held().Field(i)
	}
	if index == nil || !rv.CanInterface() {
		return Ref{}, false
	}
	return Ref{rv}, true
}

// IsMap reports whether r holds a map[string]any.
func (r Ref) IsMap() bool { return isTree(r.held()) }

func isTree(rv reflect.Value) bool {
	return rv.Kind() == reflect.Map && (rv.Type() == treeType.goType || rv.CanConvert(treeType.goType))
}

func treeOf(rv reflect.Value) map[string]any {
	if rv.Type() != treeType.goType {
		rv = rv.Convert(treeType.goType)
	}
	return Value{rv, &treeType}.tree()
}

// fieldIndex locates a struct's field, or returns nil. The tags of a struct that
// marshals itself say nothing, so there "status" is the field Status.
func (t *Type) fieldIndex(name string) []int {
	if f := t.Field(name); f != nil {
		return f.Index
	}
	for _, f := range t.goFields {
		if f.IsExported() && strings.EqualFold(f.Name, name) {
			return f.Index
		}
	}
	return nil
}

// Len returns the number of items in a list, and otherwise zero.
func (r Ref) Len() int {
	if r.Kind() != List {
		return 0
	}
	return r.held().Len()
}

// Index returns an item of a list. At Len, that is the zero value of the item type.
func (r Ref) Index(i int) Ref {
	rv := r.held()
	if i == rv.Len() {
		return Ref{reflect.Zero(rv.Type().Elem())}
	}
	return Ref{rv.Index(i)}
}

// Zero returns the zero value of the type that r holds.
func (r Ref) Zero() Ref {
	if rv := r.held(); rv.IsValid() {
		return Ref{reflect.Zero(rv.Type())}
	}
	return Ref{}
}

// Text returns the string that r holds. Null is the empty string.
func (r Ref) Text() (string, bool) {
	rv := r.held()
	if rv.Kind() != reflect.String {
		return "", !rv.IsValid()
	}
	return rv.String(), true
}

// Time returns the time that r holds, as a Go value or as text. Null, and text
// that is not RFC 3339, are the zero time.
func (r Ref) Time() (time.Time, bool) {
	switch inner := innerTime(r.held()); {
	case inner.CanAddr(): // Putting the time itself in an interface would allocate.
		t, ok := inner.Addr().Interface().(*time.Time)
		return *t, ok
	case inner.IsValid():
		t, ok := inner.Interface().(time.Time)
		return t, ok
	}
	text, ok := r.Text()
	if text == "" {
		return time.Time{}, ok
	}
	t, _ := time.Parse(time.RFC3339, text)
	return t, true
}

// innerTime returns the time.Time that rv is or wraps, as metav1.Time does.
func innerTime(rv reflect.Value) reflect.Value {
	for rv.Kind() == reflect.Struct && rv.NumField() == 1 {
		rv = rv.Field(0)
	}
	if !rv.IsValid() || rv.Type() != reflect.TypeFor[time.Time]() || !rv.CanInterface() {
		return reflect.Value{}
	}
	return rv
}
