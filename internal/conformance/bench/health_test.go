package bench

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/steady/steady/condition/health"
)

// kstatus reads only unstructured objects, so it pays for converting the typed one, as it does in a controller.
func BenchmarkHealth(b *testing.B) {
	live := load[appsv1.Deployment](b, "live")
	n := *live.Spec.Replicas
	live.TypeMeta = metav1.TypeMeta{} // as a typed client returns it
	live.Status = appsv1.DeploymentStatus{
		ObservedGeneration: live.Generation,
		Replicas:           n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n,
		Conditions: []appsv1.DeploymentCondition{
			{Type: "Available", Status: "True", Reason: "MinimumReplicasAvailable"},
			{Type: "Progressing", Status: "True", Reason: "NewReplicaSetAvailable"},
		},
	}

	measure(b, "Kstatus", func() bool {
		tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
		if err != nil {
			return false
		}
		u := &unstructured.Unstructured{Object: tree}
		u.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
		result, err := kstatus.Compute(u)
		return err == nil && result.Status == kstatus.CurrentStatus
	})
	measure(b, "Of", func() bool {
		v, err := health.Of(live)
		return err == nil && v.State == health.Ready
	})
}
