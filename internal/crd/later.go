package crd

import (
	"maps"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/transition"
	"github.com/steady/steady/internal/value"
)

// amend adds to the frozen reading of a schema what has been learned since, at every depth. It models
// the packages pruning, defaulting, objectmeta and cel, in k8s.io/apiextensions-apiserver/pkg/apiserver/schema.
func amend(f *schema.Field, s cursor, prunes bool) {
	f.Transitions = readTransitions(s)
	switch t := f.Type; {
	case t == nil:
		if preserves(s) && !s.get("x-kubernetes-int-or-string", value.Bool).Bool() && s.Get("type").IsZero() {
			f.Type, f.Flags = &schema.Type{Preserves: true}, f.Flags|schema.KeepEmptyList
			if f.Has(schema.Nullable) {
				f.Flags |= schema.KeepNull
			}
		}
	case t.Kind == schema.Duration:
		t.Kind = schema.WordyDuration
	case t.Kind == schema.List:
		items := s.get("items", value.Object)
		if preserves(s) {
			items.Value = items.With(value.Of(true), preserveUnknownFields)
		}
		amendElement(t.Elem, items, prunes)
	case t.Kind == schema.Object:
		amendObject(t, s, prunes)
	}
}

func readTransitions(s cursor) (rules []transition.Rule) {
	for _, v := range s.get("x-kubernetes-validations", value.List).items(value.Object) {
		rules = append(rules, transition.Parse(v.get("rule", value.String).Text(), v.Get("optionalOldSelf").Bool())...)
	}
	return rules
}

// amendElement amends a list's items or a map's values, whose default stands in for a null.
func amendElement(f *schema.Field, s cursor, prunes bool) {
	amend(f, s, prunes)
	if fallback := s.Get("default"); fallback.Kind() != value.Null && !f.Has(schema.Nullable) {
		f.Flags, f.Zero = f.Flags|schema.NullIsZero, fallback
	}
}

func amendObject(t *schema.Type, s cursor, prunes bool) {
	t.Closed = t.Closed && !preserves(s)
	t.Preserves = !t.Closed
	properties := s.get("properties", value.Object)
	for _, m := range properties.Members(nil) {
		if t.Resource == nil || !isTypeOrMetadata(m.Name) {
			declared := properties.get(m.Name, value.Object)
			if isTypeOrMetadata(m.Name) && isEmbedded(s) {
				t.Fields[m.Name] = readField(declared, prunes) // the frozen reading passes over it
			}
			amend(t.Fields[m.Name], declared, prunes)
			kube.RefinePodOrder(m.Name, t.Fields[m.Name].Type)
		}
	}
	switch more := s.member("additionalProperties"); {
	case t.Elem != nil:
		amendElement(t.Elem, more, prunes)
	case more.Bool() && prunes:
		// Any value is allowed, but it has no schema, and so the objects in it lose all their members.
		t.Elem = &schema.Field{Type: &schema.Type{Closed: true}, Flags: schema.Nullable | schema.KeepNull | schema.KeepEmptyList}
	}
	if t.Resource == nil && isEmbedded(s) {
		metadata := t.Fields["metadata"]
		metadata.Type = withDeclared(kube.EmbeddedMetadata(), metadata.Type)
	}
}

// withDeclared returns a built-in type with the defaults and rules that a CRD declares for its members.
func withDeclared(builtIn, declared *schema.Type) *schema.Type {
	if builtIn.Kind != schema.Object || declared == nil || len(declared.Fields) == 0 {
		return builtIn
	}
	t := *builtIn
	t.Fields = map[string]*schema.Field{}
	maps.Copy(t.Fields, builtIn.Fields)
	for name, own := range declared.Fields {
		if known := t.Field(name); known != nil {
			f := *known
			f.Type, f.Default, f.Transitions = withDeclared(f.Type, own.Type), own.Default, own.Transitions
			t.Fields[name] = &f
		}
	}
	return &t
}
