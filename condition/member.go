package condition

import (
	"fmt"
	"reflect"

	"github.com/steady/steady/internal/value"
)

// A JSON object here is a struct or a map[string]any, in any mix and behind any
// pointers and interfaces. The invalid reflect.Value stands for an absent value.

var mapType = reflect.TypeFor[map[string]any]()

// maxIndirections stops at pointers that lead back to themselves.
const maxIndirections = 16

// indirect returns what v holds behind pointers and interfaces. A nil pointer
// gives a zero value, so that its type can still be examined.
func indirect(v reflect.Value) reflect.Value {
	for range maxIndirections {
		switch {
		case v.Kind() == reflect.Pointer && v.IsNil():
			v = reflect.Zero(v.Type().Elem())
		case v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface:
			v = v.Elem()
		default:
			return v
		}
	}
	return v
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice }

func isObject(v reflect.Value) bool {
	return v.Kind() == reflect.Struct || v.Kind() == reflect.Map && v.Type().ConvertibleTo(mapType)
}

func asMap(v reflect.Value) map[string]any {
	if v.Type() != mapType {
		v = v.Convert(mapType)
	}
	m, _ := v.Interface().(map[string]any)
	return m
}

// member returns a member of a JSON object. It reports false only for a struct
// with no such field: anything else could be given one.
func member(object reflect.Value, name string) (reflect.Value, bool) {
	v := indirect(object)
	switch {
	case !isObject(v):
		return reflect.Value{}, true
	case v.Kind() == reflect.Map:
		return reflect.ValueOf(asMap(v)[name]), true
	}
	index := fieldIndex(v.Type(), name)
	for _, i := range index {
		v = indirect(v).Field(i)
	}
	if index == nil || !v.CanInterface() {
		return reflect.Value{}, false
	}
	return v, true
}

// goNames are the conventional names of fields, for a struct that marshals
// itself and whose tags therefore say nothing.
var goNames = map[string]string{
	"metadata":           "ObjectMeta",
	"generation":         "Generation",
	"status":             "Status",
	"conditions":         "Conditions",
	"observedGeneration": "ObservedGeneration",
	"type":               "Type",
	"reason":             "Reason",
	"message":            "Message",
	"lastTransitionTime": "LastTransitionTime",
}

// fieldIndex returns the path to the field with that JSON name, or nil.
func fieldIndex(t reflect.Type, name string) []int {
	plan := value.TypeOf(t)
	if f := plan.Field(name); f != nil {
		return f.Index
	}
	if plan.IsMarshaler() {
		if f, ok := t.FieldByName(goNames[name]); ok {
			return f.Index
		}
	}
	return nil
}

// edit calls f with what v holds behind pointers and interfaces, in a form that f
// can modify. Nil pointers are filled in; a nil interface is passed as it is.
func edit(v reflect.Value, f func(reflect.Value) error) error {
	switch {
	case v.Kind() == reflect.Pointer:
		if v.IsNil() {
			if !v.CanSet() {
				return fmt.Errorf("cannot fill in the unexported embedded %v", v.Type())
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		return edit(v.Elem(), f)
	case v.Kind() == reflect.Interface && !v.IsNil():
		content := reflect.New(v.Elem().Type()).Elem()
		content.Set(v.Elem())
		err := edit(content, f)
		v.Set(content)
		return err
	}
	return f(v)
}

// editMember calls f with a settable member of a JSON object, and makes the
// object first if it is null. A member of a map that f leaves nil is deleted.
func editMember(object reflect.Value, name string, f func(reflect.Value) error) error {
	if _, ok := member(object, name); !ok {
		return fmt.Errorf("no field has the JSON name %q in %v", name, indirect(object).Type())
	}
	return edit(object, func(v reflect.Value) error {
		if v.Kind() == reflect.Struct {
			return editField(v, fieldIndex(v.Type(), name), f)
		}
		if !mapType.AssignableTo(v.Type()) {
			return fmt.Errorf("cannot store %q in %v", name, v.Type())
		}
		if v.IsNil() {
			v.Set(reflect.MakeMap(mapType))
		}
		m := asMap(indirect(v))
		item := m[name]
		err := f(reflect.ValueOf(&item).Elem())
		if m[name] = item; item == nil {
			delete(m, name)
		}
		return err
	})
}

func editField(v reflect.Value, index []int, f func(reflect.Value) error) error {
	field := v.Field(index[0])
	if len(index) == 1 {
		return f(field)
	}
	return edit(field, func(embedded reflect.Value) error { return editField(embedded, index[1:], f) })
}
