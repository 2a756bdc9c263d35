package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/condition/health"
)

// A step applies a spec, plays the kubelet until the controller has written a status, and judges that.
type step struct {
	name    string
	spec    string // YAML, besides the selector and the template
	image   string // "v1" if empty
	account string // the pods' ServiceAccount
	kubelet kubelet
	status  counts // to wait for
	reason  string // of a condition to wait for
	want    health.State
	says    string       // a part of the message
	kubectl health.State // where kubectl rollout status differs on purpose
}

type counts = map[string]int64

var (
	v1   = kubelet{runs: []string{"v1"}}
	both = kubelet{runs: []string{"v1", "v2"}}
)

func replicas(existing, updated, available int64) counts {
	return counts{"replicas": existing, "updatedReplicas": updated, "availableReplicas": available}
}

func daemons(updated, available int64) counts {
	return counts{"desiredNumberScheduled": 2, "currentNumberScheduled": 2, "updatedNumberScheduled": updated, "numberAvailable": available}
}

const onDelete = "updateStrategy: {type: OnDelete}"

var stories = []struct {
	apiVersion, kind, name string
	steps                  []step
}{
	{"apps/v1", "Deployment", "web", []step{
		{name: "created", spec: "replicas: 2", status: replicas(2, 2, 0), want: health.Progressing},
		{name: "half up", spec: "replicas: 2", kubelet: kubelet{runs: v1.runs, unready: 1}, status: replicas(2, 2, 1), want: health.Progressing},
		{name: "up", spec: "replicas: 2", kubelet: v1, status: replicas(2, 2, 2), want: health.Ready},
		{name: "a new image", spec: "replicas: 2", image: "v2", kubelet: v1, status: replicas(3, 1, 2), want: health.Progressing},
		{
			name: "past the deadline", spec: "replicas: 2, progressDeadlineSeconds: 1", image: "v2", kubelet: v1,
			reason: "ProgressDeadlineExceeded", want: health.Failed, says: "timed out",
		},
		{name: "recovered", spec: "replicas: 2", image: "v2", kubelet: both, status: replicas(2, 2, 2), want: health.Ready},
		{
			name: "a pod fails its probe", spec: "replicas: 2", image: "v2", kubelet: kubelet{runs: both.runs, unready: 1},
			status: replicas(2, 2, 1), want: health.Progressing,
		},
		{
			name: "paused", spec: "replicas: 2, paused: true", image: "v2", kubelet: both,
			status: replicas(2, 2, 2), want: health.Suspended, kubectl: health.Ready,
		},
		{name: "scaled to nothing", spec: "replicas: 0", image: "v2", status: replicas(0, 0, 0), want: health.Ready},
	}},
	{"apps/v1", "Deployment", "refused", []step{
		{name: "no account", spec: "replicas: 1", account: "absent", reason: "FailedCreate", want: health.Progressing, says: `serviceaccount "absent" not found`},
	}},
	{"apps/v1", "StatefulSet", "db", []step{
		{name: "created", spec: "replicas: 2", status: replicas(1, 1, 0), want: health.Progressing},
		{name: "up", spec: "replicas: 2", kubelet: v1, status: replicas(2, 2, 2), want: health.Ready},
		{
			name: "a canary", spec: "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", image: "v2", kubelet: v1,
			status: replicas(2, 1, 1), want: health.Progressing,
		},
		{
			name: "the canary is up", spec: "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", image: "v2", kubelet: both,
			status: replicas(2, 1, 2), want: health.Ready,
		},
		{name: "all updated", spec: "replicas: 2", image: "v2", kubelet: both, status: replicas(2, 2, 2), want: health.Ready},
		{
			name: "a pod fails its probe", spec: "replicas: 2", image: "v2", kubelet: kubelet{runs: both.runs, unready: 1},
			status: replicas(2, 2, 1), want: health.Progressing,
		},
	}},
	{"apps/v1", "StatefulSet", "manual", []step{
		{name: "created", spec: onDelete, status: replicas(1, 1, 0), want: health.Progressing, kubectl: refusedByKubectl},
		{name: "up", spec: onDelete, kubelet: v1, status: replicas(1, 1, 1), want: health.Ready, kubectl: refusedByKubectl},
		{name: "a new image", spec: onDelete, image: "v2", kubelet: v1, status: replicas(1, 0, 1), want: health.Ready, kubectl: refusedByKubectl},
	}},
	{"apps/v1", "DaemonSet", "agent", []step{
		{name: "created", status: daemons(2, 0), want: health.Progressing},
		{name: "up", kubelet: v1, status: daemons(2, 2), want: health.Ready},
		{name: "a new image", image: "v2", kubelet: v1, status: daemons(1, 1), want: health.Progressing},
		{name: "all updated", image: "v2", kubelet: both, status: daemons(2, 2), want: health.Ready},
		{name: "a pod fails its probe", image: "v2", kubelet: kubelet{runs: both.runs, unready: 1}, status: daemons(2, 1), want: health.Progressing},
		{name: "OnDelete", spec: onDelete, image: "v3", kubelet: both, status: daemons(0, 2), want: health.Ready, kubectl: refusedByKubectl},
	}},
	{"batch/v1", "Job", "migrate", []step{
		{name: "suspended", spec: "suspend: true", reason: "JobSuspended", want: health.Suspended},
		{name: "resumed", spec: "suspend: false", kubelet: v1, status: counts{"ready": 1}, want: health.Progressing},
		{name: "succeeded", spec: "suspend: false", kubelet: kubelet{ends: "Succeeded"}, reason: "CompletionsReached", want: health.Ready},
	}},
	{"batch/v1", "Job", "doomed", []step{
		{name: "running", spec: "backoffLimit: 0", status: counts{"active": 1}, want: health.Progressing},
		{
			name: "failed", spec: "backoffLimit: 0", kubelet: kubelet{ends: "Failed"},
			status: counts{"failed": 1}, reason: "BackoffLimitExceeded", want: health.Failed, says: "backoff limit",
		},
	}},
}

