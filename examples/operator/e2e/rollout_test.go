package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

func (c *cluster) rollOut(image string, strategy rollout.Strategy) {
	c.t.Helper()
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Image, p.Spec.Rollout = image, strategy })
}

func TestAnOfflineNodeHoldsNobody(t *testing.T) {
	c := newServingCluster(t, 4)
	c.setNodeReady("edge-0", corev1.ConditionUnknown)
	c.settle()
	c.rollOut(newImage, rollout.Strategy{MaxUnavailable: "1"})

	for _, node := range c.nodes[1:] {
		require.Equal(t, applied(node), toChildren(c.settle()))
		assert.Contains(t, c.requireReady("shop", condition.False, "Progressing"), "1 offline")
		c.finish(on(node))
	}
	require.Empty(t, toChildren(c.settle()))
	c.requireReady("shop", condition.True, "Reconciled")
	assert.Equal(t, []string{"edge-0"}, c.running(oldImage))
	c.requireRest()

	c.setNodeReady("edge-0", corev1.ConditionTrue)
	assert.Equal(t, applied("edge-0"), toChildren(c.finishRollout()))
	assert.Equal(t, c.nodes, c.running(newImage))
}

func TestACordonedNodeRestartsOnceItCan(t *testing.T) {
	c := newServingCluster(t, 2)
	change(c, "edge-0", func(n *corev1.Node) { n.Spec.Unschedulable = true })
	c.settle()

	c.addBackend("another", "10.0.9.9")
	assert.NotContains(t, toChildren(c.settle()), applied("edge-0")[0])
	c.finish(on("edge-1"))
	c.settle()
	assert.Contains(t, c.requireReady("shop", condition.False, "Suspended"), on("edge-0"))

	change(c, "edge-0", func(n *corev1.Node) { n.Spec.Unschedulable = false })
	assert.Equal(t, applied("edge-0"), toChildren(c.finishRollout()))
	c.requireReady("shop", condition.True, "Reconciled")
}

func TestARestartHasTheWholeDeadline(t *testing.T) {
	c := newServingCluster(t, 1)
	c.rollOut(oldImage, rollout.Strategy{DeadlineSeconds: 600})
	change(c, on("edge-0"), func(d *appsv1.Deployment) { d.Annotations["steady.example.com/assigned-at"] = "2020-01-01T00:00:00Z" })
	c.finishRollout()

	c.addBackend("a", "192.0.2.1")
	c.settle()
	c.requireReady("shop", condition.False, "Progressing")
	c.requireRest()
}

func TestAFailedCanaryHoldsTheRest(t *testing.T) {
	c := newServingCluster(t, 3)
	strategy := rollout.Strategy{MaxUnavailable: "100%", Partitions: []rollout.Partition{{Name: "canary", Names: []string{"edge-1"}}}}
	c.rollOut("nginx:broken", strategy)
	require.Equal(t, applied("edge-1"), toChildren(c.settle()))

	c.fail(on("edge-1"), "has timed out progressing")
	require.Empty(t, toChildren(c.settle()))
	message := c.requireReady("shop", condition.False, "RolloutStuck")
	assert.Contains(t, message, "partition canary has 1 failed")
	assert.Contains(t, message, "edge-1 (failed: has timed out progressing)")
	c.awaitEvent(corev1.EventTypeWarning, "RolloutStuck", "edge-1")
	c.requireRest()

	// Neither a restart nor another writer gets the image past the gate.
	c.operator.stop()
	c.operator = c.launch()
	require.Empty(t, c.settle())
	change(c, on("edge-2"), func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "nginx:broken" })
	require.Equal(t, applied("edge-2"), toChildren(c.finishRollout()))
	assert.Equal(t, []string{"edge-0", "edge-2"}, c.running(oldImage))

	// A good image goes to the canary, and then to the rest.
	c.rollOut(newImage, strategy)
	require.Equal(t, applied("edge-1"), toChildren(c.settle()))
	require.Equal(t, applied("edge-0", "edge-2"), toChildren(c.finishRollout()))
	c.requireReady("shop", condition.True, "Reconciled")
	assert.Equal(t, map[string]string{"canary": newImage, "rest": newImage}, get[v1alpha1.Proxy](c, "shop").Status.Passed)
}

// In these two nothing happens in the cluster, so only the requeue at Plan.Recheck can move the rollout.

func TestADeadlineFallsByItself(t *testing.T) {
	c := newServingCluster(t, 2)
	c.rollOut(newImage, rollout.Strategy{MaxUnavailable: "1", DeadlineSeconds: 2})
	c.awaitEvent(corev1.EventTypeWarning, "RolloutStuck", "edge-0 (missed the deadline)")
	assert.Equal(t, []string{"edge-0"}, c.running(newImage))
}

