// Package value is a cursor over Go values that shows them as encoding/json
// would, without encoding them. Typed values, unstructured objects and decoded
// JSON look alike through it, and nothing is copied to look at them.
//
// Under another [Reading] the same cursor shows what JSON hides, such as
// unexported fields. That is decided once for each type, in its plan: see [Type].
package value

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/steady/steady/internal/jsonscan"
)

// MaxDepth is the deepest nesting that is followed. A cycle exceeds it.
const MaxDepth = 1000

// ErrTooDeep is the error for a value that exceeds [MaxDepth].
var ErrTooDeep = fmt.Errorf("a cycle, or more than %d levels of nesting", MaxDepth)

// Kind is a JSON type.
type Kind uint8

// The kinds of JSON, and Invalid for what JSON cannot express.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
	Invalid
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object", "an invalid value"}[k]
}

// Value is a read-only JSON value. The zero Value is null. An accessor that
// meets the wrong kind returns its zero result.
//
// A value with its own marshaler is marshaled by each accessor that needs it,
// so code that looks twice calls [Value.Resolve] first.
type Value struct {
	rv reflect.Value
	t  *Type
}

// Of returns the cursor for x. A Value is its own cursor.
func Of(x any) Value { return of(x, 0) }

func of(x any, hops int) Value {
	switch v := x.(type) {
	case nil:
		return Value{}
	case string:
		return Value{reflect.ValueOf(x), &stringType}
	case bool:
		return Value{reflect.ValueOf(x), &boolType}
	case int64:
		return Value{reflect.ValueOf(x), &int64Type}
	case float64:
		return at(reflect.ValueOf(x), &float64Type, hops)
	case map[string]any:
		return at(reflect.ValueOf(x), &treeType, hops)
	case []any:
		return at(reflect.ValueOf(x), &anysType, hops)
	case Value:
		return v
	}
	rv := reflect.ValueOf(x)
	return at(rv, TypeOf(rv.Type()), hops)
}

// at returns the cursor for rv, whose type is t, behind any pointers and interfaces.
func at(rv reflect.Value, t *Type, hops int) Value {
	for ; hops < MaxDepth; hops++ {
		switch t.class {
		case pointerClass:
			if rv.IsNil() {
				return Value{}
			}
			rv, t = rv.Elem(), t.elem
			continue
		case interfaceClass:
			return t.reading.of(t.content(rv), hops+1)
		case treeClass, mapClass, anysClass, sliceClass:
			if rv.IsNil() {
				return Value{rv, t.null}
			}
		case bytesClass:
			if rv.IsNil() && t.reading == JSON {
				return Value{rv, t.null}
			}
		case marshalerClass:
			if t.leaf != nil && isNil(rv) {
				return Value{}
			}
		case floatClass:
			if f := rv.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
				if t.nonFinite != nil {
					return Value{rv, t.nonFinite}
				}
				return invalid(fmt.Errorf("%v is not a JSON number", f))
			}
		case numberClass:
			if s := rv.String(); s != "" && !jsonscan.IsNumber(s) {
				return invalid(fmt.Errorf("a %v that is not a number", t.goType))
			}
		case unsupportedClass:
			return invalid(fmt.Errorf("%v has no JSON form", t.goType))
		default:
		}
		return Value{rv, t}
	}
	return invalid(ErrTooDeep)
}

func invalid(err error) Value { return Value{reflect.ValueOf(err), &errorType} }

// Resolve runs v's marshaler, if it has one, and returns what that wrote.
func (v Value) Resolve() Value {
	if v.t != nil && v.t.class == marshalerClass {
		return v.marshal()
	}
	return v
}

// Kind returns v's JSON type.
func (v Value) Kind() Kind {
	if v.t == nil {
		return Null
	}
	if v.t.class == marshalerClass {
		return v.marshaledKind()
	}
	return v.t.kind
}

// ResolvedKind is [Value.Kind] for what [Value.Resolve] has returned. It has no call in it, and so is inlined further.
func (v *Value) ResolvedKind() Kind {
	if v.t == nil {
		return Null
	}
	return v.t.kind
}

func (v Value) marshaledKind() Kind { return v.marshal().Kind() }

// Type returns v's Go type, or nil if it has none. A built value has the type of its origin.
func (v Value) Type() *Type {
	if v.t != nil && (v.t.class == builtClass || v.t.labeling != nil) {
		return v.originalType()
	}
	return v.t
}

func (v Value) originalType() *Type {
	t := v.origin().t
	for t != nil && t.labeling != nil {
		t = t.labeling.inner
	}
	return t
}

// Err says why v is [Invalid].
func (v Value) Err() error {
	if v = v.Resolve(); v.t != &errorType {
		return nil
	}
	err, _ := v.rv.Interface().(error)
	return err
}

