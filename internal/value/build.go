package value

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/steady/steady/internal/path"
)

// Build returns a new value of the same Go type as model, whose JSON is v. It shares no memory with v.
func Build[T any](model T, v Value) (T, error) { return BuildAs(JSON, model, v) }

// BuildAs is like [Build], for a value that was read by r.
func BuildAs[T any](r Reading, model T, v Value) (T, error) {
	var out T
	var made copies
	if r != JSON {
		made = copies{}
	}
	dst := reflect.ValueOf(&out).Elem()
	if dst.Kind() == reflect.Interface && any(model) != nil {
		held := reflect.New(reflect.TypeOf(model)).Elem()
		err := r.TypeOf(held.Type()).build(held, v, made)
		dst.Set(held)
		return out, err
	}
	err := r.TypeOf(dst.Type()).build(dst, v, made)
	return out, err
}

// Respell returns a value of v's Go type whose JSON is other, or v if that type cannot hold it.
func (v Value) Respell(other Value) Value {
	if v.t == nil || v.t.class == nilClass {
		return other
	}
	dst := reflect.New(v.t.goType).Elem()
	if v.Type().build(dst, other.Unlabeled(), nil) != nil {
		return v
	}
	if !v.rv.CanAddr() {
		// buildInterface stores an addressable T as a *T, so a T that an interface held must not become addressable.
		dst = reflect.ValueOf(dst.Interface())
	}
	return Value{dst, v.t}
}

// buildError gathers its place as the recursion unwinds.
type buildError struct {
	place path.Place
	err   error
}

func (e *buildError) Error() string { return e.place.String() + ": " + e.err.Error() }
func (e *buildError) Unwrap() error { return e.err }

func below(step path.Place, err error) error {
	if inner, ok := err.(*buildError); ok { //nolint:errorlint // only this file makes them, unwrapped
		return &buildError{step.Join(inner.place), inner.err}
	}
	return &buildError{step, err}
}

func cannotSet(t *Type) error {
	return fmt.Errorf("%v embeds an unexported type that cannot be set", t.goType)
}

func (t *Type) cannotHold(v Value) error {
	if err := v.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%v cannot hold this value, which is %v", t.goType, v.Kind())
}

// build sets dst, which is zero, to v.
func (t *Type) build(dst reflect.Value, v Value, made copies) error {
	switch {
	case v.t == nil:
		return nil
	case t.class == interfaceClass:
		return t.buildInterface(dst, v, made)
	case v.t.kind == Null && (!v.HasLabel() || !t.IsInterface()):
		return nil
	case v.isLink():
		return t.link(dst, v, made)
	case v.t.goType == t.goType:
		return v.Type().clone(dst, v.rv, descent{})
	case t.class == pointerClass:
		dst.Set(reflect.New(t.elem.goType))
		made.add(v, dst)
		return t.elem.build(dst.Elem(), v, made)
	case t.class == unstructuredClass:
		return t.slots[0].t.build(dst.Field(0), v, made)
	case t.class == marshalerClass:
		return t.buildMarshaler(dst, v)
	}
	if v = v.Resolve(); v.Kind() != t.kind {
		return t.cannotHold(v)
	}
	switch t.kind {
	case List:
		return t.buildList(dst, v, made)
	case Object:
		if t.class == structClass {
			return t.buildStruct(dst, v, made)
		}
		return t.buildMap(dst, v, made)
	default:
		if !t.setScalar(dst, v) {
			return t.cannotHold(v)
		}
		return nil
	}
}

// buildInterface gives dst the dynamic type that v came from.
func (t *Type) buildInterface(dst reflect.Value, v Value, made copies) error {
	var goType reflect.Type
	switch origin := v.origin(); {
	case origin.t == &errorType:
		return origin.Err()
	case origin.HasLabel():
		goType, v = origin.t.labeling.dynamic.goType, v.Unlabeled()
	case origin.t != nil && origin.rv.CanAddr():
		goType = reflect.PointerTo(origin.t.goType)
	case origin.t != nil:
		goType = origin.t.goType
	case v.Kind() == List:
		goType = anysType.goType
	default:
		goType = treeType.goType
	}
	if !t.atomic && !goType.AssignableTo(t.goType) {
		return t.cannotHold(v)
	}
	held := reflect.New(goType).Elem()
	err := t.reading.TypeOf(goType).build(held, v, made)
	t.hold(dst, held)
	return err
}

func (t *Type) buildMarshaler(dst reflect.Value, v Value) error {
	raw, isJSON := []byte(v.Text()), implements[json.Unmarshaler](t.goType)
	if isJSON {
		plain, err := v.Plain()
		if err != nil {
			return err
		}
		var buf bytes.Buffer
		encoder := json.NewEncoder(&buf)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(plain); err != nil {
			return err
		}
		raw = bytes.TrimSpace(buf.Bytes())
	}
	// The unmarshaler's own error is dropped, since it may quote a secret.
	if !isJSON && v.Kind() != String || unmarshal(dst, raw, isJSON) != nil {
		return t.cannotHold(v)
	}
	return nil
}

