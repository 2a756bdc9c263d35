package controllertest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/steady/steady/kubesync"
)

// A world is a namespace, and a manager for the Apps in it whose requests and log are recorded. Set its fields before run.
type world struct {
	t         *testing.T
	namespace string // also the name of the controller
	kubesync.Controller[*App]
	options manager.Options
	tuning  controller.Options

	passes, touches atomic.Int64
	mu              sync.Mutex
	requests        []request // but for events
	log             []string
}

type request struct {
	method, path, body  string
	isWatch, isMetadata bool
	code                int
}

func newWorld(t *testing.T) *world {
	t.Helper()
	needServer(t)
	w := &world{t: t, namespace: newNamespace(t)}
	w.Manager = "app-operator"
	w.options.Cache.ByObject = map[client.Object]cache.ByObject{&App{}: {Namespaces: map[string]cache.Config{w.namespace: {}}}}
	return w
}

func newNamespace(t *testing.T) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	require.NoError(t, server.admin.Create(t.Context(), namespace))
	return namespace.Name
}

// run starts the manager, for as long as the test lasts.
func (w *world) run(reconcile func(context.Context, *App, *kubesync.Pass) error) {
	w.t.Helper()
	w.Reconcile = func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		w.passes.Add(1)
		return reconcile(ctx, app, pass)
	}
	mgr := w.newManager()
	require.NoError(w.t, w.SetupWithManager(mgr, func(b *builder.Builder) { b.Named(w.namespace).WithOptions(w.tuning) }))
	done := make(chan error)
	go func() { done <- mgr.Start(w.t.Context()) }()
	w.t.Cleanup(func() { assert.NoError(w.t, <-done) })
}

// keep runs a controller that only syncs.
func (w *world) keep(desired func(*App) []any) {
	w.t.Helper()
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		return syncAll(ctx, pass, desired(app)...)
	})
}

func syncAll(ctx context.Context, pass *kubesync.Pass, desired ...any) error {
	_, err := pass.Sync(ctx, desired...)
	return err
}

func (w *world) newManager() manager.Manager {
	w.t.Helper()
	config := rest.CopyConfig(server.env.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{w, next} })
	w.options.Scheme, w.options.Metrics = cmp.Or(w.options.Scheme, newScheme()), metricsserver.Options{BindAddress: "0"}
	w.options.Logger = funcr.New(func(_, line string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.log = append(w.log, line)
	}, funcr.Options{})
	mgr, err := manager.New(config, w.options)
	require.NoError(w.t, err)
	return mgr
}

type transport struct {
	*world
	next http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	seen := request{
		method: r.Method, path: r.URL.Path, isWatch: r.URL.Query().Has("watch"),
		isMetadata: strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata"),
	}
	if strings.HasSuffix(seen.path, "/status") {
		body, _ := io.ReadAll(r.Body)
		seen.body, r.Body = string(body), io.NopCloser(bytes.NewReader(body))
	}
	response, err := t.next.RoundTrip(r)
	if err == nil && !strings.Contains(seen.path, "/events") {
		seen.code = response.StatusCode
		t.mu.Lock()
		defer t.mu.Unlock()
		t.requests = append(t.requests, seen)
	}
	return response, err
}

// sent returns the requests since forget whose method and path, as in "GET /api/v1/secrets", contain each of the texts.
func (w *world) sent(texts ...string) []request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.requests), func(r request) bool { return !containsAll(r.method+" "+r.path, texts) })
}

func (w *world) logged(texts ...string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.log), func(line string) bool { return !containsAll(line, texts) })
}

func containsAll(s string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(s, text) })
}

func (w *world) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests, w.log = nil, nil
}

// counted returns a counter of this world's controller.
func (w *world) counted(name, kind string) int {
	w.t.Helper()
	families, err := metrics.Registry.Gather()
	require.NoError(w.t, err)
	for _, family := range families {
		for _, m := range family.GetMetric() {
			if l := m.GetLabel(); family.GetName() == name && l[0].GetValue() == w.namespace && l[1].GetValue() == kind {
				return int(m.GetCounter().GetValue())
			}
		}
	}
	return 0
}

// events returns texts such as "Normal Reconciled: Ready is True: …".
func (w *world) events(texts ...string) (found []string) {
	w.t.Helper()
	var list eventsv1.EventList
	require.NoError(w.t, server.admin.List(w.t.Context(), &list, client.InNamespace(w.namespace)))
	slices.SortFunc(list.Items, func(a, b eventsv1.Event) int { return a.EventTime.Compare(b.EventTime.Time) })
	for _, e := range list.Items {
		if text := fmt.Sprintf("%s %s: %s", e.Type, e.Reason, e.Note); containsAll(text, texts) {
			found = append(found, text)
		}
	}
	return found
}

// await waits until done holds. What is printed if it never does.
func (w *world) await(what any, done func() bool) {
	w.t.Helper()
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			require.FailNow(w.t, "gave up waiting", "for %+v\n%s", what, strings.Join(w.logged(`"error"`), "\n"))
		}
		time.Sleep(pause)
	}
}

