package value

import (
	"fmt"
	"reflect"
)

// IsEnum reports whether t is an integer with a String method, and is not read as JSON.
func (t *Type) IsEnum() bool {
	return t != nil && t.reading != JSON && (t.class == intClass || t.class == uintClass) && implements[fmt.Stringer](t.goType)
}

// EnumName returns what the String method of t makes of a number, if t [Type.IsEnum] and that succeeds.
func (t *Type) EnumName(number Value) (name string, ok bool) {
	if !t.IsEnum() || number.Kind() != Number {
		return "", false
	}
	held := reflect.New(t.goType)
	if !t.setScalar(held.Elem(), number) {
		return "", false
	}
	defer catch(new(error)) // a table of names may be too short
	stringer, _ := held.Interface().(fmt.Stringer)
	name = stringer.String()
	return name, name != ""
}