func TestASoakEndsByItself(t *testing.T) {
	c := newServingCluster(t, 2)
	c.rollOut(newImage, rollout.Strategy{Partitions: []rollout.Partition{{Name: "canary", Names: []string{"edge-0"}, SoakSeconds: 2}}})
	require.Equal(t, applied("edge-0"), toChildren(c.settle()))
	c.finish(on("edge-0"))
	c.await("the rest", func() bool { return len(c.running(newImage)) == 2 })
}

func TestAManualPartitionWaitsForApproval(t *testing.T) {
	c := newServingCluster(t, 1)
	c.rollOut(newImage, rollout.Strategy{Partitions: []rollout.Partition{{Name: "all", Manual: true}}})
	require.Empty(t, toChildren(c.settle()))
	assert.Contains(t, c.requireReady("shop", condition.False, "RolloutStuck"), "approve revision nginx:1.29 for partition all")

	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Approved = map[string]string{"all": newImage} })
	assert.Equal(t, applied("edge-0"), toChildren(c.settle()))
}

func TestTheSchemaKeepsAndChecksAStrategy(t *testing.T) {
	c := newCluster(t, 0)
	full := rollout.Strategy{
		MaxUnavailable: "10%", MaxUnavailablePartitions: "1", Offline: rollout.IgnoreOffline, DeadlineSeconds: 600,
		Partitions: []rollout.Partition{{
			Name: "canary", Names: []string{"edge-0"}, Share: 50, MaxUnavailable: "0", Tolerate: "100%", SoakSeconds: 60, Manual: true,
			Selector: &selector.Spec{
				MatchLabels:      selector.Labels{"zone": "eu"},
				MatchExpressions: []selector.Requirement{{Key: "tier", Operator: "NotIn", Values: []string{"gold"}}},
			},
		}},
	}
	c.addProxy("shop", func(s *v1alpha1.ProxySpec) { s.Rollout = full })
	assert.Equal(t, full, get[v1alpha1.Proxy](c, "shop").Spec.Rollout)

	for field, invalid := range map[string]rollout.Strategy{
		"maxUnavailable":           {MaxUnavailable: "101%"},
		"maxUnavailablePartitions": {MaxUnavailablePartitions: "half"},
		"offline":                  {Offline: "Never"},
		"deadlineSeconds":          {DeadlineSeconds: -1},
		"partitions[0].name":       {Partitions: []rollout.Partition{{}}},
		"partitions[0].share":      {Partitions: []rollout.Partition{{Name: "a", Share: 101}}},
	} {
		proxy := get[v1alpha1.Proxy](c, "shop")
		proxy.Spec.Rollout = invalid
		err := c.client.Update(t.Context(), proxy)
		assert.True(t, apierrors.IsInvalid(err), "%s: %v", field, err)
		assert.ErrorContains(t, err, "spec.rollout."+field)
	}
}

// One stored object that cannot be decoded stops a controller from listing any of its kind.
func TestTheSchemaRefusesWhatWouldNotDecode(t *testing.T) {
	c := newCluster(t, 0)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	for _, strategy := range []string{
		`{"deadlineSeconds": 2147483648}`,
		`{"partitions": [{"name": "a", "soakSeconds": 2147483648}]}`,
		`{"partitions": [{"name": "a", "share": 2147483648}]}`,
		`{"maxUnavailable": 1.5}`,
		`{"maxUnavailable": 1e19}`,
	} {
		patch := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"rollout": `+strategy+`}}`))
		err := c.client.Patch(t.Context(), get[v1alpha1.Proxy](c, "shop"), patch, client.DryRunAll)
		assert.True(t, apierrors.IsInvalid(err), "%s: %v", strategy, err)
	}
}

func TestADeploymentThatLosesItsAnnotationsKeepsItsImage(t *testing.T) {
	c := newServingCluster(t, 1)
	c.rollOut(newImage, rollout.Strategy{Partitions: []rollout.Partition{{Name: "all", Manual: true}}})
	c.settle()
	before := change(c, on("edge-0"), func(d *appsv1.Deployment) { d.Annotations = nil })
	assert.Equal(t, applied("edge-0", "edge-0"), toChildren(c.settle())) // RestartOnChange's record has a write of its own.
	assert.Equal(t, before.Spec, get[appsv1.Deployment](c, before.Name).Spec)
	assert.Equal(t, c.nodes, c.running(oldImage))
}
