package controllertest

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
)

func TestTheLifeOfAnOwner(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.keep(func(app *App) []any { return []any{configMap("web", "1"), deployment(app.Spec.Image)} })
	w.create(newApp())
	assert.Contains(t, messageOf(w.awaitState(progressing), "Reconciling"), "Deployment "+w.namespace+"/web")
	w.observe(rolledOut)
	installed := w.awaitState(ready)

	w.setMode("touches no child")
	app := w.awaitState(ready)
	assert.EqualValues(t, 2, app.Status.ObservedGeneration)
	assert.Equal(t, installed.Status.Conditions[0].LastTransitionTime, app.Status.Conditions[0].LastTransitionTime)

	w.edit(newApp(), `{"spec": {"image": "web:2"}}`)
	w.awaitState(progressing)
	w.observe(timedOut)
	assert.Contains(t, messageOf(w.awaitState("Ready=False Failed, Stalled Failed"), "Stalled"), "too slow")
	w.observe(rolledOut)
	w.awaitState(ready)

	w.edit(newApp(), `{"metadata": {"finalizers": ["example.com/theirs"]}}`)
	w.delete(newApp())
	w.awaitState("Ready=False Terminating, Reconciling")
	passes := w.passes.Load()

	w.await("the events", func() bool { return len(w.events("Ready is")) >= 6 })
	events := w.events("Ready is")
	require.Len(t, events, 6)
	for i, want := range []string{"Normal Progressing", "Normal Reconciled", "Normal Progressing", "Warning Failed", "Normal Reconciled", "Normal Terminating"} {
		assert.Contains(t, events[i], want)
	}
	assert.Len(t, w.events("Normal Created"), 2)
	assert.Len(t, w.logged("Synced the children"), 2)
	assert.Len(t, w.logged("Synced the children", "web:2"), 1)
	assert.Empty(t, w.logged(`"error"`))
	assert.Equal(t, []int{1, 2, 0, 1}, []int{
		w.counted("steady_writes_total", "ConfigMap"), w.counted("steady_writes_total", "Deployment"),
		w.counted("steady_restarts_total", "ConfigMap"), w.counted("steady_restarts_total", "Deployment"),
	})
	assert.Equal(t, passes, w.passes.Load(), "Reconcile was called for an owner that is being deleted")
}

func TestHowAPassEnds(t *testing.T) {
	t.Parallel()
	type work func(context.Context, *kubesync.Pass) error
	syncing := func(desired ...any) work {
		return func(ctx context.Context, pass *kubesync.Pass) error { return syncAll(ctx, pass, desired...) }
	}
	then := func(err error) work {
		return func(ctx context.Context, pass *kubesync.Pass) error { return errors.Join(syncAll(ctx, pass), err) }
	}
	homeless := configMap("web", "1")
	homeless.Namespace = "default"
	quota := &corev1.Pod{ObjectMeta: named("web"), Spec: deployment("web:1").Spec.Template.Spec}
	quota.Spec.PriorityClassName = "not-yet"
	ends := map[string]struct {
		work           work
		state, message string
	}{
		"an error":                {then(errors.New("100% broken")), failing, "100% broken"},
		"an error with a reason":  {then(condition.Because("Undeclared", errors.New("broken"))), failing, "broken"},
		"a terminal error":        {then(reconcile.TerminalError(errors.New("bad spec"))), terminal, "bad spec"},
		"an invalid child":        {syncing(configMap("Not_A_Name", "1")), "Ready=False ReconcileFailed, Stalled Refused", "Invalid"},
		"a child elsewhere":       {syncing(homeless), "Ready=False ReconcileFailed, Stalled Refused", "Options.Finalizer"},
		"a refusal that may end":  {syncing(quota), failing, "not-yet"},
		"a kind that is missing":  {syncing(custom("Missing", "web")), failing, "does not serve"},
		"a child that is paused":  {syncing(children.Pause(configMap("paused", "1"))), suspended, "paused"},
		"a child that must wait":  {syncing(children.RestartOnChange(deployment("web:1"), secret("none", ""))), progressing, "none"},
		"no Sync":                 {func(context.Context, *kubesync.Pass) error { return nil }, "Ready=Unknown Undetermined, Reconciling", "Sync"},
		"a panic":                 {func(context.Context, *kubesync.Pass) error { panic("oops") }, failing, "panicked"},
		"a pass that is too slow": {func(ctx context.Context, _ *kubesync.Pass) error { <-ctx.Done(); return ctx.Err() }, failing, "deadline"},
		"an error of Sync that is dropped": {func(ctx context.Context, pass *kubesync.Pass) error {
			_ = syncAll(ctx, pass, custom("Missing", "web"))
			return nil
		}, failing, "does not serve"},
		"two calls of Sync": {func(ctx context.Context, pass *kubesync.Pass) error {
			_, _ = syncAll(ctx, pass), syncAll(ctx, pass)
			return nil
		}, failing, "twice"},
		"a misspelt check": {func(ctx context.Context, pass *kubesync.Pass) error {
			_, _ = pass.Report("Ready", "Misspelt", nil)
			return syncAll(ctx, pass)
		}, "Ready=Unknown Undetermined", "Misspelt"},
		"omitting what is built in": {func(ctx context.Context, pass *kubesync.Pass) error {
			return errors.Join(pass.Omit("Ready", "Reconciling", "Stalled"), pass.SetMessage("Ready", "all is well"), syncAll(ctx, pass))
		}, ready, "all is well"},
	}
	w := newWorld(t)
	w.tuning.ReconciliationTimeout = 5 * time.Second
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		if end, ok := ends[app.Spec.Mode]; ok {
			return end.work(ctx, pass)
		}
		return syncAll(ctx, pass)
	})
	w.create(newApp())
	for name, end := range ends {
		t.Log(name)
		w.awaitState(ready)
		w.setMode(name)
		app := w.awaitState(end.state)
		assert.Contains(t, messageOf(app, "Ready"), end.message, name)
		assert.Equal(t, app.Generation, app.Status.ObservedGeneration, name)
		w.setMode("")
	}
	assert.Positive(t, w.counted("steady_refusals_total", "ConfigMap"))
	assert.NotEmpty(t, w.logged("oops"))
	w.await("the warning", func() bool { return len(w.events("Warning ReconcileFailed", "100% broken")) == 1 })
}

