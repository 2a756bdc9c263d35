package kubesync_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// denyConfigMaps has a webhook deny ConfigMaps for as long as the result is true.
func (w *world) denyConfigMaps(message string) *atomic.Bool {
	var denies atomic.Bool
	w.admit("configmaps", configMap("probe"), func(_ []byte, response *admissionv1.AdmissionResponse) {
		if denies.Load() {
			response.Allowed, response.Result = false, &metav1.Status{Message: message}
		}
	})
	return &denies
}

func TestAWorkloadWaitsForItsFile(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		denies := w.denyConfigMaps("files are frozen\nuntil Monday")
		release := func(n string, replicas int32) []any {
			db := statefulSetWith("db:1", "settings")
			db.Spec.Replicas, db.Spec.Template.Annotations = &replicas, pairs("checksum", n)
			return []any{db, configMap("settings", "a", n), service("db")}
		}
		denies.Store(true)
		assert.Equal(t, []string{"Refuse settings", "Wait db"}, w.pass(release("1", 2)[:2]...).actions())
		denies.Store(false)
		w.converge(release("1", 2)...)

		denies.Store(true)
		o := w.pass(release("2", 2)...)
		assert.ErrorContains(t, o.err, "denied the request: files are frozen until Monday")
		assert.True(t, o.Plan.Steps[0].Temporary)
		assert.Regexp(t, "waits for ConfigMap .*/settings", o.Children[0].Message)
		assert.Equal(t, "1", stored(w, statefulSetWith("")).Spec.Template.Annotations["checksum"])

		scaled := release("1", 3)
		scaled[1] = release("2", 3)[1]
		w.until(func(outcome) bool { return *stored(w, statefulSetWith("")).Spec.Replicas == 3 }, scaled...)
		denies.Store(false)
		assert.Equal(t, []string{"db"}, w.converge(release("2", 3)...).restarted())
	})
}

func TestAStatefulSetIsNotReplacedWhereItsPodsCannotFollow(t *testing.T) {
	inEachMode(t, func(w *world) {
		class := w.newStorageClass(true)
		w.startStatefulSet(database(class, "1Gi"))
		added, renamed := database(class, "1Gi"), database(class, "1Gi")
		added.Spec.VolumeClaimTemplates = append(added.Spec.VolumeClaimTemplates, *claim("logs", class, "1Gi"))
		renamed.Spec.ServiceName = "other"
		for reason, desired := range map[string]any{"cannot gain a volume": added, "old subdomain": renamed} {
			assert.Empty(w.tb, w.until(says(reason), desired).writes())
		}
	})
}

func TestASuccessorKeepsOthersAnnotationsOnItsPods(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		class := w.newStorageClass(true)
		w.startStatefulSet(database(class, "1Gi"))
		w.kubectl("rollout", "restart", "statefulset/db")
		w.converge(database(class, "1Gi"))
		pods := w.podsOf(database(class, "1Gi"))

		grown := database(class, "2Gi")
		o := w.converge(grown)
		assert.Contains(t, fmt.Sprint(o.steps), "pods restart if the operator stops between the two requests")
		assert.Empty(t, o.restarted())
		w.restart()
		assert.Empty(t, w.converge(grown).writes())
		assert.Equal(t, pods, w.podsOf(grown))

		w.edit("person", grown, `{"spec": {"minReadySeconds": 1}}`)
		assert.Empty(t, w.until(says("state it in desired"), database(class, "3Gi")).writes())
	})
}

// freeFormWidgets defines widgets with an immutable free-form field, an object, and a default.
func (w *world) freeFormWidgets(mode string) *unstructured.Unstructured {
	crd := w.widgetDefinition("color")
	schema := crd.Object["spec"].(map[string]any)["versions"].([]any)[0].(map[string]any)["schema"].(map[string]any)
	top := schema["openAPIV3Schema"].(map[string]any)["properties"].(map[string]any)
	fields := top["spec"].(map[string]any)["properties"].(map[string]any)
	delete(top, "status")
	fields["config"] = map[string]any{
		"type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": []any{map[string]any{"rule": "self == oldSelf"}},
	}
	fields["tls"] = map[string]any{"type": "object", "properties": map[string]any{"host": map[string]any{"type": "string"}}}
	fields["mode"] = map[string]any{"type": "string", "default": mode}
	return crd
}

func (w *world) widgetWith(field string, x any) *unstructured.Unstructured {
	gear := w.widget()
	gear.Object["spec"].(map[string]any)[field] = x
	return gear
}

func TestCornersOfCustomResources(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		create(w, "person", w.freeFormWidgets("fast"))
		w.awaitWidgets("color")
		w.replaces(w.widget())

		o := w.settle(w.widgetWith("tls", nil))
		assert.Len(t, o.writes(), 1, "a null that only has comments below it")
		assert.Equal(t, health.Ready, o.Health.State, "its CRD has no status")

		w.settle(w.widgetWith("config", map[string]any{"a": 1}))
		for range 2 {
			o = w.pass(w.widgetWith("config", map[string]any{"a": 1, "b": []any{}}))
			assert.Equal(t, []string{"Refuse gear"}, o.actions(), "%v", o.Plan)
			w.restart()
		}
	})
}

