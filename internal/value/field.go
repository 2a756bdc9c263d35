package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
)

// Field is a struct field that JSON sees, perhaps promoted from an embedded struct.
type Field struct {
	Name  string // in JSON
	Index []int  // as for reflect.Value.FieldByIndex
	Type  *Type
	Owner *Type // the struct that declares it
	Tag   Tag

	Unexported bool // IgnoreUnexported applies to it; never set in the JSON reading

	Serial uint32 // numbers the fields of all types, as an index into a cache

	goName              string
	omitEmpty, omitZero bool
	zeroMethod          bool // omitzero asks the type's IsZero
	quoted              bool
	named               bool // by its tag, which wins a tie

	// simple marks the fields that appendFields reads inline, such as `Name string` or `Ports []Port` with omitempty.
	simple     reflect.Kind // String, Bool, Int, Pointer, or Slice for slices and maps
	position   int          // in the struct that declares it
	embeddedAt int          // the position of that struct, if a simple field is promoted from it; else -1
}

var serials atomic.Uint32

// Tag is what a field's `steady` tag says.
type Tag struct {
	Unordered, Ignore, Secret bool
	Keys                      []string
}

// slot is a direct field of a struct, whether JSON sees it or not.
type slot struct {
	t        *Type
	offset   uintptr
	skipped  bool // the reading does not see it: for JSON, it is tagged `json:"-"` or unexported
	promotes bool // an embedded struct whose fields JSON sees in its place
	exported bool
	embedded bool
	secret   bool // by its tag
	optional bool // a field that is [Field.Unexported]
}

// Fields returns a struct's JSON fields, by name. The caller must not modify them.
func (t *Type) Fields() []Field { return t.fields }

// Field returns the struct's field with that JSON name, or nil.
func (t *Type) Field(name string) *Field {
	const few = 8 // up to which a scan is quicker than a map
	if t == nil {
		return nil
	}
	if len(t.fields) > few {
		return t.byName[name]
	}
	for i := range t.fields {
		if t.fields[i].Name == name {
			return &t.fields[i]
		}
	}
	return nil
}

// HasTags reports whether a field of the struct has a steady tag.
func (t *Type) HasTags() bool { return t != nil && t.tagged }

// Check refuses a struct with a bad tag, or with unexported fields, which could
// hold a difference that nothing sees.
func (t *Type) Check(ignoreUnexported bool) error {
	switch {
	case t == nil || t.isReadable(ignoreUnexported):
		return nil
	case t.tagErr != nil:
		return t.tagErr
	case len(t.fields) == 0:
		return fmt.Errorf("%v has only unexported fields, so even IgnoreUnexported leaves nothing to compare", t.goType)
	}
	return fmt.Errorf("%v has the unexported field %s, which JSON leaves out: pass normalize.IgnoreUnexported() to go without it", t.goType, t.unexported)
}

// Zero returns the zero value of the field's Go type. Unlike a member, it keeps the type of a nil pointer.
func (f *Field) Zero() Value {
	zero := reflect.Zero(f.Type.goType)
	if f.Type.goKind == reflect.Pointer {
		return Value{zero, &nilPointerType}
	}
	return at(zero, f.Type, 0)
}

// IsPointer reports whether the field is a pointer.
func (f *Field) IsPointer() bool { return f != nil && f.Type.goKind == reflect.Pointer }

// CanVanish reports whether JSON omits the field's zero value, or writes it as null.
func (f *Field) CanVanish() bool {
	zero := reflect.Zero(f.Type.goType)
	return f.omits(zero) || at(zero, f.Type, 0).Kind() == Null
}

// OmitsScalar reports whether v is a false, 0 or "" that JSON would leave out if the field held it.
func (f *Field) OmitsScalar(v Value) bool {
	if f == nil || f.Type.goKind == reflect.Pointer {
		return false
	}
	omitsZero := f.omitEmpty || f.omitZero && !f.zeroMethod
	isScalar := v.Kind() != Null && v.Kind() != List
	return omitsZero && isScalar && f.Type.kind == v.Kind() && v.IsZero()
}

// OmitsEmpty reports whether the field is a slice or map that JSON leaves out when it is empty.
func (f *Field) OmitsEmpty() bool {
	return f != nil && f.omitEmpty && (f.Type.goKind == reflect.Slice || f.Type.goKind == reflect.Map) && !f.Type.IsMarshaler()
}

// OmitsAsZero reports whether the field is an omitzero struct that JSON would leave out if it held v.
func (f *Field) OmitsAsZero(v Value) bool {
	if f == nil || !f.omitZero || !f.Type.IsStruct() {
		return false
	}
	held := reflect.New(f.Type.goType).Elem()
	return f.Type.build(held, v, nil) == nil && f.isZero(held)
}