func TestReadyNeedsEachCondition(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Conditions = []condition.Definition{{Type: "Licensed", Reason: "Valid", Checks: []string{"Expired"}}}
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		expired := errors.New("the licence has expired")
		switch app.Spec.Mode {
		case "":
		case "valid":
			_, _ = pass.Report("Licensed", "Expired", nil)
		case "free":
			_ = pass.Omit("Licensed")
		default:
			_, _ = pass.Report("Licensed", "Expired", expired)
		}
		return errors.Join(syncAll(ctx, pass), map[string]error{"for good": reconcile.TerminalError(expired), "and more": errors.New("another")}[app.Spec.Mode])
	})
	w.create(newApp())
	w.awaitState("Ready=Unknown Undetermined, Reconciling")
	for _, step := range [][2]string{
		{"valid", ready},
		{"expired", "Ready=False Expired, Reconciling"},
		{"for good", "Ready=False Expired, Stalled ReconcileFailed"},
		{"and more", failing},
		{"free", ready},
	} {
		w.setMode(step[0])
		w.awaitState(step[1])
	}
	assert.Nil(t, meta.FindStatusCondition(w.app().Status.Conditions, "Licensed"))
}

func TestHold(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var isBroken atomic.Bool
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		if app.Spec.Mode != "paused" {
			return syncAll(ctx, pass, configMap("web", app.Spec.Image))
		}
		if pass.Hold(); isBroken.Load() {
			return errors.New("broken")
		}
		return nil
	})
	paused := newApp()
	paused.Spec.Mode = "paused"
	w.create(paused)
	assert.Zero(t, w.awaitState(suspended).Status.ObservedGeneration)

	w.setMode("")
	before := w.awaitState(ready)
	w.edit(newApp(), `{"spec": {"mode": "paused", "image": "web:2"}}`)
	w.assertAtRest()
	assert.Equal(t, before.Status, w.app().Status)

	isBroken.Store(true)
	w.provoke(1)
	w.awaitState(failing)
	isBroken.Store(false)
	assert.Equal(t, before.Generation, w.awaitState(suspended).Status.ObservedGeneration)
	w.assertAtRest()

	w.setMode("")
	app := w.awaitState(ready)
	assert.Equal(t, app.Generation, app.Status.ObservedGeneration)
}

func TestATerminalErrorIsTriedAgainOnlyOnRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(func(_ context.Context, app *App, pass *kubesync.Pass) error {
		if app.Spec.Mode == "again" {
			pass.RequeueAfter(time.Hour)
			pass.RequeueAfter(10 * time.Millisecond)
			pass.RequeueAfter(0)
		}
		return reconcile.TerminalError(errors.New("bad spec"))
	})
	w.create(newApp())
	w.awaitState(terminal)
	time.Sleep(2 * time.Second) // an ordinary error is tried nine times by then
	assert.LessOrEqual(t, w.passes.Load(), int64(3))

	w.setMode("again")
	w.await("more passes", func() bool { return w.passes.Load() > 20 })
	assert.Greater(t, len(w.logged("bad spec")), 15)
}
