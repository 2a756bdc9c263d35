package condition

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// The readers take an absent or null value as zero, and report false for one
// that is there but of no use.

var (
	timeType   = reflect.TypeFor[time.Time]()
	numberType = reflect.TypeFor[json.Number]()
)

func isText(v reflect.Value) bool  { return v.Kind() == reflect.String }
func isCount(v reflect.Value) bool { return v.CanInt() || v.CanUint() }
func isTime(v reflect.Value) bool  { return isText(v) || innerTime(v).IsValid() }

// innerTime returns the time.Time that v is or wraps, as metav1.Time and
// Knative's VolatileTime do.
func innerTime(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Struct && v.CanInterface() {
		if v.Type() == timeType {
			return v
		}
		if v.NumField() != 1 {
			break
		}
		v = v.Field(0)
	}
	return reflect.Value{}
}

// describe names the type of v for an error, and its value if that is short.
func describe(v reflect.Value) string {
	switch v = indirect(v); {
	case isText(v):
		return fmt.Sprintf("the %v %.40q", v.Type(), v.String())
	case isCount(v) || v.CanFloat():
		return fmt.Sprintf("the %v %v", v.Type(), v)
	}
	return v.Type().String()
}

func readText(v reflect.Value) (string, bool) {
	if v = indirect(v); isText(v) {
		return v.String(), true
	}
	return "", !v.IsValid()
}

func readCount(v reflect.Value) (int64, bool) {
	var n int64
	ok := true
	switch v = indirect(v); {
	case !v.IsValid():
	case v.CanInt():
		n = v.Int()
	case v.CanUint():
		n, ok = int64(v.Uint()), v.Uint() <= math.MaxInt64
	case v.CanFloat():
		f := v.Float()
		n, ok = int64(f), f == math.Trunc(f) && math.Abs(f) < math.MaxInt64
	case v.Type() == numberType:
		var err error
		n, err = strconv.ParseInt(v.String(), 10, 64)
		ok = err == nil
	default:
		ok = false
	}
	if !ok || n < 0 {
		return 0, false
	}
	return n, true
}

func readTime(v reflect.Value) (time.Time, bool) {
	var t time.Time
	v = indirect(v)
	switch inner := innerTime(v); {
	case !v.IsValid():
		return t, true
	case isText(v):
		t, _ = time.Parse(time.RFC3339, v.String()) // It is zero on an error.
	case inner.CanAddr():
		// By address, because putting the time itself in an interface allocates.
		if p, ok := inner.Addr().Interface().(*time.Time); ok {
			t = *p
		}
	case inner.IsValid():
		t, _ = inner.Interface().(time.Time)
	}
	if t = asStored(t); !validTime(t) {
		return time.Time{}, false
	}
	return t, true
}

func setText(object reflect.Value, name, s string) error {
	return setMember(object, name, s, func(v reflect.Value) bool {
		if isText(v) {
			v.SetString(s)
		}
		return isText(v)
	})
}

// setCount leaves a zero out of a decoded object, as omitempty would.
func setCount(object reflect.Value, name string, n int64) error {
	var decoded any
	if n != 0 {
		decoded = n
	}
	return setMember(object, name, decoded, func(v reflect.Value) bool {
		switch {
		case v.CanInt() && !v.OverflowInt(n):
			v.SetInt(n)
		case v.CanUint() && !v.OverflowUint(uint64(n)):
			v.SetUint(uint64(n))
		default:
			return false
		}
		return true
	})
}

func setTime(object reflect.Value, name string, t time.Time) error {
	text := t.Format(time.RFC3339)
	return setMember(object, name, text, func(v reflect.Value) bool {
		switch inner := innerTime(v); {
		case isText(v):
			v.SetString(text)
		case inner.IsValid():
			inner.Set(reflect.ValueOf(t))
		default:
			return false
		}
		return true
	})
}

// setMember stores decoded if the member can hold any value, and otherwise lets
// typed store it, which reports whether it could.
func setMember(object reflect.Value, name string, decoded any, typed func(reflect.Value) bool) error {
	return editMember(object, name, func(v reflect.Value) error {
		if v.Kind() == reflect.Interface && v.NumMethod() == 0 {
			v.Set(reflect.ValueOf(&decoded).Elem())
			return nil
		}
		if v.Kind() == reflect.Pointer {
			v.SetZero() // Start afresh: what it points to may be shared.
		}
		return edit(v, func(v reflect.Value) error {
			if !typed(v) {
				return fmt.Errorf("%s: %v cannot hold %v", name, v.Type(), decoded)
			}
			return nil
		})
	})
}
