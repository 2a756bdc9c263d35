// Package crd reads what a CustomResourceDefinition says about its objects.
package crd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Read reads an apiextensions.k8s.io/v1 definition, and keeps no reference to it.
func Read(definition value.Value) (*schema.CRD, error) {
	if kind := definition.Kind(); kind != value.Object {
		if err := definition.Err(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the definition is %v; pass a typed, unstructured or decoded CustomResourceDefinition", kind)
	}
	plain, err := definition.Plain()
	if err != nil {
		return nil, err
	}
	var failure error
	root := cursor{Value: value.Of(plain), failure: &failure}
	for _, want := range [][2]string{{"kind", "CustomResourceDefinition"}, {"apiVersion", "apiextensions.k8s.io/v1"}} {
		if got := root.get(want[0], value.String); got.Text() != "" && got.Text() != want[1] {
			got.fail("is %q, not %s", got.Text(), want[1])
		}
	}
	crd := readSpec(root.need("spec", value.Object))
	return crd, failure
}

// cursor is a place in a definition. It records the first thing that is wrong.
type cursor struct {
	value.Value
	place   path.Place
	failure *error
}

func (c cursor) fail(format string, args ...any) {
	if *c.failure == nil {
		*c.failure = errors.New(c.place.String() + ": " + fmt.Sprintf(format, args...))
	}
}

func (c cursor) expect(kind value.Kind) cursor {
	if got := c.Kind(); got != kind && got != value.Null {
		c.fail("is %v, not %v", got, kind)
		c.Value = value.Value{}
	}
	return c
}

func (c cursor) member(name string) cursor {
	return cursor{c.Get(name), c.place.Member(name), c.failure}
}

func (c cursor) get(name string, kind value.Kind) cursor { return c.member(name).expect(kind) }

func (c cursor) need(name string, kind value.Kind) cursor {
	child := c.get(name, kind)
	if child.IsZero() {
		child.fail("is missing")
	}
	return child
}

func (c cursor) items(kind value.Kind) []cursor {
	items := make([]cursor, c.Len())
	for i := range items {
		items[i] = cursor{c.Index(i), c.place.Index(i), c.failure}.expect(kind)
	}
	return items
}

// choice returns a member that must be absent or one of allowed.
func (c cursor) choice(name string, allowed ...string) string {
	child := c.get(name, value.String)
	if text := child.Text(); text != "" && !slices.Contains(allowed, text) {
		child.fail("%q is none of %s", text, strings.Join(allowed, ", "))
	}
	return child.Text()
}

func readSpec(spec cursor) *schema.CRD {
	crd := &schema.CRD{
		Group:    spec.need("group", value.String).Text(),
		Kind:     spec.need("names", value.Object).need("kind", value.String).Text(),
		Versions: map[string]*schema.Type{},
	}
	cluster := spec.choice("scope", "Namespaced", "Cluster") == "Cluster"
	prunes := !spec.get("preserveUnknownFields", value.Bool).Bool()
	versions := spec.need("versions", value.List).items(value.Object)
	apiVersions := make([]string, len(versions))
	for i, version := range versions {
		name := version.need("name", value.String).Text()
		apiVersions[i] = crd.Group + "/" + name
		if crd.Storage == "" || version.get("storage", value.Bool).Bool() {
			crd.Storage = name
		}
		root := version.need("schema", value.Object).need("openAPIV3Schema", value.Object)
		t := readObject(root, prunes)
		addTypeAndMetadata(t)
		t.Resource = &schema.Resource{
			APIVersion:   apiVersions[i],
			Kind:         crd.Kind,
			Cluster:      cluster,
			Custom:       true,
			Versions:     apiVersions,
			WritesStatus: version.get("subresources", value.Object).Get("status").Kind() == value.Null,
		}
		crd.Versions[name] = t
	}
	return crd
}

// addTypeAndMetadata declares the members that the server never prunes from a resource.
func addTypeAndMetadata(t *schema.Type) {
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		t.Fields[name] = &schema.Field{}
	}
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
	// The server defaults neither [] nor a null that is allowed.
	if f.Default.Kind() != value.Null && (f.Default.Kind() != value.List || f.Default.Len() > 0) {
		f.Flags |= schema.KeepEmptyList
		if f.Has(schema.Nullable) {
			f.Flags |= schema.KeepNull
		}
	}
	if !f.Has(schema.Atomic) && isDefaultedAsWhole(f) {
		f.Flags |= schema.DefaultedAsWhole
	}
	for _, validation := range s.get("x-kubernetes-validations", value.List).items(value.Object) {
		rule := strings.Join(strings.Fields(validation.get("rule", value.String).Text()), "")
		if rule == "self==oldSelf" || rule == "oldSelf==self" {
			f.Flags |= schema.Immutable
		}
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

func preserves(s cursor) bool {
	return s.get("x-kubernetes-preserve-unknown-fields", value.Bool).Bool()
}

func readList(s cursor, prunes bool) *schema.Type {
	t := &schema.Type{Kind: schema.List, Elem: readField(s.get("items", value.Object), prunes)}
	if preserves(s) && t.Elem.Type != nil {
		t.Elem.Type.Closed = false
	}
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
		t.Closed = false
	case more.Kind() != value.Bool && more.Kind() != value.Null:
		t.Elem = readField(more.expect(value.Object), prunes)
		// A key that is present is a value, and one that is absent has no default.
		t.Elem.Flags |= schema.KeepEmptyList
		t.Elem.Default = value.Value{}
	}
	if s.get("x-kubernetes-embedded-resource", value.Bool).Bool() {
		addTypeAndMetadata(t)
	}
	return t
}
