package value

import (
	"maps"
	"reflect"
	"sync"
)

// isLock reports whether t only coordinates goroutines, and holds no data.
func isLock(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](), reflect.TypeFor[sync.Once](),
		reflect.TypeFor[sync.WaitGroup](), reflect.TypeFor[sync.Cond]():
		return true
	}
	return false
}

// isAtomic reports whether t is sync.Map or a type of sync/atomic. Such a value reads as an interface that holds its content.
func isAtomic(t reflect.Type) bool {
	if t.PkgPath() == "sync/atomic" {
		_, ok := reflect.PointerTo(t).MethodByName("Load")
		return ok
	}
	return t == reflect.TypeFor[sync.Map]()
}

// content returns what rv, of interfaceClass, holds.
func (t *Type) content(rv reflect.Value) any {
	if !t.atomic {
		return rv.Interface()
	}
	m := pointerTo[sync.Map](rv)
	if m == nil {
		return addressOf(rv).MethodByName("Load").Call(nil)[0].Interface()
	}
	return maps.Collect(m.Range)
}

// hold is the reverse of content.
func (t *Type) hold(dst, content reflect.Value) {
	if !t.atomic {
		dst.Set(content)
		return
	}
	m := pointerTo[sync.Map](dst)
	if m == nil {
		dst.Addr().MethodByName("Store").Call([]reflect.Value{content})
		return
	}
	for iter := content.MapRange(); iter.Next(); {
		m.Store(iter.Key().Interface(), iter.Value().Interface())
	}
}
