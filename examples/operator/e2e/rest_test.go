package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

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
	c.requireReady("shop", condition.True, "RolledOut")
	file := get[corev1.ConfigMap](c, front).Data["nginx.conf"]
	for i := range 10 {
		assert.Contains(t, file, fmt.Sprintf("server 192.0.2.%d:8080;", i+1))
	}
	assert.Contains(t, file, "server [2001:db8::1]:8080;")
	c.awaitEvent(corev1.EventTypeNormal, "Created", "Service "+front)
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
	c.awaitEvent(corev1.EventTypeNormal, "Updated", "steady.example.com/checksum")

	assert.Empty(t, toChildren(c.finishRollout()))
	c.requireReady("shop", condition.True, "RolledOut")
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
