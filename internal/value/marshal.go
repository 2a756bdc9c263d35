package value

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/steady/steady/internal/printable"
)

// addressOf returns a pointer to rv, or to a copy of it.
func addressOf(rv reflect.Value) reflect.Value {
	if rv.CanAddr() {
		return rv.Addr()
	}
	p := reflect.New(rv.Type())
	p.Elem().Set(rv)
	return p
}

// marshal runs the marshaler of v, which must have one.
func (v Value) marshal() Value {
	raw, isJSON, err := v.runMarshaler()
	var out any
	switch {
	case err != nil:
	case isJSON:
		out, err = Decode(raw)
	case v.t.IsError():
		return v.withErrorParts(string(raw))
	default:
		out = string(raw)
	}
	if err != nil {
		return invalid(&MarshalError{v.t.goType, err})
	}
	// A time in UTC keeps its spelling: Kubernetes' MicroTime reads back no other.
	if text, ok := out.(string); ok && v.t.instant && !strings.HasSuffix(text, "Z") {
		out = InUTC(text)
	}
	return Of(out)
}

func (v Value) runMarshaler() (raw []byte, isJSON bool, err error) {
	if v.t.leaf != nil {
		text, err := v.t.leaf.read(v.rv)
		return []byte(text), false, err
	}
	defer catch(&err)
	switch m := addressOf(v.rv).Interface().(type) {
	case json.Marshaler:
		raw, err = m.MarshalJSON()
		return raw, true, err
	case encoding.TextMarshaler:
		raw, err = m.MarshalText()
	}
	return raw, false, err
}

// catch turns a panic in a method of the caller's type into an error. It must be deferred.
func catch(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("panic: %v", r)
	}
}

// MarshalError is the failure of a type's own marshaler. Err may quote the value.
type MarshalError struct {
	Type reflect.Type
	Err  error
}

func (e *MarshalError) Error() string {
	const limit = 300
	return fmt.Sprintf("marshaling %v: %s", e.Type, printable.Line(e.Err.Error(), limit))
}

func (e *MarshalError) Unwrap() error { return e.Err }

// InUTC spells an RFC 3339 time in the one way that its instant has. Other text is returned as it is.
func InUTC(text string) string {
	if len(text) == len("2006-01-02T15:04:05Z") && text[len(text)-1] == 'Z' {
		return text
	}
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return text
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// MarshaledJSON returns what v's own MarshalJSON writes, if it has one that succeeds. The caller must not modify it.
func (v Value) MarshaledJSON() (text []byte, ok bool) {
	if !v.t.IsMarshaler() {
		return nil, false
	}
	text, isJSON, err := v.runMarshaler()
	return text, isJSON && err == nil
}
