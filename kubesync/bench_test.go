package kubesync_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// fleet returns n children: Deployments, Services and ConfigMaps in turn. They state
// each number that the server would default, or DeepDerivative would write on every pass.
func fleet(namespace string, n int) (all []client.Object) {
	for i := 0; len(all) < n; i++ {
		name := fmt.Sprint("app-", i)
		web, front := deployment(name, "example.com/web:1", "A", "B", "C", "D"), service(name)
		container := &web.Spec.Template.Spec.Containers[0]
		container.Args, container.Ports = []string{"--port=8080", "--verbose"}, []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}}
		container.Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("100m"), "memory": resource.MustParse("128Mi")}
		front.Spec.Ports[0].TargetPort = intstr.FromInt32(8080)
		all = append(all, web, front, configMap(name, "mode", "fast", "peers", "a,b,c"))
	}
	for _, object := range all {
		object.SetNamespace(namespace)
		object.SetLabels(pairs("app", object.GetName(), "part-of", "shop"))
	}
	return all[:n]
}

// createOrUpdate is the usual way, which misses what desired has dropped, and neither prunes nor reads health.
func createOrUpdate(w *world, desired client.Object) error {
	live := blank(desired)
	live.SetName(desired.GetName())
	live.SetNamespace(desired.GetNamespace())
	_, err := controllerutil.CreateOrUpdate(w.tb.Context(), w.client, live, func() error {
		derive(desired.GetLabels(), live.GetLabels(), func() { live.SetLabels(maps.Clone(desired.GetLabels())) })
		switch live := live.(type) {
		case *appsv1.Deployment:
			derive(&desired.(*appsv1.Deployment).Spec, &live.Spec, func() { live.Spec = desired.(*appsv1.Deployment).Spec })
		case *corev1.Service:
			derive(&desired.(*corev1.Service).Spec, &live.Spec, func() { live.Spec = desired.(*corev1.Service).Spec })
		case *corev1.ConfigMap:
			derive(desired.(*corev1.ConfigMap).Data, live.Data, func() { live.Data = desired.(*corev1.ConfigMap).Data })
		}
		return controllerutil.SetControllerReference(w.owner, live, w.client.Scheme())
	})
	return err
}

func derive(desired, live any, set func()) {
	if !equality.Semantic.DeepDerivative(desired, live) {
		set()
	}
}

// dryRunApply is the exact way, which asks the server about each child.
func dryRunApply(w *world, desired client.Object) error {
	object := w.owned(desired.DeepCopyObject().(client.Object))
	gvk, err := w.client.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	object.GetObjectKind().SetGroupVersionKind(gvk)
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return w.client.Patch(w.tb.Context(), object, client.RawPatch(types.ApplyPatchType, body),
		client.FieldOwner("shop"), client.ForceOwnership, client.DryRunAll)
}

// BenchmarkAtRest measures one pass over children that are as desired, on one real cache.
func BenchmarkAtRest(b *testing.B) {
	for _, size := range []struct {
		children int
		stripped bool
	}{{100, false}, {1000, false}, {100, true}} {
		b.Run(fmt.Sprintf("children=%d,stripped=%t", size.children, size.stripped), func(b *testing.B) {
			w := newWorld(b, mode{stripped: size.stripped})
			w.prunes(&appsv1.Deployment{}, &corev1.Service{}, &corev1.ConfigMap{})
			objects := fleet(w.namespace, size.children)
			desired := make([]any, len(objects))
			for i, object := range objects {
				desired[i] = object
			}
			w.settle(desired...)
			for web := range slices.Chunk(objects, 3) { // as the Deployment controller would
				w.edit("controller", web[0], `{"metadata": {"annotations": {"deployment.kubernetes.io/revision": "1"}}}`)
				w.rollOut(web[0])
			}
			require.Equal(b, health.Ready, w.settle(desired...).Health.State)

			measure := func(name string, pass func() error) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					w.requests = nil
					for b.Loop() {
						if err := pass(); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(len(w.requests))/float64(b.N), "requests/op")
				})
			}
			each := func(sync func(*world, client.Object) error) func() error {
				return func() (err error) {
					for _, object := range objects {
						err = errors.Join(err, sync(w, object))
					}
					return err
				}
			}
			measure("Sync", func() error {
				_, err := w.syncer.Sync(b.Context(), w.owner, desired...)
				return err
			})
			measure("CreateOrUpdate", each(createOrUpdate))
			measure("DryRunApply", each(dryRunApply))
		})
	}
}

// BenchmarkChainAtRest measures one pass over children of which each comes after the one before.
func BenchmarkChainAtRest(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint("children=", n), func(b *testing.B) {
			w := newWorld(b, mode{})
			w.prunes(&corev1.ConfigMap{})
			desired := []any{configMap("link-0", "a", "1")}
			for i := 1; i < n; i++ {
				desired = append(desired, children.After(configMap(fmt.Sprint("link-", i), "a", "1"), desired[i-1]))
			}
			require.Len(b, w.settle(desired...).writes(), n)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := w.syncer.Sync(b.Context(), w.owner, desired...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
