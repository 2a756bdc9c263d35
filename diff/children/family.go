package children

import (
	"errors"
	"fmt"
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// groupKind is a kind, in any version.
type groupKind struct{ group, kind string }

var secretKind = groupKind{"", "Secret"}

// String spells k as a [Policy] does.
func (k groupKind) String() string {
	if k.group == "" {
		return k.kind
	}
	return k.kind + "." + k.group
}

type identity struct {
	groupKind
	namespace, name string
}

// String returns a name such as "Deployment shop/web".
func (id identity) String() string {
	name := printable.Name(id.name)
	if id.namespace != "" {
		name = printable.Name(id.namespace) + "/" + name
	}
	return printable.Name(id.kind) + " " + name
}

// object is a desired or a live object.
type object struct {
	identity
	apiVersion string
	given      any
	metadata   value.Value
}

// child is a desired object, and the live one if that exists.
type child struct {
	desired object
	live    *object
	rules   normalize.Rule
}

// family is the input of [Decide], paired by identity.
type family struct {
	wanted   []child
	unwanted []*object
}

func gather(owner string, desired, live []any, rules []normalize.Rule) (family, error) {
	shared, err := normalize.Compile(rules...)
	if err != nil {
		return family{}, err
	}
	f := family{wanted: make([]child, len(desired))}
	byIdentity := make(map[identity]int, len(desired))
	kinds := kindsByGoType{}
	for i, x := range desired {
		if f.wanted[i], err = kinds.child(With(x), shared, owner); err != nil {
			return family{}, fmt.Errorf("desired[%d]: %w", i, err)
		}
		id := f.wanted[i].desired.identity
		if first, twice := byIdentity[id]; twice {
			return family{}, fmt.Errorf("desired[%d] and desired[%d] are both %v", first, i, id)
		}
		byIdentity[id] = i
	}

	const unwanted = -1
	objects := make([]object, len(live))
	for i, x := range live {
		o := &objects[i]
		if *o, err = kinds.object(x, shared); err != nil {
			return family{}, fmt.Errorf("live[%d]: %w", i, err)
		}
		switch at, known := byIdentity[o.identity]; {
		case !known:
			f.unwanted, byIdentity[o.identity] = append(f.unwanted, o), unwanted
		case at != unwanted && f.wanted[at].live == nil:
			f.wanted[at].live = o
		}
	}
	return f, nil
}

// kindsByGoType has the apiVersion and kind of the structs seen so far. A client clears
// them in what it reads, so a live object of a custom type takes those of a desired one.
type kindsByGoType map[*value.Type][2]string

func (kinds kindsByGoType) child(given Child, shared normalize.Rule, owner string) (c child, err error) {
	if c.rules = shared; len(given.Rules) > 0 {
		if c.rules, err = normalize.Compile(append([]normalize.Rule{shared}, given.Rules...)...); err != nil {
			return child{}, err
		}
	}
	if c.desired, err = kinds.object(given.Object, c.rules); err != nil {
		return child{}, err
	}
	if !c.desired.isControlledBy(owner) {
		return child{}, fmt.Errorf("%v has no controller reference to Policy.Owner", c.desired.identity)
	}
	return c, nil
}

func (kinds kindsByGoType) object(x any, rules normalize.Rule) (object, error) {
	whole := value.Of(x).Resolve()
	switch whole.Kind() {
	case value.Object:
	case value.Invalid:
		return object{}, fmt.Errorf("a %T cannot be read as JSON", x) // its marshaler's words may quote a secret
	default:
		return object{}, fmt.Errorf("it is %v, not an object", whole.Kind())
	}
	o := object{given: x, metadata: whole.Get("metadata").Resolve()}
	if o.apiVersion, o.kind = kinds.of(whole, rules); o.apiVersion == "" || o.kind == "" {
		return object{}, fmt.Errorf("a %T has no apiVersion and kind: set them, or pass normalize.CRD", x)
	}
	if o.name = o.metadata.Get("name").Text(); o.name == "" {
		return object{}, errors.New("it has no metadata.name")
	}
	if group, _, found := strings.Cut(o.apiVersion, "/"); found {
		o.group = group
	}
	// The server drops the namespace that a manifest gives a ClusterRole.
	if t := kube.Current().Kind(o.apiVersion, o.kind); t == nil || !t.Resource.Cluster {
		o.namespace = o.metadata.Get("namespace").Text()
	}
	return o, nil
}

func (kinds kindsByGoType) of(whole value.Value, rules normalize.Rule) (apiVersion, kind string) {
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
func schemaOf(whole value.Value, rules normalize.Rule) *schema.Type {
	v := view.New(rule.Global(rule.Options{CRDs: rule.Rule(rules).Options().CRDs, IgnoreUnexported: true}), view.Comparing)
	defer v.Close()
	return v.Root(whole).Type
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

func (o *object) isControlledBy(uid string) bool { return o.controller().Get("uid").Text() == uid }

func (o *object) isBeingDeleted() bool { return !o.metadata.Get("deletionTimestamp").IsZero() }

func (o *object) uid() string { return o.metadata.Get("uid").Text() }

func (o *object) hasManagedFields() bool { return o.metadata.Get("managedFields").Len() > 0 }
