package kubesync

import (
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/normalize"
)

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// builtIn has the groups of Kubernetes itself. Programs add their own to client-go's scheme, so that cannot tell.
var builtIn = sync.OnceValue(func() *runtime.Scheme {
	s := runtime.NewScheme()
	_ = scheme.AddToScheme(s) // a group that it misses costs one look for a CRD
	return s
})

func isCustom(group string) bool {
	return !builtIn().IsGroupRegistered(group) && group != crdKind.Group && group != "apiregistration.k8s.io"
}

// definition is the outcome of reading a custom kind's CRD.
type definition struct {
	rule    normalize.Rule
	found   bool
	expires time.Time
}

// define returns a custom kind's definition, and reads it if that is due.
func (p *pass) define(ctx context.Context, k *kind) *definition {
	if known := k.definition.Load(); known != nil && p.now.Before(known.expires) {
		return known
	}
	return p.redefine(ctx, k)
}

// redefine reads a kind's CRD, at most once in a pass. Without it, receipts keep false alarms from becoming loops.
func (p *pass) redefine(ctx context.Context, k *kind) *definition {
	if d := p.defined[k]; d != nil {
		return d
	}
	mapping := k.mapping.Load()
	if mapping == nil {
		return &definition{}
	}
	crds := p.kind(crdKind)
	crd := crds.named("", mapping.Resource.GroupResource().String())
	err := p.bounded(ctx, crds, func(ctx context.Context) error { return p.reader.Get(ctx, client.ObjectKeyFromObject(crd), crd) })

	d := &definition{expires: p.now.Add(lifetime)}
	switch {
	case err == nil:
		if rule, err := normalize.Compile(normalize.CRD(crd)); err == nil {
			d.rule, d.found = rule, true
		}
	case !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) && p.unreadable[crds] == nil:
		d.expires = p.now.Add(time.Minute) // the failure may pass
	}
	if !p.isPreview {
		k.definition.Store(d)
	}
	p.defined[k] = d
	return d
}

// forgetDefinition has the kind that a CRD defines looked up again.
func (s *Syncer) forgetDefinition(crd *unstructured.Unstructured) {
	defined := definedBy(crd.Object)
	for _, known := range s.kinds.Range {
		if k, ok := known.(*kind); ok && k.GroupKind() == defined {
			k.definition.Store(nil)
			k.unserved.Store(nil)
		}
	}
}

func definedBy(crd map[string]any) schema.GroupKind {
	group, _, _ := unstructured.NestedString(crd, "spec", "group")
	name, _, _ := unstructured.NestedString(crd, "spec", "names", "kind")
	return schema.GroupKind{Group: group, Kind: name}
}

// desiresDefinitionOf reports whether a kind's CRD is among the children.
func (p *pass) desiresDefinitionOf(k *kind) bool {
	return slices.ContainsFunc(p.children, func(c child) bool {
		if c.kind == nil || c.kind.GroupKind() != crdKind.GroupKind() {
			return false
		}
		crd, err := runtime.DefaultUnstructuredConverter.ToUnstructured(c.Object)
		return err == nil && definedBy(crd) == k.GroupKind()
	})
}
