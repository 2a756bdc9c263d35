package value

import "reflect"

// As returns the Go value of v as a value of goType, if it is one. A type and a pointer to it stand for each other.
func (v Value) As(goType reflect.Type) (x any, ok bool) {
	if v.t == nil || v.t.class == builtClass || v.t == &errorType {
		return nil, false
	}
	rv := v.rv
	switch isPointer := rv.Kind() == reflect.Pointer; {
	case rv.Kind() == reflect.Interface:
		return nil, false
	case isPointer && rv.IsNil():
		return rv.Interface(), rv.Type() == goType
	case fits(rv.Type(), goType):
		if goType.Kind() == reflect.Interface && v.t.labeling != nil && v.t.labeling.holdsPointer() && rv.CanAddr() {
			rv = rv.Addr() // as the interface held it
		}
	case isPointer && rv.Type().Elem() == goType:
		rv = rv.Elem()
	case !isPointer && mayPointTo(goType, rv.Type()):
		rv = addressOf(rv)
	default:
		return nil, false
	}
	return rv.Interface(), true
}

func (l *labeling) holdsPointer() bool {
	return l.dynamic != nil && l.dynamic.goKind == reflect.Pointer
}

func fits(t, goType reflect.Type) bool {
	return t == goType || goType.Kind() == reflect.Interface && t.Implements(goType)
}

func mayPointTo(goType, t reflect.Type) bool {
	if goType.Kind() == reflect.Interface {
		return t.PkgPath() != "" && reflect.PointerTo(t).Implements(goType)
	}
	return goType.Kind() == reflect.Pointer && goType.Elem() == t
}
