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
	if v = v.origin(); !v.t.IsMarshaler() || v.t.leaf != nil && v.t.leaf != &errorLeaf {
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
	return t != nil && (t.marshals || t.secret || t.class == marshalerClass && (t.secrecy != 0 || t.leaf != nil))
}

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

// Hides reports whether v's Go type, or that of its model, makes the member called name a secret.
func (v Value) Hides(name string) bool {
	if v.ModelHides(name) {
		return true
	}
	isData := name == "data" || name == "stringData"
	switch t := v.Type(); {
	case t.IsMarshaler():
		found := v.Secrecy()
		return found&SecretField != 0 || found != 0 && isData
	case isData && t.Field("stringData") != nil:
		return true
	default:
		return t.Field(name) != nil && t.Field(name).Tag.Secret
	}
}

// AsSecret returns a scalar that is [Type.IsSecret], for one that has lost the Go type that made it so.
func (v Value) AsSecret() Value {
	if v.t == nil {
		return v
	}
	marked := *v.t
	marked.secret = true
	return Value{v.rv, &marked}
}

// IsSecret reports whether t is that of a value from [Value.AsSecret].
func (t *Type) IsSecret() bool { return t != nil && t.secret }

// MaskedLike returns a built object that also [Value.Hides] what model does.
// So a prediction keeps the secrets of desired, without its Go types.
func (v Value) MaskedLike(model Value) Value {
	if v.t != &builtObjectType || !model.mayHide() {
		return v
	}
	b := *v.built()
	b.model = model
	return Value{reflect.ValueOf(&b), v.t}
}

func (v Value) mayHide() bool {
	t := v.Type()
	if t.IsMarshaler() {
		return v.Secrecy() != 0
	}
	return v.model().t != nil || t.IsStruct() && t.secrecy&^anInterface != 0
}

// ModelHides reports whether v was masked like a value that hides the member called name.
func (v Value) ModelHides(name string) bool { return v.t == &builtObjectType && v.modelHides(name) }

func (v Value) modelHides(name string) bool { return v.model().t != nil && v.model().Hides(name) }

func (v Value) model() Value {
	if v.t == &builtObjectType {
		return v.built().model
	}
	return Value{}
}

// ResolveMasked is like [Value.Resolve], but keeps the secrets of the Go value behind a marshaler.
func (v Value) ResolveMasked() Value {
	if v.Secrecy() != 0 {
		if masked, err := v.Untyped(); err == nil {
			return masked
		}
	}
	return v.Resolve()
}

// Untyped is like [Value.Plain], but the objects in the copy are masked like their originals.
func (v Value) Untyped() (Value, error) {
	plain, err := v.Plain()
	if err != nil {
		return Value{}, err
	}
	masked, _ := Of(plain).maskedThroughout(v)
	return masked, nil
}

// maskedThroughout rebuilds only the objects and lists that lead to a secret, and reports whether there are any.
func (v Value) maskedThroughout(model Value) (_ Value, masked bool) {
	switch t := model.Type(); {
	case t.IsSecret(), model.Secrecy()&SecretField != 0:
		return v.secretThroughout().MaskedLike(model), true
	case t != nil && t.secrecy == 0:
		return v, false
	}
	originals := model.Items()
	for _, m := range model.Members(nil) {
		originals = append(originals, m.Value)
	}
	items, members := v.Items(), v.Members(nil)
	for i, original := range originals {
		var below bool
		if i < len(members) {
			members[i].Value, below = members[i].Value.maskedThroughout(original)
		} else if i < len(items) {
			items[i], below = items[i].maskedThroughout(original)
		}
		masked = masked || below
	}
	switch {
	case v.Kind() == Object && (masked || model.mayHide()):
		return v.WithMembers(members).MaskedLike(model), true
	case masked:
		return v.WithItems(items), true
	}
	return v, false
}

func (v Value) secretThroughout() Value {
	switch v.Kind() {
	case Object:
		members := v.Members(nil)
		for i := range members {
			members[i].Value = members[i].Value.secretThroughout()
		}
		return v.WithMembers(members)
	case List:
		items := v.Items()
		for i := range items {
			items[i] = items[i].secretThroughout()
		}
		return v.WithItems(items)
	default:
		return v.AsSecret()
	}
}
