package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

const (
	front              = "default-nginx-front" // the Service and the ConfigMap
	oldImage, newImage = "nginx:1.28", "nginx:1.29"
)

// A cluster is one test's namespace. There are no kubelets or built-in controllers, so the test plays them.
type cluster struct {
	t         *testing.T
	client    client.WithWatch // an administrator
	namespace string
	nodes     []string

	log      writeLog
	operator *operator
	launched uint64
	touches  int
}

// newCluster makes a namespace and that many ready nodes, from edge-0 on.
func newCluster(t *testing.T, nodes int) *cluster {
	t.Helper()
	needServer(t)
	admin, err := client.NewWithWatch(server.env.Config, client.Options{Scheme: controller.Scheme(), FieldOwner: "someone-else"})
	require.NoError(t, err)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	require.NoError(t, admin.Create(t.Context(), namespace))
	c := &cluster{t: t, client: admin, namespace: namespace.Name}
	t.Cleanup(func() {
		assert.NoError(t, admin.DeleteAllOf(context.Background(), &v1alpha1.Proxy{}, client.InNamespace(c.namespace)))
		assert.NoError(t, admin.DeleteAllOf(context.Background(), &corev1.Node{}))
	})

	c.addPod("bystander", nil)
	for i := range nodes {
		name := fmt.Sprint("edge-", i)
		c.nodes = append(c.nodes, name)
		c.create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{
			Name:   name,
			Labels: map[string]string{"example.com/role": "edge", corev1.LabelHostname: name},
		}})
		c.setNodeReady(name, corev1.ConditionTrue)
	}
	return c
}

// newServingCluster also has an operator and the Proxy "shop", which is ready on the old image.
func newServingCluster(t *testing.T, nodes int) *cluster {
	t.Helper()
	c := newCluster(t, nodes)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	c.operator = c.launch()
	c.finishRollout()
	c.requireReady("shop", condition.True, "Reconciled")
	return c
}

func (c *cluster) await(what string, done func() bool) {
	c.t.Helper()
	err := wait.PollUntilContextTimeout(c.t.Context(), time.Millisecond, patience, true,
		func(context.Context) (bool, error) { return done(), nil })
	require.NoError(c.t, err, "waiting for %s", what)
}

func (c *cluster) create(object client.Object) {
	c.t.Helper()
	object.SetNamespace(c.namespace)
	require.NoError(c.t, c.client.Create(c.t.Context(), object))
}

type pointer[T any] interface {
	*T
	client.Object
}

func get[T any, P pointer[T]](c *cluster, name string) P {
	c.t.Helper()
	object := P(new(T))
	require.NoError(c.t, c.client.Get(c.t.Context(), client.ObjectKey{Namespace: c.namespace, Name: name}, object))
	return object
}

// untilItWins outlasts any run of the operator's own writes to an object.
var untilItWins = wait.Backoff{Duration: 10 * time.Millisecond, Steps: 1000}

// change updates an object as another writer.
func change[T any, P pointer[T]](c *cluster, name string, edit func(P)) (object P) {
	c.t.Helper()
	require.NoError(c.t, retry.RetryOnConflict(untilItWins, func() error {
		object = get[T, P](c, name)
		edit(object)
		return c.client.Update(c.t.Context(), object)
	}))
	return object
}

func changeStatus[T any, P pointer[T]](c *cluster, name string, edit func(P)) {
	c.t.Helper()
	require.NoError(c.t, retry.RetryOnConflict(untilItWins, func() error {
		object := get[T, P](c, name)
		edit(object)
		return c.client.Status().Update(c.t.Context(), object)
	}))
}

// addProxy makes the sample Proxy, with the old image and no limit on its rollout.
func (c *cluster) addProxy(name string, edit func(*v1alpha1.ProxySpec)) {
	c.t.Helper()
	proxy := &v1alpha1.Proxy{}
	require.NoError(c.t, load("sample.yaml", proxy))
	proxy.Name, proxy.Spec.Image, proxy.Spec.Rollout = name, oldImage, rollout.Strategy{MaxUnavailable: "100%"}
	edit(&proxy.Spec)
	c.create(proxy)
}

func (c *cluster) addPod(name string, labels map[string]string) {
	c.t.Helper()
	c.create(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "example.com/shop"}}},
	})
}