// omits reports whether JSON leaves out the field when it holds rv.
func (f *Field) omits(rv reflect.Value) bool {
	if f.omitEmpty {
		switch f.Type.goKind {
		case reflect.String, reflect.Slice, reflect.Map, reflect.Array:
			if rv.Len() == 0 {
				return true
			}
		case reflect.Pointer, reflect.Interface:
			if rv.IsNil() {
				return true
			}
		case reflect.Struct, reflect.Func, reflect.Chan:
		default:
			if rv.IsZero() {
				return true
			}
		}
	}
	return f.omitZero && f.isZero(rv)
}

type zeroer interface{ IsZero() bool }

func (f *Field) isZero(rv reflect.Value) bool {
	if !f.zeroMethod || !rv.CanInterface() {
		return rv.IsZero()
	}
	if f.Type.goKind == reflect.Interface && !rv.IsNil() {
		rv = rv.Elem()
	}
	if k := rv.Kind(); k != reflect.Pointer && k != reflect.Interface {
		rv = addressOf(rv)
	}
	z, ok := rv.Interface().(zeroer)
	return !ok || rv.IsNil() || z.IsZero()
}

// planStruct fills in t's fields and reports whether the type is sound.
func (p planner) planStruct(t *Type) (sound bool) {
	sound = true
	t.locks = isLock(t.goType) || isAtomic(t.goType)
	for i := range t.goType.NumField() {
		s := p.planSlot(t.goType, t.goType.Field(i))
		t.slots = append(t.slots, s)
		t.private = t.private || s.t.private || s.sealed()
		t.locks = t.locks || s.t.locks || isLock(indirect(s.t.goType))
		sound = sound && (s.skipped || s.t.sound)
	}
	t.unlocks = t.reading != JSON && hasUnexported(t.goType)
	t.guarded = t.locks || hasUnexported(t.goType) && !isImmutable(t.goType)
	if t.class != structClass {
		t.goFields = reflect.VisibleFields(t.goType)
		return sound
	}
	if t.reading == JSON {
		t.fields = dominant(p.candidates(t))
	} else {
		t.fields = p.planGoFields(t)
	}
	t.byName = make(map[string]*Field, len(t.fields))
	for i := range t.fields {
		f := &t.fields[i]
		if f.embeddedAt = -1; len(f.Index) > 1 {
			f.embeddedAt = f.Index[0]
		}
		t.byName[f.Name] = f
		if f.Unexported && len(f.Index) == 1 {
			t.slots[f.Index[0]].optional = true
		}
		if f.omitZero && len(f.Index) == 1 && !f.Type.IsMarshaler() {
			t.omitZero = append(t.omitZero, f)
		}
	}
	return sound && t.Check(false) == nil
}

func (p planner) planSlot(owner reflect.Type, sf reflect.StructField) slot {
	tag, _ := parseTag(sf.Tag.Get("steady"), Tag{}) // tagOf reports a bad one
	s := slot{t: p.planField(owner, sf), offset: sf.Offset, exported: sf.IsExported(), embedded: sf.Anonymous, secret: tag.Secret}
	if p.reading == JSON {
		s.skipped = sf.Tag.Get("json") == "-" || !isVisible(sf)
		s.promotes = !s.skipped && promotes(sf)
	} else {
		s.skipped = tag.Ignore || isBookkeeping(owner, sf)
	}
	return s
}

// isImmutable reports whether t is from a package whose marshalers are known to change nothing, not even a cache.
func isImmutable(t reflect.Type) bool {
	return isKubernetes(t) || slices.Contains([]string{"time", "net/netip", "unique", "math/big", "gopkg.in/inf.v0"}, t.PkgPath())
}

func isVisible(sf reflect.StructField) bool {
	return sf.IsExported() || sf.Anonymous && indirect(sf.Type).Kind() == reflect.Struct
}

