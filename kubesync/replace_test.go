package kubesync_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

// assertReplacedOnlyForItsImage checks the life of an object of which the server makes something else than was desired.
func (w *world) assertReplacedOnlyForItsImage(build func(image string) client.Object) {
	t := w.tb
	w.replaces(build(""))
	for i, image := range []string{"app:1", "app:2"} {
		desired := build(image)
		assert.Len(t, w.settle(desired).deletes(), i)
		uid := stored(w, desired).GetUID()
		w.assertAtRest(desired)

		w.restart()
		o := w.pass(desired)
		assert.Empty(t, o.writes())
		assert.Contains(t, o.Plan.String(), "desired has not changed there since the last write")
		w.assertAtRest(desired)

		w.clock.Step(2 * time.Hour)
		assert.Empty(t, w.pass(desired).writes())
		assert.Equal(t, uid, stored(w, desired).GetUID())
	}
}

func gatedJob(image string) *batchv1.Job {
	j := job("migrate", image)
	j.Spec.Template.Spec.HostnameOverride = ptr.To("migrator") // behind a feature gate that is off
	return j
}

func TestAJobWithADroppedFieldIsNotRecreated(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.assertReplacedOnlyForItsImage(func(image string) client.Object { return gatedJob(image) })
		spec := stored(w, job("migrate", "")).Spec.Template.Spec
		assert.Nil(t, spec.HostnameOverride)
		assert.Equal(t, "app:2", spec.Containers[0].Image)
	})
}

func TestAPodThatAdmissionAddsToIsNotRecreated(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		create(w, "person", &nodev1.RuntimeClass{ObjectMeta: named(w.namespace), Handler: "sandbox", Scheduling: &nodev1.Scheduling{
			NodeSelector: pairs("sandbox", "yes"), Tolerations: []corev1.Toleration{{Key: "sandbox", Operator: "Exists"}},
		}})
		create(w, "person", &corev1.LimitRange{ObjectMeta: named("defaults"), Spec: corev1.LimitRangeSpec{
			Limits: []corev1.LimitRangeItem{{Type: "Container", Default: corev1.ResourceList{"cpu": resource.MustParse("1")}}},
		}})
		build := func(image string) client.Object {
			p := pod("worker", image)
			p.Spec.Hostname = strings.ReplaceAll(image, ":", "-") // the image alone could change in place
			p.Spec.RuntimeClassName, p.Spec.NodeSelector = &w.namespace, pairs("disk", "ssd")
			p.Spec.Tolerations = []corev1.Toleration{{Key: "ours", Operator: "Exists"}}
			return p
		}
		eventually(t, func() error { // admission has caches too
			p := build("app:1").(*corev1.Pod)
			p.Namespace = w.namespace
			if err := server.admin.Create(t.Context(), p, client.DryRunAll); err != nil || len(p.Spec.Containers[0].Resources.Limits) == 0 {
				return fmt.Errorf("no limits yet; error: %w", err)
			}
			return nil
		})
		w.assertReplacedOnlyForItsImage(build)
		spec := stored(w, pod("worker", "")).Spec
		assert.Equal(t, pairs("disk", "ssd", "sandbox", "yes"), spec.NodeSelector)
		assert.Equal(t, "app:2", spec.Containers[0].Image)

		w.edit("rival", pod("worker", ""), `{"metadata": {"ownerReferences": null}}`)
		w.options.Adopt = true
		w.restart()
		assert.Equal(t, []string{"WRITE pods/worker"}, w.settle(build("app:2")).writes(), "other changes are written")
	})
}

func TestAWriteThatTheServerAcceptsIsSentInstead(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&batchv1.Job{})
		migrate := gatedJob("app:1")
		w.settle(migrate)
		migrate.Labels = pairs("new", "yes")
		o := w.pass(migrate)
		require.NoError(t, o.err)
		assert.Equal(t, []string{"WRITE jobs/migrate"}, o.writes())
		assert.False(t, o.restarts())
		assert.NotContains(t, o.Plan.String(), "delete")
		assert.Equal(t, "yes", stored(w, migrate).Labels["new"])
		w.restart()
		assert.Empty(t, w.pass(migrate).writes())
	})
}

