package e2e

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
	"github.com/steady/steady/selector"
)

func TestObservedGenerationFollowsEverySpecChange(t *testing.T) {
	c := newServingCluster(t, 1)
	c.addBackend("a", "192.0.2.1")
	c.finishRollout()

	for _, step := range []struct {
		name    string
		edit    func(*v1alpha1.ProxySpec)
		reason  string // of Ready, in the first status that describes the change
		message string
	}{
		{"a change with no effect", func(s *v1alpha1.ProxySpec) { s.Approved = map[string]string{"none": newImage} }, "Reconciled", ""},
		{"an image", func(s *v1alpha1.ProxySpec) { s.Image = newImage }, "Progressing", "1 updating"},
		{"the configuration", func(s *v1alpha1.ProxySpec) { s.BackendPort++ }, "Progressing", on("edge-0")},
		{"an invalid limit", func(s *v1alpha1.ProxySpec) { s.Rollout.MaxUnavailable = "-1" }, "InvalidSpec", "maxUnavailable"},
		{"a change while it is invalid", func(s *v1alpha1.ProxySpec) { s.Approved = nil }, "InvalidSpec", "maxUnavailable"},
		{"the repair", func(s *v1alpha1.ProxySpec) { s.Rollout.MaxUnavailable = "1" }, "Reconciled", ""},
		{"an invalid selector", func(s *v1alpha1.ProxySpec) { s.Nodes.MatchLabels = selector.Labels{"a b": ""} }, "InvalidSpec", "spec.nodes"},
		{"a write that the server refuses", func(s *v1alpha1.ProxySpec) {
			s.Nodes.MatchLabels, s.ServiceAnnotations = nil, map[string]string{"a b": ""}
		}, "ReconcileFailed", front + ": writing it: the server says Invalid at metadata.annotations"},
		{"its repair", func(s *v1alpha1.ProxySpec) { s.ServiceAnnotations = nil }, "Reconciled", ""},
	} {
		proxy := c.firstStatusAfter(change(c, "shop", func(p *v1alpha1.Proxy) { step.edit(&p.Spec) }))
		require.Len(t, proxy.Status.Conditions, 5, step.name)
		for _, stored := range proxy.Status.Conditions {
			assert.Equal(t, proxy.Generation, stored.ObservedGeneration, "%s: %s", step.name, stored.Type)
		}
		ready, err := condition.Get(proxy, "Ready")
		require.NoError(t, err)
		assert.Equal(t, step.reason, ready.Reason, step.name)
		assert.Contains(t, ready.Message, step.message, step.name)
		if step.reason != "ReconcileFailed" { // That is tried again and again.
			c.finishRollout()
		}
	}
	c.requireRest()
}

// firstStatusAfter returns the first version of a Proxy whose status describes the generation of changed.
func (c *cluster) firstStatusAfter(changed *v1alpha1.Proxy) (proxy *v1alpha1.Proxy) {
	c.t.Helper()
	watch, err := c.client.Watch(c.t.Context(), &v1alpha1.ProxyList{}, &client.ListOptions{
		Namespace: c.namespace,
		Raw:       &metav1.ListOptions{ResourceVersion: changed.ResourceVersion},
	})
	require.NoError(c.t, err)
	defer watch.Stop()
	c.await("observedGeneration", func() bool {
		select {
		case event := <-watch.ResultChan():
			proxy, _ = event.Object.(*v1alpha1.Proxy)
		default:
		}
		return proxy != nil && proxy.Status.ObservedGeneration == changed.Generation
	})
	return proxy
}

func TestKubectlAndKstatusReadTheConditions(t *testing.T) {
	c := newCluster(t, 1)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	c.requireSeenAs(kstatus.InProgressStatus) // before the operator has looked

	c.operator = c.launch()
	c.settle()
	c.requireSeenAs(kstatus.InProgressStatus)
	c.finishRollout()
	c.requireSeenAs(kstatus.CurrentStatus)

	c.operator.stop()
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Image = newImage })
	c.requireSeenAs(kstatus.InProgressStatus) // Ready is true, but of the generation before

	c.operator = c.launch()
	c.settle()
	c.fail(on("edge-0"), "timed out")
	c.settle()
	assert.Contains(t, c.requireSeenAs(kstatus.FailedStatus), "edge-0 (failed: timed out)")
	assert.NoError(t, c.kubectlWait("Stalled"))

	c.finish(on("edge-0"))
	c.settle()
	c.requireSeenAs(kstatus.CurrentStatus)
}

// requireSeenAs checks what kstatus makes of the Proxy, and that kubectl agrees. It returns kstatus's message.
func (c *cluster) requireSeenAs(want kstatus.Status) string {
	c.t.Helper()
	proxy := &unstructured.Unstructured{}
	proxy.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Proxy"))
	require.NoError(c.t, c.client.Get(c.t.Context(), client.ObjectKey{Namespace: c.namespace, Name: "shop"}, proxy))
	result, err := kstatus.Compute(proxy)
	require.NoError(c.t, err)
	require.Equal(c.t, want, result.Status, result.Message)

	if want == kstatus.CurrentStatus {
		require.NoError(c.t, c.kubectlWait("Ready"))
	} else {
		require.ErrorContains(c.t, c.kubectlWait("Ready"), "condition not met")
	}
	return result.Message
}

// kubectlWait looks once.
func (c *cluster) kubectlWait(conditionType string) error {
	c.t.Helper()
	user, err := server.env.AddUser(envtest.User{Name: controller.Name}, server.env.Config)
	require.NoError(c.t, err)
	kubectl, err := user.Kubectl()
	require.NoError(c.t, err)
	_, stderr, err := kubectl.Run("wait", "--namespace", c.namespace, "proxy/shop", "--for=condition="+conditionType, "--timeout=0",
		"--cache-dir", c.t.TempDir())
	if err == nil {
		return nil
	}
	text, _ := io.ReadAll(stderr)
	return fmt.Errorf("%w: %s", err, text)
}
