package value

import (
	"bytes"
	"reflect"
	"time"
)

// descent is how far a copy has come.
type descent struct {
	depth int
	// within is the struct whose hidden field is being copied. Meeting it again means a link back to a parent.
	within *Type
	// shareHidden assigns what JSON does not see, instead of copying or dropping it.
	shareHidden bool
	inMarshaler bool
}

// clone sets dst, which is zero, to a copy of src that shares no memory with it.
// What cannot be copied, which is never part of the JSON, stays zero.
func (t *Type) clone(dst, src reflect.Value, in descent) error {
	if in.depth++; in.depth > 3*MaxDepth || t == in.within { // a level of JSON may take an interface, a pointer and a struct
		return ErrTooDeep
	}
	switch {
	case t.leaf != nil && t.leaf.copy != nil:
		t.leaf.copy(dst, src)
		return nil
	case t.leaf != nil:
		dst.Set(src)
		return nil
	case t.atomic:
		return t.cloneContent(dst, src, in)
	case t.reading != JSON && t.goKind == reflect.Struct:
		return t.cloneFields(dst, src, in)
	case t.class != marshalerClass || in.inMarshaler:
	case in.shareHidden: // A marshaler may hide a cycle, which is then shared too.
		in.inMarshaler = true
		if t.clone(dst, src, in) != nil {
			dst.Set(src)
		}
		return nil
	case t.private:
		return t.cloneMarshaler(dst, src)
	}
	switch t.goKind {
	case reflect.Struct:
		return t.cloneStruct(dst, src, in, false)
	case reflect.Array:
		return t.cloneItems(dst, src, in)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		if src.IsNil() {
			return nil
		}
	default:
		dst.Set(src)
		return nil
	}
	switch t.goKind {
	case reflect.Pointer:
		dst.Set(reflect.New(t.elem.goType))
		return t.elem.clone(dst.Elem(), src.Elem(), in)
	case reflect.Slice:
		dst.Set(reflect.MakeSlice(t.goType, src.Len(), src.Len()))
		return t.cloneItems(dst, src, in)
	case reflect.Map:
		return t.cloneMap(dst, src, in)
	default:
		return t.cloneContent(dst, src, in)
	}
}

// cloneContent copies what an interface holds.
func (t *Type) cloneContent(dst, src reflect.Value, in descent) error {
	content := reflect.ValueOf(t.content(src))
	if !content.IsValid() {
		return nil
	}
	held := reflect.New(content.Type()).Elem()
	err := t.reading.TypeOf(held.Type()).inInterface(content).clone(held, content, in)
	t.hold(dst, held)
	return err
}

// cloneFields copies a struct that is read by all its fields. A lock has none, and so stays free.
func (t *Type) cloneFields(dst, src reflect.Value, in descent) error {
	src = Value{src, t}.unlockable().rv
	for i, s := range t.slots {
		if s.skipped {
			continue
		}
		if err := s.t.clone(unlock(dst.Field(i)), unlock(src.Field(i)), in); err != nil {
			return err
		}
	}
	return nil
}

// assign is dst.Set(src), but neither reads nor copies a lock.
func (t *Type) assign(dst, src reflect.Value) {
	switch {
	case !t.locks || isAtomic(t.goType):
		dst.Set(src)
	case isLock(t.goType):
	case t.goKind == reflect.Array:
		for i := range src.Len() {
			t.elem.assign(dst.Index(i), src.Index(i))
		}
	default:
		src = addressOf(src).Elem()
		for i, s := range t.slots {
			s.t.assign(unlock(dst.Field(i)), unlock(src.Field(i)))
		}
	}
}

func (t *Type) cloneItems(dst, src reflect.Value, in descent) error {
	if t.reading == JSON && !t.elem.refers() && !t.elem.locks || t.class == bytesClass {
		reflect.Copy(dst, src)
		return nil
	}
	for i := range src.Len() {
		if err := t.elem.clone(dst.Index(i), src.Index(i), in); err != nil {
			return err
		}
	}
	return nil
}

