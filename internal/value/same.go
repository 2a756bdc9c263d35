package value

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"time"

	"github.com/steady/steady/internal/jsonscan"
)

// Same reports whether a and b are readable and hold identical data in the same
// Go types. It runs no marshaler. True means that they are one JSON value. False
// decides nothing: int64(1) and float64(1) are not Same, and yet equal.
//
// Under [GoFields] it reads nothing below a reference that both share.
func Same(a, b Value) bool { return same(a, b, visit{log: new(visitLog)}) }

// SameExported is [Same], but does not read the fields that IgnoreUnexported passes over.
func SameExported(a, b Value) bool { return same(a, b, visit{exported: true, log: new(visitLog)}) }

func same(a, b Value, in visit) bool {
	if a.t != b.t || a.t == nil {
		return a.t == b.t
	}
	switch a.t.class {
	case stringClass:
		return a.rv.String() == b.rv.String()
	case nilClass:
		return true
	case builtClass, unsupportedClass:
		return false
	default:
		return a.Is(b) && a.t.reading != JSON && !in.self || a.t.same(a.rv, b.rv, in)
	}
}

// Is reports whether v and w are one cursor: not just equal, but at the same place in memory.
func (v Value) Is(w Value) bool { return v == w }

// Sound reports whether all of v is known to be readable. False means only that it may not be.
func (v Value) Sound() bool {
	return v.t.IsSound() || same(v, v, visit{self: true, log: new(visitLog)})
}

// SoundExported is to [Value.Sound] what [SameExported] is to [Same]. It is false for a value that [Value.Unfolds].
func (v Value) SoundExported() bool {
	return v.t.IsSound() || same(v, v, visit{self: true, exported: true, log: new(visitLog)})
}

// Unfolds reports whether v, which is read as JSON, shares so many parts that its JSON would be many times its size.
func (v Value) Unfolds() bool {
	var log visitLog
	return !v.t.IsSound() && !same(v, v, visit{self: true, exported: true, log: &log}) && log.isOverrun()
}

// visit is the state of one comparison.
type visit struct {
	depth int32
	// Within a marshaler any field may matter, so all are compared, unless the struct is guarded.
	opaque   bool
	self     bool // the two are one value, so only what may be unreadable needs a look
	exported bool // see [SameExported]
	reading  Reading
	log      *visitLog
	// landmark is a pointer on the way down, replaced each time the depth has doubled.
	landmark      uintptr
	landmarkDepth int32
}

func (t *Type) same(a, b reflect.Value, in visit) bool {
	if in.depth++; in.depth > MaxDepth || t.class == unsupportedClass && !in.opaque {
		return false
	}
	switch {
	case in.self && t.sound:
		return true
	case t.leaf != nil:
		if t.leaf == &errorLeaf {
			return t.sameError(a, b, in)
		}
		return t.leaf.same(a, b)
	case t.atomic:
		return sameAny(t.content(unlock(a)), t.content(unlock(b)), in.under(t.reading))
	case t.class == marshalerClass:
		in.opaque = true
	}
	switch t.goKind {
	case reflect.String:
		return a.String() == b.String() && (t.class != numberClass || jsonscan.IsNumber(a.String()))
	case reflect.Bool:
		return a.Bool() == b.Bool()
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return a.Int() == b.Int()
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return a.Uint() == b.Uint()
	case reflect.Float32, reflect.Float64:
		return sameFloat(a.Float(), b.Float())
	case reflect.Struct:
		return t.sameStruct(a, b, in)
	case reflect.Array:
		return t.sameItems(a, b, in)
	case reflect.Complex64, reflect.Complex128:
		return false
	default:
	}
	if a.IsNil() || b.IsNil() {
		return a.IsNil() == b.IsNil()
	}
	if in.reading = t.reading; in.isWary() && t.goKind != reflect.Interface && !t.isFlat() {
		if same, known := in.knows(a, b); known {
			return same
		}
	}
	switch t.goKind {
	case reflect.Pointer:
		return t.samePointee(a, b, in)
	case reflect.Slice:
		if t.elem.goKind == reflect.Uint8 {
			return bytes.Equal(a.Bytes(), b.Bytes())
		}
		return a.Len() == b.Len() && t.sameItems(a, b, in)
	case reflect.Map:
		return a.Len() == b.Len() && t.mayUnlock(a) && t.sameMap(unlock(a), unlock(b), in)
	case reflect.Interface:
		return t.mayUnlock(a) && sameAny(unlock(a).Interface(), unlock(b).Interface(), in)
	default:
		return false
	}
}

// isWary reports whether references may be shared or lead in circles. Those of a value that is given as JSON are simply followed.
func (in *visit) isWary() bool { return in.reading != JSON || in.self && in.exported }

// knows answers for two references that need not, or cannot, be followed: they are shared, met before, or in a cycle.
func (in *visit) knows(a, b reflect.Value) (same, known bool) {
	if in.reading == JSON {
		return false, in.log.unfolds(a)
	}
	switch x, y := referenceTo(a), referenceTo(b); {
	case x == y && !in.self, in.log.repeats(x, y):
		return true, true
	default:
		return false, in.revisits(uintptr(x.start))
	}
}

// revisits reports whether the way down has passed this address before, as it soon does in a cycle (Brent's method).
func (in *visit) revisits(address uintptr) bool {
	if address == in.landmark {
		return true
	}
	if in.depth >= 2*in.landmarkDepth {
		in.landmark, in.landmarkDepth = address, in.depth
	}
	return false
}

func (in visit) under(r Reading) visit {
	in.reading = r
	return in
}

func (t *Type) mayUnlock(rv reflect.Value) bool { return t.reading != JSON || rv.CanInterface() }

