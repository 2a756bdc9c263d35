package condition

import "reflect"

// copier makes deep copies. It remembers them, since a marshaler can hide a
// cycle from encoding/json.
type copier map[reference]reflect.Value

type reference struct {
	t       reflect.Type
	address uintptr
	length  int
}

// clone returns a copy of v that shares only what JSON does not see.
func (c copier) clone(v reflect.Value) reflect.Value {
	dup := reflect.New(v.Type()).Elem()
	dup.Set(v)
	c.detach(dup)
	return dup
}

// detach replaces all that v refers to with copies.
func (c copier) detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); (f.IsExported() || f.Anonymous) && f.Tag.Get("json") != "-" {
				c.detach(v.Field(i))
			}
		}
	case reflect.Array:
		c.detachItems(v)
	case reflect.Interface:
		if !v.IsNil() && v.CanSet() {
			v.Set(c.clone(v.Elem()))
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if !v.IsNil() && v.CanSet() {
			v.Set(c.cloneReferent(v))
		}
	default:
	}
}

func (c copier) detachItems(v reflect.Value) {
	for i := range v.Len() {
		c.detach(v.Index(i))
	}
}

func (c copier) cloneReferent(v reflect.Value) reflect.Value {
	ref := reference{t: v.Type(), address: v.Pointer()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
	}
	if dup, ok := c[ref]; ok {
		return dup
	}
	switch v.Kind() {
	case reflect.Pointer:
		c[ref] = reflect.New(ref.t.Elem())
		c[ref].Elem().Set(v.Elem())
		c.detach(c[ref].Elem())
	case reflect.Slice:
		c[ref] = reflect.MakeSlice(ref.t, v.Len(), v.Len())
		reflect.Copy(c[ref], v)
		c.detachItems(c[ref])
	default:
		c[ref] = reflect.MakeMapWithSize(ref.t, v.Len())
		for key, item := range v.Seq2() {
			c[ref].SetMapIndex(key, c.clone(item))
		}
	}
	return c[ref]
}
