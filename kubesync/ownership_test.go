package kubesync_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/kubesync"
)

func TestOnlyOurChildrenAreWrittenOrPruned(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{})
		labelled := func(name, whose string) *corev1.ConfigMap {
			c := configMap(name, "whose", whose)
			c.Labels = pairs("app", "shop")
			return c
		}
		first, second := w.owner, w.newOwner("second")
		w.settle(labelled("shared", "first"), labelled("old", "first"), service("unlisted"))
		create(w, "person", labelled("free", "nobody"))
		dependent := w.owned(labelled("dependent", "nobody"))
		dependent.GetOwnerReferences()[0].Controller = nil
		create(w, "person", dependent)

		w.owner = second
		o := w.pass(labelled("shared", "second"), labelled("free", "second"), labelled("own", "second"))
		assert.ErrorContains(t, o.err, "/shared: it has another controller: ServiceAccount owner")
		assert.ErrorContains(t, o.err, "/free: it exists and has no controller")
		assert.Equal(t, []string{"Refuse free", o.actions()[1], "Refuse shared"}, o.actions())
		assert.Len(t, o.writes(), 1)
		assert.Equal(t, []health.State{health.Failed, health.Failed, health.Ready}, states(o))

		w.options.Adopt = true
		w.restart()
		o = w.pass(labelled("shared", "second"), labelled("free", "second"), labelled("own", "second"))
		assert.Equal(t, []string{"WRITE configmaps/free"}, o.writes())
		assert.True(t, metav1.IsControlledBy(stored(w, configMap("free")), second))

		w.owner = first
		assert.Equal(t, []string{"DELETE configmaps/old"}, w.settle(labelled("shared", "first")).writes())
		assert.Equal(t, "first", stored(w, configMap("shared")).Data["whose"])
	})
}

func states(o outcome) (all []health.State) {
	for _, verdict := range o.Children {
		all = append(all, verdict.State)
	}
	return all
}

func TestAStaleCacheTakesNothingFromAStranger(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{})
		w.settle(configMap("swapped", "a", "1"), configMap("released"), configMap("recreated"))
		w.cache.freeze(t)
		for _, name := range []string{"swapped", "recreated"} {
			require.NoError(t, server.admin.Delete(t.Context(), stored(w, configMap(name))))
		}
		w.edit("person", configMap("released"), `{"metadata": {"ownerReferences": null}}`)
		theirs := []*corev1.ConfigMap{stored(w, configMap("released"))}
		for _, name := range []string{"swapped", "recreated", "new"} {
			theirs = append(theirs, create(w, "person", configMap(name, "a", "theirs")))
		}

		o := w.passAsIs(configMap("swapped", "a", "1"))
		require.NoError(t, o.err, "a conflict is no failure")
		assert.Equal(t, "Keep swapped", o.actions()[0])
		assert.NotContains(t, o.Plan.String(), "Delete")

		o = w.passAsIs(configMap("new", "a", "ours"))
		require.NoError(t, o.err)
		assert.Equal(t, health.Progressing, o.Health.State)
		assert.Positive(t, o.RequeueAfter)
		assert.Empty(t, o.deletes(), "nothing is pruned while a child is missing")

		o = w.passAsIs(configMap("new", "a", "ours"), configMap("swapped", "a", "2"))
		assert.ErrorContains(t, o.err, "/new: it exists and has no controller", "the reader sees what the cache lacks")
		for _, before := range theirs {
			assert.Equal(t, before.ResourceVersion, stored(w, before).ResourceVersion, before.Name)
		}
	})
}

func TestALaggingCacheCausesNoSecondWrite(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{})
		w.settle(deployment("web", "web:1"), configMap("one"))
		w.rollOut(deployment("web", ""))
		w.cache.freeze(t)
		assert.Len(t, w.passAsIs(deployment("web", "web:2"), configMap("one"), configMap("two")).writes(), 2)

		o := w.passAsIs(deployment("web", "web:2"), configMap("one"), configMap("two"))
		require.NoError(t, o.err)
		assert.Empty(t, o.writes())
		assert.Positive(t, o.RequeueAfter)
		assert.Empty(t, w.passAsIs(deployment("web", "web:1")).writes(), "the cache's Deployment looks unchanged and ready")
	})
}

