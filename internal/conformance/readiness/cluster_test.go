package readiness

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/internal/conformance/apiserver"
)

const namespace = "default"

// A cluster is an API server with the controllers of workloads and autoscalers, and two nodes. It has no scheduler and
// no kubelet, so nothing runs, and the test writes the status of pods.
type cluster struct {
	client.WithWatch
	dir, kubeconfig string
}

func program(name string) string { return filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), name) }

func startCluster(t *testing.T) *cluster {
	t.Helper()
	kubeconfig := apiserver.Start(t, "").Kubeconfig
	c := &cluster{dir: t.TempDir()}
	c.kubeconfig = filepath.Join(c.dir, "kubeconfig")
	require.NoError(t, os.WriteFile(c.kubeconfig, kubeconfig, 0o600))
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	require.NoError(t, err)
	config.QPS = -1
	c.WithWatch, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	require.NoError(t, err)

	require.NoError(t, c.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}}))
	for _, name := range []string{"a", "b"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		require.NoError(t, c.Create(t.Context(), node))
		node.Spec.Taints = nil // admission has tainted it as not ready
		require.NoError(t, c.Update(t.Context(), node))
	}

	var log bytes.Buffer
	manager := exec.CommandContext(t.Context(), program("kube-controller-manager"), "--kubeconfig", c.kubeconfig,
		"--secure-port=0", "--leader-elect=false", "--horizontal-pod-autoscaler-sync-period=1s",
		"--controllers=deployment,replicaset,replicationcontroller,statefulset,daemonset,job,horizontalpodautoscaling")
	manager.Stderr = &log
	require.NoError(t, manager.Start(), "export KUBEBUILDER_ASSETS=$(.ci/kube-assets)")
	t.Cleanup(func() {
		_ = manager.Wait() // it is killed when the test ends
		if t.Failed() {
			t.Log(log.String())
		}
	})
	return c
}

// refusedByKubectl stands for the answer of kubectl rollout status to the strategy OnDelete.
const refusedByKubectl health.State = "refused"

// rolloutStatus returns what kubectl rollout status says, as a state.
func (c *cluster) rolloutStatus(t *testing.T, kind, name string) health.State {
	t.Helper()
	out, _ := exec.CommandContext(t.Context(), program("kubectl"), "--kubeconfig", c.kubeconfig, "--cache-dir", c.dir,
		"--namespace", namespace, "rollout", "status", "--watch=false", kind+"/"+name).CombinedOutput() // the text tells of failure
	for phrase, state := range map[string]health.State{
		"successfully rolled out":          health.Ready,
		"roll out complete":                health.Ready,
		"rolling update complete":          health.Ready,
		"Waiting for":                      health.Progressing,
		"exceeded its progress deadline":   health.Failed,
		"only available for RollingUpdate": refusedByKubectl,
	} {
		if strings.Contains(string(out), phrase) {
			return state
		}
	}
	require.FailNow(t, "kubectl said something new", "%s", out)
	return ""
}

// A kubelet says what becomes of a workload's pods.
type kubelet struct {
	runs    []string        // the images that become ready
	unready int             // of those pods, this many do not
	ends    corev1.PodPhase // if set, each pod ends so
}

func (k kubelet) sync(t *testing.T, c *cluster, app string) {
	t.Helper()
	var pods corev1.PodList
	require.NoError(t, c.List(t.Context(), &pods, client.InNamespace(namespace), client.MatchingLabels{"app": app}))
	slices.Reverse(pods.Items) // a StatefulSet makes its last pod only once the others are ready
	for i := range pods.Items {
		pod := &pods.Items[i]
		ready := i >= k.unready && slices.Contains(k.runs, pod.Spec.Containers[0].Image)
		phase := corev1.PodRunning
		if k.ends != "" {
			phase = k.ends
		}
		if pod.Status.Phase == phase && pod.Status.Conditions[0].Status == status(ready) {
			continue
		}
		before := pod.DeepCopy()
		pod.Status.Phase = phase
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: status(ready), LastTransitionTime: metav1.Now()}}
		require.NoError(t, client.IgnoreNotFound(c.Status().Patch(t.Context(), pod, client.MergeFrom(before))))
	}
}
