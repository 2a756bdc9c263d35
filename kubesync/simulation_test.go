package kubesync_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

var seeds = flag.Int("seeds", 2, "how many simulations to run in each mode")

// simulation is a world in which requests fail, answers are lost, passes are cancelled, the Syncer restarts, the cache
// and the owner lag, a webhook stamps and a rival edits. Its judge is in simulation_judge_test.go.
type simulation struct {
	*world
	random *rand.Rand

	release  release   // what the owner on the server asks for
	earlier  []release // and what it has asked for
	given    release   // to the pass that is running
	cancel   context.CancelFunc
	crashed  bool // the process is gone, so no more requests leave it
	password []byte
	judge
}

// release is one generation of the owner.
type release struct {
	owner              client.Object
	n, upstream, scale int
	isPaused, isStaged bool // the Deployment; the StatefulSet, by a partition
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
	s.ownerWithGeneration()
	s.release.owner = s.owner
	s.mirrorImages(func(bool) bool { return true })
	s.options.Prune = []client.Object{&corev1.ConfigMap{}, &corev1.Service{}, &corev1.PersistentVolumeClaim{}, &batchv1.Job{}}
	s.replaces(&batchv1.Job{}, &corev1.PersistentVolumeClaim{})
	s.rest(secret("unlisted", "1"), children.Retain(claim("retained", "standard", "1Gi")))
	s.password = stored(s.world, secret("login", "")).Data["password"]
	s.untouched = []client.Object{
		create(s.world, "person", configMap("settings")), create(s.world, "person", s.owned(service("copied"))),
		stored(s.world, secret("unlisted", "")), stored(s.world, claim("data", "", "0")), stored(s.world, claim("retained", "", "0")),
	}

	s.observe()
	s.job = stored(s.world, job("migrate", "")).UID
	s.intercept = s.misbehave
	for range 50 {
		s.disturb()
		s.disturbedPass()
	}

	s.advance(func(r *release) { r.isPaused, r.isStaged = false, false })
	s.intercept, s.given, s.owner = s.watch, s.release, s.release.owner
	s.clock.Step(time.Minute)
	s.rest()
	o := s.pass(s.desired(s.release)...)
	assert.Empty(s.tb, o.writes())
	assert.Empty(s.tb, s.passAsIs(s.desired(s.release)...).requests)
	s.assertConverged()
}

// rest runs passes and pods until nothing is left to do.
func (s *simulation) rest(more ...any) {
	s.until(func(o outcome) bool {
		require.NoError(s.tb, o.err)
		s.runPods()
		s.releaseFinalizers()
		db, err := find(s.world, statefulSetWith(""))
		return o.Plan.Summary() == "no changes" && err == nil && db.Status.ReadyReplicas == 2 && db.Status.CurrentRevision == db.Status.UpdateRevision &&
			db.Status.ObservedGeneration == db.Generation
	}, append(s.desired(s.release), more...)...)
}

func (s *simulation) disturbedPass() {
	if s.given = s.release; len(s.earlier) > 0 && s.random.IntN(6) == 0 {
		s.given = s.earlier[len(s.earlier)-1]
	}
	desired := s.desired(s.given)
	if s.random.IntN(8) == 0 { // mistakes that no deletion may follow
		desired = append(desired[1:], claim("data", "another", "1Gi"), configMap("settings", "a", "ours"))
	}
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(s.tb.Context())
	defer s.cancel()
	if _, _ = s.syncer.Sync(ctx, s.given.owner, desired...); s.crashed {
		s.crashed = false
		s.restart()
	}
}

func (r release) name(prefix string) string { return fmt.Sprint(prefix, r.n) }

func (r release) jobImage() string { return fmt.Sprint("app:", r.n/2) }

func (s *simulation) desired(r release) []any {
	web := deploymentWith("web", r.name("web:"), r.name("settings-"), "nginx")
	web.Spec.Replicas = ptr.To(int32(1 + r.scale%2))
	web.Spec.Template.Spec.Containers[0].Env = template("", "", "A", r.name("RELEASE_")).Spec.Containers[0].Env
	db := statefulSetWith("db:1", r.name("tuning-"))
	if r.isStaged {
		db.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: ptr.To(int32(1))}
	}
	migrate := gatedJob(r.jobImage())
	migrate.Labels, migrate.Spec.TTLSecondsAfterFinished = pairs("release", r.name("")), ptr.To(int32(0))
	token := secret("token", fmt.Sprint(s.random.Uint64()))
	token.Labels = pairs(r.name("release-"), "yes")
	servers := []string{"a", "b", fmt.Sprint("c", r.upstream)}
	s.random.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })

	front := children.After(children.RestartOnChange(web, configMap("nginx")), migrate)
	if r.isPaused {
		front = children.Pause(front)
	}
	return []any{
		claim("data", "standard", "1Gi"), front, db, migrate, service(r.name("web-")), upstreams(servers...),
		configMap(r.name("settings-"), "a", "ours"), configMap(r.name("tuning-")), children.Optional(widget("monitor", nil)),
		children.Retain(login(r.name("db-"))), children.With(token, normalize.Initial("data.password")),
	}
}

// advance gives the owner a new generation.
func (s *simulation) advance(change func(*release)) {
	s.earlier = append(s.earlier, s.release)
	s.edit("person", s.release.owner, fmt.Sprintf(`{"spec": {"podSelector": {"matchLabels": {"generation": "%d"}}}}`, len(s.earlier)))
	s.release.owner = stored(s.world, s.release.owner)
	change(&s.release)
}

