package kubesync

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// prunedKind is a kind in Options.Prune.
type prunedKind struct {
	*kind
	index     string
	isIndexed atomic.Bool
}

func (s *Syncer) addPruned(object client.Object, indexer client.FieldIndexer) error {
	gvk, err := s.kindOf(object)
	if err != nil || slices.Contains(s.policy.Prune, gvk.GroupKind().String()) {
		return err
	}
	// The name is new each time, since a cache takes none twice and may serve several Syncers.
	k := &prunedKind{kind: s.kind(gvk), index: "steady/controller-" + rand.Text()}
	if !isNil(indexer) {
		err := indexer.IndexField(context.Background(), k.empty(), k.index, controllerUID)
		if err != nil && !meta.IsNoMatchError(err) { // an optional kind may be installed later
			return failed("indexing "+k.Kind, err)
		}
		k.isIndexed.Store(err == nil)
	}
	s.pruned, s.policy.Prune = append(s.pruned, k), append(s.policy.Prune, gvk.GroupKind().String())
	return nil
}

func controllerUID(object client.Object) []string {
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil {
		return []string{string(controller.UID)}
	}
	return nil
}

// list finds the objects of a kind that the owner controls and does not desire.
func (p *pass) list(ctx context.Context, k *prunedKind) error {
	// To look for a kind costs requests. One that is not served gains no child unless that is desired, which maps the kind.
	if _, unserved := p.memory.unserved.get(k.kind); unserved && k.mapping.Load() == nil {
		return nil
	}
	mapping, err := p.restMapping(k.kind)
	if err != nil {
		return fmt.Errorf("%s: %w", k.Kind, err)
	}
	if k.isClusterScoped(mapping) && p.owner.GetNamespace() != "" {
		return nil
	}
	list := p.emptyList(k.kind)
	switch err := p.readKind(ctx, k.kind, func(ctx context.Context) error { return p.listInto(ctx, k, list) }); {
	case meta.IsNoMatchError(err) || apierrors.IsNotFound(err):
		p.memory.unserved.put(k.kind, struct{}{})
		return nil
	case err != nil:
		return failed("listing "+k.Kind+" to prune it", err)
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		object, ok := item.(client.Object)
		if ok && metav1.IsControlledBy(object, p.owner) && p.byKey[key{k.GroupKind(), client.ObjectKeyFromObject(object)}] == nil {
			k.label(object)
			p.unwanted = append(p.unwanted, object)
		}
		return nil
	})
}

func (p *pass) listInto(ctx context.Context, k *prunedKind, list client.ObjectList) error {
	namespace := client.InNamespace(p.owner.GetNamespace())
	if k.isIndexed.Load() {
		err := p.client.List(ctx, list, namespace, client.UnsafeDisableDeepCopy, client.MatchingFields{k.index: string(p.reference.UID)})
		if !apierrors.IsBadRequest(err) {
			return err
		}
		k.isIndexed.Store(false) // the client does not cache this kind, and the server has no such index
	}
	return p.client.List(ctx, list, namespace, client.UnsafeDisableDeepCopy)
}

func (s *Syncer) emptyList(k *kind) client.ObjectList {
	gvk := k.GroupVersion().WithKind(k.Kind + "List")
	if k.goType != nil {
		typed, _ := s.client.Scheme().New(gvk)
		if list, ok := typed.(client.ObjectList); ok {
			return list
		}
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(gvk)
	return list
}

// prune carries out a step for an object that is not desired.
func (p *pass) prune(ctx context.Context, step children.Step) {
	switch {
	case step.Action != children.Delete:
		p.record(step)
	case p.incomplete:
		p.wait(nil, step, "it is no longer desired, but nothing is pruned until every child is in place", 0)
	default:
		switch _, err := p.send(ctx, step); {
		case apierrors.IsNotFound(err): // the cache lags, and it has gone already
		case err != nil:
			p.fail(nil, step, err)
		default:
			p.wrote(ctx, step)
		}
	}
}