// awaitState waits for the conditions of the App's generation to be as in "Ready=True Reconciled", and returns the App.
func (w *world) awaitState(want string) *App {
	w.t.Helper()
	seen := struct{ want, got string }{want: want}
	var app *App
	w.await(&seen, func() bool {
		app = w.app()
		seen.got = stateOf(app)
		return seen.got == want
	})
	return app
}

const (
	ready       = "Ready=True Reconciled"
	progressing = "Ready=False Progressing, Reconciling"
	failing     = "Ready=False ReconcileFailed, Reconciling"
	terminal    = "Ready=False ReconcileFailed, Stalled ReconcileFailed"
	suspended   = "Ready=False Suspended, Reconciling"
)

func stateOf(app *App) string {
	var state string
	for _, name := range []string{"Ready", "Reconciling", "Stalled"} {
		switch c := meta.FindStatusCondition(app.Status.Conditions, name); {
		case c == nil:
			return "no " + name
		case c.ObservedGeneration != app.Generation:
			return name + " is behind"
		case name == "Ready":
			state = fmt.Sprintf("Ready=%s %s", c.Status, c.Reason)
		case c.Status == metav1.ConditionFalse:
		case name == "Stalled":
			state += ", Stalled " + c.Reason
		default:
			state += ", Reconciling"
		}
	}
	return state
}

func messageOf(app *App, conditionType string) string {
	return ptr.Deref(meta.FindStatusCondition(app.Status.Conditions, conditionType), metav1.Condition{}).Message
}

// provoke has the controller make n more passes, and begin another, by a change that leaves the generation alone.
func (w *world) provoke(n int) {
	w.t.Helper()
	for range n + 1 {
		before := w.passes.Load()
		w.edit(newApp(), fmt.Sprintf(`{"metadata": {"annotations": {"touched": "%d"}}}`, w.touches.Add(1)))
		w.await("a pass", func() bool { return w.passes.Load() > before })
	}
}

// isIdle reports whether no pass begins for longer than one that has met a stale cache waits to be repeated.
func (w *world) isIdle() bool {
	before := w.passes.Load()
	time.Sleep(1200 * time.Millisecond)
	return w.passes.Load() == before
}

// assertAtRest checks that, once the cache has caught up, passes send no request.
func (w *world) assertAtRest() {
	w.t.Helper()
	w.await("a pass without a request", func() bool {
		w.forget()
		w.provoke(2)
		return len(w.sent())+len(w.logged()) == 0
	})
	w.provoke(20)
	assert.Empty(w.t, w.sent())
	assert.Empty(w.t, w.logged())
}

// The methods below act as others, past the manager. An object without a namespace gets the world's.

func newApp() *App { return &App{ObjectMeta: named("web"), Spec: AppSpec{Image: "web:1"}} }

func (w *world) here(object client.Object) client.Object {
	object.SetNamespace(cmp.Or(object.GetNamespace(), w.namespace))
	return object
}

func (w *world) create(object client.Object) {
	w.t.Helper()
	require.NoError(w.t, server.admin.Create(w.t.Context(), w.here(object)))
}

// define installs the CRD of a kind until the test ends.
func (w *world) define(kind string) {
	w.t.Helper()
	w.create(definitionOf(kind))
	w.await("the CRD", func() bool {
		return server.admin.Create(w.t.Context(), w.here(custom(kind, "probe")), client.DryRunAll) == nil
	})
	w.t.Cleanup(func() {
		assert.NoError(w.t, server.admin.Delete(context.Background(), definitionOf(kind)))
	})
}

func (w *world) delete(object client.Object, options ...client.DeleteOption) {
	w.t.Helper()
	require.NoError(w.t, server.admin.Delete(w.t.Context(), w.here(object), options...))
}

// get fills in an object, and reports whether it exists.
func (w *world) get(object client.Object) bool {
	w.t.Helper()
	err := server.admin.Get(w.t.Context(), client.ObjectKeyFromObject(w.here(object)), object)
	require.NoError(w.t, client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err)
}

func (w *world) app() *App {
	w.t.Helper()
	app := &App{ObjectMeta: named("web")}
	require.True(w.t, w.get(app))
	return app
}

func (w *world) edit(object client.Object, patch string) {
	w.t.Helper()
	require.NoError(w.t, server.admin.Patch(w.t.Context(), w.here(object), client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (w *world) setMode(mode string) {
	w.t.Helper()
	w.edit(newApp(), fmt.Sprintf(`{"spec": {"mode": %q}}`, mode))
}

func (w *world) setStatus(object client.Object, status string) {
	w.t.Helper()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))
	require.NoError(w.t, server.admin.Status().Patch(w.t.Context(), w.here(object), patch))
}

const (
	rolledOut = `"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1, "conditions": null`
	timedOut  = `"conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded", "message": "too slow"}]`
)

// observe gives the Deployment "web" a status for its generation.
func (w *world) observe(status string) {
	w.t.Helper()
	d := &appsv1.Deployment{ObjectMeta: named("web")}
	require.True(w.t, w.get(d))
	w.setStatus(d, fmt.Sprintf(`{"observedGeneration": %d, %s}`, d.Generation, status))
}
