package value

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"time"
)

// class says how values of a type are read.
type class uint8

const (
	boolClass class = iota
	intClass
	uintClass
	floatClass
	numberClass // json.Number
	stringClass
	bytesClass
	sliceClass
	arrayClass
	anysClass // []any
	treeClass // map[string]any
	mapClass
	structClass
	pointerClass
	interfaceClass
	marshalerClass
	unstructuredClass
	builtClass
	nilClass // a nil map or slice, which remembers its type
	unsupportedClass
)

// Type is the plan for reading one Go type. It is made once and never changes.
type Type struct {
	class  class
	kind   Kind
	goKind reflect.Kind
	goType reflect.Type
	elem   *Type
	null   *Type // the type of this map or slice when it is nil

	reading  Reading
	secret   bool      // set in a copy of the plan, by [Value.AsSecret]
	labeling *labeling // set in a copy of the plan, for a value that has a [Value.Label]

	pkg, name string

	fields     []Field // by name
	byName     map[string]*Field
	omitZero   []*Field              // its own fields that have this option, and no marshaler
	slots      []slot                // every direct field, in memory order
	goFields   []reflect.StructField // of a struct that marshals itself
	unexported string                // the first field that JSON cannot see
	tagErr     error
	tagged     bool // some field has a steady tag

	sound   bool // no value of this type is cyclic, NaN or otherwise unreadable
	flat    bool // see isFlat
	instant bool // a marshaler of times
	private bool // it reaches an unexported pointer, slice or map, as big.Int does

	secrecy Secrecy // as far as the type tells
	locks   bool    // it is or has a lock, or an atomic, so other goroutines may be at work in it
	guarded bool    // a struct that only its own methods may read, if it has a marshaler

	// These are set only in a reading other than JSON.
	label      Label   // of a value of this type in an interface
	leaf       *leaf   // reads it as a string
	asError    *Type   // the plan in an interface, if it is an error
	nonFinite  *Type   // the plan for NaN and the infinities, if it is a float
	lockFields []Field // which are no members
	marshals   bool    // it has a marshaler that is not trusted
	atomic     bool    // see isAtomic
	unlocks    bool    // a struct with unexported fields

	values  reflect.Type // a slice of this map's values
	entries *sync.Pool   // scratch space for comparing this map
}

// The types of decoded JSON are ready before the first call.
var (
	stringType  = Type{class: stringClass, kind: String, goKind: reflect.String, goType: reflect.TypeFor[string](), sound: true, flat: true}
	boolType    = Type{class: boolClass, kind: Bool, goKind: reflect.Bool, goType: reflect.TypeFor[bool](), sound: true, flat: true}
	int64Type   = Type{class: intClass, kind: Number, goKind: reflect.Int64, goType: reflect.TypeFor[int64](), sound: true, flat: true}
	float64Type = Type{class: floatClass, kind: Number, goKind: reflect.Float64, goType: reflect.TypeFor[float64]()}
	anyType     = Type{class: interfaceClass, goKind: reflect.Interface, goType: reflect.TypeFor[any](), secrecy: anInterface}

	treeType    = Type{class: treeClass, kind: Object, goKind: reflect.Map, goType: reflect.TypeFor[map[string]any](), elem: &anyType, null: &nilTreeType, secrecy: anInterface}
	anysType    = Type{class: anysClass, kind: List, goKind: reflect.Slice, goType: reflect.TypeFor[[]any](), elem: &anyType, null: &nilAnysType, secrecy: anInterface}
	nilTreeType = Type{class: nilClass, goType: reflect.TypeFor[map[string]any](), sound: true}
	nilAnysType = Type{class: nilClass, goType: reflect.TypeFor[[]any](), sound: true}

	nilPointerType = Type{class: nilClass, sound: true} // in an interface, where its label counts

	builtObjectType = Type{class: builtClass, kind: Object}
	builtListType   = Type{class: builtClass, kind: List}
	errorType       = Type{class: unsupportedClass, kind: Invalid}
)

// plans holds a *Type for each reading and reflect.Type seen, so the program's types bound it.
var (
	plans    [readings]sync.Map
	planning sync.Mutex
)

