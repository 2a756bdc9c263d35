package value

import (
	"reflect"
)

// Secrecy says what the Go value behind a marshaler holds, which its JSON no longer shows.
type Secrecy uint8

// What such a value may hold.
const (
	SecretField  Secrecy = 1 << iota // a field that is tagged secret
	SecretObject                     // a Kubernetes Secret, whose JSON may have no kind
	anInterface                      // so that the type cannot tell it all
)

// Secrecy returns what v holds if it has a marshaler, and otherwise zero.
func (v Value) Secrecy() Secrecy {
	if v = v.origin(); !v.t.IsMarshaler() || v.t.leaf != nil && !v.t.IsError() {
		return 0
	}
	t := v.t
	if t.reading != JSON {
		t = TypeOf(t.goType)
	}
	found := t.secrecy
	if found&anInterface != 0 {
		found |= secrecyIn(v.rv, t, map[Address]bool{})
	}
	if found&SecretObject != 0 && !v.wrapsSecret() {
		found |= SecretField // there is no telling where the data ends up
	}
	return found &^ anInterface
}

// wrapsSecret reports whether v is a RawExtension whose Object is a Secret.
func (v Value) wrapsSecret() bool {
	if !isKubernetes(v.t.goType) || v.t.name != "RawExtension" {
		return false
	}
	return Of(v.rv.FieldByName("Object").Interface()).Type().Field("stringData") != nil
}

// MayMask reports whether a value of t may be secret for a reason of its own: see [Value.Secrecy], [Type.Redacts] and [Type.IsSecret].
func (t *Type) MayMask() bool {
	return t != nil && (t.marshals || t.secret || t.class == marshalerClass && (t.secrecy != 0 || t.IsError()))
}

// HoldsSecret reports whether a field that is tagged secret, or a Kubernetes Secret, is a part of t.
func (t *Type) HoldsSecret() bool { return t != nil && t.secrecy&^anInterface != 0 }

// MayHoldInterface reports whether only a value can tell the Go types within t.
func (t *Type) MayHoldInterface() bool { return t == nil || t.secrecy&anInterface != 0 }

// spreadSecrecy gives each new plan the secrecy of all that it reaches. Recursive types take several rounds.
func (p planner) spreadSecrecy() {
	for changed := true; changed; {
		changed = false
		for _, t := range p.made {
			if found := t.secrecyOfParts(); found != t.secrecy {
				t.secrecy, changed = found, true
			}
		}
	}
}

func (t *Type) secrecyOfParts() (found Secrecy) {
	switch {
	case t.goKind == reflect.Interface:
		return anInterface
	case t.Field("stringData") != nil:
		return SecretObject
	case t.elem != nil:
		return t.elem.secrecy
	}
	for _, s := range t.slots {
		if found |= s.t.secrecy; s.secret {
			found |= SecretField
		}
	}
	return found
}

// secrecyIn asks the types that the interfaces in rv hold. It reads only what a
// marshaler is likely to read too, and nothing that a lock may guard.
func secrecyIn(rv reflect.Value, t *Type, seen map[Address]bool) (found Secrecy) {
	if t.locks || t.secrecy&anInterface == 0 {
		return t.secrecy
	}
	if key, ok := (Value{rv, t}).Address(); ok {
		if seen[key] {
			return 0
		}
		seen[key] = true
	}
	switch t.goKind {
	case reflect.Struct:
		for i, s := range t.slots {
			if s.exported || s.promotes || marshals(t.goType) || len(t.fields) == 0 {
				found |= secrecyIn(rv.Field(i), s.t, seen)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range rv.Len() {
			found |= secrecyIn(rv.Index(i), t.elem, seen)
		}
	case reflect.Map:
		for iter := rv.MapRange(); iter.Next(); {
			found |= secrecyIn(iter.Value(), t.elem, seen)
		}
	default:
		if !rv.IsNil() {
			found = secrecyIn(rv.Elem(), TypeOf(rv.Elem().Type()), seen)
		}
	}
	return found | t.secrecy
}
