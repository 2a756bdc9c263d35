package controllertest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// awaitRepair deletes a child, at a time when nothing else wakes its owner, and waits for the next one.
func (w *world) awaitRepair(child client.Object) {
	w.t.Helper()
	w.await("no pass to be due", w.isIdle)
	require.True(w.t, w.get(child))
	old := child.GetUID()
	w.delete(child)
	w.await("a new "+child.GetName(), func() bool { return w.get(child) && child.GetUID() != old })
}

func TestEachKindIsCachedAndWatched(t *testing.T) {
	t.Parallel()
	for kind, configure := range map[string]func(*world){
		"Default":  func(*world) {},
		"Stripped": func(w *world) { w.options.Cache.DefaultTransform = cache.TransformStripManagedFields() },
		"Narrow":   func(w *world) { w.options.Cache.DefaultNamespaces = map[string]cache.Config{w.namespace: {}} },
		"Strict":   func(w *world) { w.options.Cache.ReaderFailOnMissingInformer = true },
		"Loose":    func(w *world) { w.options.Client.Cache = &client.CacheOptions{Unstructured: true} },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w, kind := newWorld(t), kind+"Widget"
			w.define(kind)
			configure(w)
			w.Prune = []client.Object{&corev1.ConfigMap{}, custom(kind, "")}
			account := map[string]any{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": map[string]any{"name": "decoded"}}
			w.keep(func(*App) []any {
				return []any{
					configMap("typed", "1"), children.Retain(configMap("retained", "1")), account, custom(kind, "custom"),
					children.RestartOnChange(deployment("web:1"), secret("input", "")),
				}
			})
			w.create(secret("input", "1"))
			w.create(newApp())
			w.awaitState(progressing)
			w.observe(rolledOut)
			w.awaitState(ready)
			w.assertAtRest()

			w.awaitRepair(configMap("typed", ""))
			w.awaitRepair(configMap("retained", ""))
			w.awaitRepair(&corev1.ServiceAccount{ObjectMeta: named("decoded")})
			w.awaitRepair(custom(kind, "custom"))

			w.await("no pass to be due", w.isIdle)
			w.edit(secret("input", ""), `{"stringData": {"key": "2"}}`)
			w.awaitState(progressing)
			assert.Equal(t, 1, w.counted("steady_restarts_total", "Deployment"))
			if kind == "NarrowWidget" {
				assert.Len(t, w.sent("/namespaces/"+w.namespace+"/"), len(w.sent())-len(w.sent("customresourcedefinitions")))
			}
			assert.Empty(t, w.logged(`"error"`))
		})
	}
}

func TestAKindThatIsOnlyPrunedIsWatched(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Prune = []client.Object{&corev1.Secret{}}
	w.keep(func(*App) []any { return nil })
	w.create(newApp())
	app := w.awaitState(ready)
	w.await("no pass to be due", w.isIdle)

	stray := w.here(secret("stray", "1"))
	stray.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(app, custom("App", "").GroupVersionKind())})
	require.NoError(t, server.admin.Create(t.Context(), stray, client.FieldOwner(w.Manager)))
	w.await("its deletion", func() bool { return !w.get(stray) })
}

func TestOfAnUncachedKindOnlyTheMetadataIsWatched(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.define("Uncached")
	w.Prune = []client.Object{&corev1.Secret{}, custom("Uncached", "")}
	w.options.Client.Cache = &client.CacheOptions{DisableFor: w.Prune}
	w.keep(func(*App) []any { return []any{secret("web", "1"), custom("Uncached", "web"), configMap("web", "1")} })
	w.create(newApp())
	w.awaitState(ready)
	w.awaitRepair(secret("web", ""))
	w.awaitRepair(custom("Uncached", "web"))

	for _, resource := range []string{"/secrets", "/uncacheds"} {
		watches := slices.DeleteFunc(w.sent(resource), func(r request) bool { return !r.isWatch })
		assert.NotEmpty(t, watches, resource)
		assert.Empty(t, slices.DeleteFunc(watches, func(r request) bool { return r.isMetadata }))
	}
	w.await("no pass to be due", w.isIdle)
	w.forget()
	w.provoke(5)
	assert.Len(t, w.sent(), len(w.sent("GET", "/secrets"))+len(w.sent("GET", "/uncacheds")))
}

func TestTheCachesSelectorIsKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ours := labels.Set{"ours": "true"}
	w.options.Cache.ByObject[&corev1.ConfigMap{}] = cache.ByObject{Label: ours.AsSelector()}
	w.keep(func(*App) []any {
		inside := configMap("inside", "1")
		inside.Labels = ours
		return []any{inside, configMap("outside", "1")}
	})
	w.create(newApp())
	w.awaitState(ready)
	w.awaitRepair(configMap("inside", ""))
	w.provoke(3)
	assert.Len(t, w.sent("PATCH", "configmaps/outside"), 1)
	assert.NotEmpty(t, w.sent("GET", "configmaps/outside"), "the cache has it")
	assert.Empty(t, w.logged(`"error"`))
}

func TestACRDThatComesLater(t *testing.T) {
	t.Parallel()
	for kind, c := range map[string]struct {
		wrap  func(any) children.Child
		until string
	}{
		"Required": {func(x any) children.Child { return children.With(x) }, failing},
		"Optional": {children.Optional, ready}, // it is looked for after a minute
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w, kind := newWorld(t), kind+"Gadget"
			w.Prune = []client.Object{custom(kind, "")}
			w.keep(func(*App) []any { return []any{c.wrap(custom(kind, "web"))} })
			w.create(newApp())
			w.awaitState(c.until)

			w.define(kind)
			w.await("the child", func() bool { return w.get(custom(kind, "web")) })
			w.awaitState(ready)
			w.assertAtRest()

			w.await("no pass to be due", w.isIdle)
			child := custom(kind, "web")
			w.edit(child, `{"spec": {"size": "large"}}`)
			w.await("the repair", func() bool {
				w.get(child)
				size, _, _ := unstructured.NestedString(child.Object, "spec", "size")
				return size == "small"
			})
		})
	}
}

func TestAChildWhoseHealthIsUnknown(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.define("Mute")
	w.Probes = []health.Probe{{Group: "example.com", Kind: "Mute", Ready: "Available"}}
	w.keep(func(*App) []any { return []any{custom("Mute", "web")} })
	w.create(newApp())
	w.awaitState("Ready=Unknown Undetermined, Reconciling")
}
