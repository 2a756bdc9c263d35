package readiness

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
)

func TestAnAutoscalerUnderItsController(t *testing.T) {
	c, name := startCluster(t), metav1.ObjectMeta{Namespace: namespace, Name: "web"}
	becomes := func(object client.Object, state health.State, reason string) {
		t.Helper()
		require.EventuallyWithT(t, func(collect *assert.CollectT) {
			require.NoError(collect, c.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "web"}, object))
			v, err := health.Of(object)
			require.NoError(collect, err)
			assert.Equal(collect, string(state)+" "+reason, string(v.State)+" "+v.Reason)
		}, time.Minute, 100*time.Millisecond, "%T", object)
	}
	inBothVersions := func(state health.State, reason string) {
		t.Helper()
		becomes(new(autoscalingv2.HorizontalPodAutoscaler), state, reason)
		becomes(new(autoscalingv1.HorizontalPodAutoscaler), state, reason)
	}

	require.NoError(t, c.Create(t.Context(), &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: name, Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		MaxReplicas: 5, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "v1", Kind: "ReplicationController", Name: "web"},
	}}))
	inBothVersions(health.Progressing, "FailedGetScale")

	target := &corev1.ReplicationController{ObjectMeta: name, Spec: corev1.ReplicationControllerSpec{
		Replicas: new(int32(0)), Template: &corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web"}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "v1"}}},
		},
	}}
	require.NoError(t, c.Create(t.Context(), target))
	inBothVersions(health.Ready, "")
	becomes(target, health.Ready, "")

	target.Spec.Replicas = new(int32(3))
	require.NoError(t, c.Update(t.Context(), target))
	becomes(target, health.Progressing, "Unavailable")
	inBothVersions(health.Progressing, "FailedGetResourceMetric") // This cluster has no metrics server.
}
