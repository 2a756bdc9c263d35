package kubesync

import (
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
	"k8s.io/apimachinery/pkg/util/json"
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
	unserved   atomic.Pointer[time.Time] // when the server was last found to lack it
	index      index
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
		k.isGlobal = children.IsClusterScoped(k.apiVersion, k.Kind) // a mapper may not know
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
func (p *pass) restMapping(k *kind, patience time.Duration) (*meta.RESTMapping, error) {
	if known := k.mapping.Load(); known != nil || p.isUnserved(k, patience) || p.unmapped[k] != nil {
		return known, nil
	}
	mapping, err := p.client.RESTMapper().RESTMapping(k.GroupKind(), k.Version)
	switch {
	case meta.IsNoMatchError(err):
		p.unmapped[k] = err
		if k.unserved.Load() != nil { // so this is no fake client, and a read would only repeat the lookup
			p.noteUnserved(k, err)
		}
		return nil, nil
	case err != nil:
		return nil, failed("looking up its kind", err, nil)
	}
	k.mapping.Store(mapping)
	k.unserved.Store(nil)
	return mapping, nil
}

// isUnserved reports whether the server lacked a kind in this pass, or less than patience ago. To look again costs requests.
func (p *pass) isUnserved(k *kind, patience time.Duration) bool {
	when := k.unserved.Load()
	return when != nil && (p.now.Sub(*when) < patience || isNotServed(p.unreadable[k]))
}

// noteUnserved records an error that says that the server lacks a kind, and reports whether it is one.
func (p *pass) noteUnserved(k *kind, err error) bool {
	if !isNotServed(err) {
		return false
	}
	if p.unreadable[k] = err; !p.isPreview {
		now := p.now
		k.unserved.Store(&now)
	}
	return true
}

func (k *kind) ref(object metav1.Object) children.Ref {
	return children.Ref{Group: k.Group, Kind: k.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// isClusterScoped takes what restMapping has returned.
func (k *kind) isClusterScoped(m *meta.RESTMapping) bool {
	return k.isGlobal || m != nil && m.Scope.Name() == meta.RESTScopeNameRoot
}

// empty returns an object to read into. It is typed if possible, since a client caches only those by default.
func (k *kind) empty() client.Object {
	if k.goType != nil {
		if object, ok := reflect.New(k.goType).Interface().(client.Object); ok {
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

// asCached returns what the server has sent in the form that the cache has.
func (k *kind) asCached(response *unstructured.Unstructured) (client.Object, error) {
	if k.goType == nil {
		return response, nil
	}
	object := k.empty()
	if err := convert(response, object); err != nil {
		return nil, err
	}
	k.label(object)
	return object, nil
}

// convert makes into a deep copy of from. Either may be typed or unstructured.
func convert(from, into client.Object) error {
	target := reflect.ValueOf(into).Elem()
	if reflect.TypeOf(from) == reflect.TypeOf(into) {
		target.Set(reflect.ValueOf(from.DeepCopyObject()).Elem())
		return nil
	}
	target.SetZero()
	text, err := json.Marshal(from)
	if err != nil || json.Unmarshal(text, into) != nil {
		return fmt.Errorf("the stored object does not fit a %T", into) // the decoder's words may quote a secret
	}
	return nil
}

func (s *Syncer) emptyList(k *kind) client.ObjectList {
	if k.goType != nil {
		typed, _ := s.client.Scheme().New(k.listKind())
		if list, ok := typed.(client.ObjectList); ok {
			return list
		}
	}
	return k.unstructuredList()
}

func (k *kind) listKind() schema.GroupVersionKind { return k.GroupVersion().WithKind(k.Kind + "List") }

func (k *kind) unstructuredList() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.listKind())
	return list
}

func (k *kind) metadataList() *metav1.PartialObjectMetadataList {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(k.listKind())
	return list
}
