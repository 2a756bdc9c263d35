package value

import "reflect"

// built is an object or list that was put together from other values. It
// remembers the value that it stands in for, whose Go type [Build] restores.
type built struct {
	origin  Value
	model   Value // whose secrets it has too: see [Value.MaskedLike]
	members Members
	items   []Value
	link    bool // see [Value.Link]
}

var emptyObject, emptyList built

// EmptyObject returns {}.
func EmptyObject() Value { return Value{reflect.ValueOf(&emptyObject), &builtObjectType} }

// EmptyList returns [].
func EmptyList() Value { return Value{reflect.ValueOf(&emptyList), &builtListType} }

// EmptyIfNil returns {} for a nil map and [] for a nil slice, with their Go types, and any other value as it is.
func (v Value) EmptyIfNil() Value {
	if v.t == nil || v.t.class != nilClass || v.t.goType == nil {
		return v
	}
	origin := Value{v.rv, v.t.reading.TypeOf(v.t.goType)}
	switch origin.t.kind {
	case Object:
		return origin.WithMembers(nil)
	case List:
		return origin.WithItems(nil)
	default:
		return v
	}
}

// WithMembers returns an object that stands in for v. It keeps members.
func (v Value) WithMembers(members Members) Value {
	return Value{reflect.ValueOf(&built{origin: v.origin(), model: v.model(), members: members}), &builtObjectType}
}

// WithItems returns a list that stands in for v. It keeps items.
func (v Value) WithItems(items []Value) Value {
	return Value{reflect.ValueOf(&built{origin: v.origin(), items: items}), &builtListType}
}

// With returns v with x at the end of a chain of member names. Null removes the member.
func (v Value) With(x Value, names ...string) Value {
	if len(names) == 0 {
		return x
	}
	members := v.Members(nil)
	if x = members.Get(names[0]).With(x, names[1:]...); x.t == nil {
		if _, ok := members.Find(names[0]); !ok {
			return v
		}
		return v.WithMembers(members.Delete(names[0]))
	}
	return v.WithMembers(members.Set(names[0], x))
}

func (v Value) built() *built {
	b, _ := v.rv.Interface().(*built)
	return b
}

func (v Value) origin() Value {
	if v.t != nil && v.t.class == builtClass {
		return v.built().origin
	}
	return v
}