func TestAReplacementAsksTheServerTwice(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.settle(job("migrate", "app:1"))
		for i := range 2 {
			o := w.pass(job("migrate", "app:2"))
			assert.ErrorContains(t, o.err, "Job.batch is not among the kinds to Replace")
			assert.Equal(t, health.Failed, o.Health.State)
			assert.Empty(t, o.writes())
			assert.Equal(t, i == 0, slices.Contains(o.requests, "WRITE jobs/migrate?dry"), "the server is asked once")
			assert.Equal(t, i == 0, len(o.requests) > 0)
			assert.Equal(t, 1, strings.Count(o.Plan.String(), "containers[name=app].image"), "the report is printed once")
		}

		w.replaces(&batchv1.Job{})
		o := w.pass(job("migrate", "app:2"))
		require.NoError(t, o.err)
		assert.Equal(t, []string{"WRITE jobs/migrate?dry", "WRITE jobs?dry", "DELETE jobs/migrate"}, o.requests[len(o.reads()):])
		assert.Equal(t, health.Progressing, o.Health.State)
		assert.Positive(t, o.RequeueAfter)
		_, inPlace := o.Plan.Steps[0].InPlace()
		assert.False(t, inPlace, "a result holds no body")
		_, err := find(w, job("migrate", ""))
		assert.True(t, apierrors.IsNotFound(err), "background propagation leaves no finalizer")
	})
}

func TestAnImmutableRuleReplacesWhatTheServerWouldWrite(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&corev1.ConfigMap{})
		rule := normalize.Immutable("data.id")
		w.settle(children.With(configMap("settings", "id", "1"), rule))
		assert.Empty(t, w.settle(children.With(configMap("settings", "id", "1", "more", "yes"), rule)).deletes())
		assert.Len(t, w.settle(children.With(configMap("settings", "id", "2"), rule)).deletes(), 1)
		assert.Equal(t, pairs("id", "2"), stored(w, configMap("settings")).Data)
	})
}

func TestAnErrorAloneReplacesNothing(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&appsv1.Deployment{}, &batchv1.Job{})
		w.settle(deployment("web", "web:1"), job("migrate", "app:1"))
		invalid := deployment("web", "web:1")
		invalid.Spec.Replicas = ptr.To(int32(-1))
		w.intercept = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if strings.HasSuffix(r.URL.Path, "/migrate") && r.URL.Query().Has("dryRun") {
				return answer(r, apierrors.NewServiceUnavailable("busy")), nil
			}
			return next.RoundTrip(r)
		}
		o := w.pass(invalid, job("migrate", "app:2"))
		assert.ErrorContains(t, o.err, "/web: writing it: the server says Invalid at spec.replicas")
		assert.ErrorContains(t, o.err, "/migrate: it is not replaced: writing it: the server says ServiceUnavailable")
		assert.Empty(t, o.deletes())
	})
}

func TestNothingIsDeletedForWhatTheServerWouldRefuse(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&appsv1.Deployment{}, &batchv1.Job{}, &corev1.Service{})
		web := service("web")
		web.Spec.Type = corev1.ServiceTypeNodePort
		w.settle(deployment("web", "web:1"), job("migrate", "app:1"), job("report", "app:1"), web)
		assertRefused := func(desired any, cause string) {
			t.Helper()
			o := w.pass(desired)
			assert.ErrorContains(t, o.err, cause)
			assert.Equal(t, children.Refuse, o.Plan.Steps[0].Action)
			assert.Contains(t, o.Health.Message, cause)
			assert.Empty(t, o.writes())
		}

		mistyped := deployment("web", "web:1")
		mistyped.Spec.Selector.MatchLabels["app"] = "wbe"
		assertRefused(mistyped, "selector")

		invalid := job("migrate", "app:2")
		invalid.Spec.Template.Spec.Containers[0].Name = "Not a name"
		assertRefused(invalid, "Invalid at spec.template.spec.containers[0].name")

		web.Spec.Ports[0].NodePort = stored(w, web).Spec.Ports[0].NodePort
		web.Spec.Selector["tier"] = "web"
		assertRefused(children.With(web, normalize.Immutable("spec.selector")), "spec.ports[0].nodePort (the port is already allocated)")

		full := corev1.ResourceList{"count/jobs.batch": resource.MustParse("2")}
		quota := create(w, "person", &corev1.ResourceQuota{ObjectMeta: named("jobs"), Spec: corev1.ResourceQuotaSpec{Hard: full}})
		w.setStatus(quota, `{"hard": {"count/jobs.batch": "2"}, "used": {"count/jobs.batch": "2"}}`)
		eventually(t, func() error {
			third := job("third", "app:1")
			third.Namespace = w.namespace
			if err := server.admin.Create(t.Context(), third, client.DryRunAll); err == nil || !strings.Contains(err.Error(), "exceeded") {
				return fmt.Errorf("the quota does not hold yet; error: %w", err)
			}
			return nil
		})
		assertRefused(job("report", "app:2"), "a quota is exceeded")
	})
}

func (w *world) newStorageClass(expands bool) string {
	class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Provisioner: "example.com/disk", AllowVolumeExpansion: &expands}
	return create(w, "person", class).Name
}

