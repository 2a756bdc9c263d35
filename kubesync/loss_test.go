package kubesync_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

func TestNothingIsAdoptedForAnOwnerThatHasGone(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.options.Adopt = true
		w.restart()
		data := claim("data", "standard", "1Gi")
		w.settle(data, children.Retain(secret("login", "1")))
		w.delete(w.owner, metav1.DeletePropagationOrphan)
		w.awaitGone(w.owner)

		o := w.pass(data, secret("login", "1"))
		require.NoError(w.tb, o.err)
		assert.Empty(w.tb, o.writes())
		assert.Contains(w.tb, o.Plan.String(), "its owner has gone")
		assert.Empty(w.tb, stored(w, data).OwnerReferences)
	})
}

func TestAnOlderGenerationPrunesAndReplacesNothing(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.ownerWithGeneration()
		w.options.Replace = []client.Object{&batchv1.Job{}}
		w.prunes(&corev1.PersistentVolumeClaim{})
		first := w.owner
		w.edit("person", first, `{"spec": {"podSelector": {"matchLabels": {"a": "b"}}}}`)
		w.owner = stored(w, first)
		w.settle(claim("data", "standard", "1Gi"), job("migrate", "app:2"))

		current := w.owner
		w.owner = first
		for _, image := range []string{"app:1", "app:2"} {
			o := w.pass(job("migrate", image))
			require.NoError(t, o.err)
			assert.Empty(t, o.writes())
			assert.Contains(t, o.Plan.String(), "its owner has changed since it was read")
			assert.Positive(t, o.RequeueAfter)
		}

		w.owner = current
		w.edit("person", first, `{"metadata": {"labels": {"no": "new-generation"}}}`)
		assert.Equal(t, []string{"DELETE persistentvolumeclaims/data"}, w.pass(job("migrate", "app:2")).writes())
	})
}

func (w *world) clusterOwner() {
	w.owner = create(w, "person", &rbacv1.ClusterRole{ObjectMeta: named(w.namespace + "-owner")})
}

func in[T client.Object](namespace string, object T) T {
	object.SetNamespace(namespace)
	return object
}

func TestADefinitionStaysWhileItHasObjects(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.clusterOwner()
		crd, gear := w.widgetDefinition("color"), in(w.namespace, w.widget())
		w.prunes(crd, gear)
		w.pass(crd)
		w.awaitWidgets("color")
		w.settle(crd, gear)
		theirs := w.widget()
		theirs.SetName("theirs")
		create(w, "person", theirs)

		assert.Contains(t, w.pass(gear).Plan.String(), "/gear is desired, and would go with it")
		o := w.until(says("/theirs would go with it"))
		assert.Equal(t, []string{"DELETE widgets/gear"}, o.writes())
		assert.Positive(t, o.RequeueAfter)

		w.delete(theirs, metav1.DeletePropagationBackground)
		assert.Equal(t, []string{"DELETE " + crd.GetName()}, w.settle().writes())
	})
}

func TestANamespaceStaysWhileAnythingInItMatters(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.clusterOwner()
		w.uncached()
		w.prunes(&corev1.Namespace{}, &corev1.ConfigMap{})
		name := w.namespace + "-child"
		namespace, settings, login := &corev1.Namespace{ObjectMeta: named(name)}, in(name, configMap("settings")), in(name, secret("login", "1"))
		w.settle(namespace, settings, children.Retain(login))
		assert.Empty(t, stored(w, namespace).OwnerReferences, "it would take the retained Secret along")
		theirs := []client.Object{in(name, pod("theirs", "app:1")), in(name, claim("theirs", "standard", "1Gi"))}
		for _, object := range theirs {
			require.NoError(t, server.admin.Create(t.Context(), object))
		}

		w.restart()
		assert.Contains(t, w.pass(settings).Plan.String(), "/settings is desired")
		for i, kind := range []string{"Pod", "PersistentVolumeClaim", "Secret"} {
			blocker := append(theirs, login)[i]
			o := w.until(says(fmt.Sprintf("%s %s/%s would go with it", kind, name, blocker.GetName())))
			assert.NotContains(t, o.writes(), "DELETE "+name)
			require.NoError(t, server.admin.Delete(t.Context(), blocker))
		}
		assert.Equal(t, []string{"DELETE " + name}, w.pass().writes())
	})
}

