package value

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
)

// leaf reads a Go type as one string, where its fields would mislead or there are none.
// A plan with a leaf has marshalerClass, so [Value.Resolve] gives that string.
type leaf struct {
	text func(reflect.Value) string
	copy func(dst, src reflect.Value) // nil if assignment will do
}

var (
	// printedLeaf serves complex numbers, NaN and infinities.
	printedLeaf = leaf{text: func(rv reflect.Value) string {
		if rv.CanComplex() {
			return fmt.Sprint(rv.Complex() + 0) // adding zero turns -0 into 0
		}
		return fmt.Sprint(rv.Float())
	}}
	identityLeaf = leaf{text: func(rv reflect.Value) string {
		return fmt.Sprintf("%v at %#x", rv.Type(), rv.Pointer())
	}}
	funcLeaf = leaf{text: func(rv reflect.Value) string {
		return fmt.Sprintf("func %s at %#x", runtime.FuncForPC(rv.Pointer()).Name(), closureOf(rv))
	}}
	// bytesLeaf serves an array of bytes with a marshaler, such as a UUID, which AnyOrder must not sort.
	bytesLeaf = leaf{text: func(rv reflect.Value) string {
		return hex.EncodeToString(addressOf(rv).Elem().Bytes())
	}}
	timeLeaf = leaf{text: func(rv reflect.Value) string {
		if rv.NumField() == 1 {
			rv = rv.Field(0)
		}
		return pointerTo[time.Time](rv.Convert(timeType)).UTC().Format(time.RFC3339Nano)
	}}
)

var timeType = reflect.TypeFor[time.Time]()

// leaves lists the types of the standard library whose fields hold caches, or point back at themselves.
var leaves = map[reflect.Type]*leaf{
	reflect.TypeFor[*time.Location](): {text: func(rv reflect.Value) string {
		zone := pointerTo[time.Location](rv.Elem())
		return zone.String() + time.Unix(0, 0).In(zone).Format(" -07:00:00")
	}},
	reflect.TypeOf(timeType): {text: func(rv reflect.Value) string { // what a reflect.Type holds
		return fmt.Sprintf("%v at %#x", rv.Interface(), rv.Pointer())
	}},
	reflect.TypeFor[big.Float](): {
		text: func(rv reflect.Value) string {
			if f, accuracy := pointerTo[big.Float](rv).Float64(); accuracy == big.Exact {
				return fmt.Sprint(f)
			}
			return pointerTo[big.Float](rv).Text('p', 0)
		},
		copy: func(dst, src reflect.Value) { pointerTo[big.Float](dst).Copy(pointerTo[big.Float](src)) },
	},
	reflect.TypeFor[strings.Builder](): {
		text: func(rv reflect.Value) string { return pointerTo[strings.Builder](rv).String() },
		copy: func(dst, src reflect.Value) {
			pointerTo[strings.Builder](dst).WriteString(pointerTo[strings.Builder](src).String())
		},
	},
}

func pointerTo[T any](rv reflect.Value) *T {
	p, _ := addressOf(rv).Interface().(*T)
	return p
}

func leafOf(t reflect.Type) *leaf {
	switch kind := t.Kind(); {
	case kind == reflect.Func:
		return &funcLeaf
	case kind == reflect.Chan, kind == reflect.UnsafePointer, isHandle(t):
		return &identityLeaf
	case kind == reflect.Complex64, kind == reflect.Complex128:
		return &printedLeaf
	case kind == reflect.Array && t.Elem().Kind() == reflect.Uint8 && marshals(t):
		return &bytesLeaf
	case isTime(t):
		return &timeLeaf
	}
	return leaves[t]
}

// isHandle reports whether t points at something of the runtime's or the system's, which a copy would break.
func isHandle(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		return false
	}
	name := t.Elem().PkgPath() + "." + t.Elem().Name()
	return slices.Contains([]string{"os.File", "time.Timer", "time.Ticker", "internal/abi.Type", "runtime.Func"}, name)
}

// isTime reports whether t is time.Time, a type defined as that, or a struct that embeds nothing else, as metav1.Time does.
func isTime(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	if t.NumField() == 1 {
		f := t.Field(0)
		return f.Anonymous && f.Type == timeType && f.Tag.Get("steady") == ""
	}
	return t.ConvertibleTo(timeType)
}

// read returns the string that rv stands for.
func (l *leaf) read(rv reflect.Value) (text string, err error) {
	defer catch(&err)
	return l.text(rv), nil
}

func (l *leaf) same(a, b reflect.Value) bool {
	if l == &timeLeaf && a.Equal(b) {
		return true
	}
	if isNil(a) || isNil(b) {
		return isNil(a) == isNil(b)
	}
	x, errX := l.read(unlock(a))
	y, errY := l.read(unlock(b))
	return x == y && errX == nil && errY == nil
}

// isNil reports whether rv is a nil that leaves a leaf nothing to read.
func isNil(rv reflect.Value) bool {
	switch rv.Kind() {
	case reflect.Func, reflect.Chan, reflect.Pointer, reflect.UnsafePointer:
		return rv.IsNil()
	default:
		return false
	}
}

// IsIdentity reports whether t is compared by its address, as functions and channels are.
func (t *Type) IsIdentity() bool { return t != nil && (t.leaf == &funcLeaf || t.leaf == &identityLeaf) }

// IsDuration reports whether t is time.Duration, and is not read as JSON.
func (t *Type) IsDuration() bool {
	return t != nil && t.reading != JSON && t.goType == reflect.TypeFor[time.Duration]()
}
