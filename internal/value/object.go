package value

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// Member is one name and value of an object.
type Member struct {
	Name  string
	Value Value
	Field *Field // nil unless it comes from a struct
}

// IsUnset reports whether m is a struct's field that holds the zero value of its Go type.
func (m Member) IsUnset() bool {
	if m.Field == nil {
		return false
	}
	if kind := m.Field.Type.goKind; kind == reflect.Pointer || kind == reflect.Interface {
		return m.Value.t == nil
	}
	return m.Value.IsGoZero()
}

// Members are the members of one object, sorted by name.
type Members []Member

// Find returns the position of the member called name, or where it would go.
func (m Members) Find(name string) (int, bool) {
	low, high := 0, len(m)
	for low < high {
		if mid := (low + high) / 2; m[mid].Name < name {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(m) && m[low].Name == name
}

// Get returns the member called name, or null.
func (m Members) Get(name string) Value {
	if i, ok := m.Find(name); ok {
		return m[i].Value
	}
	return Value{}
}

// Set adds or replaces a member, in place as append does.
func (m Members) Set(name string, v Value) Members {
	i, ok := m.Find(name)
	if !ok {
		return slices.Insert(m, i, Member{Name: name, Value: v})
	}
	m[i].Value = v
	return m
}

// Delete removes a member, in place.
func (m Members) Delete(name string) Members {
	if i, ok := m.Find(name); ok {
		return slices.Delete(m, i, i+1)
	}
	return m
}

// add appends a member. Filling it in place is measurably quicker than copying a literal, or than clearing it first.
func (m Members) add(name string, v Value, f *Field) Members {
	m = slices.Grow(m, 1)[:len(m)+1]
	last := &m[len(m)-1]
	last.Name, last.Value, last.Field = name, v, f
	return m
}

// Members appends the members of an object to buf. Those that JSON omits are left out.
func (v Value) Members(buf Members) Members {
	if v = v.Resolve(); v.Kind() != Object {
		return buf
	}
	start := len(buf)
	switch v.t.class {
	case builtClass:
		return append(buf, v.built().members...)
	case structClass:
		return v.unlockable().appendFields(buf)
	case treeClass, unstructuredClass:
		tree := v.tree()
		buf = slices.Grow(buf, len(tree))
		for name, x := range tree {
			buf = buf.add(name, v.t.reading.of(x, 0), nil)
		}
	default:
		buf = v.appendEntries(buf)
	}
	slices.SortFunc(buf[start:], func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	if v.t.class == mapClass && v.t.goType.Key().Kind() != reflect.String {
		return v.t.refuseRepeats(buf, start)
	}
	return buf
}

// refuseRepeats replaces a map's members, from start on, with an error if two
// keys marshal alike: their order, and so the hash, would be left to chance.
func (t *Type) refuseRepeats(buf Members, start int) Members {
	for i := start + 1; i < len(buf); i++ {
		if buf[i].Name == buf[i-1].Name {
			return append(buf[:start], Member{Name: buf[i].Name, Value: invalid(fmt.Errorf("two keys of a %v have this name", t.goType))})
		}
	}
	return buf
}

// unlockable returns a struct whose unexported fields can be passed to unlock.
func (v Value) unlockable() Value {
	if v.t.unlocks {
		v.rv = addressOf(v.rv).Elem()
	}
	return v
}

func (v Value) appendFields(buf Members) Members {
	in, inAt := v.rv, -1 // the struct that has the field: v, or the one that v embeds at that position
	fields := v.t.fields
	for i := range fields {
		f := &fields[i]
		if f.simple == reflect.Invalid {
			if rv, ok := f.in(v.rv); ok {
				buf = buf.add(f.Name, f.read(rv), f)
			}
			continue
		}
		if f.embeddedAt != inAt {
			if in, inAt = v.rv, f.embeddedAt; inAt >= 0 {
				in = in.Field(inAt)
			}
		}
		switch rv := in.Field(f.position); f.simple {
		case reflect.Pointer:
			if !rv.IsNil() {
				buf = buf.add(f.Name, at(rv, f.Type, 0), f)
			}
		case reflect.String:
			if rv.String() != "" || !f.omitEmpty {
				buf = buf.add(f.Name, Value{rv, f.Type}, f)
			}
		case reflect.Slice:
			if !rv.IsNil() && rv.Len() > 0 {
				buf = buf.add(f.Name, at(rv, f.Type, 0), f)
			}
		default:
			if !f.omitEmpty || !rv.IsZero() {
				buf = buf.add(f.Name, Value{rv, f.Type}, f)
			}
		}
	}
	return buf
}

// appendEntries copies a map's values into one slice, as reflection cannot point into a map.
func (v Value) appendEntries(buf Members) Members {
	n := v.rv.Len()
	if n == 0 {
		return buf
	}
	buf = slices.Grow(buf, n)
	if labels, ok := v.rv.Interface().(map[string]string); ok {
		texts := make([]string, 0, n)
		for name, text := range labels {
			texts = append(texts, text)
			buf = buf.add(name, Value{reflect.ValueOf(&texts[len(texts)-1]).Elem(), v.t.elem}, nil)
		}
		return buf
	}
	key, values := reflect.New(v.t.goType.Key()).Elem(), reflect.MakeSlice(v.t.values, n, n)
	start := len(buf)
	var failure error // of several, the same one whatever the order of the map
	for i, iter := 0, v.rv.MapRange(); i < n && iter.Next(); i++ {
		key.SetIterKey(iter)
		slot := values.Index(i)
		slot.SetIterValue(iter)
		name, err := v.t.reading.KeyName(key)
		if err != nil && (failure == nil || err.Error() < failure.Error()) {
			failure = err
		}
		buf = append(buf, Member{Name: name, Value: at(slot, v.t.elem, 0)})
	}
	if failure != nil {
		return append(buf[:start], Member{Value: invalid(&MarshalError{key.Type(), failure})})
	}
	return buf
}

// Contains reports whether a member at any depth of v matches. Past [MaxDepth] it assumes so.
func (v Value) Contains(matches func(Member) bool) bool { return v.contains(matches, 0) }

func (v Value) contains(matches func(Member) bool, depth int) bool {
	below := func(part Value) bool { return part.contains(matches, depth+1) }
	return depth > MaxDepth || slices.ContainsFunc(v.Items(), below) ||
		slices.ContainsFunc(v.Members(nil), func(m Member) bool { return matches(m) || below(m.Value) })
}

// Get follows member names from v. It returns null where one is missing.
func (v Value) Get(names ...string) Value {
	for _, name := range names {
		v, _ = v.Member(name)
	}
	return v
}

// Member returns the member called name, or null, and the Go field of that name, or nil.
func (v Value) Member(name string) (Value, *Field) {
	if v = v.Resolve(); v.Kind() != Object {
		return Value{}, nil
	}
	switch v.t.class {
	case treeClass, unstructuredClass:
		return v.t.reading.of(v.tree()[name], 0), nil
	case builtClass:
		return v.built().members.Get(name), nil
	case structClass:
		if f := v.t.Field(name); f != nil {
			return f.of(v.unlockable().rv), f
		}
		return Value{}, nil
	default:
		return v.entry(name), nil
	}
}

func (v Value) entry(name string) Value {
	keyType := v.t.goType.Key()
	if keyType.Kind() != reflect.String {
		return v.Members(nil).Get(name)
	}
	if rv := v.rv.MapIndex(reflect.ValueOf(strings.Clone(name)).Convert(keyType)); rv.IsValid() {
		return at(rv, v.t.elem, 0)
	}
	return Value{}
}

func (v Value) tree() map[string]any {
	if v.t.class == unstructuredClass {
		v.rv = v.rv.Field(0)
	}
	tree, _ := v.rv.Interface().(map[string]any)
	return tree
}

// of returns the field within the struct rv, or null if JSON omits it.
func (f *Field) of(rv reflect.Value) Value {
	if f.simple == reflect.String && len(f.Index) == 1 {
		if rv = rv.Field(f.position); rv.String() != "" || !f.omitEmpty {
			return Value{rv, f.Type}
		}
	} else if rv, ok := f.in(rv); ok {
		return f.read(rv)
	}
	return Value{}
}

// in returns the field within the struct rv, unless JSON omits it.
func (f *Field) in(rv reflect.Value) (reflect.Value, bool) {
	rv = rv.Field(f.Index[0])
	for _, i := range f.Index[1:] {
		if rv.Kind() == reflect.Pointer {
			if rv.IsNil() {
				return rv, false
			}
			rv = rv.Elem()
		}
		rv = rv.Field(i)
	}
	if f.Owner.reading != JSON {
		rv = unlock(rv)
	}
	return rv, !f.omits(rv)
}

func (f *Field) read(rv reflect.Value) Value {
	v := at(rv, f.Type, 0)
	if !f.quoted || v.Kind() == Null || v.Kind() == Invalid {
		return v
	}
	if text := v.Text(); !utf8.ValidString(text) {
		return Of(`"` + text + `"`) // encoding/json would make all invalid bytes alike
	}
	text, err := json.Marshal(v.rv.Interface())
	if err != nil {
		return invalid(err)
	}
	return Of(string(text))
}