func TestAFileStaysWhileAnOlderPodMountsIt(t *testing.T) {
	for name, hold := range map[string]func(*appsv1.StatefulSet) any{
		"partition": func(db *appsv1.StatefulSet) any {
			db.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: ptr.To(int32(1))}
			return db
		},
		"OnDelete": func(db *appsv1.StatefulSet) any {
			db.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
			return db
		},
		"Ignore": func(db *appsv1.StatefulSet) any { return children.With(db, normalize.Ignore("spec.template")) },
		"Pause":  func(db *appsv1.StatefulSet) any { return children.Pause(db) },
	} {
		t.Run(name, func(t *testing.T) {
			inEachMode(t, func(w *world) {
				w.prunes(&corev1.ConfigMap{})
				w.converge(statefulSetWith("db:1", "old"), configMap("old"))
				o := w.until(func(o outcome) bool {
					w.playKubelet()
					db := stored(w, statefulSetWith(""))
					return len(o.writes()) == 0 && db.Status.ObservedGeneration == db.Generation && db.Status.ReadyReplicas == 2
				}, hold(statefulSetWith("db:1", "new")), configMap("new"))
				assert.Empty(w.tb, o.deletes())
				assert.Contains(w.tb, w.pass(hold(statefulSetWith("db:1", "new")), configMap("new")).actions(), "Wait old")

				assert.Equal(w.tb, []string{"DELETE configmaps/old"}, w.converge(statefulSetWith("db:1", "new"), configMap("new")).deletes())
			})
		})
	}
}

func TestAFileStaysWhileACronJobIsActive(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.prunes(&corev1.ConfigMap{})
		release := func(file string) []any {
			report := &batchv1.CronJob{ObjectMeta: named("report"), Spec: batchv1.CronJobSpec{Schedule: "@daily"}}
			report.Spec.JobTemplate.Spec = job("", "app:1").Spec
			mount(&report.Spec.JobTemplate.Spec.Template, file)
			return []any{report, configMap(file)}
		}
		w.settle(release("old")...)
		report := release("old")[0].(*batchv1.CronJob)
		w.setStatus(report, fmt.Sprintf(`{"lastScheduleTime": %q}`, time.Now().UTC().AddDate(0, 0, -2).Format(time.RFC3339))) // a run is overdue
		w.until(func(outcome) bool { return len(stored(w, report).Status.Active) > 0 }, release("old")...)

		o := w.until(says("/report may have pods of an older template"), release("new")...)
		assert.Empty(t, o.deletes())
		assert.Equal(t, []string{"DELETE configmaps/old"}, w.converge(release("new")...).deletes())
	})
}

func rights(name string) []any {
	return []any{
		&corev1.ServiceAccount{ObjectMeta: named(name)}, &rbacv1.Role{ObjectMeta: named(name)},
		&rbacv1.RoleBinding{
			ObjectMeta: named(name), RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: name}},
		},
	}
}

func runningAs(account string, d *appsv1.Deployment) *appsv1.Deployment {
	d.Spec.Template.Spec.ServiceAccountName = account
	return d
}

func TestRightsStayWhileTheirAccountIsInUse(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.prunes(&corev1.ServiceAccount{}, &rbacv1.Role{}, &rbacv1.RoleBinding{})
		w.converge(append(rights("old"), runningAs("old", deployment("web", "web:1")))...)

		renamed := append(rights("new"), runningAs("new", deployment("web", "web:1")))
		assert.Empty(t, w.until(func(outcome) bool { return len(w.pods()) == 2 }, renamed...).deletes())
		assert.Equal(t, []string{"DELETE rolebindings/old", "DELETE serviceaccounts/old", "DELETE roles/old"}, w.converge(renamed...).deletes())

		o := w.pass(renamed[0], runningAs("new", deployment("web", "broken")))
		assert.Equal(t, []string{"DELETE rolebindings/new", "DELETE roles/new"}, o.deletes(), "rights are taken from an account that stays at once")
	})
}

func TestARenamedDeploymentCausesNoOutage(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.prunes(&appsv1.Deployment{})
		w.converge(deployment("old", "web:1"))
		o := w.until(func(outcome) bool { return len(w.pods()) == 2 }, deployment("new", "web:1"))
		w.restart()
		assert.Contains(t, w.pass(deployment("new", "web:1")).Plan.String(), "/new, which may be taking its place, has no available pod yet")
		assert.Empty(t, o.deletes())
		assert.Equal(t, []string{"DELETE deployments/old"}, w.converge(deployment("new", "web:1")).deletes())

		onHost := func(name string) any {
			d := deployment(name, "web:1")
			d.Spec.Template.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
			return d
		}
		w.converge(onHost("new"))
		assert.Equal(t, []string{"DELETE deployments/new"}, w.pass(onHost("newest")).deletes(), "the port must be free first")
	})
}

