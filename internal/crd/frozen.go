package crd

import (
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// addTypeAndMetadata declares the members that the server never prunes from a resource.
func addTypeAndMetadata(t *schema.Type) {
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		t.Fields[name] = &schema.Field{}
	}
}

func isTypeOrMetadata(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

func readField(s cursor, prunes bool) *schema.Field {
	f := &schema.Field{Default: s.Get("default")}
	kind := s.choice("type", "object", "array", "string", "integer", "number", "boolean")
	switch {
	case kind == "array":
		f.Type = readList(s, prunes)
		if f.Type.Order != schema.Unordered {
			f.Flags |= schema.Atomic
		}
	case kind == "object" || s.Get("properties").Kind() != value.Null:
		f.Type = readObject(s, prunes)
		if s.choice("x-kubernetes-map-type", "atomic", "granular") == "atomic" {
			f.Flags |= schema.Atomic
		}
	default:
		f.Type = readScalar(s)
	}
	if s.get("nullable", value.Bool).Bool() {
		f.Flags |= schema.Nullable
	}
	isAnyJSON := f.Type == nil && kind == "" && preserves(s) && !s.get("x-kubernetes-int-or-string", value.Bool).Bool()
	if isAnyJSON {
		f.Type = &schema.Type{Preserves: true}
	}
	// The server defaults neither [] nor a null that is allowed.
	if isAnyJSON || f.Default.Kind() != value.Null && (f.Default.Kind() != value.List || f.Default.Len() > 0) {
		f.Flags |= schema.KeepEmptyList
		if f.Has(schema.Nullable) {
			f.Flags |= schema.KeepNull
		}
	}
	if !f.Has(schema.Atomic) && isDefaultedAsWhole(f) {
		f.Flags |= schema.DefaultedAsWhole
	}
	return f
}

func isDefaultedAsWhole(f *schema.Field) bool {
	if f.Type == nil {
		return false
	}
	for _, member := range f.Type.Fields {
		if member.Has(schema.DefaultedAsWhole) {
			return true
		}
	}
	return f.Type.Elem.Has(schema.DefaultedAsWhole) || f.Default.Len() > 0 || len(f.Default.Members(nil)) > 0
}

func readScalar(s cursor) *schema.Type {
	switch s.get("format", value.String).Text() {
	case "duration":
		return &schema.Type{Kind: schema.Duration}
	case "date-time":
		return &schema.Type{Kind: schema.Time}
	case "byte":
		return &schema.Type{Kind: schema.Bytes}
	}
	// A CRD marks a quantity only by the pattern that controller-gen gives it.
	if pattern := s.get("pattern", value.String).Text(); strings.Contains(pattern, "[KMGTPE]i") && strings.Contains(pattern, "[numkMGTPE]") {
		return &schema.Type{Kind: schema.Quantity}
	}
	return nil
}

const preserveUnknownFields = "x-kubernetes-preserve-unknown-fields"

func preserves(s cursor) bool { return s.get(preserveUnknownFields, value.Bool).Bool() }

func isEmbedded(s cursor) bool { return s.get("x-kubernetes-embedded-resource", value.Bool).Bool() }

// itemSchema returns the schema of a list's items, which keep unknown fields if the list does.
func itemSchema(list cursor) cursor {
	items := list.get("items", value.Object)
	if preserves(list) {
		items.Value = items.With(value.Of(true), preserveUnknownFields)
	}
	return items
}

func readList(s cursor, prunes bool) *schema.Type {
	t := &schema.Type{Kind: schema.List, Elem: readField(itemSchema(s), prunes)}
	switch s.choice("x-kubernetes-list-type", "atomic", "set", "map") {
	case "atomic":
		t.Order = schema.Ordered
	case "set":
		t.Order = schema.Unordered
	case "map":
		t.Order = schema.Unordered
		for _, key := range s.need("x-kubernetes-list-map-keys", value.List).items(value.String) {
			if t.Elem.Type.Field(key.Text()) == nil {
				key.fail("%q is not a property of the items", key.Text())
			}
			t.Keys = append(t.Keys, key.Text())
		}
	}
	return t
}

func readObject(s cursor, prunes bool) *schema.Type {
	t := &schema.Type{Kind: schema.Object, Fields: map[string]*schema.Field{}, Closed: prunes && !preserves(s)}
	properties := s.get("properties", value.Object)
	for _, m := range properties.Members(nil) {
		t.Fields[m.Name] = readField(properties.get(m.Name, value.Object), prunes)
		kube.KeepPodOrder(m.Name, t.Fields[m.Name].Type)
	}
	switch more := s.member("additionalProperties"); {
	case more.Bool():
		if t.Closed = false; prunes {
			t.Elem = &schema.Field{Flags: schema.Nullable | schema.KeepNull | schema.KeepEmptyList}
		}
	case more.Kind() != value.Bool && more.Kind() != value.Null:
		t.Elem = readField(more.expect(value.Object), prunes)
		// A key that is present is a value, and one that is absent has no default.
		t.Elem.Flags |= schema.KeepEmptyList
		t.Elem.Default = value.Value{}
	}
	t.Preserves = !t.Closed
	if isEmbedded(s) {
		addTypeAndMetadata(t)
	}
	return t
}
