package predict

import (
	"reflect"
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// omitsZeros reports whether live is a custom resource that a server has stored and a Go struct holds.
// The server has filled every default, so a field that has one and is absent is a zero that omitempty hides.
func omitsZeros(live value.Value, t *schema.Type) bool {
	hasCRD := isCustom(t) && len(t.Fields) > 0
	return hasCRD && live.Type().Concrete().IsStruct() && live.Get("metadata", "uid").Text() != ""
}

// withZeros returns x, which a Go value of type held holds, with the zeros that [omitsZeros] speaks of.
func withZeros(x value.Value, t *schema.Type, held *value.Type) value.Value {
	x, _ = fillOmitted(x, t, held, omittedZero)
	return x
}

// withDefaults returns x with the default of each absent field that [withZeros] would take for a zero.
func withDefaults(x value.Value, t *schema.Type, held *value.Type) value.Value {
	x, _ = fillOmitted(x, t, held, func(f *schema.Field, in *value.Field) (value.Value, bool) {
		_, ambiguous := omittedZero(f, in)
		return f.Default, ambiguous
	})
	return x
}

// omittedZero returns the stored value that a Go field shows as absent, if there can be one.
func omittedZero(f *schema.Field, in *value.Field) (zero value.Value, exists bool) {
	if f.Default.Kind() == value.Null || !in.CanVanish() {
		return value.Value{}, false
	}
	switch goType := in.Type.Go(); {
	case goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Interface:
		return value.Value{}, f.Has(schema.KeepNull)
	case in.Type.IsBytes():
		return value.Of(""), true
	case goType.Kind() == reflect.Slice:
		return value.EmptyList(), true
	case goType.Kind() == reflect.Map:
		return value.EmptyObject(), true
	default:
		zero = value.Of(reflect.Zero(goType).Interface())
		return zero, zero.Kind() != value.Null || f.Has(schema.KeepNull)
	}
}

// filler returns the value for an absent member, if it is to have one.
type filler func(*schema.Field, *value.Field) (value.Value, bool)

// fillOmitted goes no deeper than the schema, which is finite.
func fillOmitted(x value.Value, t *schema.Type, held *value.Type, fill filler) (filled value.Value, changed bool) {
	if held = held.Concrete(); t == nil || held == nil {
		return x, false
	}
	if x.Kind() == value.Object {
		return fillMembers(x, t, held, fill)
	}
	if x.Kind() != value.List || t.Elem == nil {
		return x, false
	}
	items := slices.Clone(x.Items())
	for i := range items {
		var differs bool
		items[i], differs = fillOmitted(items[i], t.Elem.Type, held.Elem(), fill)
		changed = changed || differs
	}
	if !changed {
		return x, false
	}
	return x.WithItems(items), true
}

func fillMembers(x value.Value, t *schema.Type, held *value.Type, fill filler) (filled value.Value, changed bool) {
	members := x.Members(nil)
	for i, fields := 0, held.Fields(); i < len(fields); i++ {
		in := &fields[i]
		if _, present := members.Find(in.Name); !present && t.Fields[in.Name] != nil {
			if v, ok := fill(t.Fields[in.Name], in); ok {
				members, changed = members.Set(in.Name, v), true
			}
		}
	}
	for i, m := range members {
		below := held.Elem()
		if in := held.Field(m.Name); in != nil {
			below = in.Type
		}
		if f := t.Field(m.Name); f != nil {
			var differs bool
			members[i].Value, differs = fillOmitted(m.Value, f.Type, below, fill)
			changed = changed || differs
		}
	}
	if !changed {
		return x, false
	}
	return x.WithMembers(members), true
}
