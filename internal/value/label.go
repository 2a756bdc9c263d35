package value

import (
	"encoding/json"
	"reflect"
	"sync"
)

// A Label is the Go type that an interface holds a value as. The zero Label is none.
type Label struct {
	Name    string       // such as "*lb.roundRobin"
	Package string       // the import path behind that name
	goType  reflect.Type // tells apart types that two functions declare; nil if only a file gave the name
}

// IsZero reports whether there is no label.
func (l Label) IsZero() bool { return l.Name == "" }

// Around returns the label of a value that has l, and within it another.
func (l Label) Around(inner Label) Label {
	if inner.IsZero() {
		return l
	}
	inner.Name = l.Name + inner.Name
	return inner
}

func labelOf(t reflect.Type) Label {
	if isDecoded(t) {
		return Label{}
	}
	named := t
	for named.Name() == "" && hasElem(named.Kind()) {
		named = named.Elem()
	}
	return Label{t.String(), named.PkgPath(), t}
}

func hasElem(kind reflect.Kind) bool {
	return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map
}

// labeling is what a copy of a plan adds to it, for the values that an interface holds.
type labeling struct {
	Label
	dynamic *Type // what the interface holds, which may be a pointer to the plan's type; nil after [Value.WithLabel]
	inner   *Type // the plan without this label
}

// Label returns the type that an interface holds v as. There is none in the JSON
// reading, or for the types of decoded JSON, such as []any.
func (v Value) Label() Label {
	if t := v.origin().t; t != nil && t.labeling != nil {
		return t.labeling.Label
	}
	return Label{}
}

// HasLabel reports whether v has a [Value.Label].
func (v Value) HasLabel() bool {
	t := v.origin().t
	return t != nil && t.labeling != nil
}

// Unlabeled returns v as if no interface held it.
func (v Value) Unlabeled() Value {
	switch {
	case !v.HasLabel():
		return v
	case v.t.class == builtClass:
		b := *v.built()
		b.origin = b.origin.Unlabeled()
		return Value{reflect.ValueOf(&b), v.t}
	}
	return Value{v.rv, v.t.labeling.inner}
}

// WithLabel returns v with a label, for comparing it with a value that an interface holds.
func (v Value) WithLabel(label Label) Value {
	switch v = v.Unlabeled(); {
	case label.IsZero():
		return v
	case v.t == nil:
		v = Value{reflect.Zero(anyType.goType), &nilPointerType}
	case v.t.class == builtClass:
		b := *v.built()
		b.origin = b.origin.WithLabel(label)
		return Value{reflect.ValueOf(&b), v.t}
	}
	return Value{v.rv, v.t.withLabel(label, nil)}
}

// labeledPlans maps a plan and the dynamic type around it to a labeled plan. The program's types bound it.
var labeledPlans sync.Map

func (v Value) labeled(dynamic *Type) Value {
	key := [2]*Type{v.t, dynamic}
	cached, ok := labeledPlans.Load(key)
	if !ok {
		// v has a label already if dynamic is a pointer to an interface.
		cached, _ = labeledPlans.LoadOrStore(key, v.t.withLabel(dynamic.label.Around(v.Label()), dynamic))
	}
	v.t, _ = cached.(*Type)
	return v
}

func (t *Type) withLabel(label Label, dynamic *Type) *Type {
	labeled := *t
	labeled.labeling = &labeling{label, dynamic, t}
	return &labeled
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
// Plain slices and maps go by their elements, which decide for themselves if they are interfaces or Kubernetes objects.
func TypesDiffer(a, b Value) bool {
	if !a.HasLabel() || !b.HasLabel() {
		return false
	}
	x, y := a.Type(), b.Type()
	for x != y && x.isPlainContainer() && y.isPlainContainer() && x.goKind == y.goKind && (!x.IsMap() || x.goType.Key() == y.goType.Key()) {
		if x, y = x.Elem(), y.Elem(); x == nil || y == nil || x.Field("metadata") != nil && y.Field("metadata") != nil {
			return false
		}
	}
	typed := func(t *Type) bool { return t.reading != JSON && t.class != unstructuredClass }
	return typed(x) && typed(y) && x.goType != y.goType
}

func (t *Type) isPlainContainer() bool {
	return t.name == "" && (t.class == sliceClass || t.class == mapClass)
}
