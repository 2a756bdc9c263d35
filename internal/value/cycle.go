package value

import (
	"errors"
	"reflect"
)

// ErrCycle is the error for a value that [Value.Cyclic] has found to contain itself.
var ErrCycle = errors.New("a cycle: Ignore the field that leads back")

// Cyclic reports whether something in v contains itself, other than through a field that is tagged ignore.
func (v Value) Cyclic() bool { return v.cyclic(map[visited]bool{}, 0) }

// cyclic keeps true in entered for what lies on the path to v, and false for what has been searched.
func (v Value) cyclic(entered map[visited]bool, depth int) bool {
	if v.t == nil || v.t.sound || v.t.IsMarshaler() || depth > MaxDepth {
		return false
	}
	if key, ok := v.reference(); ok {
		if onPath, seen := entered[key]; seen {
			return onPath
		}
		entered[key] = true
		defer func() { entered[key] = false }()
	}
	for i := range v.Len() {
		if v.Index(i).cyclic(entered, depth+1) {
			return true
		}
	}
	for _, m := range v.Members(nil) {
		if (m.Field == nil || !m.Field.Tag.Ignore) && m.Value.cyclic(entered, depth+1) {
			return true
		}
	}
	return false
}

// reference identifies the memory of v, if something else could refer to it.
func (v Value) reference() (visited, bool) {
	switch kind := v.rv.Kind(); {
	case kind == reflect.Slice:
		return visited{v.t, v.rv.Pointer(), v.rv.Len()}, true
	case kind == reflect.Map, kind == reflect.Pointer:
		return visited{t: v.t, address: v.rv.Pointer()}, true
	case v.rv.CanAddr():
		return visited{t: v.t, address: v.rv.Addr().Pointer()}, true
	}
	return visited{}, false
}
