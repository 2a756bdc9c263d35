package kubesync

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/diff/children"
)

// Handler maps an event on any object to the owners that have it as a child or as an input, as of their last Sync.
// Unlike Owns, it also covers the children that have no owner reference. Call [Syncer.Forget] for an owner that has gone.
func (s *Syncer) Handler() handler.EventHandler {
	if s == nil || s.memory == nil {
		return handler.Funcs{}
	}
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	s.memory.hasHandler = true
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		gvk, err := s.kindOf(object)
		if err != nil {
			return nil
		}
		return s.memory.owners(children.Ref{Group: gvk.Group, Kind: gvk.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}, object)
	})
}

// Forget drops what the Syncer, and so its Handler, knows of an owner that has gone.
func (s *Syncer) Forget(owner client.ObjectKey) {
	if s == nil || s.memory == nil {
		return
	}
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	s.memory.forget(owner)
}

func (m *memory) owners(ref children.Ref, object client.Object) (requests []reconcile.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	add := func(f *family) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: f.owner.Namespace, Name: f.owner.Name}})
	}
	for _, f := range m.watchers[ref] {
		add(f)
	}
	// No pass has seen a child that is to be pruned and has only now reached the cache.
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil {
		for _, namespace := range slices.Compact([]string{ref.Namespace, ""}) {
			for _, f := range m.families[client.ObjectKey{Namespace: namespace, Name: controller.Name}] {
				if f.owner.Kind == controller.Kind && !slices.Contains(m.watchers[ref], f) {
					add(f)
				}
			}
		}
	}
	return requests
}