func (t *Type) samePointee(a, b reflect.Value, in visit) bool {
	switch {
	case in.opaque && a.Pointer() == b.Pointer():
		return true
	case in.opaque && t.goType == reflect.TypeFor[*time.Location]():
		return false // time.Local is filled in on first use
	}
	return t.elem.same(a.Elem(), b.Elem(), in)
}

// sameFloat tells 0 from -0, since omitempty does.
func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) && !math.IsNaN(a) && !math.IsInf(a, 0)
}

func (t *Type) sameStruct(a, b reflect.Value, in visit) bool {
	if in.opaque && t.guarded || !in.opaque && !t.isReadable(in.exported) {
		return false
	}
	in.exported = in.exported && !t.marshals // whose unexported fields always count
	if t.unlocks && (!a.CanAddr() || !b.CanAddr()) {
		a, b = addressOf(a).Elem(), addressOf(b).Elem()
	}
	both := structPairOf(a, b)
	for i := range t.slots {
		s := &t.slots[i]
		if s.skipped && !in.opaque || s.optional && in.exported || both.plainlySame(s) {
			continue
		}
		if !s.t.same(a.Field(i), b.Field(i), in) {
			return false
		}
	}
	if !in.opaque {
		// Two structs that differ only in a `json:"-"` field are not alike if omitzero leaves out one of them.
		for _, f := range t.omitZero {
			if f.isZero(a.Field(f.position)) != f.isZero(b.Field(f.position)) {
				return false
			}
		}
	}
	return true
}

// isReadable is [Type.Check] without the words.
func (t *Type) isReadable(ignoreUnexported bool) bool {
	return t.tagErr == nil && (t.unexported == "" || ignoreUnexported && len(t.fields) > 0)
}

func (t *Type) sameItems(a, b reflect.Value, in visit) bool {
	for i := range a.Len() {
		if !t.elem.same(a.Index(i), b.Index(i), in) {
			return false
		}
	}
	return true
}

// smallMap is the size up to which entries are matched by scanning, which does not allocate.
const smallMap = 8

// entries is room for the keys and values of one small map, and for one entry of another.
// Without it, reflection allocates three times for each entry of a container's limits.
type entries struct{ keys, values reflect.Value }

func newEntries(mapType reflect.Type) *entries {
	room := func(t reflect.Type) reflect.Value {
		return reflect.New(reflect.ArrayOf(smallMap+1, t)).Elem()
	}
	return &entries{room(mapType.Key()), room(mapType.Elem())}
}

func (t *Type) sameMap(a, b reflect.Value, in visit) bool {
	switch x := a.Interface().(type) {
	case map[string]string:
		y, _ := b.Interface().(map[string]string)
		return maps.Equal(x, y)
	case map[string]any:
		y, _ := b.Interface().(map[string]any)
		return sameMembers(x, y, in)
	}
	if a.Len() <= smallMap && t.goType.Key().Kind() == reflect.String {
		room, _ := t.entries.Get().(*entries)
		same := t.sameEntries(room, a, b, in)
		room.keys.SetZero()
		room.values.SetZero()
		t.entries.Put(room)
		return same
	}
	for iter := a.MapRange(); iter.Next(); {
		if y := b.MapIndex(iter.Key()); !y.IsValid() || !t.elem.same(iter.Value(), y, in) {
			return false
		}
	}
	return true
}

func (t *Type) sameEntries(room *entries, a, b reflect.Value, in visit) bool {
	n := 0
	for iter := a.MapRange(); iter.Next(); n++ {
		room.keys.Index(n).SetIterKey(iter)
		room.values.Index(n).SetIterValue(iter)
	}
	key, value := room.keys.Index(smallMap), room.values.Index(smallMap)
	for iter := b.MapRange(); iter.Next(); {
		key.SetIterKey(iter)
		value.SetIterValue(iter)
		i := 0
		for i < n && room.keys.Index(i).String() != key.String() {
			i++
		}
		if i == n || !t.elem.same(room.values.Index(i), value, in) {
			return false
		}
	}
	return true
}

// sameAny needs no reflection for decoded JSON.
func sameAny(a, b any, in visit) bool {
	switch x := a.(type) {
	case nil:
		return b == nil
	case string:
		y, ok := b.(string)
		return ok && x == y
	case bool, int64:
		return a == b
	case float64:
		y, ok := b.(float64)
		return ok && sameFloat(x, y)
	case json.Number:
		return a == b && jsonscan.IsNumber(string(x))
	case map[string]any:
		y, ok := b.(map[string]any)
		if in.depth++; !ok || len(x) != len(y) || (x == nil) != (y == nil) || in.depth > MaxDepth {
			return false
		}
		if len(x) == 0 {
			return true
		}
		if in.isWary() {
			if same, known := in.knows(reflect.ValueOf(a), reflect.ValueOf(b)); known {
				return same
			}
		}
		return sameMembers(x, y, in)
	case []any:
		y, ok := b.([]any)
		if in.depth++; !ok || len(x) != len(y) || (x == nil) != (y == nil) || in.depth > MaxDepth {
			return false
		}
		if in.isWary() && len(x) > 0 {
			if same, known := in.knows(reflect.ValueOf(a), reflect.ValueOf(b)); known {
				return same
			}
		}
		for i, item := range x {
			if !sameAny(item, y[i], in) {
				return false
			}
		}
		return true
	}
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	return b != nil && x.Type() == y.Type() && in.reading.TypeOf(x.Type()).inInterface(x).same(x, y, in)
}

// sameMembers compares two decoded objects of one size.
func sameMembers(a, b map[string]any, in visit) bool {
	for name, member := range a {
		if other, ok := b[name]; !ok || !sameAny(member, other, in) {
			return false
		}
	}
	return true
}