func TestAnOldConfigMapStaysUntilTheWorkloadHasRolled(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{}, &corev1.Service{})
		release := func(n string) []any {
			web := deployment("web", "web:1")
			web.Spec.Template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{
				ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "settings-" + n}},
			}}
			return []any{web, configMap("settings-" + n), service("web-" + n)}
		}
		w.settle(release("1")...)
		w.rollOut(deployment("web", ""))

		assert.Equal(t, []string{"DELETE services/web-1"}, w.pass(release("2")...).deletes())
		w.assertAtRest(release("2")...)
		w.setStatus(deployment("web", ""), `{"observedGeneration": 2, "replicas": 2}`)
		w.restart()
		o := w.pass(release("2")...)
		assert.Empty(t, o.writes())
		assert.Contains(t, o.actions(), "Wait settings-1")

		w.rollOut(deployment("web", ""))
		o = w.pass(release("2")...)
		assert.Equal(t, []string{"DELETE configmaps/settings-1"}, o.writes())
		assert.Equal(t, health.Ready, o.Health.State)
		require.Len(t, o.events, 1)
		assert.Regexp(t, "^Normal Deleted .*no longer desired", o.events[0])
	})
}

func TestAnEarlierReleasesFieldsAreTakenOverOnce(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		old := w.owned(deployment("web", "web:1", "A", "DROPPED"))
		old.SetFinalizers([]string{"example.com/theirs"})
		create(w, "manager", old)
		w.options.Formerly = []string{"manager"}
		w.restart()

		web := deployment("web", "web:1", "A")
		o := w.pass(web)
		require.NoError(t, o.err)
		assert.Equal(t, "Patch web", o.actions()[0])
		assert.Len(t, o.writes(), 2)
		got := stored(w, web)
		assert.Equal(t, web.Spec.Template.Spec.Containers[0].Env, got.Spec.Template.Spec.Containers[0].Env)
		assert.Equal(t, old.GetFinalizers(), got.Finalizers)
		w.assertAtRest(web)

		w.edit("manager", web, `{"metadata": {"labels": {"another-program": "yes"}}}`)
		w.restart()
		assert.Len(t, w.settle(deployment("web", "web:2", "A")).writes(), 1)
		got = stored(w, web)
		assert.Equal(t, pairs("another-program", "yes"), got.Labels)
		assert.Equal(t, old.GetFinalizers(), got.Finalizers)
	})
}

func TestAMoveFromUpdateToApplyUnderOneName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{update: true, stripped: true})
	w.settle(configMap("settings", "a", "1", "b", "1"))
	w.options.Update, w.options.Formerly = false, []string{"shop"}
	w.restart()
	w.settle(configMap("settings", "a", "2", "b", "1"))
	w.settle(configMap("settings", "a", "2"))
	assert.Equal(t, pairs("a", "2"), stored(w, configMap("settings")).Data)
}

func TestOneFailureStopsOnlyThePruning(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.Service{})
		w.settle(service("old"))
		o := w.pass(configMap("invalid", "not a key", "1"), service("new"))
		assert.ErrorContains(t, o.err, "ConfigMap "+w.namespace+"/invalid: creating it: the server says Invalid")
		assert.Equal(t, []health.State{health.Failed, health.Ready}, states(o))
		assert.Equal(t, "Wait old", o.actions()[2])
		assert.True(t, w.exists(service("new")))
		assert.True(t, w.exists(service("old")))
	})
}

func TestNothingIsWrittenForAnOwnerThatIsBeingDeleted(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{})
		w.settle(configMap("kept"), configMap("changed"), configMap("old"))
		w.owner.SetDeletionTimestamp(ptr.To(metav1.Now()))
		o := w.pass(configMap("kept"), configMap("changed", "a", "1"), configMap("new"))
		require.NoError(t, o.err)
		assert.Empty(t, o.requests)
		assert.Equal(t, []health.State{health.Ready, health.Progressing, health.Progressing}, states(o))
	})
}

