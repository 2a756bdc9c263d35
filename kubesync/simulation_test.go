package kubesync_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

var seeds = flag.Int("seeds", 2, "how many simulations to run in each mode")

// simulation is a world in which requests fail, answers are lost, the Syncer restarts, the cache
// lags and a rival edits. Its judge reads the server, and never asks the Syncer what is right.
type simulation struct {
	*world
	random *rand.Rand

	release   int
	crashed   bool   // the process is gone, so no more requests leave it
	rolledOut string // the ConfigMap that the pods mount
	password  []byte
	untouched []client.Object // must never change
}

func TestSimulation(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			inEachMode(t, func(w *world) {
				stream := map[mode]uint64{{true, false}: 1, {false, true}: 2, {true, true}: 3}[w.mode]
				s := simulation{world: w, random: rand.New(rand.NewPCG(uint64(seed), stream))}
				s.run()
			})
		})
	}
}

func (s *simulation) run() {
	s.options.Prune = []client.Object{&corev1.ConfigMap{}, &corev1.Service{}}
	s.replaces(&batchv1.Job{}, &corev1.PersistentVolumeClaim{})
	s.settle(append(s.desired(), secret("unlisted", "1"))...)
	s.password = stored(s.world, secret("login", "")).Data["password"]
	s.untouched = []client.Object{
		create(s.world, "person", configMap("settings")), create(s.world, "person", service("theirs")),
		stored(s.world, secret("unlisted", "")), stored(s.world, claim("data", "", "0")),
	}

	s.intercept = s.misbehave
	for range 40 {
		s.disturb()
		desired := s.desired()
		if s.random.IntN(8) == 0 { // mistakes that no deletion may follow
			desired = append(desired[1:], claim("data", "another", "1Gi"), configMap("settings", "a", "ours"))
		}
		if s.passAsIs(desired...); s.crashed {
			s.crashed = false
			s.restart()
		}
	}

	s.intercept = s.watch
	for range 3 {
		s.pass(s.desired()...)
		s.runPods()
	}
	s.settle(s.desired()...)
	s.assertAtRest(s.desired()...)
	s.assertConverged()
}

func (s *simulation) name(prefix string) string { return fmt.Sprint(prefix, s.release) }

func (s *simulation) jobImage() string { return fmt.Sprint("app:", s.release/2) }

func (s *simulation) desired() []any {
	web := deployment("web", s.name("web:"), "A", s.name("RELEASE_"))
	web.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "settings", VolumeSource: corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: s.name("settings-")}},
	}}}
	login := secret("login", fmt.Sprint(s.random.Uint64()))
	login.Labels = pairs(s.name("release-"), "yes")
	return []any{
		claim("data", "standard", "1Gi"), web, configMap(s.name("settings-"), "a", "ours"), service(s.name("web-")), gatedJob(s.jobImage()),
		children.With(login, normalize.Initial("data.password")),
	}
}

// disturb changes the world between two passes.
func (s *simulation) disturb() {
	switch s.random.IntN(10) {
	case 0, 1:
		s.release++
	case 2:
		s.rivalEdits()
	case 3, 4:
		s.runPods()
	case 5:
		s.clock.Step(time.Hour)
	case 6:
		if live, err := find(s.world, service(s.name("web-"))); err == nil {
			require.NoError(s.tb, server.admin.Delete(s.tb.Context(), live))
		}
	}
	if s.random.IntN(3) > 0 {
		s.cache.freeze(s.tb) // as it is now, so that the same seed sees the same
	}
}

func (s *simulation) rivalEdits() {
	switch settings := configMap(s.name("settings-")); s.random.IntN(3) {
	case 0:
		s.edit("rival", deployment("web", ""), `{"spec": {"replicas": 7}}`)
	case 1:
		s.edit("rival", secret("login", ""), fmt.Sprintf(`{"metadata": {"annotations": {"seen": "%d"}}}`, s.random.Uint32()))
	case 2:
		if s.exists(settings) {
			s.edit("rival", settings, `{"data": {"a": "theirs"}}`)
		}
	}
}

