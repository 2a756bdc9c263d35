package controllertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/steady/steady/kubesync"
)

func TestAListInANewOrderIsNotWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		if app.Status.Addresses = []string{"a", "b", app.Annotations["third"]}; w.passes.Load()%2 == 0 {
			slices.Reverse(app.Status.Addresses)
		}
		return syncAll(ctx, pass)
	})
	w.create(newApp())
	w.awaitState(ready)
	w.assertAtRest()

	w.edit(newApp(), `{"metadata": {"annotations": {"third": "c"}}}`)
	w.await("the new address", func() bool { return slices.Contains(w.app().Status.Addresses, "c") })
	w.provoke(1)
	require.Len(t, w.sent("/status"), 1)
	var patch struct{ Status map[string]any }
	require.NoError(t, json.Unmarshal([]byte(w.sent("/status")[0].body), &patch))
	assert.Equal(t, []string{"addresses"}, slices.Collect(maps.Keys(patch.Status)))
}

func TestAnotherWritersFieldsStayAndAConflictIsQuiet(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	entered, resume := make(chan struct{}), make(chan struct{})
	var hasWaited atomic.Bool
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		if app.Spec.Mode == "wait" && !hasWaited.Swap(true) {
			close(entered)
			<-resume
			return errors.New("an error that rests on an owner which has since changed")
		}
		return syncAll(ctx, pass)
	})
	w.create(newApp())
	conditions := w.awaitState(ready).Status.Conditions
	w.setMode("wait")
	<-entered
	theirs := conditions[0]
	theirs.Type = "Scanned"
	text, err := json.Marshal(append(conditions, theirs))
	require.NoError(t, err)
	w.setStatus(newApp(), fmt.Sprintf(`{"replicas": 7, "unknownToGo": "x", "conditions": %s}`, text))
	close(resume)

	app := w.awaitState(ready)
	assert.EqualValues(t, 7, app.Status.Replicas)
	assert.Equal(t, &theirs, meta.FindStatusCondition(app.Status.Conditions, "Scanned"))
	whole := custom("App", "web")
	require.True(t, w.get(whole))
	assert.Contains(t, whole.Object["status"], "unknownToGo")
	assert.True(t, slices.ContainsFunc(w.sent("/status"), func(r request) bool { return r.code == http.StatusConflict }))
	assert.Empty(t, w.logged(`"error"`))
}

func TestZerosAreWrittenWhereTheyAreNeeded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		app.Status.Note = app.Spec.Mode
		return syncAll(ctx, pass)
	})
	w.create(newApp())
	w.awaitState(ready)
	whole := custom("App", "web")
	require.True(t, w.get(whole))
	assert.Contains(t, whole.Object["status"], "replicas")

	w.setStatus(newApp(), `{"replicas": null}`)
	w.setMode("needs replicas")
	assert.Equal(t, "needs replicas", w.awaitState(ready).Status.Note)
	w.setMode("")
	assert.Empty(t, w.awaitState(ready).Status.Note)
	assert.Empty(t, w.logged(`"error"`))
}

func TestAStatusThatTheServerRefuses(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
		app.Status.Note = app.Annotations["note"]
		return syncAll(ctx, pass)
	})
	w.create(newApp())
	w.awaitState(ready)
	w.edit(newApp(), fmt.Sprintf(`{"metadata": {"annotations": {"note": "%0101d"}}}`, 0))
	refused := w.awaitState(failing)
	assert.Contains(t, messageOf(refused, "Ready"), "Invalid at status.note")
	w.provoke(3)
	assert.Equal(t, refused.Status, w.app().Status)

	w.edit(newApp(), `{"metadata": {"annotations": {"note": "short"}}}`)
	w.awaitState(ready)
}

func TestAStatusThatNeverSettles(t *testing.T) {
	t.Parallel()
	for name, vary := range map[string]func(*App, int64) error{
		"status.replicas": func(app *App, n int64) error { app.Status.Replicas = int32(n); return nil },
		".message":        func(_ *App, n int64) error { return fmt.Errorf("request %d has failed", n) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.run(func(ctx context.Context, app *App, pass *kubesync.Pass) error {
				_ = syncAll(ctx, pass, configMap("web", "1"))
				return vary(app, w.passes.Load())
			})
			w.create(newApp())
			w.await("the warning", func() bool { return len(w.events("Warning WriteLoop", name)) > 0 })
			start, before := time.Now(), len(w.sent("/status"))

			// The children are still kept, and the status is still written, though seldom.
			w.delete(configMap("web", ""))
			w.await("the child", func() bool { return w.get(configMap("web", "")) })
			w.await("more writes", func() bool { return len(w.sent("/status")) > before })
			time.Sleep(time.Second)
			assert.LessOrEqual(t, len(w.sent("/status"))-before, 13+int(time.Since(start)/(5*time.Second)))
			assert.Len(t, w.logged("do not settle"), 1)
			assert.Equal(t, 1, w.counted("steady_write_loops_total", "App"))
		})
	}
}

func TestManyEditsAreNoLoop(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.keep(func(*App) []any { return nil })
	w.create(newApp())
	for i := range 25 {
		w.setMode(fmt.Sprint(i))
		w.awaitState(ready)
	}
	assert.Empty(t, w.logged(`"error"`))
}
