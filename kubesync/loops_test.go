package kubesync_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

// mirrorImages has a webhook mirror the image of a Deployment, and put a new stamp on the pod template whenever it does.
func (w *world) mirrorImages(acts func(isNew bool) bool) {
	w.admit("deployments", deployment("probe", "web:1"), func(object []byte, response *admissionv1.AdmissionResponse) {
		web := deployment("", "")
		_ = json.Unmarshal(object, web)
		if image := web.Spec.Template.Spec.Containers[0].Image; !strings.HasPrefix(image, "mirror/") && acts(web.UID == "") {
			metav1.SetMetaDataAnnotation(&web.Spec.Template.ObjectMeta, "mirrored", rand.Text())
			annotations, _ := json.Marshal(web.Spec.Template.Annotations)
			patch(response, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "mirror/%s"},
				{"op": "add", "path": "/spec/template/metadata/annotations", "value": %s}]`, image, annotations)
		}
	})
}

func TestAWebhookThatStampsCausesOneRollout(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		var isRemoved atomic.Bool
		w.runControllers()
		w.mirrorImages(func(bool) bool { return !isRemoved.Load() })
		web := deployment("web", "web:1")
		w.converge(web)
		for name, disturb := range map[string]func(){
			"another writer": func() { w.edit("rival", web, `{"metadata": {"annotations": {"seen": "yes"}}}`) },
			"an hour":        func() { w.clock.Step(61 * time.Minute) },
			"a restart":      w.restart,
			"scaling":        func() { web.Spec.Replicas = ptr.To(int32(2)) },
			"a new label":    func() { w.restart(); web.Labels = pairs("new", "yes") },
			"no record":      func() { w.restart(); w.edit("rival", web, `{"metadata": {"annotations": {"steady/asked": null}}}`) },
		} {
			disturb()
			o := w.converge(web)
			assert.Empty(t, o.restarted(), name)
			assert.NotContains(t, fmt.Sprint(o.events), "restarts", name)
			assert.Equal(t, 1, w.revisions("web"), name)
		}
		w.assertAtRest(web)

		web.Spec.Template.Spec.Containers[0].Image = "web:2"
		assert.Equal(t, []string{"web"}, w.converge(web).restarted())
		w.edit("rival", web, `{"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "mirror/theirs"}]}}}}`)
		w.restart()
		w.converge(web)
		assert.Equal(t, "mirror/web:2", stored(w, web).Spec.Template.Spec.Containers[0].Image, "a rival's edit is no admission")

		isRemoved.Store(true)
		w.clock.Step(61 * time.Minute)
		assert.Equal(t, []string{"web"}, w.converge(web).restarted())
		assert.Equal(t, "web:2", stored(w, web).Spec.Template.Spec.Containers[0].Image)
	})
}

func TestWhatAWebhookDoesOnlyOnCreationStays(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.mirrorImages(func(isNew bool) bool { return isNew })
		w.onCreation("pods", `[{"op": "replace", "path": "/spec/containers/0/image", "value": "mirror/app:1"}]`)
		desired := []any{pod("worker", "app:1"), deployment("web", "web:1")}
		w.settle(desired...)
		w.edit("network", pod("worker", ""), `{"metadata": {"annotations": {"address": "10.0.0.1"}}}`)
		for _, disturb := range []func(){func() {}, w.restart, func() { w.clock.Step(2 * time.Hour) }} {
			disturb()
			assert.Empty(w.tb, w.settle(desired...).writes())
			w.assertAtRest(desired...)
		}
		assert.Equal(w.tb, []string{"worker"}, w.until(says("Pod"), pod("worker", "app:2"), desired[1]).restarted(), "a new image restarts the container")
	})
}

// onCreation has a webhook patch each new Pod or Job.
func (w *world) onCreation(resource, operations string) {
	var probe client.Object = pod("probe", "app:1")
	if resource == "jobs" {
		probe = job("probe", "app:1")
	}
	w.admit(resource, probe, func(object []byte, response *admissionv1.AdmissionResponse) {
		var reviewed metav1.PartialObjectMetadata
		if _ = json.Unmarshal(object, &reviewed); reviewed.UID == "" {
			patch(response, "%s", operations)
		}
	})
}

func TestAFinishedJobDoesNotRunAgainForALabel(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.onCreation("jobs", `[{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": {"key": "batch", "operator": "Exists"}}]`)
		w.replaces(&batchv1.Job{})
		migrate := job("migrate", "app:1")
		migrate.Labels, migrate.Spec.Template.Spec.Tolerations = pairs("release", "0"), []corev1.Toleration{{Key: "ours", Operator: "Exists"}}
		w.converge(migrate)
		for i, forget := range []func(){
			func() {}, w.restart,
			func() { // the first release wrote only steady/written-from
				w.restart()
				w.edit("person", migrate, `{"metadata": {"annotations": {"steady/asked": null}}}`)
			},
		} {
			forget()
			migrate.Labels["release"] = fmt.Sprint(i + 1)
			assert.Equal(t, []string{"WRITE jobs/migrate"}, w.converge(migrate).writes(), i)
			assert.Equal(t, migrate.Labels, stored(w, migrate).Labels)
		}
		migrate.Spec.Template.Spec.Tolerations[0].Key = "another"
		assert.Len(t, w.converge(migrate).deletes(), 1)
	})
}

