package kubesync_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
)

// mode is how a world's Syncer writes, and whether its cache strips managedFields.
type mode struct{ update, stripped bool }

var modes = map[string]mode{"apply": {}, "update": {update: true}, "apply,stripped": {stripped: true}, "update,stripped": {true, true}}

// inEachMode runs a story four times, each in a namespace of its own.
func inEachMode(t *testing.T, story func(w *world)) {
	t.Helper()
	t.Parallel()
	for name, m := range modes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(newWorld(t, m))
		})
	}
}

// world is a namespace, an owner in it, and a Syncer whose requests and events are recorded.
type world struct {
	tb testing.TB
	mode
	namespace string
	owner     client.Object
	cache     *testCache
	client    client.Client
	options   kubesync.Options
	syncer    *kubesync.Syncer
	clock     *clocktesting.FakeClock

	// intercept, if set, stands between the Syncer and the server.
	intercept func(r *http.Request, next http.RoundTripper) (*http.Response, error)

	mu       sync.Mutex
	requests []string // such as "GET services/web", "WRITE jobs/migrate?dry" and "DELETE pods/web"
	events   []string
	related  []runtime.Object // of all events
}

func newWorld(tb testing.TB, m mode) *world {
	tb.Helper()
	needServer(tb)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	require.NoError(tb, server.admin.Create(tb.Context(), namespace))
	w := &world{tb: tb, mode: m, namespace: namespace.Name, clock: clocktesting.NewFakeClock(time.Now())}
	w.owner, w.cache = w.newOwner("owner"), startCache(tb, w.namespace, m.stripped)
	w.options = kubesync.Options{Manager: "shop", Update: m.update, Recorder: w}
	w.connect(noImpersonation)
	return w
}

var noImpersonation rest.ImpersonationConfig

// uncached has the Syncer read from the server, for a story that leaves the namespace.
func (w *world) uncached() {
	w.client = strippingClient{w.options.Reader.(client.Client), w.stripped}
	w.restart()
}

// connect gives the Syncer new clients, which act as a user.
func (w *world) connect(as rest.ImpersonationConfig) {
	config := rest.CopyConfig(server.config)
	config.Impersonate = as
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{w, next} })
	options := client.Options{Mapper: server.admin.RESTMapper(), Scheme: server.admin.Scheme()}
	var err error
	w.options.Reader, err = client.New(config, options)
	require.NoError(w.tb, err)
	options.Cache = &client.CacheOptions{Reader: w.cache}
	w.client, err = client.New(config, options)
	require.NoError(w.tb, err)
	w.restart()
}

// restart replaces the Syncer by one that has the world's options, and remembers nothing.
func (w *world) restart() {
	var err error
	w.syncer, err = kubesync.New(w.client, w.options)
	require.NoError(w.tb, err)
	w.syncer.SetClock(w.clock)
}

func (w *world) prunes(kinds ...client.Object) {
	w.options.Prune = kinds
	w.restart()
}

func (w *world) replaces(kinds ...client.Object) {
	w.options.Replace = kinds
	w.restart()
}

type transport struct {
	*world
	next http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	verb, what := r.Method, path.Base(r.URL.Path)
	if verb != http.MethodGet && verb != http.MethodDelete {
		verb = "WRITE"
	}
	if _, within, ok := strings.Cut(r.URL.Path, "/namespaces/"+t.namespace+"/"); ok {
		what = within
	}
	if r.URL.Query().Has("dryRun") {
		what += "?dry"
	}
	t.mu.Lock()
	t.requests = append(t.requests, verb+" "+what)
	t.mu.Unlock()
	if t.intercept != nil {
		return t.intercept(r, t.next)
	}
	return t.next.RoundTrip(r)
}

// answer returns an error as the server would.
func answer(r *http.Request, err *apierrors.StatusError) *http.Response {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	body, _ := json.Marshal(status)
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{Request: r, StatusCode: int(status.Code), Header: header, Body: io.NopCloser(bytes.NewReader(body))}
}

func (w *world) Eventf(_, related runtime.Object, eventType, reason, _, note string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.related = append(w.related, related)
	w.events = append(w.events, eventType+" "+reason+" "+fmt.Sprintf(note, args...))
}

// outcome is what one or more passes did.
type outcome struct {
	kubesync.Result
	err              error
	requests, events []string
	steps            []children.Step // of all the passes of [world.until]
}

// writes returns the requests that could change something.
func (o outcome) writes() []string {
	return o.only(func(r string) bool { return !strings.HasPrefix(r, "GET ") && !strings.HasSuffix(r, "?dry") })
}

func (o outcome) reads() []string {
	return o.only(func(r string) bool { return strings.HasPrefix(r, "GET ") })
}

func (o outcome) deletes() []string {
	return o.only(func(r string) bool { return strings.HasPrefix(r, "DELETE ") })
}