func TestOfAgreesWithTheControllersAndKubectl(t *testing.T) {
	c := startCluster(t)
	for _, story := range stories {
		t.Run(story.kind+"/"+story.name, func(t *testing.T) {
			t.Parallel()
			w := &workload{t: t, cluster: c, kind: schema.FromAPIVersionAndKind(story.apiVersion, story.kind), name: story.name}
			w.watch()
			for _, s := range story.steps {
				v := w.play(s)
				assert.Equal(t, s.want, v.State, "%s: %+v", s.name, v)
				assert.Contains(t, v.Message, s.says, s.name)
				if story.kind != "Job" { // which kubectl rollout does not know
					assert.Equal(t, cmp.Or(s.kubectl, s.want), c.rolloutStatus(t, story.kind, story.name), "%s: kubectl", s.name)
				}
			}
		})
	}
}

type workload struct {
	t       *testing.T
	cluster *cluster
	kind    schema.GroupVersionKind
	name    string

	versions  watch.Interface
	lastReady int64 // the latest generation whose pods the kubelet has let become ready
}

func (w *workload) watch() {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(w.kind)
	fromCache := &client.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	var err error
	w.versions, err = w.cluster.Watch(w.t.Context(), &list, fromCache, client.MatchingFields{"metadata.name": w.name})
	require.NoError(w.t, err)
	w.t.Cleanup(w.versions.Stop)
}

// play returns the verdict on the status that s waits for. No version on the way there may be Ready too early.
func (w *workload) play(s step) health.Verdict {
	generation := w.apply(s)
	if s.want == health.Ready {
		w.lastReady = generation
	}
	tick, timeout := time.Tick(100*time.Millisecond), time.After(2*time.Minute)
	var latest *unstructured.Unstructured
	for {
		select {
		case <-timeout:
			require.FailNow(w.t, "the controller did not get there", "%s: %v", s.name, latest)
		case <-tick:
			s.kubelet.sync(w.t, w.cluster, w.name)
		case event := <-w.versions.ResultChan():
			require.IsType(w.t, latest, event.Object, "%v", event)
			latest = event.Object.(*unstructured.Unstructured)
			v := w.judge(latest)
			require.False(w.t, v.State == health.Ready && latest.GetGeneration() > w.lastReady, "%s: too early: %v", s.name, latest)
			if latest.GetGeneration() == generation && s.reached(latest) {
				return v
			}
		}
	}
}

func (w *workload) apply(s step) (generation int64) {
	spec := []string{"selector: {matchLabels: {app: " + w.name + "}}", s.spec}
	restart := "Always"
	if w.kind.Kind == "Job" {
		spec, restart = spec[1:], "Never"
	}
	var u unstructured.Unstructured
	require.NoError(w.t, yaml.Unmarshal(fmt.Appendf(nil, `
apiVersion: %s
kind: %s
metadata: {namespace: %s, name: %s}
spec: {
  template: {
    metadata: {labels: {app: %[4]s}},
    spec: {restartPolicy: %s, serviceAccountName: %q, containers: [{name: app, image: %s}]}},
  %s}`, w.kind.GroupVersion(), w.kind.Kind, namespace, w.name, restart, s.account, cmp.Or(s.image, "v1"), strings.Join(spec, ", ")), &u))
	require.NoError(w.t, w.cluster.Apply(w.t.Context(), client.ApplyConfigurationFromUnstructured(&u), client.FieldOwner("test")), s.name)
	return u.GetGeneration()
}

// judge reads u as a typed client would return it.
func (w *workload) judge(u *unstructured.Unstructured) health.Verdict {
	typed, err := scheme.New(w.kind)
	require.NoError(w.t, err)
	require.NoError(w.t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, typed))
	typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	return verdictOf(w.t, typed.(client.Object))
}

// reached reports whether the controller has written the status that s waits for.
func (s step) reached(u *unstructured.Unstructured) bool {
	status, _ := u.Object["status"].(map[string]any)
	if u.GetKind() != "Job" && status["observedGeneration"] != u.GetGeneration() {
		return false
	}
	for name, want := range s.status {
		if got, _ := status[name].(int64); got != want {
			return false
		}
	}
	conditions, _ := status["conditions"].([]any)
	return s.reason == "" || slices.ContainsFunc(conditions, func(item any) bool {
		c := item.(map[string]any)
		interim := c["type"] == "SuccessCriteriaMet" || c["type"] == "FailureTarget" // these share the final one's reason
		return c["reason"] == s.reason && !interim
	})
}
