package minimal_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
	"github.com/steady/steady/examples/operator/minimal"
)

func ExampleReconciler_Reconcile() {
	r, err := minimal.New(fake.NewClientBuilder().WithScheme(controller.Scheme()).WithReturnManagedFields().Build())
	if err != nil {
		log.Fatal(err)
	}
	first := v1alpha1.ProxySpec{Image: "nginx:1.28", ServiceAnnotations: map[string]string{"team": "sales"}}
	for _, spec := range []v1alpha1.ProxySpec{first, first, {Image: "nginx:1.29"}} {
		proxy := &v1alpha1.Proxy{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "1"}, Spec: spec}
		if _, err := r.Reconcile(context.Background(), proxy); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// Apply Service shop/web: it does not exist
	// Apply Deployment shop/web: it does not exist
	// no changes
	// Apply Service shop/web: it differs from desired
	//     metadata.annotations.team: removed "sales"
	// Apply Deployment shop/web: it differs from desired
	//     spec.template.spec.containers[name=nginx].image: "nginx:1.28" → "nginx:1.29"
	//     this restarts pods
}

// printer stands in for a *testing.T. It prints a failure without testify's trace.
type printer struct{}

func (printer) Errorf(format string, args ...any) {
	_, message, _ := strings.Cut(fmt.Sprintf(format, args...), "Error:")
	for line := range strings.Lines(message) {
		fmt.Println(strings.TrimSpace(line))
	}
}

// Of the four differences, only one means something.
func Example_failingTest() {
	var t printer
	want := corev1.Container{
		Env:       []corev1.EnvVar{{Name: "PORT", Value: "80"}, {Name: "TLS", Value: "on"}},
		Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1Gi")}},
	}
	got := corev1.Container{
		Env:                    []corev1.EnvVar{{Name: "TLS", Value: "off"}, {Name: "PORT", Value: "80"}},
		Resources:              corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1073741824")}},
		TerminationMessagePath: corev1.TerminationMessagePathDefault,
	}

	difftest.Equal(t, want, got)
	// Output:
	// Not equal (want → got):
	// env[name=TLS].value: "on" → "off"
}
