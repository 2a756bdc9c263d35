package value

import "reflect"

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