func (o outcome) only(keep func(request string) bool) []string {
	return slices.DeleteFunc(slices.Clone(o.requests), func(r string) bool { return !keep(r) })
}

func (o outcome) actions() (actions []string) {
	for _, step := range o.Plan.Steps {
		actions = append(actions, string(step.Action)+" "+step.Name)
	}
	return actions
}

func (o outcome) restarts() bool {
	return slices.ContainsFunc(o.Plan.Steps, func(s children.Step) bool { return s.Report.Restarts() })
}

// passAsIs runs one pass on whatever the cache has.
func (w *world) passAsIs(desired ...any) (o outcome) {
	w.requests, w.events = nil, nil
	o.Result, o.err = w.syncer.Sync(w.tb.Context(), w.owner, desired...)
	o.requests, o.events = w.requests, w.events
	return o
}

// pass runs one pass on a cache that is up to date.
func (w *world) pass(desired ...any) outcome {
	w.tb.Helper()
	w.cache.catchUp(w.tb)
	return w.passAsIs(desired...)
}

// settle runs passes until one has nothing to do. It returns that one's result, with the requests and events of all.
func (w *world) settle(desired ...any) (all outcome) {
	w.tb.Helper()
	eventually(w.tb, func() error {
		o := w.pass(desired...)
		require.NoError(w.tb, o.err)
		all.Result, all.requests, all.events = o.Result, append(all.requests, o.requests...), append(all.events, o.events...)
		require.Less(w.tb, len(all.writes()), 10*len(desired)+20, "writes do not end: %v", o.Plan)
		if slices.ContainsFunc(o.Plan.Steps, func(s children.Step) bool { return s.Action != children.Keep }) {
			return fmt.Errorf("not at rest: %v", o.Plan)
		}
		return nil
	})
	return all
}

// assertAtRest checks that more passes send no request at all.
func (w *world) assertAtRest(desired ...any) {
	w.tb.Helper()
	w.cache.catchUp(w.tb)
	for range 2 {
		o := w.passAsIs(desired...)
		assert.NoError(w.tb, o.err)
		assert.Empty(w.tb, o.requests, "%v", o.Plan)
		assert.Empty(w.tb, o.events)
		assert.Zero(w.tb, o.RequeueAfter)
	}
}

func (w *world) newOwner(name string) client.Object {
	return create(w, "person", &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}})
}

// owned gives an object the controller reference that a Syncer would.
func (w *world) owned(object client.Object) client.Object {
	kind, _ := server.admin.GroupVersionKindFor(w.owner)
	object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(w.owner, kind)})
	return object
}

// The functions below act as others, past the Syncer and its cache.

func create[T client.Object](w *world, manager string, object T) T {
	w.tb.Helper()
	if namespaced, _ := server.admin.IsObjectNamespaced(object); namespaced {
		object.SetNamespace(w.namespace)
	}
	require.NoError(w.tb, server.admin.Create(w.tb.Context(), object, client.FieldOwner(manager)))
	return object
}

// stored returns what the server has under the name of an object.
func stored[T client.Object](w *world, like T) T {
	w.tb.Helper()
	object, err := find(w, like)
	require.NoError(w.tb, err)
	return object
}

func find[T client.Object](w *world, like T) (T, error) {
	object := blank(like)
	return object, server.admin.Get(w.tb.Context(), client.ObjectKey{Namespace: w.namespace, Name: like.GetName()}, object)
}

func (w *world) exists(like client.Object) bool {
	w.tb.Helper()
	object, err := find(w, like)
	require.NoError(w.tb, client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err) && object.GetDeletionTimestamp() == nil
}

// edit sends a merge patch as a manager.
func (w *world) edit(manager string, like client.Object, patch string) {
	w.tb.Helper()
	raw := client.RawPatch(types.MergePatchType, []byte(patch))
	require.NoError(w.tb, server.admin.Patch(w.tb.Context(), stored(w, like), raw, client.FieldOwner(manager)))
}

func (w *world) setStatus(like client.Object, status string) {
	w.tb.Helper()
	raw := client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))
	require.NoError(w.tb, server.admin.Status().Patch(w.tb.Context(), stored(w, like), raw, client.FieldOwner("controller")))
}

// rollOut says that a Deployment of one replica has rolled out.
func (w *world) rollOut(like client.Object) {
	w.tb.Helper()
	w.setStatus(like, fmt.Sprintf(`{"observedGeneration": %d, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}`,
		stored(w, like).GetGeneration()))
}

func parallelWorld(t *testing.T, m mode) *world {
	t.Helper()
	t.Parallel()
	return newWorld(t, m)
}

// failRequests answers each request whose path has a part with an error.
func (w *world) failRequests(part string, err *apierrors.StatusError) {
	w.intercept = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.Contains(r.URL.Path, part) {
			return answer(r, err), nil
		}
		return next.RoundTrip(r)
	}
}
