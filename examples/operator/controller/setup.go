// Package controller reconciles Proxies.
package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/kubesync"
)

// Name identifies the operator: as a field manager, in events and on its lease.
const Name = "proxy-operator"

// +kubebuilder:rbac:groups=steady.example.com,resources=proxies,verbs=get;list;watch
// +kubebuilder:rbac:groups=steady.example.com,resources=proxies/status,verbs=patch
// +kubebuilder:rbac:groups=steady.example.com,resources=proxies/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=nodes;pods,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups="";events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update

// Scheme returns a scheme with all the types that the controller uses.
func Scheme() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(s))
	utilruntime.Must(v1alpha1.AddToScheme(s))
	return s
}

// AddTo adds the controller to a manager.
func AddTo(manager ctrl.Manager) error {
	r := &reconciler{Client: manager.GetClient(), uncached: manager.GetAPIReader()}
	return kubesync.Controller[*v1alpha1.Proxy]{
		Options: kubesync.Options{
			Manager: Name, Adopt: true, Prune: []client.Object{&appsv1.Deployment{}}, Recorder: manager.GetEventRecorder(Name),
		},
		Conditions: conditions,
		Reconcile:  r.reconcile,
	}.SetupWithManager(manager, func(b *builder.Builder) {
		// The children are watched already. No predicates are needed: a pass with nothing to do writes nothing.
		neighbours := handler.EnqueueRequestsFromMapFunc(r.neighbours)
		b.Watches(&v1alpha1.Proxy{}, neighbours).Watches(&corev1.Pod{}, neighbours).Watches(&corev1.Node{}, neighbours)
		// A Proxy that stands by must see when these have lost their controller.
		b.Owns(&appsv1.Deployment{}, builder.MatchEveryOwner).Owns(&corev1.ConfigMap{}, builder.MatchEveryOwner)
	})
}

// neighbours returns the Proxies in an object's namespace. For a node that is all of them.
func (r *reconciler) neighbours(ctx context.Context, object client.Object) []ctrl.Request {
	var proxies v1alpha1.ProxyList
	if err := r.List(ctx, &proxies, client.InNamespace(object.GetNamespace())); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Listing Proxies")
	}
	var requests []ctrl.Request
	for _, p := range proxies.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&p)})
	}
	return requests
}
