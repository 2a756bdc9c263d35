package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
)

func TestAnotherWritersEditIsUndone(t *testing.T) {
	c := newServingCluster(t, 2)
	c.addBackend("a", "192.0.2.1")
	c.finishRollout()

	change(c, on("edge-1"), func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "nginx:latest" })
	assert.Equal(t, applied("edge-1"), toChildren(c.settle()))
	assert.Equal(t, c.nodes, c.running(oldImage))
	c.awaitEvent(corev1.EventTypeNormal, "Updated", "containers[name=nginx].image")

	change(c, on("edge-0"), func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].ReadinessProbe = nil })
	assert.Equal(t, applied("edge-0"), toChildren(c.settle()))
	assert.NotNil(t, get[appsv1.Deployment](c, on("edge-0")).Spec.Template.Spec.Containers[0].ReadinessProbe)

	change(c, front, func(m *corev1.ConfigMap) {
		m.Data["nginx.conf"] = strings.Replace(m.Data["nginx.conf"], "192.0.2.1", "192.0.2.9", 1)
	})
	assert.Equal(t, []string{"PATCH configmaps/" + front}, toChildren(c.settle()))
	assert.Contains(t, get[corev1.ConfigMap](c, front).Data["nginx.conf"], "192.0.2.1")

	// A Service's selector is one value, so an addition to it is an edit.
	before := get[corev1.Service](c, front)
	change(c, front, func(s *corev1.Service) { s.Spec.Selector["zone"] = "eu" })
	assert.Equal(t, []string{"PATCH services/" + front}, toChildren(c.settle()))
	assert.Equal(t, before.Spec, get[corev1.Service](c, front).Spec)

	require.NoError(t, c.client.Delete(t.Context(), before))
	c.settle()
	assert.NotEqual(t, before.UID, get[corev1.Service](c, front).UID)
	c.requireRest()
}

func TestAnotherWritersAdditionsAreKept(t *testing.T) {
	c := newServingCluster(t, 1)
	change(c, front, func(m *corev1.ConfigMap) { m.Data["mime.types"] = "types {}" })
	assert.Equal(t, applied("edge-0"), toChildren(c.finishRollout()), "nginx restarts for a new file, whoever has written it")

	deployment := change(c, on("edge-0"), func(d *appsv1.Deployment) {
		d.Annotations["deployment.kubernetes.io/revision"] = "1"
		d.Spec.Replicas = new(int32(3))
		pod := &d.Spec.Template.Spec
		pod.Containers[0].Env = []corev1.EnvVar{{Name: "TZ", Value: "UTC"}}
		pod.Containers = append(pod.Containers, corev1.Container{Name: "mesh", Image: "example.com/mesh:1"})
	})
	service := change(c, front, func(s *corev1.Service) {
		s.Spec.Ports = append([]corev1.ServicePort{{Name: "metrics", Port: 9113}}, s.Spec.Ports...)
	})
	assert.Empty(t, toChildren(c.finishRollout()))
	configMap := change(c, front, func(m *corev1.ConfigMap) {
		m.Data["nginx.conf"] = "# Looked at during an incident.\n" + m.Data["nginx.conf"]
	})
	assert.Equal(t, applied("edge-0"), toChildren(c.finishRollout())) // Only RestartOnChange's record changes.
	assert.Equal(t, deployment.Spec, get[appsv1.Deployment](c, on("edge-0")).Spec)
	c.requireRest()

	// They also outlast the operator's own writes.
	change(c, "shop", func(p *v1alpha1.Proxy) {
		p.Spec.Image, p.Spec.ServiceAnnotations = newImage, map[string]string{"example.com/team": "shop"}
	})
	assert.Equal(t, append(applied("edge-0"), "PATCH services/"+front), toChildren(c.finishRollout()))
	deployment.Spec.Template.Spec.Containers[0].Image = newImage
	assert.Equal(t, deployment.Spec, get[appsv1.Deployment](c, on("edge-0")).Spec)
	assert.Equal(t, service.Spec, get[corev1.Service](c, front).Spec)
	assert.Equal(t, configMap.Data, get[corev1.ConfigMap](c, front).Data)
	c.requireRest()
}

func TestWhatIsNoLongerWantedIsRemoved(t *testing.T) {
	c := newServingCluster(t, 2)
	c.addBackend("a", "192.0.2.1")
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.ServiceAnnotations = map[string]string{"ours": "1"} })
	c.finishRollout()
	service := change(c, front, func(s *corev1.Service) { metav1.SetMetaDataAnnotation(&s.ObjectMeta, "theirs", "1") })
	require.Contains(t, service.Annotations, "ours")

	// The operator that removes it is not the one that wrote it.
	c.operator.stop()
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.ServiceAnnotations = nil })
	c.operator = c.launch()
	assert.Equal(t, []string{"PATCH services/" + front}, toChildren(c.settle()))
	assert.Equal(t, map[string]string{"theirs": "1"}, get[corev1.Service](c, front).Annotations)

	c.create(legacyDeployment("unrelated"))
	change(c, "edge-1", func(n *corev1.Node) { delete(n.Labels, "example.com/role") })
	assert.Equal(t, []string{"DELETE deployments/" + on("edge-1")}, toChildren(c.settle()))
	assert.Len(t, c.deployments(), 2)

	changeStatus(c, "a", func(p *corev1.Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse })
	assert.Equal(t, append([]string{"PATCH configmaps/" + front}, applied("edge-0")...), toChildren(c.settle()))
	assert.NotContains(t, get[corev1.ConfigMap](c, front).Data["nginx.conf"], "192.0.2.1")
	c.requireRest()
}

func TestAFightIsReportedAndNotGivenUp(t *testing.T) {
	c := newServingCluster(t, 1)
	for range 4 {
		change(c, on("edge-0"), func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "nginx:latest" })
		assert.Equal(t, applied("edge-0"), toChildren(c.settle()))
	}
	c.awaitEvent(corev1.EventTypeWarning, "WriteLoop", "containers[name=nginx].image")
}