func (s *simulation) misbehave(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	if s.crashed {
		return nil, context.Canceled
	}
	switch s.random.IntN(16) {
	case 0:
		return answer(r, apierrors.NewInternalError(errors.New("etcd is away"))), nil
	case 1:
		return answer(r, apierrors.NewInvalid(corev1.SchemeGroupVersion.WithKind("Object").GroupKind(), "any", nil)), nil
	case 2:
		s.crashed = true
		return nil, context.Canceled
	case 3, 4:
		s.crashed = s.random.IntN(2) == 0
		if response, err := s.watch(r, next); err == nil {
			_ = response.Body.Close()
		}
		return nil, errors.New("the answer is lost")
	case 5:
		s.rivalEdits()
	}
	return s.watch(r, next)
}

// watch judges each deletion that the server carries out.
func (s *simulation) watch(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	if r.Method != http.MethodDelete {
		return next.RoundTrip(r)
	}
	allowed := s.mayDelete(path.Base(path.Dir(r.URL.Path)), path.Base(r.URL.Path))
	response, err := next.RoundTrip(r)
	if err == nil && response.StatusCode < http.StatusMultipleChoices {
		assert.True(s.tb, allowed, "%s was deleted in release %d", r.URL.Path, s.release)
	}
	return response, err
}

func (s *simulation) mayDelete(resource, name string) bool {
	switch resource {
	case "services":
		return name != "theirs" && name != s.name("web-")
	case "configmaps":
		web := stored(s.world, deployment("web", ""))
		mounted := web.Spec.Template.Spec.Volumes[0].ConfigMap.Name
		return name != "settings" && mounted == s.name("settings-") && name != mounted && s.rolledOut == mounted
	case "jobs":
		live, err := find(s.world, job(name, ""))
		return err == nil && live.Spec.Template.Spec.Containers[0].Image != s.jobImage()
	}
	return false
}

// runPods completes the Job, and has the Deployment's pods take up its template.
func (s *simulation) runPods() {
	if s.exists(job("migrate", "")) {
		s.setStatus(job("migrate", ""), `{"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:01:00Z", "succeeded": 1,
			"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`)
	}
	s.rollOut(deployment("web", ""))
	s.rolledOut = stored(s.world, deployment("web", "")).Spec.Template.Spec.Volumes[0].ConfigMap.Name
}

func (s *simulation) assertConverged() {
	t, w := s.tb, s.world
	web := stored(w, deployment("web", ""))
	assert.EqualValues(t, 1, *web.Spec.Replicas)
	assert.Equal(t, s.name("web:"), web.Spec.Template.Spec.Containers[0].Image)
	assert.ElementsMatch(t, template("", "", "A", s.name("RELEASE_")).Spec.Containers[0].Env, web.Spec.Template.Spec.Containers[0].Env)
	assert.Equal(t, s.jobImage(), stored(w, job("migrate", "")).Spec.Template.Spec.Containers[0].Image)
	assert.Equal(t, pairs("a", "ours"), stored(w, configMap(s.name("settings-"))).Data)
	login := stored(w, secret("login", ""))
	assert.Equal(t, s.password, login.Data["password"])
	assert.Equal(t, pairs(s.name("release-"), "yes"), login.Labels)

	for list, name := range map[client.ObjectList]string{&corev1.ConfigMapList{}: s.name("settings-"), &corev1.ServiceList{}: s.name("web-")} {
		require.NoError(t, server.admin.List(t.Context(), list, client.InNamespace(w.namespace)))
		var ours []string
		for _, object := range items(list) {
			if metav1.IsControlledBy(object, w.owner) {
				ours = append(ours, object.GetName())
			}
		}
		assert.Equal(t, []string{name}, ours)
	}
	for _, before := range s.untouched {
		assert.Equal(t, before.GetResourceVersion(), stored(w, before).GetResourceVersion(), before.GetName())
	}
}
