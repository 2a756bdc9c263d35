package value

import (
	"reflect"
	"unsafe"
)

// Address identifies the memory of a value, however it is read. It is comparable, and keeps that memory alive.
type Address struct {
	reference
	held reflect.Value // a struct or an array in an interface, whose address reflection does not give out
}

// IsReference reports whether a pointer, a map or a slice can lead to a.
func (a Address) IsReference() bool { return a.goType != nil }

// reference is where a pointer, a map or a slice leads.
type reference struct {
	goType unsafe.Pointer // of its reflect.Type, since an interface makes a slow map key
	start  unsafe.Pointer
	length int
}

func referenceTo(rv reflect.Value) reference {
	if rv.Kind() == reflect.Slice {
		return reference{typeOf(rv), rv.UnsafePointer(), rv.Len()}
	}
	return reference{goType: typeOf(rv), start: rv.UnsafePointer()}
}

func typeOf(rv reflect.Value) unsafe.Pointer { return reflect.ValueOf(rv.Type()).UnsafePointer() }

// Address returns where v is, if it has parts that could lead back to it.
func (v Value) Address() (Address, bool) {
	switch kind := v.rv.Kind(); {
	case v.t == nil || v.t.class == builtClass:
		return Address{}, false
	case kind == reflect.Slice, kind == reflect.Map, kind == reflect.Pointer:
		return Address{reference: referenceTo(v.rv)}, true
	case kind != reflect.Struct && kind != reflect.Array:
		return Address{}, false
	case v.rv.CanAddr():
		return Address{reference: reference{goType: typeOf(v.rv), start: v.rv.Addr().UnsafePointer()}}, true
	}
	return Address{held: v.rv}, true
}

// A visitLog keeps a walk from following shared references again and again, as it would in 30 nodes that
// each point twice at the next. It costs an ordinary value nothing, since it starts only late in a long walk.
type visitLog struct {
	steps int
	seen  map[[2]reference]bool
}

// unlogged is how many steps a [visitLog] only counts.
const unlogged = 1 << 16

// unfolds counts a step of a walk that follows every reference, and reports whether it is now many times as long as the value is large.
func (l *visitLog) unfolds(rv reflect.Value) bool {
	if l.steps < unlogged {
		l.steps++
		return false
	}
	l.repeats(referenceTo(rv), reference{})
	return l.isOverrun()
}

func (l *visitLog) isOverrun() bool { return l.steps > 2*unlogged+growth*len(l.seen) }

// repeats counts a step, and reports whether the log has this pair already.
func (l *visitLog) repeats(a, b reference) bool {
	if l.steps++; l.steps <= unlogged {
		return false
	}
	if l.seen == nil {
		l.seen = map[[2]reference]bool{}
	}
	pair := [2]reference{a, b}
	repeated := l.seen[pair]
	l.seen[pair] = true
	return repeated
}
