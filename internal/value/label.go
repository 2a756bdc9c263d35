package value

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// labeling is what a copy of a plan adds to it, for the values that an interface holds.
type labeling struct {
	text    string
	dynamic *Type // what the interface holds, which may be a pointer to the plan's type; nil if only a file said so
	inner   *Type // the plan without this label
}

// Label returns the type that an interface holds v as, such as "*lb.roundRobin". It
// is empty in the JSON reading, and for the types of decoded JSON, such as []any.
func (v Value) Label() string {
	if t := v.origin().t; t != nil && t.labeling != nil {
		return t.labeling.text
	}
	return ""
}

// Unlabeled returns v as if no interface held it.
func (v Value) Unlabeled() Value {
	switch {
	case v.Label() == "":
		return v
	case v.t.class == builtClass:
		b := *v.built()
		b.origin = b.origin.Unlabeled()
		return Value{reflect.ValueOf(&b), v.t}
	}
	return Value{v.rv, v.t.labeling.inner}
}

// WithLabel returns v with a label, for comparing it with a value that an interface holds.
func (v Value) WithLabel(text string) Value {
	switch v = v.Unlabeled(); {
	case text == "":
		return v
	case v.t == nil:
		v = Value{reflect.Zero(anyType.goType), &nilPointerType}
	case v.t.class == builtClass:
		b := *v.built()
		b.origin = b.origin.WithLabel(text)
		return Value{reflect.ValueOf(&b), v.t}
	}
	return Value{v.rv, v.t.withLabel(text, nil)}
}

// labeledPlans maps a plan and the dynamic type around it to a labeled plan. The program's types bound it.
var labeledPlans sync.Map

func (v Value) labeled(dynamic *Type) Value {
	key := [2]*Type{v.t, dynamic}
	cached, ok := labeledPlans.Load(key)
	if !ok {
		// v has a label already if dynamic is a pointer to an interface.
		cached, _ = labeledPlans.LoadOrStore(key, v.t.withLabel(dynamic.label+v.Label(), dynamic))
	}
	v.t, _ = cached.(*Type)
	return v
}

func (t *Type) withLabel(text string, dynamic *Type) *Type {
	labeled := *t
	labeled.labeling = &labeling{text, dynamic, t}
	return &labeled
}

// labels holds the label of each type that has one, and how many types have each name. It is guarded by planning.
var labels = struct {
	byType map[reflect.Type]string
	uses   map[string]int
}{map[reflect.Type]string{}, map[string]int{}}

// newLabel names a type. Of two types with one name, such as v1.Event, the one met later is "v1.Event#2".
func newLabel(t reflect.Type) string {
	if isDecoded(t) {
		return ""
	}
	if labels.byType[t] == "" {
		name := t.String()
		if labels.uses[name]++; labels.uses[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, labels.uses[name])
		}
		labels.byType[t] = name
	}
	return labels.byType[t]
}

// isDecoded reports whether t is one of Go's ways to write plain JSON, such as int, []string or map[string]any.
func isDecoded(t reflect.Type) bool {
	if t.PkgPath() != "" {
		return t == reflect.TypeFor[json.Number]()
	}
	switch class, kind := classifyKind(t); class {
	case sliceClass:
		return isDecoded(t.Elem())
	case mapClass:
		return t.Key() == stringType.goType && isDecoded(t.Elem())
	case bytesClass:
		return false
	default:
		return kind == Bool || kind == Number || kind == String || t == anyType.goType
	}
}

// TypesDiffer reports whether two whole values have Go types that rule out their being equal, as roundRobin and
// leastConn do. A pointer to a type is that type, and decoded, raw or unstructured JSON may stand for any.
func TypesDiffer(a, b Value) bool {
	typed := func(v Value) bool {
		return v.Label() != "" && v.Type().reading != JSON && v.t.class != unstructuredClass
	}
	return typed(a) && typed(b) && a.Type().goType != b.Type().goType
}
