package kubesync

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// kind is what a Syncer knows of a kind, in one version.
type kind struct {
	schema.GroupVersionKind
	apiVersion string
	goType     reflect.Type // nil if the scheme has none
	isCustom   bool
	isGlobal   bool // built in and cluster-scoped

	mapping    atomic.Pointer[meta.RESTMapping]
	definition atomic.Pointer[definition]
	wasRead    atomic.Bool
}

func (s *Syncer) kindOf(object runtime.Object) (schema.GroupVersionKind, error) {
	if isNil(object) {
		return schema.GroupVersionKind{}, errors.New("it is nil")
	}
	switch object.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata:
		return parseKind(object.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind())
	}
	return s.client.GroupVersionKindFor(object)
}

func isNil(x any) bool {
	v := reflect.ValueOf(x)
	return x == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

func (s *Syncer) kind(gvk schema.GroupVersionKind) *kind {
	known, ok := s.kinds.Load(gvk)
	if !ok {
		k := &kind{GroupVersionKind: gvk, apiVersion: gvk.GroupVersion().String(), isCustom: isCustom(gvk.Group)}
		k.isGlobal = k.isPlannedWithoutNamespace()
		switch object, _ := s.client.Scheme().New(gvk); object.(type) {
		case runtime.Unstructured, *metav1.PartialObjectMetadata:
		case client.Object:
			k.goType = reflect.TypeOf(object).Elem()
		}
		known, _ = s.kinds.LoadOrStore(gvk, k)
	}
	k, _ := known.(*kind)
	return k
}

// restMapping returns nil if the mapper does not know the kind. The fake
// client's knows none, and a real client says so itself when the kind is read.
func (s *Syncer) restMapping(k *kind) (*meta.RESTMapping, error) {
	if known := k.mapping.Load(); known != nil {
		return known, nil
	}
	mapping, err := s.client.RESTMapper().RESTMapping(k.GroupKind(), k.Version)
	switch {
	case meta.IsNoMatchError(err):
		return nil, nil
	case err != nil:
		return nil, failed("looking up its kind", err)
	}
	k.mapping.Store(mapping)
	return mapping, nil
}

// isClusterScoped takes what restMapping has returned.
func (k *kind) isClusterScoped(m *meta.RESTMapping) bool {
	return k.isGlobal || m != nil && m.Scope.Name() == meta.RESTScopeNameRoot
}

// isPlannedWithoutNamespace asks package children for a kind's scope. It knows those of the built-in
// kinds where a mapper may not, and a step must name its object as a pass does.
func (k *kind) isPlannedWithoutNamespace() bool {
	probe := k.named("any", "any")
	probe.SetOwnerReferences([]metav1.OwnerReference{{UID: "any", Controller: new(true)}})
	plan, err := children.Decide(children.Policy{Manager: "any", Owner: "any"}, []any{probe}, nil)
	return err == nil && plan.Steps[0].Namespace == ""
}

// empty returns an object to read into. It is typed if possible, since a client caches only those by default.
func (k *kind) empty() client.Object {
	if k.goType != nil {
		if object, ok := reflect.TypeAssert[client.Object](reflect.New(k.goType)); ok {
			return object
		}
	}
	return k.named("", "")
}

func (k *kind) named(namespace, name string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(k.GroupVersionKind)
	u.SetNamespace(namespace)
	u.SetName(name)
	return u
}

// label gives a typed object the kind that a client leaves out. An unstructured one has it, and may be the cache's own.
func (k *kind) label(object client.Object) {
	switch header := object.GetObjectKind().(type) {
	case *metav1.TypeMeta:
		header.APIVersion, header.Kind = k.apiVersion, k.Kind
	case runtime.Unstructured:
	default:
		header.SetGroupVersionKind(k.GroupVersionKind)
	}
}

// fromResponse returns the server's answer to a write as a later read would give it.
func (k *kind) fromResponse(response *unstructured.Unstructured) (client.Object, error) {
	if k.goType == nil {
		return response, nil
	}
	object := k.empty()
	if runtime.DefaultUnstructuredConverter.FromUnstructured(response.Object, object) != nil {
		return nil, fmt.Errorf("the server's answer does not fit a %T", object) // the converter's words may quote a secret
	}
	k.label(object)
	return object, nil
}

// firstRead bounds the first read of a kind. A cache that may not list the kind would wait for ever.
const firstRead = time.Minute

// readKind calls read, unless an earlier call in this pass has found that the kind cannot be read.
func (p *pass) readKind(ctx context.Context, k *kind, read func(context.Context) error) error {
	if k.wasRead.Load() {
		return read(ctx)
	}
	if err := p.unreadable[k]; err != nil {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, firstRead)
	defer cancel()
	err := read(bounded)
	switch {
	case client.IgnoreNotFound(err) == nil:
		k.wasRead.Store(true)
	case bounded.Err() != nil && ctx.Err() == nil:
		err = &requestError{"no answer within a minute, as when RBAC does not let the cache list and watch the kind", err}
		p.unreadable[k] = err
	case meta.IsNoMatchError(err):
		p.unreadable[k] = err
	}
	return err
}
