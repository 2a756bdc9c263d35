package crd

import (
	"maps"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/transition"
	"github.com/steady/steady/internal/value"
)

// amend adds to the frozen reading of a schema what makes more values equal, and the rules on writes. It models
// the packages pruning, defaulting, objectmeta and cel, in k8s.io/apiextensions-apiserver/pkg/apiserver/schema.
func amend(f *schema.Field, s cursor, prunes bool) {
	f.Transitions = readTransitions(s)
	switch t := f.Type; {
	case t == nil:
	case t.Kind == schema.Duration:
		t.Kind = schema.WordyDuration
	case t.Kind == schema.List:
		amendElement(t.Elem, itemSchema(s), prunes)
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
	case t.Elem == nil:
	case more.Bool():
		t.Elem.Type = &schema.Type{Closed: true} // any value is allowed, but with no schema its objects lose their members
	default:
		amendElement(t.Elem, more, prunes)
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
