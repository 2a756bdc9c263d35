package children

import (
	"errors"
	"fmt"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// object is a desired or a live object.
type object struct {
	Ref
	apiVersion      string
	given           any
	whole, metadata value.Value

	createdIn  int  // as in [Memory]
	isComplete bool // it was read past any cache, so it has managedFields if there are any
}

// kindsByGoType has the apiVersion and kind of the structs seen so far. A client clears
// them in what it reads, so a live object of a custom type takes those of a desired one.
type kindsByGoType map[*value.Type][2]string

func (kinds kindsByGoType) object(x any, rules rule.Rule) (object, error) {
	whole := value.Of(x).Resolve()
	switch whole.Kind() {
	case value.Object:
	case value.Invalid:
		return object{}, fmt.Errorf("a %T cannot be read as JSON", x) // its marshaler's words may quote a secret
	default:
		return object{}, fmt.Errorf("it is %v, not an object", whole.Kind())
	}
	o := object{given: x, whole: whole, metadata: whole.Get("metadata").Resolve()}
	if o.apiVersion, o.Kind = kinds.of(whole, rules); o.apiVersion == "" || o.Kind == "" {
		return object{}, fmt.Errorf("a %T has no apiVersion and kind: set them, or pass normalize.CRD", x)
	}
	if o.Name = o.metadata.Get("name").Text(); o.Name == "" {
		return object{}, errors.New("it has no metadata.name")
	}
	// The server drops the namespace that a manifest gives a ClusterRole.
	if o.Group = groupOf(o.apiVersion); !IsClusterScoped(o.apiVersion, o.Kind) {
		o.Namespace = o.metadata.Get("namespace").Text()
	}
	return o, nil
}

func (kinds kindsByGoType) of(whole value.Value, rules rule.Rule) (apiVersion, kind string) {
	goType := whole.Type().Concrete()
	if apiVersion, kind = whole.Get("apiVersion").Text(), whole.Get("kind").Text(); apiVersion == "" || kind == "" {
		if known, ok := kinds[goType]; ok {
			return known[0], known[1]
		}
		if t := schemaOf(whole, rules); t != nil && t.Resource != nil {
			apiVersion, kind = t.Resource.APIVersion, t.Resource.Kind
		}
	}
	if goType.IsStruct() && !goType.IsMarshaler() {
		kinds[goType] = [2]string{apiVersion, kind}
	}
	return apiVersion, kind
}

// schemaOf returns what the built-in table or a CRD rule says of an object, or nil.
func schemaOf(whole value.Value, rules rule.Rule) *schema.Type {
	v := view.New(rule.Global(rule.Options{CRDs: rules.Options().CRDs, IgnoreUnexported: true}), view.Predicting)
	defer v.Close()
	return v.Root(whole).Type
}

// builtIn returns what the table knows of o's kind, or nil for a custom resource.
func (o *object) builtIn() *schema.Resource {
	if t := kube.Current().Kind(o.apiVersion, o.Kind); t != nil {
		return t.Resource
	}
	return nil
}

// controller returns the object's controller reference, or null.
func (o *object) controller() value.Value {
	references := o.metadata.Get("ownerReferences")
	for i := range references.Len() {
		if reference := references.Index(i); reference.Get("controller").Bool() {
			return reference
		}
	}
	return value.Value{}
}

// controllerName names the object's controller, which lives in the object's namespace unless it is cluster-scoped.
func (o *object) controllerName() Ref {
	c := o.controller()
	return Ref{groupOf(c.Get("apiVersion").Text()), c.Get("kind").Text(), o.Namespace, c.Get("name").Text()}
}

func (o *object) hasController() bool { return o.controller().Kind() != value.Null }

func (o *object) isControlledBy(uid string) bool { return o.controller().Get("uid").Text() == uid }

func (o *object) isBeingDeleted() bool { return !o.metadata.Get("deletionTimestamp").IsZero() }

func (o *object) uid() string { return o.metadata.Get("uid").Text() }

func (o *object) resourceVersion() string { return o.metadata.Get("resourceVersion").Text() }

func (o *object) label(name string) string { return o.metadata.Get("labels", name).Text() }

func (o *object) annotation(name string) string { return o.metadata.Get("annotations", name).Text() }

func (o *object) hasManagedFields() bool { return o.metadata.Get("managedFields").Len() > 0 }

// step returns a step about a live object.
func (o *object) step(action Action, why string) Step {
	return Step{
		Action: action, APIVersion: o.apiVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name,
		UID: o.uid(), ResourceVersion: o.resourceVersion(), Why: why,
	}
}

// withText returns x with a string at the end of a chain of member names. The empty string removes the member.
func withText(x value.Value, text string, names ...string) value.Value {
	switch {
	case x.Get(names...).Text() == text:
		return x
	case text == "":
		return x.With(value.Value{}, names...)
	}
	return x.With(value.Of(text), names...)
}

// number returns the integer at the end of a chain of member names, or zero.
func number(x value.Value, names ...string) int64 {
	n, _ := x.Get(names...).Int()
	return n
}

// visit calls f with each value at the end of a chain of member names. It goes through every item of a list on the way.
func visit(x value.Value, names []string, f func(value.Value)) {
	switch x = x.Resolve(); {
	case x.Kind() == value.Null:
	case x.Kind() == value.List:
		for i := range x.Len() {
			visit(x.Index(i), names, f)
		}
	case len(names) == 0:
		f(x)
	default:
		visit(x.Get(names[0]), names[1:], f)
	}
}
