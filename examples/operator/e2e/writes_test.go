package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/recorder"
)

// leaseNamespace holds the leader's lease and the events about it, which are the only writes that are not counted.
const leaseNamespace = "kube-system"

// A write is a request other than a read.
type write struct {
	Method   string
	Resource string // as in deployments/name or proxies/name/status
	Code     int
}

// A writeLog records the writes that a client sends.
type writeLog struct {
	mu     sync.Mutex
	writes []write
}

func (l *writeLog) add(w write) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.writes = append(l.writes, w)
}

// tap returns a copy of config whose writes are recorded, but for events: see eventTap.
func (l *writeLog) tap(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(r)
			_, path, _ := strings.Cut(r.URL.Path, "/namespaces/")
			namespace, resource, _ := strings.Cut(path, "/")
			if r.Method != http.MethodGet && namespace != leaseNamespace && !strings.HasPrefix(resource, "events") {
				w := write{Method: r.Method, Resource: resource}
				if err == nil {
					w.Code = response.StatusCode
				}
				l.add(w)
			}
			return response, err
		})
	})
	return config
}

// take returns the writes since it was last called, accepted or not.
func (l *writeLog) take() []write {
	l.mu.Lock()
	defer l.mu.Unlock()
	writes := l.writes
	l.writes = nil
	return writes
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// An eventTap is a manager whose events count as writes from the moment that they are recorded. They are sent later, in
// the background, so the request for one could be taken for a write at rest.
type eventTap struct {
	ctrl.Manager
	log *writeLog
}

func (m eventTap) GetEventRecorder(name string) recorder.EventRecorder {
	return tappedRecorder{m.Manager.GetEventRecorder(name), m.log}
}

type tappedRecorder struct {
	recorder.EventRecorder
	log *writeLog
}

func (r tappedRecorder) Eventf(regarding, related runtime.Object, kind, reason, action, note string, args ...any) {
	r.log.add(write{Method: http.MethodPost, Resource: "events/" + reason})
	r.EventRecorder.Eventf(regarding, related, kind, reason, action, note, args...)
}

// toChildren returns, sorted, the writes to anything but Proxies and events. It leaves out those that a stale cache
// caused and the server refused.
func toChildren(writes []write) []string {
	var found []string
	for _, w := range writes {
		stale := w.Code == http.StatusConflict || w.Code == http.StatusNotFound
		if !stale && !strings.HasPrefix(w.Resource, "proxies") && !strings.HasPrefix(w.Resource, "events") {
			found = append(found, w.Method+" "+w.Resource)
		}
	}
	slices.Sort(found)
	return found
}
