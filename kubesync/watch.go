package kubesync

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	eventsv1 "k8s.io/client-go/kubernetes/typed/events/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// watches has a Controller watch each kind from its first use.
type watches struct {
	*Syncer
	cache      cache.Cache
	handler    handler.EventHandler
	controller controller.Controller
	built      chan struct{} // closed once controller is set; a manager that is running starts it before that
	byKind     sync.Map      // *kind → *watch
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
	var err error
	if one.reader == nil {
		one.reader, err = w.begin(ctx, k)
	}
	return one.reader, err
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
	var reader client.Reader = w.cache
	watched := k.empty()
	switch {
	case !cached:
		reader, watched = w.client, &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: k.apiVersion, Kind: k.Kind}}
	case k.goType != nil:
		reader = w.client
	}
	informer, err := w.cache.GetInformer(ctx, watched, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, err
	}
	<-w.built
	if err := w.controller.Watch(&source.Informer{Informer: informer, Handler: w.handler}); err != nil {
		return nil, err
	}
	return reader, nil
}

// newRecorder returns a recorder that lasts as long as the manager. Before v0.23 a manager has none for events.k8s.io.
func newRecorder(mgr manager.Manager, name string) (events.EventRecorder, error) {
	sink, err := eventsv1.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	b := broadcaster{events.NewBroadcaster(&events.EventSinkImpl{Interface: sink})}
	return b.NewRecorder(mgr.GetScheme(), name), mgr.Add(b)
}

type broadcaster struct{ events.EventBroadcaster }

func (b broadcaster) Start(ctx context.Context) error {
	defer b.Shutdown()
	if err := b.StartRecordingToSinkWithContext(ctx); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// NeedLeaderElection is false, so that it starts before the controllers.
func (broadcaster) NeedLeaderElection() bool { return false }
