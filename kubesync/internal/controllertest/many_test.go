package controllertest

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// It is not parallel, since it measures the heap.
func TestManyOwners(t *testing.T) {
	const owners, childrenEach = 300, 10
	w := newWorld(t)
	w.tuning.MaxConcurrentReconciles = 8
	w.Prune = []client.Object{&corev1.ConfigMap{}, &corev1.Secret{}}
	w.Recorder = &events.FakeRecorder{} // a real one keeps each event for some minutes
	w.keep(func(app *App) (desired []any) {
		for i := range childrenEach / 2 {
			name := fmt.Sprint(app.Name, "-", i)
			desired = append(desired, configMap(name, "1"), secret(name, "1"))
		}
		return desired
	})
	here := client.InNamespace(w.namespace)
	each := func(generation int, do func(*App)) {
		for i := range owners {
			do(&App{ObjectMeta: named(fmt.Sprint("app-", generation, "-", i))})
		}
	}
	heap := func() int {
		w.await("no pass to be due", w.isIdle)
		w.forget()
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // for what pools hold
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	install := func(generation int) {
		each(generation, func(app *App) { w.create(app) })
		for n := owners / 10; n <= owners; n += owners / 10 { // so that patience is for a part
			w.await("the owners to be Ready", func() bool {
				var list AppList
				require.NoError(t, server.admin.List(t.Context(), &list, here))
				return len(slices.DeleteFunc(list.Items, func(app App) bool { return stateOf(&app) != ready })) >= n
			})
		}
		w.await("no pass to be due", w.isIdle)
		for _, resource := range []string{"/configmaps/", "/secrets/"} {
			assert.Equal(t, owners*childrenEach/2, len(w.sent(resource))-len(w.sent("GET", resource)), "writes to %s", resource)
		}
		assert.Equal(t, owners, len(w.sent("/status")))
		assert.Empty(t, w.logged(`"error"`))
	}
	uninstall := func() {
		require.NoError(t, server.admin.DeleteAllOf(t.Context(), &App{}, here))
		w.await("the garbage collector", func() bool {
			var configMaps corev1.ConfigMapList
			var secrets corev1.SecretList
			require.NoError(t, server.admin.List(t.Context(), &configMaps, here, client.Limit(1)))
			require.NoError(t, server.admin.List(t.Context(), &secrets, here, client.Limit(1)))
			return len(configMaps.Items)+len(secrets.Items) == 0
		})
	}
	rest := func() int {
		for range 3 {
			goal, touch := w.passes.Load()+owners, fmt.Sprintf(`{"metadata": {"annotations": {"touched": "%d"}}}`, w.touches.Add(1))
			each(1, func(app *App) { w.edit(app, touch) })
			w.await("a pass over each", func() bool { return w.passes.Load() >= goal })
		}
		assert.Empty(t, slices.DeleteFunc(w.sent(), func(r request) bool { return r.isWatch }))
		return heap()
	}

	empty := heap()
	install(1)
	heap()
	full, later := rest(), rest()
	uninstall()
	// Go's maps keep their size, so a second set of owners is compared with the first.
	once := heap()
	install(2)
	uninstall()
	twice := heap()

	t.Logf("KiB on the heap: %d empty, %d full, %d after more passes, %d after the deletion, %d after another round",
		empty>>10, full>>10, later>>10, once>>10, twice>>10)
	used := full - empty
	assert.Less(t, later-full, used/50, "it grows at rest")
	assert.Less(t, once-empty, used/3, "it is not given back")
	assert.Less(t, twice-once, used/25, "it grows with each owner that was deleted")
}
