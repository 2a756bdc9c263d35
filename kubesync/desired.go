package kubesync

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// draft is a copy of a desired object, just deep enough that its kind, namespace and owners can be set.
type draft interface {
	GetName() string
	GetNamespace() string
	SetNamespace(string)
	GetOwnerReferences() []metav1.OwnerReference
	SetOwnerReferences([]metav1.OwnerReference)
}

// prepare sets a child's identity, and its desired object as it is to be written.
func (p *pass) prepare(c *child, given any) error {
	if b, ok := given.(*recipe); ok {
		c.recipe, given = b, b.name
	}
	object, d, gvk, err := p.copyOf(given)
	if err != nil {
		return err
	}
	c.kind, c.Object = p.kind(gvk), object
	c.ref = children.Ref{Group: gvk.Group, Kind: gvk.Kind, Namespace: d.GetNamespace(), Name: d.GetName()}
	if typed, ok := object.(client.Object); ok {
		c.kind.label(typed)
	}
	if c.ref.Name == "" {
		return errors.New("it has no name")
	}
	mapping, err := p.restMapping(c.kind, c.patience())
	if c.ref.Namespace = p.namespaceFor(c.kind, mapping, c.ref.Namespace); err != nil {
		return err
	}
	if err := p.checkPlace(c, mapping); err != nil {
		return err
	}
	if c.ref.Namespace != d.GetNamespace() {
		d.SetNamespace(c.ref.Namespace)
	}
	return p.setController(c, d)
}

// namespaceFor returns where an object lives that states a namespace, or none.
func (p *pass) namespaceFor(k *kind, mapping *meta.RESTMapping, stated string) string {
	if k.isClusterScoped(mapping) {
		return ""
	}
	return cmp.Or(stated, p.owner.GetNamespace())
}

// isOutside holds for an object that an owner reference cannot cover.
func (p *pass) isOutside(ref children.Ref) bool {
	return p.ownerRef.Namespace != "" && ref.Namespace != p.ownerRef.Namespace
}

func (p *pass) checkPlace(c *child, mapping *meta.RESTMapping) error {
	const cure = ", unless Options.Finalizer is set"
	switch {
	case c.ref.Namespace == "" && mapping != nil && !c.kind.isClusterScoped(mapping):
		return errors.New("it needs a namespace, and its owner is cluster-scoped")
	case !p.isOutside(c.ref):
	case p.finalizer == "" && c.ref.Namespace == "":
		return fmt.Errorf("it is cluster-scoped, so it cannot have an owner in the namespace %q"+cure, p.ownerRef.Namespace)
	case p.finalizer == "":
		return fmt.Errorf("it cannot have an owner in another namespace, %q"+cure, p.ownerRef.Namespace)
	case !c.Retained && !p.prunes(c.kind.GroupKind()):
		return errors.New("it is outside its owner's namespace, so its kind must be in Options.Prune, or it could not be cleaned up")
	}
	return nil
}

func (p *pass) setController(c *child, d draft) error {
	if c.ref == p.ownerRef {
		return errors.New("it cannot be its own owner")
	}
	references := slices.DeleteFunc(slices.Clone(d.GetOwnerReferences()), func(r metav1.OwnerReference) bool {
		return r.UID == p.reference.UID || c.Derived && ptr.Deref(r.Controller, false) // that one is live's, which the plan judges
	})
	for _, r := range references {
		if ptr.Deref(r.Controller, false) {
			return fmt.Errorf("it is desired with another controller, %s %q", r.Kind, r.Name)
		}
	}
	d.SetOwnerReferences(append(references, p.reference))
	return nil
}

// names returns the needs or the inputs of a child as the plan knows them.
func (p *pass) names(what string, objects []any) ([]any, error) {
	refs := make([]any, len(objects))
	for i, x := range objects {
		x = children.With(x).Object
		if b, ok := x.(*recipe); ok {
			x = b.name
		}
		_, d, gvk, err := p.copyOf(x)
		if err == nil && d.GetName() == "" {
			err = errors.New("it has no name")
		}
		if err != nil {
			return nil, fmt.Errorf("%s %d: %w", what, i+1, err)
		}
		k := p.kind(gvk) // a need is a child too, so its kind has been looked up
		refs[i] = children.Ref{Group: gvk.Group, Kind: gvk.Kind, Namespace: p.namespaceFor(k, k.mapping.Load(), d.GetNamespace()), Name: d.GetName()}
	}
	return refs, nil
}