func TestAChildThatIsBeingDeletedIsAwaited(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.ConfigMap{})
		w.settle(configMap("settings"), configMap("old"))
		for _, name := range []string{"settings", "old"} {
			w.edit("person", configMap(name), `{"metadata": {"finalizers": ["example.com/hold"]}}`)
			require.NoError(t, server.admin.Delete(t.Context(), stored(w, configMap(name))))
		}
		o := w.pass(configMap("settings", "a", "1"))
		assert.Equal(t, []string{"Wait settings", "Wait old"}, o.actions())
		assert.Empty(t, o.requests)
		assert.Positive(t, o.RequeueAfter)
		for _, name := range []string{"settings", "old"} {
			w.edit("person", configMap(name), `{"metadata": {"finalizers": null}}`)
		}
		assert.Len(t, w.settle(configMap("settings", "a", "1")).writes(), 1)
	})
}

func TestAClusterScopedOwnerHasChildrenAnywhere(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.owner = create(w, "person", &rbacv1.ClusterRole{ObjectMeta: named(w.namespace + "-owner")})
		w.prunes(&rbacv1.ClusterRole{}, &corev1.ConfigMap{})
		role, settings := &rbacv1.ClusterRole{ObjectMeta: named(w.namespace)}, configMap("settings")
		assert.ErrorContains(t, w.pass(settings).err, "ConfigMap settings: it needs a namespace")

		role.Namespace, settings.Namespace = "as-a-chart-has-it", w.namespace
		w.settle(role, settings)
		assert.True(t, metav1.IsControlledBy(stored(w, role), w.owner))
		w.assertAtRest(role, settings)
		assert.ElementsMatch(t, []string{"DELETE configmaps/settings", "DELETE " + role.Name}, w.settle().writes())
	})
}

func TestAnIndexFindsTheChildren(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	w.options.Indexer = w.cache
	w.prunes(&corev1.ConfigMap{}, &corev1.Secret{})
	w.restart() // a second Syncer on one cache
	create(w, "person", configMap("free"))
	w.settle(configMap("old"), configMap("kept"), secret("login", "1"))
	assert.Equal(t, []string{"DELETE configmaps/old"}, w.settle(configMap("kept"), secret("login", "1")).writes())
	w.assertAtRest(configMap("kept"), secret("login", "1"))

	var err error
	w.client, err = client.New(server.config, client.Options{
		Mapper: server.admin.RESTMapper(), Cache: &client.CacheOptions{Reader: w.cache, DisableFor: []client.Object{&corev1.Secret{}}},
	})
	require.NoError(t, err)
	w.restart()
	w.settle(configMap("kept"))
	assert.False(t, w.exists(secret("login", "")), "a kind that is not cached is listed without the index")
}

func TestOwnersMaySyncAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{stripped: true})
	w.prunes(&appsv1.Deployment{}, &corev1.ConfigMap{})
	shared := configMap("shared")
	owners := make([]client.Object, 8)
	for i := range owners {
		owners[i] = w.newOwner(fmt.Sprint("owner-", i))
	}

	var results [8]kubesync.Result
	for _, image := range []string{"web:1", "web:2", "web:2"} {
		w.cache.catchUp(t)
		var group sync.WaitGroup
		for i, owner := range owners {
			group.Add(1)
			go func() {
				defer group.Done()
				results[i], _ = w.syncer.Sync(t.Context(), owner, shared, deployment(owner.GetName(), image))
			}()
		}
		group.Wait()
	}
	winners := slices.DeleteFunc(results[:], func(r kubesync.Result) bool { return r.Children[0].State != health.Ready })
	assert.Len(t, winners, 1)
	for _, owner := range owners {
		web := stored(w, deployment(owner.GetName(), ""))
		assert.True(t, metav1.IsControlledBy(web, owner))
		assert.Equal(t, "web:2", web.Spec.Template.Spec.Containers[0].Image)
	}
}
