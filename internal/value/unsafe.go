package value

import (
	"reflect"
	"unsafe"
)

// unlock returns rv without the mark by which reflection refuses to hand out or set
// an unexported field. If it has that mark, rv must be addressable.
func unlock(rv reflect.Value) reflect.Value {
	if rv.CanInterface() {
		return rv
	}
	return reflect.NewAt(rv.Type(), unsafe.Pointer(rv.UnsafeAddr())).Elem()
}

// closureOf identifies a function. Its code pointer would not: two closures of one literal share that.
func closureOf(rv reflect.Value) uintptr {
	return uintptr(*(*unsafe.Pointer)(addressOf(rv).UnsafePointer()))
}

// structPair is two structs of one type in memory. It is nil where they have no address.
type structPair struct{ a, b unsafe.Pointer }

func structPairOf(a, b reflect.Value) structPair {
	if !a.CanAddr() || !b.CanAddr() {
		return structPair{}
	}
	return structPair{unsafe.Pointer(a.UnsafeAddr()), unsafe.Pointer(b.UnsafeAddr())}
}

// plainlySame reports whether a field is one string in both structs, or nil in both. Most
// fields of an API object are, and reaching them by reflection is a third of a comparison.
func (p structPair) plainlySame(s *slot) bool {
	if p.a == nil {
		return false
	}
	switch s.t.class {
	case stringClass:
		return *(*string)(unsafe.Add(p.a, s.offset)) == *(*string)(unsafe.Add(p.b, s.offset))
	case pointerClass, mapClass, sliceClass: // each begins with a pointer, which is nil exactly if it is
		return *(*unsafe.Pointer)(unsafe.Add(p.a, s.offset)) == nil && *(*unsafe.Pointer)(unsafe.Add(p.b, s.offset)) == nil
	default:
		return false
	}
}
