package kubesync

import (
	"context"

	eventsv1 "k8s.io/client-go/kubernetes/typed/events/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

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