// TypeOf returns the plan for reading a Go type as JSON.
func TypeOf(goType reflect.Type) *Type { return JSON.TypeOf(goType) }

// TypeOf returns the plan for a Go type.
func (r Reading) TypeOf(goType reflect.Type) *Type {
	if t := r.planned(goType); t != nil {
		return t
	}
	planning.Lock()
	defer planning.Unlock()
	p := planner{r, map[planKey]*Type{}}
	t := p.plan(goType)
	p.spreadSecrecy()
	// Published only now: a recursive type is incomplete until its whole group is.
	for key, t := range p.made {
		plans[key.reading].Store(key.goType, t)
	}
	return t
}

func (r Reading) planned(goType reflect.Type) *Type {
	cached, _ := plans[r].Load(goType)
	t, _ := cached.(*Type)
	return t
}

// Name returns the package path and name of a defined type.
func (t *Type) Name() (pkg, name string) { return t.pkg, t.name }

// IsInterface reports whether t is an interface, or points to one.
func (t *Type) IsInterface() bool {
	for hops := 0; t != nil && t.class == pointerClass && hops < MaxDepth; hops++ {
		t = t.elem
	}
	return t != nil && t.class == interfaceClass
}

// Go returns the type that t describes.
func (t *Type) Go() reflect.Type { return t.goType }

// IsStruct reports whether t is a struct that JSON reads field by field.
func (t *Type) IsStruct() bool { return t != nil && t.class == structClass }

// IsBytes reports whether JSON writes t as base64.
func (t *Type) IsBytes() bool { return t != nil && t.class == bytesClass }

// IsMap reports whether t is a Go map that JSON reads entry by entry.
func (t *Type) IsMap() bool { return t != nil && (t.class == mapClass || t.class == treeClass) }

// HasStringKeys reports whether t is a map in which a member can be looked up by its name.
func (t *Type) HasStringKeys() bool { return t.IsMap() && t.goType.Key().Kind() == reflect.String }

// IsSound reports whether every value of t is readable, and so has no cycle.
func (t *Type) IsSound() bool { return t == nil || t.sound }

// isFlat reports whether t is sound and leads to no pointer, so that a [Survey] has nothing to find in it.
func (t *Type) isFlat() bool { return t.sound && (t.flat || t.class == marshalerClass) }

// HoldsPointers reports whether t is a map whose values are pointers.
func (t *Type) HoldsPointers() bool { return t.IsMap() && t.elem.goKind == reflect.Pointer }

// IsUnstructured reports whether t is Kubernetes' unstructured.Unstructured.
func (t *Type) IsUnstructured() bool { return t != nil && t.class == unstructuredClass }

// IsTree reports whether t is map[string]any, the type of a decoded object.
func (t *Type) IsTree() bool { return t != nil && t.class == treeClass }

// HasLock reports whether t is or has a lock or an atomic, so that other goroutines may be at work in it.
func (t *Type) HasLock() bool { return t != nil && t.locks }

// IsArray reports whether t is a list of fixed length.
func (t *Type) IsArray() bool { return t != nil && t.class == arrayClass }

// IsNumberText reports whether t is json.Number, which has many spellings of one value.
func (t *Type) IsNumberText() bool { return t != nil && t.class == numberClass }

// IsMarshaler reports whether t writes its own JSON.
func (t *Type) IsMarshaler() bool { return t != nil && t.class == marshalerClass }

// Elem returns the type of a list's items or a map's values, as [Type.Concrete] gives it.
func (t *Type) Elem() *Type {
	if t == nil || t.kind != List && !t.IsMap() {
		return nil
	}
	return t.elem.Concrete()
}

// Concrete returns the type behind t's pointers, or nil if only a value can tell.
func (t *Type) Concrete() *Type {
	for hops := 0; t != nil && hops < MaxDepth; hops++ {
		switch t.class {
		case pointerClass:
			t = t.elem
		case interfaceClass, unstructuredClass, treeClass, anysClass, nilClass, builtClass:
			return nil
		default:
			return t
		}
	}
	return nil
}

// planner holds the plans that are being made.
type planner struct {
	reading Reading
	made    map[planKey]*Type
}