func unmarshal(dst reflect.Value, raw []byte, isJSON bool) (err error) {
	defer catch(&err)
	target := dst.Addr().Interface()
	if u, ok := target.(json.Unmarshaler); ok && isJSON {
		return u.UnmarshalJSON(bytes.Clone(raw))
	}
	if u, ok := target.(encoding.TextUnmarshaler); ok && !isJSON {
		return u.UnmarshalText(bytes.Clone(raw))
	}
	return fmt.Errorf("%v has no unmarshaler", dst.Type())
}

func (t *Type) setScalar(dst reflect.Value, v Value) bool {
	switch t.class {
	case boolClass:
		dst.SetBool(v.Bool())
	case stringClass:
		dst.SetString(v.Text())
	case numberClass:
		dst.SetString(v.Spelling())
	case bytesClass:
		data, err := base64.StdEncoding.DecodeString(v.Text())
		dst.SetBytes(data)
		return err == nil
	case intClass:
		n, ok := v.Int()
		dst.SetInt(n)
		return ok && !dst.OverflowInt(n)
	case uintClass:
		n, err := strconv.ParseUint(string(v.AppendNumber(nil)), 10, t.goType.Bits())
		dst.SetUint(n)
		return err == nil
	case floatClass:
		f, err := strconv.ParseFloat(v.Spelling(), t.goType.Bits())
		dst.SetFloat(f)
		return err == nil
	default:
		return false
	}
	return true
}

func (t *Type) buildList(dst reflect.Value, v Value, made copies) error {
	n := v.Len()
	if t.class != arrayClass {
		dst.Set(reflect.MakeSlice(t.goType, n, n))
		made.add(v, dst)
	} else if n != dst.Len() {
		return t.cannotHold(v)
	}
	for i := range n {
		if err := t.elem.build(dst.Index(i), v.Index(i), made); err != nil {
			return below(path.Place("").Index(i), err)
		}
	}
	return nil
}

func (t *Type) buildMap(dst reflect.Value, v Value, made copies) error {
	members := v.Members(nil)
	dst.Set(reflect.MakeMapWithSize(t.goType, len(members)))
	made.add(v, dst)
	keys := t.keysOf(v.origin())
	for _, m := range members {
		entry := reflect.New(t.elem.goType).Elem()
		key, known := keys[m.Name]
		var err error
		if !known {
			key = reflect.New(t.goType.Key()).Elem()
			err = setKey(key, m.Name)
		}
		if err == nil {
			err = t.elem.build(entry, m.Value, made)
		}
		if err != nil {
			return below(path.Place("").Member(m.Name), err)
		}
		dst.SetMapIndex(key, entry)
	}
	return nil
}

// keysOf returns the keys of a map of type t by their names, where those cannot be parsed back.
func (t *Type) keysOf(origin Value) map[string]reflect.Value {
	if t.reading == JSON || t.goType.Key().Kind() == reflect.String || origin.Type() != t {
		return nil
	}
	keys := make(map[string]reflect.Value, origin.rv.Len())
	for iter := origin.rv.MapRange(); iter.Next(); {
		key := reflect.New(t.goType.Key()).Elem()
		key.SetIterKey(iter)
		name, _ := t.reading.KeyName(key) // the view has met any error
		keys[name] = key
	}
	return keys
}

func setKey(key reflect.Value, name string) error {
	switch {
	case key.Kind() == reflect.String:
		key.SetString(name)
		return nil
	case marshals(key.Type()):
		return unmarshal(key, []byte(name), false)
	}
	return TypeOf(key.Type()).build(key, Of(json.Number(name)), nil)
}

func (t *Type) buildStruct(dst reflect.Value, v Value, made copies) error {
	if made != nil && !t.sound {
		made.add(v, dst.Addr())
	}
	if origin := v.origin(); origin.Type() == t {
		if err := t.keepHidden(dst, origin); err != nil {
			return err
		}
	}
	for _, m := range v.Members(nil) {
		if err := t.buildField(dst, t.byName[m.Name], m, made); err != nil {
			return below(path.Place("").Member(m.Name), err)
		}
	}
	return nil
}

// keepHidden gives dst the parts of a struct that are no members: what JSON does not see, or else a new lock for each pointer to one.
func (t *Type) keepHidden(dst reflect.Value, origin Value) error {
	if t.reading == JSON {
		return t.cloneStruct(dst, origin.rv, descent{}, true)
	}
	for i := range t.lockFields {
		f := &t.lockFields[i]
		if lock := f.of(origin.unlockable().rv); lock.t != nil {
			if err := t.buildField(dst, f, Member{Value: lock}, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Type) buildField(dst reflect.Value, f *Field, m Member, made copies) error {
	if f == nil {
		return fmt.Errorf("%v has no such field", t.goType)
	}
	for _, i := range f.Index {
		if dst.Kind() == reflect.Pointer {
			if dst.IsNil() && dst.CanSet() {
				dst.Set(reflect.New(dst.Type().Elem()))
			}
			if dst = dst.Elem(); !dst.IsValid() {
				return cannotSet(t)
			}
		}
		if dst = dst.Field(i); t.reading != JSON {
			dst = unlock(dst)
		}
	}
	if f.quoted && m.Value.Kind() == String {
		unquoted, err := Decode([]byte(m.Value.Text()))
		if err != nil {
			return f.Type.cannotHold(m.Value)
		}
		m.Value = Of(unquoted)
	}
	if !dst.CanSet() {
		return cannotSet(t)
	}
	return f.Type.build(dst, m.Value, made)
}
