// Package minimal is the smallest reconciler on kubesync, which the README shows. It is not part of the operator.
package minimal

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/kubesync"
)

// A Reconciler keeps a Deployment and a Service for each Proxy. Give it to a controller that Owns both kinds,
// through [reconcile.AsReconciler].
type Reconciler struct{ syncer *kubesync.Syncer }

// New returns a Reconciler that reads and writes through c.
func New(c client.Client) (*Reconciler, error) {
	syncer, err := kubesync.New(c, kubesync.Options{Manager: "proxy-operator"})
	if err != nil {
		return nil, err
	}
	return &Reconciler{syncer}, nil
}

// Reconcile writes the children that need it, and prints what it has done.
func (r *Reconciler) Reconcile(ctx context.Context, proxy *v1alpha1.Proxy) (reconcile.Result, error) {
	result, err := r.syncer.Sync(ctx, proxy, deployment(proxy), service(proxy))
	if err != nil {
		return reconcile.Result{}, err
	}
	fmt.Println(result.Plan)
	return reconcile.Result{RequeueAfter: result.RequeueAfter}, nil
}

func labels(proxy *v1alpha1.Proxy) map[string]string { return map[string]string{"proxy": proxy.Name} }

func deployment(proxy *v1alpha1.Proxy) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: proxy.Name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels(proxy)},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels(proxy)},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "nginx", Image: proxy.Spec.Image}}},
			},
		},
	}
}

func service(proxy *v1alpha1.Proxy) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: proxy.Name, Annotations: proxy.Spec.ServiceAnnotations},
		Spec:       corev1.ServiceSpec{Selector: labels(proxy), Ports: []corev1.ServicePort{{Port: 80}}},
	}
}
