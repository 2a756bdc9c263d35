package kubesync

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// watches has a Controller watch each kind from its first use.
type watches struct {
	*Syncer
	cache      cache.Cache
	handler    handler.EventHandler
	controller controller.Controller
	byKind     sync.Map // *kind → *watch
}

type watch struct {
	mu     sync.Mutex
	reader client.Reader // nil until it has begun
}

// cacheFor returns what a kind is read from. It fails while the server does not serve the kind, and is asked again.
func (w *watches) cacheFor(ctx context.Context, k *kind) (client.Reader, error) {
	known, ok := w.byKind.Load(k)
	if !ok {
		known, _ = w.byKind.LoadOrStore(k, new(watch))
	}
	one, _ := known.(*watch)
	one.mu.Lock()
	defer one.mu.Unlock()
	if one.reader == nil {
		reader, err := w.begin(ctx, k)
		if err != nil {
			return nil, err
		}
		one.reader = reader
	}
	return one.reader, nil
}

func (w *watches) begin(ctx context.Context, k *kind) (client.Reader, error) {
	// A client caches no unstructured object by default, so for such a kind only its metadata shows what the client was told.
	var probe client.ObjectList = k.metadataList()
	if k.goType != nil {
		probe = w.emptyList(k)
	}
	cached, err := isCached(ctx, w.client, probe)
	if err != nil {
		return nil, err
	}
	if !cached {
		metadata := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: k.apiVersion, Kind: k.Kind}}
		// The reads do not depend on this watch, which RBAC may not allow. To wait for it only keeps a deletion from being missed.
		brief, cancel := context.WithTimeout(ctx, later)
		defer cancel()
		_, _ = w.cache.GetInformer(brief, metadata)
		return w.client, w.watch(ctx, metadata, cache.BlockUntilSynced(false))
	}
	if k.goType != nil {
		return w.client, w.watch(ctx, k.empty())
	}
	return w.cache, w.watch(ctx, k.empty())
}

func (w *watches) watch(ctx context.Context, like client.Object, options ...cache.InformerGetOption) error {
	informer, err := w.cache.GetInformer(ctx, like, options...)
	if err != nil {
		return err
	}
	return w.controller.Watch(&source.Informer{Informer: informer, Handler: w.handler})
}
