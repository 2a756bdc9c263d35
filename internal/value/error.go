package value

import (
	"go/token"
	"reflect"
)

// MessageName is the member that holds the message of an error that has more than that.
const MessageName = "Error"

var errorInterface = reflect.TypeFor[error]()

// errorLeaf reads an error in an interface as its message. [Value.Resolve] adds its [Value.errorParts].
var errorLeaf = leaf{text: func(rv reflect.Value) string {
	err, _ := rv.Interface().(error)
	return err.Error()
}}

// IsError reports whether t is read as an error: by its message and its exported fields.
func (t *Type) IsError() bool { return t != nil && t.leaf == &errorLeaf }

// addsToAnError reports whether t is like struct{ error; Code int }. It is read by its fields, so that the inner error's count too.
func addsToAnError(t reflect.Type) bool {
	var embeds, adds bool
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		isError := f.Anonymous && f.Type.Implements(errorInterface)
		embeds, adds = embeds || isError, adds || !isError && f.IsExported()
	}
	return embeds && adds
}

// withErrorParts returns an error's message, or an object of that and its parts if it has any.
func (v Value) withErrorParts(message string) Value {
	whole, parts := v.errorParts()
	if len(parts) == 0 || whole.t == nil && parts[0].Value.Text() == message {
		return Of(message)
	}
	name := MessageName
	if _, taken := parts.Find(name); taken {
		name += "()"
	}
	return whole.WithMembers(parts.Set(name, Of(message)))
}

// errorParts returns what callers can read of an error without its methods: the exported
// fields of a struct, and else the value itself, as the number of a syscall.Errno is.
func (v Value) errorParts() (whole Value, parts Members) {
	switch whole = at(v.rv, v.t.reading.TypeOf(v.t.goType), 0); {
	case whole.t == nil || whole.t.leaf != nil:
		return Value{}, nil
	case whole.t.class != structClass:
		return Value{}, Members{{Name: "Value", Value: whole}}
	}
	for i := range whole.t.fields {
		f := &whole.t.fields[i]
		if !token.IsExported(f.goName) || f.Tag.Ignore {
			continue
		}
		if rv, ok := f.in(whole.unlockable().rv); ok {
			parts = parts.add(f.Name, f.read(rv), f)
		}
	}
	return whole, parts
}

// Message returns the message of a value whose type [Type.IsError].
func (v Value) Message() string {
	if v = v.origin(); !v.t.IsError() {
		return ""
	}
	text, _ := v.t.leaf.read(v.rv) // the view has met any error
	return text
}

func (t *Type) sameError(a, b reflect.Value, in visit) bool {
	a, b = unlock(a), unlock(b)
	if t.goKind == reflect.Pointer && !in.self && a.Pointer() == b.Pointer() {
		return true
	}
	_, x := Value{a, t}.errorParts()
	_, y := Value{b, t}.errorParts()
	if len(x) != len(y) || t.goKind == reflect.Pointer && in.revisits(a.Pointer()) {
		return false
	}
	for i := range x {
		if x[i].Name != y[i].Name || !same(x[i].Value, y[i].Value, in) {
			return false
		}
	}
	return t.leaf.same(a, b)
}