// disturb changes the world between two passes.
func (s *simulation) disturb() {
	switch s.random.IntN(16) {
	case 0, 1:
		s.advance(func(r *release) { r.n++ })
	case 2:
		s.advance(func(r *release) { r.upstream++ })
	case 3:
		s.advance(func(r *release) { r.scale++ })
	case 4:
		s.advance(func(r *release) { r.isPaused, r.isStaged = s.random.IntN(3) == 0, s.random.IntN(2) == 0 })
	case 5, 6:
		s.rivalEdits()
	case 7, 8, 9, 10:
		s.runPods()
	case 11:
		s.clock.Step(time.Hour)
	case 12:
		if live, err := find(s.world, service(s.release.name("web-"))); err == nil {
			require.NoError(s.tb, server.admin.Delete(s.tb.Context(), live))
		}
	case 13:
		s.releaseFinalizers()
	}
	if s.random.IntN(3) > 0 {
		s.cache.freeze(s.tb) // until the next time, so that it lags
	}
}

func (s *simulation) rivalEdits() {
	switch settings, front := configMap(s.release.name("settings-")), service(s.release.name("web-")); s.random.IntN(5) {
	case 0:
		s.edit("rival", deployment("web", ""), `{"spec": {"replicas": 7}}`)
	case 1:
		s.edit("rival", deployment("web", ""), fmt.Sprintf(`{"metadata": {"annotations": {"seen": "%d"}}}`, s.random.Uint32()))
	case 2:
		s.edit("rival", secret("token", ""), fmt.Sprintf(`{"metadata": {"annotations": {"seen": "%d"}}}`, s.random.Uint32()))
	case 3:
		if s.exists(settings) {
			s.edit("rival", settings, `{"data": {"a": "theirs"}}`)
		}
	case 4:
		if s.exists(front) {
			s.edit("rival", front, `{"metadata": {"finalizers": ["example.com/balancer"]}}`)
		}
	}
}

func (s *simulation) releaseFinalizers() {
	for _, front := range s.list(&corev1.ServiceList{}) {
		if front.GetDeletionTimestamp() != nil {
			s.edit("rival", front, `{"metadata": {"finalizers": null}}`)
		}
	}
}

func (s *simulation) misbehave(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	if s.crashed {
		return nil, context.Canceled
	}
	switch s.random.IntN(32) {
	case 0:
		return answer(r, apierrors.NewInternalError(errors.New("etcd is away"))), nil
	case 1:
		if !r.URL.Query().Has("dryRun") { // which would be a lie about what the server takes
			return answer(r, apierrors.NewInvalid(corev1.SchemeGroupVersion.WithKind("Object").GroupKind(), "any", nil)), nil
		}
	case 2:
		return answer(r, apierrors.NewTooManyRequests("busy", 0)), nil
	case 3:
		s.cancel()
	case 4:
		s.crashed = true
		return nil, context.Canceled
	case 5, 6:
		s.crashed = s.random.IntN(2) == 0
		if response, err := s.watch(r, next); err == nil {
			_ = response.Body.Close()
		}
		return nil, errors.New("the answer is lost")
	case 7, 8:
		s.rivalEdits()
	}
	return s.watch(r, next)
}

// runPods completes the Job, and has the pods of the others take up their templates.
func (s *simulation) runPods() {
	if s.exists(job("migrate", "")) {
		s.setStatus(job("migrate", ""), `{"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:01:00Z", "succeeded": 1,
			"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`)
	}
	if web, err := find(s.world, deployment("web", "")); err == nil {
		s.setStatus(web, fmt.Sprintf(`{"observedGeneration": %d, "replicas": %[2]d, "updatedReplicas": %[2]d, "readyReplicas": %[2]d, "availableReplicas": %[2]d}`,
			web.Generation, *web.Spec.Replicas))
		s.webPods = web.Spec.Template.Spec
	}
	s.playKubelet()
}

func (s *simulation) list(list client.ObjectList) []client.Object {
	require.NoError(s.tb, server.admin.List(s.tb.Context(), list, client.InNamespace(s.namespace)))
	return items(list)
}

func (s *simulation) assertConverged() {
	t, w, r := s.tb, s.world, s.release
	web := stored(w, deployment("web", ""))
	assert.EqualValues(t, 1+r.scale%2, *web.Spec.Replicas)
	assert.Equal(t, r.name("mirror/web:"), web.Spec.Template.Spec.Containers[0].Image)
	assert.ElementsMatch(t, template("", "", "A", r.name("RELEASE_")).Spec.Containers[0].Env, web.Spec.Template.Spec.Containers[0].Env)
	assert.Equal(t, r.jobImage(), stored(w, job("migrate", "")).Spec.Template.Spec.Containers[0].Image)
	assert.Equal(t, pairs("a", "ours"), stored(w, configMap(r.name("settings-"))).Data)
	assert.Equal(t, fmt.Sprintf("db://app:%s@db-%d", s.password, r.n), string(stored(w, secret("login", "")).Data["url"]))
	assert.Equal(t, pairs(r.name("release-"), "yes"), stored(w, secret("token", "")).Labels)
	assert.Equal(t, upstreamsIn(stored(w, configMap("nginx"))), s.seen.loaded, "the pods have restarted for the last file")

	var ours []string
	for _, object := range append(s.list(&corev1.ConfigMapList{}), s.list(&corev1.ServiceList{})...) {
		if metav1.IsControlledBy(object, w.owner) {
			ours = append(ours, object.GetName())
		}
	}
	assert.ElementsMatch(t, []string{"nginx", "copied", r.name("settings-"), r.name("tuning-"), r.name("web-")}, ours)
	for _, before := range s.untouched {
		assert.Equal(t, before.GetResourceVersion(), stored(w, before).GetResourceVersion(), before.GetName())
	}
}
