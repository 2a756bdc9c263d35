package value

import (
	"errors"
	"reflect"
)

// Link returns a stand-in for v, which [BuildAs] turns into a reference to the copy that it has begun
// of v. So a copy keeps the cycles and the shared parts of its original.
func (v Value) Link() Value {
	return Value{reflect.ValueOf(&built{origin: v, link: true}), &builtObjectType}
}

func (v Value) isLink() bool { return v.t.class == builtClass && v.built().link }

// copies has the pointers, maps and slices that have been built, by their originals. A nil map keeps none.
type copies map[copyKey]reflect.Value

type copyKey struct {
	original Address
	goType   reflect.Type
}

func (c copies) add(v Value, copied reflect.Value) {
	if c == nil {
		return
	}
	if original, ok := v.origin().Address(); ok {
		c[copyKey{original, copied.Type()}] = reflect.ValueOf(copied.Interface())
	}
}

var errNoCopy = errors.New("a cycle that cannot be copied: Ignore the field that leads back")

func (t *Type) link(dst reflect.Value, v Value, made copies) error {
	original, _ := v.origin().Address()
	if copied, ok := made[copyKey{original, t.goType}]; ok {
		dst.Set(copied)
		return nil
	}
	if copied, ok := made[copyKey{original, reflect.PointerTo(t.goType)}]; ok {
		dst.Set(copied.Elem()) // a struct in place, which a pointer has led to before
		return nil
	}
	if t.class == pointerClass && t.elem.class != structClass && t.elem.class != arrayClass {
		dst.Set(reflect.New(t.elem.goType))
		return t.elem.build(dst.Elem(), v, made)
	}
	return errNoCopy
}