func (w *world) bind(name string) {
	w.tb.Helper()
	w.edit("controller", claim(name, "", "0"), `{"spec": {"volumeName": "volume"}}`)
	w.setStatus(claim(name, "", "0"), `{"phase": "Bound", "capacity": {"storage": "1Gi"}}`)
}

func (w *world) sizeOf(name string) string {
	return stored(w, claim(name, "", "0")).Spec.Resources.Requests.Storage().String()
}

func TestAClaimIsNeverDeletedToChangeIt(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&corev1.PersistentVolumeClaim{})
		class := w.newStorageClass(true)
		w.settle(claim("data", class, "1Gi"))

		o := w.pass(claim("data", class, "2Gi"))
		require.NoError(t, o.err)
		assert.Equal(t, []string{"Wait data"}, o.actions())
		assert.Equal(t, health.Progressing, o.Health.State)
		assert.Contains(t, o.Health.Message, "once it is bound")
		w.assertAtRest(claim("data", class, "2Gi"))

		w.bind("data")
		assert.Equal(t, []string{"WRITE persistentvolumeclaims/data"}, w.settle(claim("data", class, "2Gi")).writes())
		assert.Equal(t, "2Gi", w.sizeOf("data"))

		for _, refused := range []any{claim("data", "another", "2Gi"), claim("data", class, "500Mi")} {
			o = w.pass(refused)
			assert.ErrorContains(t, o.err, "would lose")
			assert.Empty(t, o.writes())
		}
	})
}

// startStatefulSet returns the UIDs of the pods of "db", once its two claims are bound and it is at rest.
func (w *world) startStatefulSet(db *appsv1.StatefulSet) []string {
	w.tb.Helper()
	w.replaces(&appsv1.StatefulSet{})
	w.settle(db)
	pods := w.podsOf(db)
	w.bind("data-db-0")
	w.bind("data-db-1")
	return pods
}

// podsOf waits until a StatefulSet controls two pods of its current revision, and returns their UIDs.
func (w *world) podsOf(like *appsv1.StatefulSet) (uids []string) {
	w.tb.Helper()
	eventually(w.tb, func() error {
		set := stored(w, like)
		uids = nil
		for _, name := range []string{"db-0", "db-1"} {
			p, err := find(w, pod(name, ""))
			if err != nil || !metav1.IsControlledBy(p, set) || set.Status.UpdatedReplicas != 2 {
				return fmt.Errorf("%s is not the StatefulSet's; error: %w", name, err)
			}
			uids = append(uids, string(p.UID))
		}
		return nil
	})
	return uids
}

func TestAClaimTemplateGrowsAndThePodsStay(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		class := w.newStorageClass(true)
		pods := w.startStatefulSet(database(class, "1Gi"))
		others := map[string]string{"data-db-7": "3Gi", "data-db-2": "1Gi", "data-db-20261231": "1Gi", "data-db-old": "1Gi", "data-db-1-0": "1Gi", "data-db-01": "1Gi", "logs-db-0": "1Gi"}
		for name, size := range others {
			create(w, "person", claim(name, class, size))
		}

		grown := database(class, "2Gi")
		var o outcome
		eventually(t, func() error { // the controller may still be writing the status
			if o = w.pass(grown); o.err != nil || w.exists(grown) {
				return fmt.Errorf("%v; error: %w", o.Plan, o.err)
			}
			return nil
		})
		assert.Equal(t, "Delete db", o.actions()[len(o.Plan.Steps)-1])
		assert.False(t, o.restarts())
		assert.Empty(t, w.settle(grown).deletes())

		assert.Equal(t, pods, w.podsOf(grown))
		assert.Equal(t, "2Gi", stored(w, grown).Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
		others["data-db-0"], others["data-db-1"] = "2Gi", "2Gi"
		for name, size := range others {
			assert.Equal(t, size, w.sizeOf(name), name)
		}
	})
}

func TestNoClaimGrowsUnlessAllCan(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		class := w.newStorageClass(true)
		w.startStatefulSet(database(class, "1Gi"))
		leftOver := claim("data-db-2", w.newStorageClass(false), "1Gi")
		leftOver.Labels = pairs("app", "db") // as after scaling down
		w.bind(create(w, "person", leftOver).Name)

		eventually(t, func() error {
			o := w.pass(database(class, "2Gi"))
			require.Empty(t, o.writes())
			if o.err == nil || !strings.Contains(o.err.Error(), "data-db-2 cannot grow") {
				return fmt.Errorf("%v", o.Plan)
			}
			assert.ErrorContains(t, o.err, "does not allow expansion")
			return nil
		})
	})
}
