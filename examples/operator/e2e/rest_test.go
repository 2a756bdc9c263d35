package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
)

func TestNothingIsWrittenAtRest(t *testing.T) {
	c := newServingCluster(t, 3)
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(10) {
		c.addBackend(fmt.Sprint("shop-", i), fmt.Sprint("192.0.2.", i+1))
	}
	c.addBackend("shop-v6", "2001:db8::1")
	c.finishRollout()
	c.requireReady("shop", condition.True, "Reconciled")
	file := get[corev1.ConfigMap](c, front).Data["nginx.conf"]
	for i := range 10 {
		assert.Contains(t, file, fmt.Sprintf("server 192.0.2.%d:8080;", i+1))
	}
	assert.Contains(t, file, "server [2001:db8::1]:8080;")
	c.awaitEvent(corev1.EventTypeNormal, "Created", "Service "+c.namespace+"/"+front)
	c.requireRest()

	// After a restart.
	c.operator.stop()
	c.operator = c.launch()
	require.Empty(t, c.settle())
	c.requireRest()

	// After a change of leader.
	standby := c.launch()
	c.requireRest()
	require.Zero(t, standby.passes.Load(), "it works without being the leader")
	c.operator.stop()
	c.operator = standby
	require.Empty(t, c.settle())
	c.requireRest()
}

func TestBackendsThatTradeAddressesAreNoChange(t *testing.T) {
	c := newServingCluster(t, 1)
	c.addBackend("a", "192.0.2.1")
	c.addBackend("b", "192.0.2.2")
	c.finishRollout()

	c.operator.stop()
	for name, ip := range map[string]string{"a": "192.0.2.2", "b": "192.0.2.1"} {
		require.NoError(t, c.client.Delete(t.Context(), get[corev1.Pod](c, name)))
		c.addBackend(name, ip)
	}
	c.operator = c.launch()
	require.Empty(t, c.settle())
}

func TestANewBackendRestartsEachProxyOnce(t *testing.T) {
	c := newServingCluster(t, 2)
	c.addBackend("a", "192.0.2.1")

	assert.Equal(t, append([]string{"PATCH configmaps/" + front}, applied(c.nodes...)...), toChildren(c.settle()))
	c.requireReady("shop", condition.False, "Progressing")
	c.awaitEvent(corev1.EventTypeNormal, "Updated", `data["nginx.conf"]`)
	c.awaitEvent(corev1.EventTypeNormal, "Updated", "steady/restart-id")

	assert.Empty(t, toChildren(c.finishRollout()))
	c.requireReady("shop", condition.True, "Reconciled")
	c.requireRest()
}

func TestAChangeWhileTheOperatorIsDownIsNotMissed(t *testing.T) {
	c := newServingCluster(t, 1)
	c.operator.stop()
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Image = newImage })
	c.operator = c.launch()

	assert.Equal(t, applied("edge-0"), toChildren(c.settle()))
	assert.Equal(t, c.nodes, c.running(newImage))
}

// Each restart gives a proxy a new address, so as a backend it would cause the next one.
func TestAProxyIsNoBackend(t *testing.T) {
	c := newServingCluster(t, 1)
	change(c, "shop", func(p *v1alpha1.Proxy) {
		p.Spec.Backends.MatchLabels = map[string]string{"app.kubernetes.io/name": "nginx"}
	})
	c.finishRollout()

	labels := get[appsv1.Deployment](c, on("edge-0")).Spec.Template.Labels
	c.addServingPod("own", "192.0.2.1", labels)
	labels["steady.example.com/pool"] = "other"
	c.addServingPod("another-pools", "192.0.2.2", labels)
	assert.Empty(t, toChildren(c.settle()))

	c.addServingPod("site", "192.0.2.3", map[string]string{"app.kubernetes.io/name": "nginx"})
	c.settle()
	assert.Contains(t, get[corev1.ConfigMap](c, front).Data["nginx.conf"], "192.0.2.3")
}

// A status write starts the next pass at once, so one for each attempt would defeat the back-off.
func TestAnErrorWhoseTextVariesIsWrittenOnce(t *testing.T) {
	for _, fault := range []struct {
		name, message string
		asksTheServer bool // what another controller has is never written
		prepare       func(*cluster)
	}{
		{"the server lists faults in any order", "Invalid at metadata.annotations", true, func(c *cluster) {
			c.addProxy("shop", func(s *v1alpha1.ProxySpec) {
				s.ServiceAnnotations = map[string]string{"a b": "", "c d": "", "e f": "", "g h": ""}
			})
		}},
		{"any Deployment may be tried first", "it has another controller", false, func(c *cluster) {
			for _, node := range c.nodes {
				theirs := legacyDeployment(on(node))
				theirs.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Other", Name: "other", UID: "1", Controller: new(true)}}
				c.create(theirs)
			}
			c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
		}},
	} {
		t.Run(fault.name, func(t *testing.T) {
			c := newCluster(t, 4)
			fault.prepare(c)
			c.operator = c.launch()
			c.awaitEvent(corev1.EventTypeWarning, "ReconcileFailed", fault.message)
			c.log.take()

			c.provoke(20)
			writes := c.log.take()
			assert.Contains(t, writes, write{Method: http.MethodPost, Resource: "events/Refused"}, "it has stopped trying")
			assert.Equal(t, fault.asksTheServer, len(toChildren(writes)) > 0)
			assert.NotContains(t, writes, write{http.MethodPatch, "proxies/shop/status", http.StatusOK})
			c.requireReady("shop", condition.False, "ReconcileFailed")
		})
	}
}

func TestNoPodRestartsBeforeItsFileIsWritten(t *testing.T) {
	c := newServingCluster(t, 1)
	change(c, front, func(m *corev1.ConfigMap) { m.Immutable = new(true) })
	c.addBackend("a", "192.0.2.1")
	c.awaitEvent(corev1.EventTypeWarning, "ReconcileFailed", "ConfigMap")
	c.provoke(3)
	assert.NotContains(t, toChildren(c.log.take()), applied("edge-0")[0])
}
