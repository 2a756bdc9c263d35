package crd

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// keepDistinctions makes a frozen type tell null and [] from absence wherever the current one does: in a
// map whose values have a default, or where only the storage version has one. The defaults stay out of the hash.
func keepDistinctions(frozen, current *schema.Type) {
	if frozen == nil || current == nil {
		return
	}
	for name, f := range frozen.Fields {
		keepFieldDistinctions(f, current.Field(name))
	}
	keepFieldDistinctions(frozen.Elem, current.Elem)
	if frozen.Kind == schema.Object && frozen.Elem != nil && current.Elem.Has(schema.NullIsZero) {
		frozen.Elem.Flags |= schema.KeepNull // stored as the default, and so no absent key
	}
}

func keepFieldDistinctions(frozen, current *schema.Field) {
	if frozen != nil && current != nil {
		frozen.Flags |= current.Flags & (schema.KeepNull | schema.KeepEmptyList)
		keepDistinctions(frozen.Type, current.Type)
	}
}

// throughStorage returns the schema of what is left of a value that is written and read by one version, and stored
// as another, with no conversion but of its apiVersion. Both versions prune it, and then the stored one gives it defaults.
func throughStorage(served, stored value.Value) value.Value {
	if served.Get("default").Kind() == value.Null {
		served = served.With(stored.Get("default"), "default")
	}
	if !stored.Get("nullable").Bool() {
		served = served.With(value.Value{}, "nullable")
	}
	if isFree(served) {
		served = served.With(stored.Get("type"), "type")
	}
	switch served.Get("type").Text() {
	case "array":
		if a, b := items(served), items(stored); a.Kind() == value.Object && b.Kind() == value.Object {
			return served.With(throughStorage(a, b), "items").With(value.Value{}, preserveUnknownFields)
		}
	case "object":
		return objectThroughStorage(served, stored)
	}
	return served
}

func objectThroughStorage(served, stored value.Value) value.Value {
	var properties value.Members
	for _, m := range stored.Get("properties").Members(served.Get("properties").Members(nil)) {
		if a, b := property(served, m.Name), property(stored, m.Name); a.Kind() == value.Object && b.Kind() == value.Object {
			if _, done := properties.Find(m.Name); !done {
				properties = properties.Set(m.Name, throughStorage(a, b))
			}
		}
	}
	result := served.With(value.Value{}.WithMembers(properties), "properties")
	switch a, b := others(served), others(stored); {
	case a.Kind() != value.Object:
	case b.Kind() != value.Object:
		result = result.With(value.Value{}, "additionalProperties").With(value.Value{}, preserveUnknownFields)
	case served.Get("additionalProperties").Kind() == value.Object || stored.Get("additionalProperties").Kind() == value.Object:
		result = result.With(throughStorage(a, b), "additionalProperties")
	case stored.Get("additionalProperties").Bool():
		result = result.With(value.Of(true), "additionalProperties")
	}
	return result
}

// free returns the schema that keeps any value as it is.
func free() value.Value {
	return value.Of(map[string]any{preserveUnknownFields: true, "nullable": true})
}

func isFree(s value.Value) bool { return s.Get(preserveUnknownFields).Bool() && s.Get("type").IsZero() }

// property returns the schema of a member, or null if the server prunes it.
func property(s value.Value, name string) value.Value {
	if declared := s.Get("properties", name); declared.Kind() == value.Object {
		return declared
	}
	return others(s)
}

// others returns the schema of the members that are not declared, or null if the server prunes them.
func others(s value.Value) value.Value {
	switch more := s.Get("additionalProperties"); {
	case more.Kind() == value.Object:
		return more
	case more.Bool():
		return value.Of(map[string]any{"nullable": true})
	case s.Get(preserveUnknownFields).Bool():
		return free()
	}
	return value.Value{}
}

// items returns the schema of a list's items, which keep unknown fields if the list does.
func items(s value.Value) value.Value {
	switch declared := s.Get("items"); {
	case !s.Get(preserveUnknownFields).Bool():
		return declared
	case declared.Kind() == value.Object:
		return declared.With(value.Of(true), preserveUnknownFields)
	}
	return free()
}