func TestANewDefaultIsNotHiddenByTheOldDefinition(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		crd := w.freeFormWidgets("fast")
		create(w, "person", crd)
		w.awaitWidgets("color")
		w.settle(w.widgetWith("mode", "fast"))
		next := w.freeFormWidgets("safe")
		next.SetResourceVersion(stored(w, crd).GetResourceVersion())
		require.NoError(t, server.admin.Update(t.Context(), next))
		eventually(t, func() error {
			probe := in(w.namespace, w.widget())
			probe.SetName("probe")
			if err := server.admin.Create(t.Context(), probe, client.DryRunAll); err != nil || probe.Object["spec"].(map[string]any)["mode"] != "safe" {
				return fmt.Errorf("the old default holds; error: %w", err)
			}
			return nil
		})
		assert.Len(t, w.settle(w.widget()).writes(), 1)
		assert.Equal(t, "safe", stored(w, w.widget()).Object["spec"].(map[string]any)["mode"])
	})
}

func TestAConflictIsRetriedWithinThePass(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.Service{})
		w.settle(deployment("web", "web:1"), service("old"))
		w.cache.freeze(t)
		w.rollOut(deployment("web", ""))
		w.setStatus(service("old"), `{"conditions": [{"type": "Seen", "status": "True", "reason": "Seen", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}`)

		o := w.passAsIs(deployment("web", "web:2"))
		require.NoError(t, o.err)
		assert.Equal(t, "web:2", stored(w, deployment("web", "")).Spec.Template.Spec.Containers[0].Image)
		assert.False(t, w.exists(service("old")))
	})
}

func TestAChildOutsideTheCachesSelectorIsPruned(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.options.Prune = []client.Object{&corev1.ConfigMap{}}
		w.cacheOnlyLabelled()
		require.NoError(t, w.passAsIs(configMap("a"), configMap("b"), configMap("c")).err)

		assert.Equal(t, []string{"DELETE configmaps/a"}, w.passAsIs(configMap("b"), configMap("c")).writes())
		w.restart()
		assert.Equal(t, []string{"DELETE configmaps/b"}, w.passAsIs(configMap("c")).deletes(), "also one that an earlier process wrote")
		assert.Equal(t, []string{"GET configmaps/c"}, w.passAsIs(configMap("c")).requests)
	})
}

func TestAPrunedJobIsNotReadyFromAStaleCache(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.runControllers()
		w.prunes(&batchv1.Job{})
		w.converge(job("migrate", "app:1"))
		w.cache.freeze(w.tb)
		assert.Len(w.tb, w.passAsIs().deletes(), 1)
		o := w.passAsIs(job("migrate", "app:1"))
		assert.Equal(w.tb, health.Progressing, o.Health.State)
		assert.Positive(w.tb, o.RequeueAfter)

		w.clock.Step(time.Minute)
		w.passAsIs(job("migrate", "app:1"))
		assert.True(w.tb, w.exists(job("migrate", "")), "it does not wait for the cache for ever")
	})
}

func TestABusyServerStopsThePass(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.Service{})
		w.settle(service("old"), configMap("kept"))
		desired := []any{configMap("a"), configMap("b"), service("new")}
		check := func(o outcome) {
			t.Helper()
			assert.ErrorContains(t, o.err, "must be tried again")
			assert.LessOrEqual(t, len(o.requests), 1)
			assert.Equal(t, []health.State{health.Progressing, health.Progressing, health.Progressing}, states(o))
			assert.NotContains(t, o.Plan.String(), "Refuse")
			assert.Empty(t, o.events)
		}
		for _, status := range []*apierrors.StatusError{apierrors.NewTooManyRequests("busy", 0), apierrors.NewTimeoutError("slow", 0)} {
			w.intercept = func(r *http.Request, _ http.RoundTripper) (*http.Response, error) { return answer(r, status), nil }
			o := w.pass(desired...)
			check(o)
			assert.Equal(t, status.Status().Reason, apierrors.ReasonForError(o.err))
		}

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		var o outcome
		o.Result, o.err = w.syncer.Sync(ctx, w.owner, desired...)
		check(o)
		assert.ErrorIs(t, o.err, context.Canceled)
	})
}

func TestARestoredOwnerAdoptsItsChildren(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		// A version that is not served keeps the garbage collector away, as a restore must in some way.
		earlier := w.owned(configMap("restored", "a", "1")).(*corev1.ConfigMap)
		earlier.OwnerReferences[0].APIVersion, earlier.OwnerReferences[0].UID = "v9", "earlier"
		create(w, "restore", earlier)

		o := w.pass(configMap("restored", "a", "2"))
		assert.ErrorContains(t, o.err, "another controller")
		w.options.Adopt = true
		w.restart()
		w.settle(configMap("restored", "a", "2"))
		got := stored(w, earlier)
		assert.True(t, metav1.IsControlledBy(got, w.owner))
		assert.Len(t, got.OwnerReferences, 1)
		assert.Equal(t, "2", got.Data["a"])
	})
}

