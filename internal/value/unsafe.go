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