// Bool reports whether v is true.
func (v Value) Bool() bool {
	v = v.Resolve()
	return v.Kind() == Bool && v.rv.Bool()
}

// Text returns the string that v is. Bytes read as base64.
func (v Value) Text() string {
	if v.t != nil && v.t.class == stringClass {
		return v.rv.String()
	}
	switch v = v.Resolve(); {
	case v.Kind() != String:
		return ""
	case v.t.class == bytesClass:
		return base64.StdEncoding.EncodeToString(v.rv.Bytes())
	}
	return v.rv.String()
}

// KeyText spells a string, number or boolean as a path does, as in [port=80]. It reports false for the rest.
func (v Value) KeyText() (string, bool) {
	switch v.Kind() {
	case Number:
		return string(v.AppendNumber(nil)), true
	case Bool:
		return strconv.FormatBool(v.Bool()), true
	default:
		return v.Text(), v.Kind() == String
	}
}

// PlainKind returns v's kind if it is a Go string, bool or signed integer other than zero, and else Null.
func (v Value) PlainKind() Kind {
	switch t := v.t; {
	case t == nil:
	case t.class == stringClass && v.rv.String() != "":
		return String
	case t.class == intClass && v.rv.Int() != 0:
		return Number
	case t.class == boolClass && v.rv.Bool():
		return Bool
	}
	return Null
}

// Len returns the number of items in a list.
func (v Value) Len() int {
	switch v = v.Resolve(); {
	case v.Kind() != List:
		return 0
	case v.t.class == builtClass:
		return len(v.built().items)
	}
	return v.rv.Len()
}

// Index returns an item of a list, or null if there is none at i.
func (v Value) Index(i int) Value {
	switch v = v.Resolve(); {
	case v.t != nil && v.t.class == sliceClass && 0 <= i && i < v.rv.Len():
	case i < 0 || i >= v.Len():
		return Value{}
	case v.t.class == builtClass:
		return v.built().items[i]
	}
	return at(v.rv.Index(i), v.t.elem, 0)
}

// Items returns the items of a list in a new slice.
func (v Value) Items() []Value {
	v = v.Resolve()
	items := make([]Value, v.Len())
	for i := range items {
		items[i] = v.Index(i)
	}
	return items
}

// IsZero reports whether v is null, false, 0, "" or [].
func (v Value) IsZero() bool {
	switch v = v.Resolve(); v.Kind() {
	case Null:
		return true
	case Bool:
		return !v.rv.Bool()
	case Number:
		n, ok := v.Int()
		return ok && n == 0
	case String:
		return v.rv.Len() == 0
	case List:
		return v.Len() == 0
	default:
		return false
	}
}

// IsGoZero reports whether v is the zero value of its Go type.
func (v Value) IsGoZero() bool { return v.t == nil || v.rv.IsZero() }

// IsZeroByMethod reports whether v is zero as the JSON option omitzero decides: by its IsZero method, if it has one.
func (v Value) IsZeroByMethod() bool {
	if v.t == nil || v.t.class == builtClass {
		return v.t == nil
	}
	if z, ok := addressOf(v.rv).Interface().(zeroer); ok {
		return z.IsZero()
	}
	return v.rv.IsZero()
}

// IsNilMap reports whether v is null because it is a nil Go map.
func (v Value) IsNilMap() bool { return v.t != nil && v.t.kind == Null && v.rv.Kind() == reflect.Map }

// Plain returns a copy of v made of nil, bool, string, int64, float64, []any and
// map[string]any. A number that neither int64 nor float64 holds is a [json.Number].
func (v Value) Plain() (any, error) { return v.plain(0) }

func (v Value) plain(depth int) (any, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	var err error
	switch v = v.Resolve(); v.Kind() {
	case Bool:
		return v.Bool(), nil
	case Number:
		return v.plainNumber(), nil
	case String:
		return v.Text(), nil
	case List:
		items := make([]any, v.Len())
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = v.Index(i).plain(depth + 1)
		}
		return items, err
	case Object:
		members := v.Members(nil)
		tree := make(map[string]any, len(members))
		for i := 0; i < len(members) && err == nil; i++ {
			tree[members[i].Name], err = members[i].Value.plain(depth + 1)
		}
		return tree, err
	default:
		return nil, v.Err()
	}
}

func (v Value) plainNumber() any {
	if n, ok := v.Int(); ok {
		return n
	}
	exact := json.Number(v.AppendNumber(nil))
	if f, err := exact.Float64(); err == nil && string(Of(f).AppendNumber(nil)) == string(exact) {
		return f
	}
	return exact
}
