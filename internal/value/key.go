package value

import (
	"encoding"
	"fmt"
	"hash/maphash"
	"reflect"
	"strconv"
	"strings"
)

// KeyName returns the member name of a map's key.
func (r Reading) KeyName(key reflect.Value) (_ string, err error) {
	defer catch(&err)
	switch {
	case key.Kind() == reflect.String:
		return key.String(), nil
	case r != JSON:
		return goKeyName(key), nil
	}
	if m, ok := key.Interface().(encoding.TextMarshaler); ok {
		if key.Kind() == reflect.Pointer && key.IsNil() {
			return "", nil
		}
		text, err := m.MarshalText()
		return string(text), err
	}
	switch {
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), nil
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), nil
	}
	return "", fmt.Errorf("a nil %v is no key", key.Type())
}

// goKeyName gives keys that differ different names, such as 80, {"a", 1} or, in an interface, int(80).
func goKeyName(key reflect.Value) string {
	if text, ok := key.Interface().(string); ok && !strings.HasSuffix(text, ")") {
		return text
	}
	if key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface || !marshals(key.Type()) {
		return spellKey(addressOf(key).Elem())
	}
	return marshaledKey(key)
}

// marshaledKey returns what a key's marshaler writes, and a digest unless that stands for no other key.
func marshaledKey(key reflect.Value) string {
	if isTime(key.Type()) {
		return timeLeaf.text(key)
	}
	raw, isJSON, err := Value{key, TypeOf(key.Type())}.runMarshaler()
	if back := reflect.New(key.Type()).Elem(); err == nil && unmarshal(back, raw, isJSON) == nil && back.Equal(key) {
		return strings.Trim(string(raw), `"`)
	}
	return strings.Trim(string(raw), `"`) + digest(key)
}

// spellKey writes an addressable key much as Go source would. A pointer is its address, as it is to the map.
func spellKey(key reflect.Value) string {
	var parts []string
	switch key = unlock(key); {
	case key.Kind() == reflect.Interface && key.IsNil():
		return "(nil)"
	case key.Kind() == reflect.Interface:
		return key.Elem().Type().String() + "(" + spellKey(addressOf(key.Elem()).Elem()) + ")"
	case marshals(key.Type()):
		return strconv.Quote(marshaledKey(key))
	case key.Kind() == reflect.Array:
		for i := range key.Len() {
			parts = append(parts, spellKey(key.Index(i)))
		}
	case key.Kind() == reflect.Struct:
		for i, s := range GoFields.TypeOf(key.Type()).slots {
			if s.secret || isMasked(key.Type(), key.Type().Field(i)) {
				parts = append(parts, "***"+digest(unlock(key.Field(i))))
			} else {
				parts = append(parts, spellKey(key.Field(i)))
			}
		}
	default:
		return spellScalar(key)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func spellScalar(key reflect.Value) string {
	switch {
	case key.Kind() == reflect.String:
		return strconv.Quote(key.String())
	case key.Kind() == reflect.Bool:
		return strconv.FormatBool(key.Bool())
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	case key.CanFloat():
		return fmt.Sprint(key.Float() + 0) // adding zero turns -0 into 0
	case key.CanComplex():
		return printedLeaf.text(key)
	}
	return fmt.Sprintf("%#x", key.Pointer())
}

// keySeed is random, so that a digest gives no secret away.
var keySeed = maphash.MakeSeed()

func digest(key reflect.Value) string {
	return fmt.Sprintf("#%x", maphash.Comparable(keySeed, key.Interface()))
}