func (t *Type) cloneMap(dst, src reflect.Value, in descent) error {
	dst.Set(reflect.MakeMapWithSize(t.goType, src.Len()))
	entry := reflect.New(t.elem.goType).Elem()
	for iter := src.MapRange(); iter.Next(); {
		entry.SetZero()
		if err := t.elem.clone(entry, iter.Value(), in); err != nil {
			return err
		}
		dst.SetMapIndex(iter.Key(), entry)
	}
	return nil
}

// cloneStruct copies a struct, or with onlyHidden just the fields that JSON does not see.
func (t *Type) cloneStruct(dst, src reflect.Value, in descent, onlyHidden bool) error {
	// Unexported fields can be copied only all at once, by assignment.
	switch {
	case !dst.CanSet():
	case in.shareHidden:
		dst.Set(src)
	case t.assignable():
		t.assign(dst, src)
	}
	for i, s := range t.slots {
		if in.shareHidden && (s.skipped || !s.exported && s.t.goKind != reflect.Struct) {
			continue
		}
		to, from := dst.Field(i), src.Field(i)
		if s.exported {
			to.SetZero()
		}
		var err error
		switch {
		case s.promotes && s.t.goKind == reflect.Struct && !s.t.IsMarshaler(), in.shareHidden && !s.exported:
			err = s.t.cloneStruct(to, from, in, onlyHidden)
		case !s.exported && s.promotes && !from.IsZero():
			err = cannotSet(t)
		case !s.exported:
		case s.skipped && t.class != marshalerClass:
			err = t.cloneHidden(s.t, to, from, in)
		case !onlyHidden:
			err = s.t.clone(to, from, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cloneHidden copies a field of t that JSON does not see. A link to a parent
// or a client is no data: it stays zero, and does not fail the copy.
func (t *Type) cloneHidden(field *Type, dst, src reflect.Value, in descent) error {
	switch {
	case field.private && !field.Concrete().IsMarshaler():
	case in.within != nil:
		// Going on after each failure would take exponential time.
		return field.clone(dst, src, in)
	case field.clone(dst, src, descent{depth: in.depth, within: t}) != nil:
		dst.SetZero()
	}
	return nil
}

// assignable reports whether assigning the struct shares no memory through its unexported fields.
func (t *Type) assignable() bool {
	for _, s := range t.slots {
		if s.sealed() || !s.exported && s.promotes && !s.t.assignable() {
			return false
		}
	}
	return true
}

// sealed reports whether the slot refers to memory that reflection may not replace.
func (s slot) sealed() bool {
	return !s.exported && s.t.refers() && (!s.promotes || s.t.goKind != reflect.Struct)
}

// refers reports whether a value of t can share mutable memory with its copy.
func (t *Type) refers() bool {
	switch t.goKind {
	case reflect.Pointer:
		return t.goType != reflect.TypeFor[*time.Location]()
	case reflect.Slice, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return true
	case reflect.Array:
		return t.elem == nil || t.elem.refers()
	case reflect.Struct:
		for _, s := range t.slots {
			if s.t.refers() {
				return true
			}
		}
	default:
	}
	return false
}

// cloneMarshaler copies a type with private memory by its own means: DeepCopyInto,
// or a trip through JSON that loses nothing. With neither, the copy shares that memory.
func (t *Type) cloneMarshaler(dst, src reflect.Value) error {
	into := addressOf(src).MethodByName("DeepCopyInto")
	if into.IsValid() && into.Type().NumIn() == 1 && into.Type().In(0) == dst.Addr().Type() {
		into.Call([]reflect.Value{dst.Addr()})
		return nil
	}
	raw, isJSON, err := Value{src, t}.runMarshaler()
	isZero := !t.locks && src.IsZero()
	if err == nil && !isZero && unmarshal(dst, raw, isJSON) == nil {
		if again, _, err := (Value{dst, t}).runMarshaler(); err == nil && bytes.Equal(again, raw) {
			return nil
		}
	}
	t.assign(dst, src)
	return nil
}
