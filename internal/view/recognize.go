package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// recognize finds the schema of a node that has none, by its Go type or by its apiVersion and kind.
func (v *View) recognize(n *Node) {
	if !v.options.Literal && kube.IsGoType(n.goType) {
		n.Type = v.table().Go(n.goType)
	}
	if n.Type == nil && n.Kind() == value.Object && !n.is(inResource) {
		if t := v.resource(n); !refersTo(n, t) {
			n.Type = t
		}
	}
}

// refersTo reports whether n only names an object of a known kind, as {apiVersion: v1, kind: Secret, name: db}
// does. It has no metadata, and a name or a Go field that the kind lacks.
func refersTo(n *Node, kind *schema.Type) bool {
	if kind == nil || kind.Resource == nil || kind.Resource.Kind == "" {
		return false
	}
	if n.goType.Field("metadata") != nil || n.Value.Get("metadata").Kind() != value.Null {
		return false
	}
	lacks := func(name string) bool { return kind.Fields[name] == nil && name != "apiVersion" && name != "kind" }
	if n.goType.IsStruct() {
		return slices.ContainsFunc(n.goType.Fields(), func(f value.Field) bool { return lacks(f.Name) })
	}
	return n.Value.Get("name").Kind() == value.String && lacks("name")
}

func (v *View) resource(n *Node) *schema.Type {
	if t := n.Value.Type(); t.IsMap() && !t.HasStringKeys() {
		return nil // looking for its kind would read the whole map
	}
	apiVersion, kind := n.Value.Get("apiVersion").Text(), n.Value.Get("kind").Text()
	if (apiVersion == "" || kind == "") && !hasObjectMeta(n.goType) {
		return nil
	}
	if t := v.fromCRD(apiVersion, kind, n.goType); t != nil || v.options.Literal {
		return t
	}
	if n.depth > 0 && n.goType == nil && n.Value.Get("metadata").Kind() != value.Object {
		return nil // a reference to an object
	}
	if t := v.table().Kind(apiVersion, kind); t != nil {
		return t
	}
	if strings.HasSuffix(kind, "List") && n.Value.Get("metadata", "name").IsZero() {
		return nil // its items are recognised one by one
	}
	return v.table().Custom()
}

func hasObjectMeta(goType *value.Type) bool {
	f := goType.Field("metadata")
	if f == nil || !kube.IsGoType(f.Type.Concrete()) {
		return false
	}
	_, name := f.Type.Concrete().Name()
	return strings.HasPrefix(name, "ObjectMeta")
}

// fromCRD finds an object's schema among the CRD rules. Typed objects often
// have no apiVersion and kind; their type and package are named after them.
func (v *View) fromCRD(apiVersion, kind string, goType *value.Type) *schema.Type {
	group, version, _ := strings.Cut(apiVersion, "/")
	if goType != nil {
		pkg, name := goType.Name()
		kind = cmp.Or(kind, strings.TrimSuffix(name, "ApplyConfiguration"))
		version = cmp.Or(version, pkg[strings.LastIndexByte(pkg, '/')+1:])
	}
	for _, crd := range slices.Backward(v.options.CRDs) {
		if crd.Kind != kind || apiVersion != "" && crd.Group != group {
			continue
		}
		if v.frozen {
			crd = crd.First
		}
		if t := crd.Versions[version]; t != nil {
			return t
		}
		if apiVersion == "" {
			return crd.Versions[crd.Storage]
		}
	}
	return nil
}

// SharedRoot returns the node for live, governed so that [Node.Holding] can put
// desired in its place: either of the two may be the one with a Go type or a kind.
func (v *View) SharedRoot(desired, live value.Value) (Node, error) {
	if v.options.Projections != nil {
		return Node{}, rule.ErrProjection
	}
	d, l := v.Root(desired), v.Root(live)
	if dVersion, dKind := d.identity(); dKind != "" {
		lVersion, lKind := l.identity()
		if lKind != "" && (dKind != lKind || dVersion != lVersion && dVersion != "" && lVersion != "") {
			return Node{}, fmt.Errorf("desired has the kind %q of %q, but live %q of %q", dKind, dVersion, lKind, lVersion)
		}
	}
	model := l
	if !l.goType.IsStruct() && d.goType.IsStruct() || l.goType == nil && d.goType.Elem().IsStruct() {
		model.goType = d.goType
	}
	if !l.Described() && d.Type != nil {
		model.Type = d.Type
	}
	if l.goType.IsStruct() {
		model.traits |= heldInStruct
	}
	return v.root(live, model), nil
}

func (n *Node) identity() (apiVersion, kind string) {
	if n.Described() && n.Type.Resource != nil {
		return n.Type.Resource.APIVersion, n.Type.Resource.Kind
	}
	if apiVersion = n.Value.Get("apiVersion").Text(); apiVersion == "" && n.Value.Get("metadata").Kind() != value.Object {
		return "", ""
	}
	return apiVersion, n.Value.Get("kind").Text()
}
