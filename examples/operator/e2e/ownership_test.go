package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
)

// legacyDeployment has a selector that contradicts the operator's own, and is not in sorted order.
func legacyDeployment(name string) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{
				MatchLabels: map[string]string{"app.kubernetes.io/name": "proxy", "managed-by": "v1"},
				MatchExpressions: []metav1.LabelSelectorRequirement{
					{Key: "tier", Operator: metav1.LabelSelectorOpIn, Values: []string{"web", "edge"}},
					{Key: "app.kubernetes.io/component", Operator: metav1.LabelSelectorOpDoesNotExist},
				},
			},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app.kubernetes.io/name": "proxy", "managed-by": "v1", "tier": "edge"}},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "nginx", Image: "nginx:1.20"}}},
			},
		},
	}
}

// requireAdopted checks that legacy is still the same object, and that a Proxy runs and serves it.
func (c *cluster) requireAdopted(legacy *appsv1.Deployment, proxy string) {
	c.t.Helper()
	live, owner := get[appsv1.Deployment](c, legacy.Name), get[v1alpha1.Proxy](c, proxy)
	require.Equal(c.t, legacy.UID, live.UID)
	require.Equal(c.t, legacy.Spec.Selector, live.Spec.Selector)
	require.True(c.t, metav1.IsControlledBy(live, owner))
	require.Equal(c.t, c.nodes, c.running(owner.Spec.Image))
	require.Subset(c.t, live.Spec.Template.Labels, get[corev1.Service](c, front).Spec.Selector)
	c.requireReady(proxy, condition.True, "Reconciled")
}

// deleteProxy also does what the garbage collector does to children that have another owner: it takes off the reference.
func (c *cluster) deleteProxy(name string) {
	c.t.Helper()
	proxy := get[v1alpha1.Proxy](c, name)
	require.NoError(c.t, c.client.Delete(c.t.Context(), proxy))
	release := func(m *metav1.ObjectMeta) {
		m.OwnerReferences = slices.DeleteFunc(m.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == proxy.UID })
	}
	// The operator must know of the deletion first, or it would put the reference back.
	c.await("the cache", c.cacheIsCurrent)
	c.provoke(2)
	change(c, front, func(m *corev1.ConfigMap) { release(&m.ObjectMeta) })
	change(c, front, func(s *corev1.Service) { release(&s.ObjectMeta) })
	for _, d := range c.deployments() {
		change(c, d.Name, func(d *appsv1.Deployment) { release(&d.ObjectMeta) })
	}
}

func TestAnOlderSelectorIsAdopted(t *testing.T) {
	c := newCluster(t, 2)
	legacy := legacyDeployment(on("edge-0"))
	c.create(legacy)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	c.operator = c.launch()

	assert.NotContains(t, toChildren(c.finishRollout()), "DELETE deployments/"+legacy.Name)
	c.requireAdopted(legacy, "shop")
	c.requireRest()

	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Image = newImage })
	assert.Equal(t, applied(c.nodes...), toChildren(c.finishRollout()))
	c.requireAdopted(legacy, "shop")
}

func TestTwoOwnersCompete(t *testing.T) {
	c := newCluster(t, 1)
	legacy := legacyDeployment(on("edge-0"))
	c.create(legacy)
	c.addProxy("first", func(s *v1alpha1.ProxySpec) { s.Pool = "" })
	c.addProxy("second", func(s *v1alpha1.ProxySpec) { s.Pool, s.Image = "default", newImage })
	c.operator = c.launch()

	assert.NotContains(t, toChildren(c.finishRollout()), "DELETE deployments/"+legacy.Name)
	c.requireAdopted(legacy, "first")
	assert.Equal(t, "Proxy first runs pool default", c.requireReady("second", condition.False, "PoolTaken"))
	c.requireRest()

	c.operator.stop()
	c.operator = c.launch()
	require.Empty(t, c.settle())

	// The garbage collector spares an object while any of its owners is left.
	second := get[v1alpha1.Proxy](c, "second")
	assert.Contains(t, get[appsv1.Deployment](c, legacy.Name).OwnerReferences, metav1.OwnerReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "Proxy", Name: second.Name, UID: second.UID, Controller: new(false),
	})
	c.deleteProxy("first")
	assert.Equal(t, []string{"PATCH configmaps/" + front, "PATCH deployments/" + legacy.Name, "PATCH services/" + front},
		toChildren(c.finishRollout()))
	c.requireAdopted(legacy, "second")

	// The holder keeps the pool, even from a name that sorts before its own.
	c.addProxy("first", func(*v1alpha1.ProxySpec) {})
	c.finishRollout()
	c.requireAdopted(legacy, "second")
	c.requireReady("first", condition.False, "PoolTaken")
	c.requireRest()
}

func TestASuccessorRunsOnlyOnItsOwnNodes(t *testing.T) {
	c := newServingCluster(t, 2)
	c.addProxy("successor", func(s *v1alpha1.ProxySpec) { s.Nodes.MatchLabels = map[string]string{corev1.LabelHostname: "edge-0"} })
	c.settle()
	kept := get[appsv1.Deployment](c, on("edge-0"))

	collectGarbage(t)
	require.NoError(t, c.client.Delete(t.Context(), get[v1alpha1.Proxy](c, "shop")))
	c.await("the handover", func() bool {
		ready, err := condition.Get(get[v1alpha1.Proxy](c, "successor"), "Ready")
		return err == nil && ready.Status == condition.True && len(c.deployments()) == 1
	})
	c.finishRollout()
	c.requireReady("successor", condition.True, "Reconciled")
	assert.Equal(t, []string{"edge-0"}, c.running(oldImage))
	assert.Equal(t, kept.UID, get[appsv1.Deployment](c, kept.Name).UID)
	c.requireRest()
}

func TestAnotherControllersWorkloadIsNotTaken(t *testing.T) {
	c := newCluster(t, 1)
	theirs := legacyDeployment(on("edge-0"))
	theirs.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Other", Name: "other", UID: "1", Controller: new(true)}}
	c.create(theirs)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	c.operator = c.launch()

	c.awaitEvent(corev1.EventTypeWarning, "ReconcileFailed", theirs.Name+": it has another controller")
	c.requireReady("shop", condition.False, "ReconcileFailed")
	assert.Equal(t, theirs.ResourceVersion, get[appsv1.Deployment](c, theirs.Name).ResourceVersion)

	change(c, theirs.Name, func(d *appsv1.Deployment) { d.OwnerReferences = nil })
	c.await("the adoption", func() bool { return len(c.running(oldImage)) == 1 })
	c.finishRollout()
	c.requireAdopted(theirs, "shop")
}
