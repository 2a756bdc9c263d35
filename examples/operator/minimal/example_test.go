package main

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/diff/difftest"
)

// eventPrinter stands in for the manager's recorder.
type eventPrinter struct{}

func (eventPrinter) Eventf(_, _ runtime.Object, _, reason, _, note string, args ...any) {
	fmt.Printf("%-12s %s\n", reason, fmt.Sprintf(note, args...))
}

// These are the events of a Site that is created, becomes Ready, and then gets another greeting.
func Example() {
	ctx := context.Background()
	site := &Site{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "1"}, Spec: SiteSpec{Image: "nginx:1.29"}}
	c := fake.NewClientBuilder().WithScheme(scheme()).WithReturnManagedFields().WithObjects(site).WithStatusSubresource(site).Build()
	printing := sites
	printing.Recorder = eventPrinter{}
	r, err := printing.Reconciler(c)
	utilruntime.Must(err)

	key := client.ObjectKeyFromObject(site)
	pass := func() {
		_, err := r.Reconcile(ctx, reconcile.Request{NamespacedName: key})
		utilruntime.Must(err)
	}
	pass()

	web := &appsv1.Deployment{}
	utilruntime.Must(c.Get(ctx, key, web))
	web.Status = appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
	utilruntime.Must(c.Status().Update(ctx, web))
	pass()
	pass()

	utilruntime.Must(c.Get(ctx, key, site))
	site.Spec.Greeting = "Good evening"
	utilruntime.Must(c.Update(ctx, site))
	pass()
	// Output:
	// Created      Apply ConfigMap shop/web: it does not exist
	// Created      Apply Service shop/web: it does not exist
	// Created      Apply Deployment shop/web: it does not exist
	// Progressing  Ready is False: Deployment shop/web: its controller has not seen the latest spec
	// Reconciled   Ready is True: every child is as desired and ready
	// Updated      Apply ConfigMap shop/web: it differs from desired (data["default.conf"])
	// Updated      Apply Deployment shop/web: its input ConfigMap shop/web has changed (spec.template.metadata.annotations["steady/restart-id"]); this restarts pods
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