func TestARefusalHasTheServersReason(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		negative, greedy := deployment("immutable-cache", "web:1"), deployment("greedy", "web:1")
		negative.Spec.Replicas = ptr.To(int32(-7))
		greedy.Spec.Template.Spec.Containers[0].Resources = corev1.ResourceRequirements{
			Requests: corev1.ResourceList{"cpu": resource.MustParse("3")}, Limits: corev1.ResourceList{"cpu": resource.MustParse("1")},
		}
		w.denyConfigMaps("password=hunter22 is too weak: see the policy").Store(true)

		o := w.pass(negative, greedy, configMap("settings", "file", "user=me\npassword=hunter22\n"))
		assert.True(t, strings.HasSuffix(o.Children[0].Message, "Invalid at spec.replicas: must be greater than or equal to 0"), o.Children[0].Message)
		assert.Contains(t, o.Children[1].Message, "requests: must be less than or equal to cpu limit of 1")
		assert.Contains(t, o.Children[2].Message, "*** is too weak: see the policy")
		assert.NotContains(t, shown(o), "hunter22")
	})
}

func TestEventsShowNoValues(t *testing.T) {
	inEachMode(t, func(w *world) {
		release := func(value string) []any {
			web, migrate := deployment("web", "web:1"), job("migrate", "app:1")
			web.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "DSN", Value: value}}
			migrate.Spec.Template.Spec.Containers[0].Env = web.Spec.Template.Spec.Containers[0].Env
			return []any{web, migrate}
		}
		w.settle(release("hunter1")...)
		o := w.pass(release("hunter2")...)
		require.Len(w.tb, o.events, 2)
		for _, text := range append(o.events, o.err.Error(), o.Health.Message) {
			assert.Contains(w.tb, text, "env[name=DSN].value")
			assert.NotContains(w.tb, text, "hunter")
		}
	})
}

func TestAKindCostsOneRequestAtMost(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		crd := create(w, "person", w.widgetDefinition("color"))
		w.awaitWidgets("color")
		w.prunes(w.widget())
		var gears []any
		for i := range 20 {
			gear := w.widget()
			gear.SetName(fmt.Sprint("gear-", i))
			gears = append(gears, gear)
		}
		w.settle(gears...)
		assert.Equal(t, []string{"GET widgets"}, w.pass(gears...).requests, "the client does not cache them")

		w.delete(crd, metav1.DeletePropagationBackground)
		w.awaitGone(crd)
		w.until(says("does not serve"), gears...)
		assert.LessOrEqual(t, len(w.pass(gears...).requests), 1)
		assert.Empty(t, w.pass().requests)
	})
}

// recordingIndexer notes which kinds are indexed, and so watched.
type recordingIndexer struct {
	client.FieldIndexer
	kinds []string
}

func (r *recordingIndexer) IndexField(ctx context.Context, object client.Object, field string, extract client.IndexerFunc) error {
	r.kinds = append(r.kinds, fmt.Sprintf("%T", object))
	return r.FieldIndexer.IndexField(ctx, object, field, extract)
}

func TestAKindThatIsNotCachedIsNotIndexed(t *testing.T) {
	inEachMode(t, func(w *world) {
		var err error
		w.client, err = client.New(server.config, client.Options{
			Mapper: server.admin.RESTMapper(), Cache: &client.CacheOptions{Reader: w.cache, DisableFor: []client.Object{&corev1.Secret{}}},
		})
		require.NoError(w.tb, err)
		indexer := &recordingIndexer{FieldIndexer: w.cache}
		w.options.Indexer = indexer
		w.prunes(&corev1.Secret{}, &appsv1.Deployment{})
		w.settle(secret("login", "1"), children.Retain(secret("kept", "1")), deployment("web", "web:1"))
		w.settle()
		assert.Equal(w.tb, []string{"*v1.Deployment"}, indexer.kinds)
		assert.False(w.tb, w.exists(secret("login", "")) || w.exists(deployment("web", "")))
	})
}

func TestASuspendedJobsRequestGoesByTheServer(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.replaces(&batchv1.Job{})
		for _, cpu := range []string{"1", "2"} {
			migrate := job("migrate", "app:1")
			migrate.Spec.Suspend = ptr.To(true)
			migrate.Spec.Template.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(cpu)}
			o := w.settle(migrate)
			assert.Equal(w.tb, cpu, stored(w, migrate).Spec.Template.Spec.Containers[0].Resources.Requests.Cpu().String())
			assert.Equal(w.tb, cpu == "2" && !serverIsAtLeast(w.tb, "1.36"), len(o.deletes()) > 0)
		}
	})
}

func TestAnAPIGroupThatIsDownStopsNoOtherChild(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.needGadgets()
	w.uncached()
	w.failRequests("/gadgets", apierrors.NewServiceUnavailable("the aggregated API is down"))
	assert.ErrorContains(t, w.pass(deployment("backend", "web:1"), gadget("red")).err, "is not available")
	assert.True(t, w.exists(deployment("backend", "")))
}
