package generate

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// Model describes the fields of a kind that both its Go type and the server have. It is immutable.
type Model struct {
	kind       Kind
	root       *node
	namespaced bool
	reachable  map[string]bool
}

// node describes a field, or the items of one.
type node struct {
	name     string       // Type.field; empty for items
	shape    reflect.Kind // Struct, Slice or Map; any other is a leaf
	required bool
	odds     float64 // of being set, as a multiple of an ordinary field's
	nullable bool
	values   []any // to choose from; if there are none, the parts are filled

	fields  map[string]*node
	missing []string // fields of the Go type that this server does not keep
	union   []string // exactly one of these fields is set
	elem    *node
	keys    []string // a map's keys to choose from, or the fields that identify a list's items
}

// NewModel describes a kind as a server serves it. It leaves out
// the fields that the server's release lacks, or that its closed feature gates drop.
func NewModel(kind Kind, resource *apiserver.Resource, closedGates []string) *Model {
	m := &Model{kind: kind, namespaced: resource.Namespaced, reachable: map[string]bool{}}
	var gated []string
	for _, gate := range closedGates {
		gated = append(gated, hints.Gated[gate]...)
	}
	m.root = describer{m, resource.Schemas, gated}.describe(kind.goType, resource.Schema, nil)
	return m
}

type describer struct {
	*Model
	schemas map[string]*spec.Schema
	gated   []string
}

// describe takes the values that values.yaml has for the field. Those that do not fit it are for its items.
func (d describer) describe(t reflect.Type, s *spec.Schema, values []any) *node {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	enum := s.Enum
	s = d.resolve(s)
	n := &node{shape: t.Kind()}
	if leaf, ok := hints.Leaves[t.String()]; ok || len(hints.Leaves[t.Kind().String()]) > 0 {
		n.shape, n.values = reflect.Invalid, firstOf(values, enum, leaf, hints.Leaves[t.Kind().String()])
		return n
	}
	if len(values) > 0 && reflect.TypeOf(values[0]).Kind() == jsonShape(t) {
		n.values, values = values, nil
	}
	switch n.shape {
	case reflect.Slice:
		n.elem = d.describe(t.Elem(), s.Items.Schema, values)
		n.keys, _ = s.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
		if n.keys == nil && n.elem.fields["name"] != nil {
			n.keys = []string{"name"}
		}
	case reflect.Map:
		n.elem, n.keys = d.describe(t.Elem(), s.AdditionalProperties.Schema, values), []string{"a", "b", "example.com/c"}
	default:
		n.fields = map[string]*node{}
		d.addFields(n, t.Name(), t, s)
		n.union = unionOf(t.Name(), n.fields)
		if t.Name() == "PersistentVolumeClaim" && t != d.kind.goType { // a template, and the only one that needs a name
			metadata := n.fields["metadata"]
			metadata.required = true
			metadata.fields["name"] = &node{name: "ObjectMeta.name", required: true, values: []any{"d", "e"}}
		}
	}
	return n
}

func (d describer) addFields(n *node, owner string, t reflect.Type, s *spec.Schema) {
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous && name == "" {
			if f.Name != "TypeMeta" {
				d.addFields(n, owner, f.Type, s)
			}
			continue
		}
		property, served := s.Properties[name]
		field := fieldName{owner, name}
		if field.in(hints.Never) || t == d.kind.goType && name == "status" {
			continue
		}
		if !served || field.in(d.gated) {
			n.missing = append(n.missing, name)
			continue
		}
		if f.Type.Name() == "ObjectMeta" {
			property = *d.schemas["io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"] // a CRD leaves it out
		}
		child := d.describe(f.Type, &property, lookUp(hints.Values, field))
		child.name, child.odds, child.nullable = field.String(), field.odds(), property.Nullable
		child.required = slices.Contains(s.Required, name) || field.in(hints.Always)
		if child.shape == reflect.Map {
			child.keys = firstOf(lookUp(hints.Keys, field), hints.Keys[f.Type.Name()], child.keys)
		}
		if child.elem != nil { // a gate may drop a field from the items of one list only
			maps.DeleteFunc(child.elem.fields, func(member string, _ *node) bool { return slices.Contains(d.gated, name+"."+member) })
		}
		n.fields[name], d.reachable[child.name] = child, true
	}
}

func (d describer) resolve(s *spec.Schema) *spec.Schema {
	if len(s.AllOf) > 0 {
		s = &s.AllOf[0]
	}
	if name, ok := strings.CutPrefix(s.Ref.String(), "#/components/schemas/"); ok {
		return d.schemas[name]
	}
	return s
}

func jsonShape(t reflect.Type) reflect.Kind {
	if t.Kind() == reflect.Struct {
		return reflect.Map
	}
	return t.Kind()
}

// unionOf returns the members of a type's union. An empty list in values.yaml stands for all its structs.
func unionOf(typeName string, fields map[string]*node) []string {
	listed, ok := hints.Unions[typeName]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		if len(listed) > 0 {
			return !slices.Contains(listed, name)
		}
		return !ok || fields[name].shape != reflect.Struct || slices.Contains(hints.Often, fields[name].name)
	})
}

func firstOf[T any](lists ...[]T) []T {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

// Reachable returns the fields that an object could set, each as Type.name.
func (m *Model) Reachable() []string { return slices.Sorted(maps.Keys(m.reachable)) }

// Fields returns the fields that o sets.
func (m *Model) Fields(o apiserver.Object) (names []string) {
	for _, s := range m.slots(o) {
		if s.value != nil && s.node.name != "" {
			names = append(names, s.node.name)
		}
	}
	return names
}

// Missing returns the paths of the fields that o sets, and that the server does not keep.
func (m *Model) Missing(o apiserver.Object) (paths []string) {
	for _, s := range m.slots(o) {
		members, _ := s.value.(object)
		for _, name := range s.node.missing {
			if members[name] != nil {
				paths = append(paths, s.path+"."+name)
			}
		}
	}
	return paths
}

// WithoutNulls returns a copy of o that lacks the fields whose null is no value.
func (m *Model) WithoutNulls(o apiserver.Object) apiserver.Object {
	o = runtime.DeepCopyJSON(o)
	for _, s := range m.slots(o) {
		_, isMember := s.step.(string)
		// In a built-in kind's map a null is the zero; a custom resource's is pruned.
		pruned := s.node.name != "" || isMember && m.kind.GroupVersion() == widgetVersion && !s.within("metadata")
		if s.present && s.value == nil && pruned && !s.node.nullable {
			s.set(dropped{})
		}
	}
	sweep(o)
	return o
}