func (p *pass) copyOf(given any) (object any, d draft, gvk schema.GroupVersionKind, err error) {
	if isNil(given) {
		return nil, nil, gvk, errors.New("it is nil")
	}
	switch x := given.(type) {
	case map[string]any:
		return copyOfTree(x)
	case unstructured.Unstructured:
		return copyOfTree(x.Object)
	case runtime.Unstructured:
		return copyOfTree(x.UnstructuredContent())
	}
	if v := reflect.ValueOf(given); v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Struct {
		copied := reflect.New(v.Type().Elem())
		copied.Elem().Set(v.Elem())
		switch x := copied.Interface().(type) {
		case client.Object:
			gvk, err = p.kindOf(x)
			return x, x, gvk, err
		case applyConfiguration:
			if d, ok := detachMetadata(copied.Elem()); ok {
				gvk, err = parseKind(ptr.Deref(x.GetAPIVersion(), ""), ptr.Deref(x.GetKind(), ""))
				return x, d, gvk, err
			}
		}
	}
	return nil, nil, gvk, fmt.Errorf("a %T is not a pointer to an object or to its apply configuration", given)
}

func parseKind(apiVersion, kind string) (schema.GroupVersionKind, error) {
	if apiVersion == "" || kind == "" {
		return schema.GroupVersionKind{}, errors.New("it has no apiVersion and kind")
	}
	version, err := schema.ParseGroupVersion(apiVersion)
	return version.WithKind(kind), err
}

func copyOfTree(tree map[string]any) (object any, d draft, gvk schema.GroupVersionKind, err error) {
	u := &unstructured.Unstructured{Object: maps.Clone(tree)}
	if metadata, ok := tree["metadata"].(map[string]any); ok {
		u.Object["metadata"] = maps.Clone(metadata)
	}
	gvk, err = parseKind(u.GetAPIVersion(), u.GetKind())
	return u, u, gvk, err
}

// applyConfiguration is what the generators give the configuration of a whole object.
type applyConfiguration interface {
	GetAPIVersion() *string
	GetKind() *string
}

// configuredMetadata is the [draft] of an apply configuration.
type configuredMetadata struct {
	fields *metav1ac.ObjectMetaApplyConfiguration
}

// detachMetadata gives the copy of an apply configuration metadata of its own.
func detachMetadata(configuration reflect.Value) (draft, bool) {
	own := &metav1ac.ObjectMetaApplyConfiguration{}
	field, ok := configuration.Type().FieldByName("ObjectMetaApplyConfiguration")
	if !ok || len(field.Index) != 1 || field.Type != reflect.TypeOf(own) {
		return nil, false
	}
	held := configuration.Field(field.Index[0])
	if !held.IsNil() {
		reflect.ValueOf(own).Elem().Set(held.Elem())
	}
	held.Set(reflect.ValueOf(own))
	return configuredMetadata{own}, true
}

func (m configuredMetadata) GetName() string { return ptr.Deref(m.fields.Name, "") }

func (m configuredMetadata) GetNamespace() string { return ptr.Deref(m.fields.Namespace, "") }

func (m configuredMetadata) SetNamespace(namespace string) { m.fields.Namespace = &namespace }

func (m configuredMetadata) GetOwnerReferences() (references []metav1.OwnerReference) {
	for _, r := range m.fields.OwnerReferences {
		references = append(references, metav1.OwnerReference{
			APIVersion: ptr.Deref(r.APIVersion, ""), Kind: ptr.Deref(r.Kind, ""), Name: ptr.Deref(r.Name, ""),
			UID: ptr.Deref(r.UID, types.UID("")), Controller: r.Controller, BlockOwnerDeletion: r.BlockOwnerDeletion,
		})
	}
	return references
}

func (m configuredMetadata) SetOwnerReferences(references []metav1.OwnerReference) {
	m.fields.OwnerReferences = nil
	for _, r := range references {
		m.fields.OwnerReferences = append(m.fields.OwnerReferences, metav1ac.OwnerReferenceApplyConfiguration{
			APIVersion: &r.APIVersion, Kind: &r.Kind, Name: &r.Name, UID: &r.UID,
			Controller: r.Controller, BlockOwnerDeletion: r.BlockOwnerDeletion,
		})
	}
}