func (c *cluster) addBackend(name, ip string) {
	c.t.Helper()
	c.addServingPod(name, ip, map[string]string{"app": "shop"})
}

func (c *cluster) addServingPod(name, ip string, labels map[string]string) {
	c.t.Helper()
	c.addPod(name, labels)
	changeStatus(c, name, func(p *corev1.Pod) {
		p.Status.PodIP, p.Status.Conditions = ip, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	})
}

func (c *cluster) setNodeReady(name string, status corev1.ConditionStatus) {
	c.t.Helper()
	changeStatus(c, name, func(n *corev1.Node) {
		n.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status}}
	})
}

// on returns the name of a node's Deployment.
func on(node string) string {
	return selector.Identity{App: "nginx", Instance: "default", Component: node}.Name()
}

// applied is how toChildren shows one apply to each of these nodes' Deployments.
func applied(nodes ...string) []string {
	var writes []string
	for _, node := range nodes {
		writes = append(writes, "PATCH deployments/"+on(node))
	}
	return writes
}

func (c *cluster) deployments() []appsv1.Deployment {
	c.t.Helper()
	var list appsv1.DeploymentList
	require.NoError(c.t, c.client.List(c.t.Context(), &list, client.InNamespace(c.namespace)))
	return list.Items
}

// running returns the nodes whose Deployments have an image.
func (c *cluster) running(image string) (nodes []string) {
	c.t.Helper()
	for _, d := range c.deployments() {
		if pod := d.Spec.Template.Spec; pod.Containers[0].Image == image {
			nodes = append(nodes, pod.NodeSelector[corev1.LabelHostname])
		}
	}
	return nodes
}

// finish does what the Deployment controller does when the new pod is available.
func (c *cluster) finish(deployment string) {
	c.t.Helper()
	changeStatus(c, deployment, func(d *appsv1.Deployment) {
		n := *d.Spec.Replicas
		d.Status = appsv1.DeploymentStatus{
			ObservedGeneration: d.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n,
			Conditions: []appsv1.DeploymentCondition{{
				Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, LastUpdateTime: metav1.Now(),
			}},
		}
	})
}

// fail does what it does when the new pod never comes up, and the old one goes on serving.
func (c *cluster) fail(deployment, message string) {
	c.t.Helper()
	changeStatus(c, deployment, func(d *appsv1.Deployment) {
		d.Status = appsv1.DeploymentStatus{
			ObservedGeneration: d.Generation, Replicas: 2, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
			Conditions: []appsv1.DeploymentCondition{{
				Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded", Message: message,
			}},
		}
	})
}

// finishRollout finishes each Deployment that the operator changes, until it changes no more, and returns its writes.
func (c *cluster) finishRollout() (writes []write) {
	c.t.Helper()
	c.await("the rollout to end", func() bool {
		writes = append(writes, c.settle()...)
		behind := slices.DeleteFunc(c.deployments(), func(d appsv1.Deployment) bool { return d.Status.ObservedGeneration == d.Generation })
		for _, d := range behind {
			c.finish(d.Name)
		}
		return len(behind) == 0
	})
	return writes
}

// requireReady checks the Ready condition of a Proxy's current generation, and returns its message.
func (c *cluster) requireReady(proxy string, status condition.Status, reason string) string {
	c.t.Helper()
	ready, err := condition.Get(get[v1alpha1.Proxy](c, proxy), "Ready")
	require.NoError(c.t, err)
	require.Equal(c.t, []any{status, reason}, []any{ready.Status, ready.Reason}, ready.Message)
	return ready.Message
}

func (c *cluster) hasEvent(kind, reason, text string) bool {
	c.t.Helper()
	var list eventsv1.EventList
	require.NoError(c.t, c.client.List(c.t.Context(), &list, client.InNamespace(c.namespace)))
	return slices.ContainsFunc(list.Items, func(e eventsv1.Event) bool {
		return e.Type == kind && e.Reason == reason && strings.Contains(e.Note, text)
	})
}

func (c *cluster) awaitEvent(kind, reason, text string) {
	c.t.Helper()
	c.await(fmt.Sprintf("a %s event %s with %q", kind, reason, text), func() bool { return c.hasEvent(kind, reason, text) })
}