type planKey struct {
	reading Reading
	goType  reflect.Type
}

func (p planner) plan(goType reflect.Type) *Type {
	key := planKey{p.reading, goType}
	if t := cmp.Or(p.made[key], p.reading.planned(goType)); t != nil {
		return t
	}
	ready := []*Type{&stringType, &boolType, &int64Type, &float64Type, &anyType, &treeType, &anysType}
	if i := slices.IndexFunc(ready, func(t *Type) bool { return t.goType == goType }); i >= 0 && p.reading == JSON {
		p.made[key] = ready[i]
		return ready[i]
	}
	if p.reading != JSON && isTrusted(goType) {
		t := *planner{JSON, p.made}.plan(goType)
		t.label = labelOf(goType)
		p.made[key] = &t
		return &t
	}
	t := &Type{goType: goType, goKind: goType.Kind(), pkg: goType.PkgPath(), name: goType.Name(), reading: p.reading}
	t.class, t.kind = classify(goType)
	p.made[key] = t
	if p.reading != JSON && t.planGo() {
		return t
	}

	switch t.goKind {
	case reflect.Struct:
		t.sound = p.planStruct(t)
		t.flat = !slices.ContainsFunc(t.slots, func(s slot) bool { return !s.skipped && !s.t.isFlat() })
	case reflect.Map, reflect.Slice, reflect.Array, reflect.Pointer:
		t.null = &Type{class: nilClass, goType: goType, sound: true, reading: p.reading}
		if t.goKind == reflect.Map {
			t.values = reflect.SliceOf(goType.Elem())
			t.entries = &sync.Pool{New: func() any { return newEntries(goType) }}
		}
		t.elem = p.plan(goType.Elem())
		t.sound, t.private = t.elem.sound && t.class != unsupportedClass, t.elem.private
		t.locks = t.goKind == reflect.Array && t.elem.locks
		t.flat = t.goKind != reflect.Pointer && t.elem.isFlat()
	default:
		t.sound = t.class == boolClass || t.class == intClass || t.class == uintClass || t.class == stringClass || t.nonFinite != nil
		t.flat = true
	}
	if t.class == marshalerClass {
		t.sound, t.instant = true, implements[interface{ UTC() time.Time }](goType)
	}
	return t
}

// implements counts methods with a pointer receiver too, so that v and &v read alike.
func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func marshals(t reflect.Type) bool {
	return implements[json.Marshaler](t) || implements[encoding.TextMarshaler](t)
}

func classify(t reflect.Type) (class, Kind) {
	switch {
	case isUnstructured(t):
		return unstructuredClass, Object
	case marshals(t):
		return marshalerClass, Invalid
	}
	return classifyKind(t)
}

// classifyKind goes by t's structure, whatever its methods.
func classifyKind(t reflect.Type) (class, Kind) {
	if t == reflect.TypeFor[json.Number]() {
		return numberClass, Number
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return intClass, Number
	case zero.CanUint():
		return uintClass, Number
	case zero.CanFloat():
		return floatClass, Number
	}
	switch t.Kind() {
	case reflect.Bool:
		return boolClass, Bool
	case reflect.String:
		return stringClass, String
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 && !marshals(t.Elem()) {
			return bytesClass, String
		}
		return sliceClass, List
	case reflect.Array:
		return arrayClass, List
	case reflect.Map:
		key, _ := classify(t.Key())
		isInteger := key == intClass || key == uintClass
		isText := t.Key().Kind() == reflect.String || t.Key().Implements(reflect.TypeFor[encoding.TextMarshaler]())
		if isInteger || isText {
			return mapClass, Object
		}
	case reflect.Struct:
		return structClass, Object
	case reflect.Pointer:
		return pointerClass, Invalid
	case reflect.Interface:
		return interfaceClass, Invalid
	default:
	}
	return unsupportedClass, Invalid
}

// isUnstructured recognises Kubernetes' unstructured.Unstructured by its shape.
func isUnstructured(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 1 {
		return false
	}
	holdsTree := t.Field(0).IsExported() && t.Field(0).Type == treeType.goType
	return holdsTree && implements[interface{ UnstructuredContent() map[string]any }](t)
}