func promotes(sf reflect.StructField) bool {
	return sf.Anonymous && !newField(sf).named && indirect(sf.Type).Kind() == reflect.Struct
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

// embedded is a struct whose fields are promoted, with the tag that they inherit.
type embedded struct {
	goType reflect.Type
	index  []int
	tag    Tag
}

// tagOf returns the steady tag of a field that t has or promotes, and records in t what is wrong with it.
func (t *Type) tagOf(in embedded, sf reflect.StructField) Tag {
	tag, err := parseTag(sf.Tag.Get("steady"), in.tag)
	if err != nil && t.tagErr == nil {
		t.tagErr = fmt.Errorf("%v.%s: %w", in.goType, sf.Name, err)
	}
	t.tagged = t.tagged || sf.Tag.Get("steady") != ""
	return tag
}

// candidates lists the fields of t and of the structs that it embeds, shallowest first.
func (p planner) candidates(t *Type) []Field {
	var found []Field
	depthOf := map[reflect.Type]int{}
	for queue := []embedded{{goType: t.goType}}; len(queue) > 0; queue = queue[1:] {
		in := queue[0]
		if depth, seen := depthOf[in.goType]; seen && depth < len(in.index) {
			continue
		}
		depthOf[in.goType] = len(in.index)
		for i := range in.goType.NumField() {
			sf := in.goType.Field(i)
			if sf.Tag.Get("json") == "-" || sf.Name == "_" {
				continue
			}
			tag := t.tagOf(in, sf)
			f := newField(sf)
			f.Index, f.Tag = append(slices.Clip(in.index), i), tag
			switch {
			case !isVisible(sf):
				if !tag.Ignore {
					t.unexported = cmp.Or(t.unexported, sf.Name)
				}
			case promotes(sf):
				queue = append(queue, embedded{indirect(sf.Type), f.Index, Tag{Ignore: tag.Ignore, Secret: tag.Secret}})
			default:
				f.Type, f.Owner = p.plan(sf.Type), p.plan(in.goType)
				f.simple, f.position, f.Serial = f.simpleKind(t), i, serials.Add(1)
				found = append(found, f)
			}
		}
	}
	return found
}

func (f *Field) simpleKind(in *Type) reflect.Kind {
	near := len(f.Index) == 1 || len(f.Index) == 2 && in.slots[f.Index[0]].t.goType.Kind() == reflect.Struct
	switch kind := f.Type.goKind; {
	case !near || f.quoted || f.omitZero:
	case f.Type.class == stringClass, f.Type.class == boolClass, f.omitEmpty && kind == reflect.Pointer:
		return kind
	case f.Type.class == intClass:
		return reflect.Int
	case f.omitEmpty && (kind == reflect.Slice || kind == reflect.Map):
		return reflect.Slice
	}
	return reflect.Invalid
}

func newField(sf reflect.StructField) Field {
	name, rest, _ := strings.Cut(sf.Tag.Get("json"), ",")
	if strings.ContainsFunc(name, isReserved) {
		name = ""
	}
	options := strings.Split(rest, ",")
	class, kind := classify(indirect(sf.Type))
	quotable := kind == Bool || kind == Number || kind == String && class != bytesClass
	return Field{
		Name:       cmp.Or(name, sf.Name),
		goName:     sf.Name,
		named:      name != "",
		omitEmpty:  slices.Contains(options, "omitempty"),
		omitZero:   slices.Contains(options, "omitzero"),
		zeroMethod: implements[zeroer](sf.Type) || sf.Type.Implements(reflect.TypeFor[zeroer]()),
		quoted:     slices.Contains(options, "string") && quotable,
	}
}

// isReserved reports whether encoding/json disregards a tag's name that holds r.
func isReserved(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
}

// dominant keeps, of each name, the shallowest field, else the only tagged one, else none.
func dominant(candidates []Field) []Field {
	rank := func(f Field) int {
		if f.named {
			return 2 * len(f.Index)
		}
		return 2*len(f.Index) + 1
	}
	compare := func(a, b Field) int { return cmp.Or(strings.Compare(a.Name, b.Name), rank(a)-rank(b)) }
	slices.SortFunc(candidates, compare)
	var fields []Field
	for i, f := range candidates {
		first := i == 0 || candidates[i-1].Name != f.Name
		tied := i+1 < len(candidates) && compare(f, candidates[i+1]) == 0
		if first && !tied {
			fields = append(fields, f)
		}
	}
	return fields
}

// parseTag adds what text says to the tag that a field inherits from its embedding.
func parseTag(text string, tag Tag) (Tag, error) {
	if text == "" {
		return tag, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		switch key, isKey := strings.CutPrefix(strings.TrimSpace(word), "key="); {
		case isKey && key != "":
			tag.Unordered, tag.Keys = true, append(tag.Keys, key)
		case key == "unordered":
			tag.Unordered = true
		case key == "ignore":
			tag.Ignore = true
		case key == "secret":
			tag.Secret = true
		default:
			return tag, fmt.Errorf("%q in a steady tag is none of unordered, key=NAME, ignore and secret", word)
		}
	}
	return tag, nil
}