func TestAJobWithATTLRunsOnce(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		migrate := job("migrate", "app:1")
		migrate.Spec.TTLSecondsAfterFinished = ptr.To(int32(0))
		o := w.pass(migrate)
		assert.ErrorContains(t, o.err, "add Jobs to Prune")
		assert.Empty(t, o.writes())

		w.prunes(&batchv1.Job{})
		assert.Contains(t, w.pass(migrate).Plan.String(), "ttlSecondsAfterFinished is left out")
		assert.Nil(t, stored(w, migrate).Spec.TTLSecondsAfterFinished)
		w.assertAtRest(migrate)
	})
}

func TestARunningJobsPodsGoBeforeItsSuccessor(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.replaces(&batchv1.Job{})
		w.until(func(outcome) bool { return stored(w, job("migrate", "")).Status.Active == 1 }, job("migrate", "app:1"))
		running := &w.pods()[0]
		w.edit("kubelet", running, `{"metadata": {"finalizers": ["example.com/stopping"]}}`)

		o := w.until(says("it is being deleted"), job("migrate", "app:2"))
		assert.Equal(t, []string{"DELETE jobs/migrate"}, slices.Compact(o.writes()))
		w.until(func(outcome) bool { return stored(w, running).DeletionTimestamp != nil }, job("migrate", "app:2"))
		assert.Equal(t, "app:1", stored(w, job("migrate", "")).Spec.Template.Spec.Containers[0].Image)

		w.edit("kubelet", running, `{"metadata": {"finalizers": null}}`)
		w.converge(job("migrate", "app:2"))
		require.Len(t, w.pods(), 1)
		assert.Equal(t, "app:2", w.pods()[0].Spec.Containers[0].Image)
	})
}

func TestAFightIsReportedOnceAndSlowedDown(t *testing.T) {
	for name, undo := range map[string]func(w *world){
		"over a value":   func(w *world) { w.edit("rival", configMap("settings"), `{"data": {"a": "theirs"}}`) },
		"over existence": func(w *world) { w.delete(configMap("settings"), metav1.DeletePropagationBackground) },
	} {
		t.Run(name, func(t *testing.T) {
			inEachMode(t, func(w *world) {
				t := w.tb
				var all, o outcome
				for range 25 {
					o = w.pass(configMap("settings", "a", "ours"))
					require.NoError(t, o.err)
					if all.requests, all.events = append(all.requests, o.requests...), append(all.events, o.events...); len(o.writes()) > 0 {
						undo(w)
					}
					w.clock.Step(time.Second)
				}
				assert.Len(t, all.writes(), 10)
				assert.Equal(t, 1, strings.Count(fmt.Sprint(all.events), "WriteLoop"))
				assert.Equal(t, health.Progressing, o.Health.State)
				assert.Contains(t, o.Health.Message, "another writer keeps undoing it")
				assert.Equal(t, 36*time.Second, o.RequeueAfter)

				assert.Len(t, w.pass(configMap("settings", "a", "new")).writes(), 1, "a new value goes at once")
				w.clock.Step(o.RequeueAfter)
				assert.Len(t, w.pass(configMap("settings", "a", "ours")).writes(), 1)
			})
		})
	}
}

func TestARuleThatMissesADottedKeyIsRefused(t *testing.T) {
	inEachMode(t, func(w *world) {
		login := func(path string) any {
			return children.With(&corev1.Secret{ObjectMeta: named("login"), StringData: pairs("admin.password", rand.Text())}, normalize.Initial(path))
		}
		o := w.pass(login("data.admin.password"))
		assert.ErrorContains(w.tb, o.err, `write data["admin.password"]`)
		assert.Empty(w.tb, o.writes())
		assert.Len(w.tb, w.settle(login(`data["admin.password"]`)).writes(), 1)
		w.assertAtRest(login(`data["admin.password"]`))
	})
}

func TestWhatIsReportedGoesByTheServersAnswer(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.admit("deployments", deployment("probe", "web:1"), func(_ []byte, response *admissionv1.AdmissionResponse) {
			patch(response, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "pinned"}]`)
		})
		w.settle(deployment("web", "web:1"))
		next := deployment("web", "web:2")
		next.Labels = pairs("new", "yes")
		o := w.pass(next)
		assert.False(w.tb, o.restarts())
		require.Len(w.tb, o.events, 1)
		assert.Regexp(w.tb, `\(metadata.labels[^,]*\)$`, o.events[0])

		next.Spec.Template.Spec.Containers[0].Image = "web:3"
		assert.Equal(w.tb, []string{"Keep web"}, w.pass(next).actions())
		w.assertAtRest(next)
	})
}