func TestAnOperatorOutlastsItsCustomResources(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.needGadgets()
		w.prunes(&Gadget{}, &appsv1.Deployment{}, &corev1.Service{}, &corev1.ServiceAccount{}, &rbacv1.Role{}, &rbacv1.RoleBinding{})
		w.settle(append(rights("operator"), runningAs("operator", deployment("operator", "app:1")), service("operator"), gadget("red"))...)
		w.edit("operator", gadget(""), `{"metadata": {"finalizers": ["example.com/cleanup"]}}`)

		assert.Equal(t, []string{"DELETE gadgets/gear"}, w.pass().writes())
		o := w.pass()
		assert.Empty(t, o.writes())
		assert.Len(t, o.Plan.Steps, 6)
		assert.Contains(t, o.Plan.String(), "gear: it is no longer desired, but it is still being deleted")
		assert.Positive(t, o.RequeueAfter)

		w.edit("operator", gadget(""), `{"metadata": {"finalizers": null}}`)
		assert.Len(t, w.settle().deletes(), 5)
	})
}

func TestWhatAnotherManagerWroteIsNoChild(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.Secret{})
		w.settle(secret("login", "1"))
		copied := stored(w, secret("login", ""))
		copied.Name, copied.UID, copied.ResourceVersion = "backup", "", ""
		create(w, "person", copied)

		assert.Equal(t, []string{"Keep login"}, w.pass(secret("login", "1")).actions())
		w.assertAtRest(secret("login", "1"))

		w.options.Manager = "plugin"
		w.restart()
		assert.Empty(t, w.settle(secret("plugins", "1")).deletes(), "two plugins share an owner")
		w.options.Formerly = []string{"shop"}
		w.restart()
		assert.Equal(t, []string{"DELETE secrets/login"}, w.settle(secret("plugins", "1")).deletes())
	})
}

func TestTheSuccessorIsTriedAsItWillBeSent(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&appsv1.Deployment{})
		rule := normalize.Immutable("**.image")
		w.settle(children.With(deployment("web", "web:1"), rule))
		unknown := asTree(t, deployment("web", "web:2"))
		unknown.Object["spec"].(map[string]any)["replicaz"] = 2

		for _, desired := range []any{deployment("web", "web:2", "A", "A"), unknown} {
			if o := w.pass(children.With(desired, rule)); w.update { // a create takes both
				require.NoError(t, o.err)
				w.settle(children.With(desired, rule))
				w.settle(children.With(deployment("web", "web:1"), rule))
			} else {
				assert.ErrorContains(t, o.err, "it is not replaced")
				assert.Empty(t, o.writes())
			}
		}
	})
}

func asTree(tb testing.TB, typed client.Object) *unstructured.Unstructured {
	tb.Helper()
	tree := &unstructured.Unstructured{}
	require.NoError(tb, server.admin.Scheme().Convert(typed, tree, nil))
	return tree
}

func TestAnUpdateKeepsWhatTheGoTypeLacks(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.needGadgets()
		update := w.options.Update
		w.options.Update = true
		w.restart()
		w.settle(gadget("red"))
		w.edit("admin", gadget(""), `{"spec": {"backup": {"every": "60m", "keep": []}}}`)
		backup := func() any { return stored(w, asTree(t, gadget(""))).Object["spec"].(map[string]any)["backup"] }
		before := backup()

		w.options.Update = update
		w.restart()
		o := w.pass(gadget(""))
		assert.Equal(t, []string{"Update gear"}, o.actions())
		assert.Empty(t, stored(w, gadget("")).Spec.Color)
		assert.Equal(t, before, backup())
		w.assertAtRest(gadget(""))

		stated := asTree(t, gadget("blue"))
		stated.Object["spec"].(map[string]any)["backup"] = map[string]any{"every": "5m"}
		w.settle(stated)
		w.assertAtRest(stated)
		w.edit("rival", gadget(""), `{"spec": {"backup": {"every": "1h"}}}`)
		w.settle(stated)
		assert.Equal(t, "5m", backup().(map[string]any)["every"], "a change that the cache cannot show is repaired")
	})
}

func TestTheCountStaysForAnAutoscaler(t *testing.T) {
	inEachMode(t, func(w *world) {
		web := deployment("web", "web:1")
		web.Spec.Replicas = ptr.To(int32(8))
		w.settle(web)
		scaler := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: named("web"), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			MaxReplicas: 20, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
		}}
		for _, image := range []string{"web:1", "web:2"} {
			web = deployment("web", image)
			web.Spec.Replicas = nil
			w.settle(web, scaler)
			assert.EqualValues(w.tb, 8, *stored(w, web).Spec.Replicas)
		}
	})
}
