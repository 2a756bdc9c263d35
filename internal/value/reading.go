package value

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Reading says what a cursor sees of Go values.
type Reading uint8

// The readings.
const (
	// JSON sees what encoding/json sees.
	JSON Reading = iota
	// GoFields sees every field, and the types that interfaces hold.
	GoFields
	readings
)

// Of returns the cursor for x, as an interface holds it. Unless r is JSON, it may have a [Value.Label].
func (r Reading) Of(x any) Value { return r.of(x, 0) }

// At returns the cursor for rv, which has a label only if rv is an interface.
func (r Reading) At(rv reflect.Value) Value {
	if r == JSON || rv.Kind() == reflect.Interface {
		return r.Of(rv.Interface())
	}
	return at(rv, r.TypeOf(rv.Type()), 0)
}

// AsJSON returns the same Go value as encoding/json sees it.
func (v Value) AsJSON() Value {
	switch v = v.Unlabeled(); {
	case v.t == &nilPointerType:
		return Value{}
	case v.t == nil || v.t.reading == JSON:
		return v
	}
	return at(v.rv, TypeOf(v.t.goType), 0)
}

func (r Reading) of(x any, hops int) Value {
	if r == JSON {
		return of(x, hops)
	}
	switch x.(type) {
	case nil, string, bool, int64, Value:
		return of(x, hops)
	}
	rv := reflect.ValueOf(x)
	t := r.TypeOf(rv.Type())
	v := at(rv, t.inInterface(rv), hops)
	if t.label.IsZero() || v.t == &errorType {
		return v
	}
	if v.t == nil {
		v = Value{rv, &nilPointerType}
	}
	return v.labeled(t)
}

// inInterface returns the plan for rv, whose type is t, where an interface holds it. There an error has a plan of its own.
func (t *Type) inInterface(rv reflect.Value) *Type {
	if t.asError == nil || t.goKind == reflect.Pointer && rv.IsNil() {
		return t
	}
	return t.asError
}

// isTrusted reports whether t's marshaler is known to show all of a value, so that every reading goes by it.
func isTrusted(t reflect.Type) bool {
	if !marshals(t) {
		return false
	}
	switch t.PkgPath() {
	case "net", "net/netip":
		return true
	case "math/big":
		return t.Name() != "Float" // which prints 0.1 for two values of different precision
	}
	return t == reflect.TypeFor[json.RawMessage]() || isKubernetes(t) && !isTime(t)
}

// IsTrusted reports whether t has a marshaler that is known to show all of a value, as that of a time does.
func (t *Type) IsTrusted() bool {
	return t.IsMarshaler() && (isTrusted(t.goType) || isTime(t.goType))
}

// isKubernetes reports whether t is an API type, such as Quantity or Pod.
func isKubernetes(t reflect.Type) bool { return strings.HasPrefix(t.PkgPath(), "k8s.io/api") }

func hasUnexported(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if !t.Field(i).IsExported() {
			return true
		}
	}
	return false
}

// planGo finishes the plan of a type that is not read as JSON, and reports whether its parts need no plans.
func (t *Type) planGo() (done bool) {
	goType := t.goType
	t.label = labelOf(goType)
	if goType.Kind() != reflect.Interface && goType.Implements(errorInterface) && !addsToAnError(indirect(goType)) {
		t.asError = t.as(&errorLeaf)
	}
	if t.class == marshalerClass {
		t.marshals = true
		t.class, t.kind = classifyKind(goType)
	}
	switch {
	case goType == treeType.goType:
		t.class = treeClass
	case t.goKind == reflect.Map:
		t.class, t.kind = mapClass, Object
	case t.class == floatClass:
		t.nonFinite = t.as(&printedLeaf)
	case isLock(goType):
		t.locks, t.sound, t.flat = true, true, true
		return true
	case isAtomic(goType):
		t.class, t.kind, t.atomic = interfaceClass, Invalid, true
		return true
	}
	if t.leaf = leafOf(goType); t.leaf != nil {
		t.class, t.kind, t.sound = marshalerClass, Invalid, true
		t.marshals = t.marshals && t.leaf == &bytesLeaf
	}
	return t.leaf != nil
}

// as returns a plan that reads t's values as leaves.
func (t *Type) as(l *leaf) *Type {
	return &Type{class: marshalerClass, kind: Invalid, goKind: t.goKind, goType: t.goType, reading: t.reading, leaf: l}
}
