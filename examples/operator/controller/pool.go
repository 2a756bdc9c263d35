package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

// A pool is what one pass knows about the children of a Proxy. A child that does not exist is an empty object.
type pool struct {
	proxy                         *v1alpha1.Proxy
	ref                           selector.Ref
	nodeSelector, backendSelector selector.Selector

	// Set by read.
	proxies     []v1alpha1.Proxy
	nodes       []corev1.Node
	backends    []corev1.Pod
	configMap   corev1.ConfigMap
	service     corev1.Service
	deployments map[string]appsv1.Deployment // all in the namespace, by name

	// Set by claim.
	owners []*metav1ac.OwnerReferenceApplyConfiguration
}

// newPool checks what the schema cannot.
func newPool(proxy *v1alpha1.Proxy) (p *pool, err error) {
	p = &pool{proxy: proxy, deployments: map[string]appsv1.Deployment{}}
	if p.ref, err = selector.ParseRef(proxy.Spec.Pool); err != nil {
		return nil, fmt.Errorf("spec.pool: %w", err)
	}
	if p.nodeSelector, err = selector.From(proxy.Spec.Nodes); err != nil {
		return nil, fmt.Errorf("spec.nodes: %w", err)
	}
	if p.backendSelector, err = selector.From(proxy.Spec.Backends); err != nil {
		return nil, fmt.Errorf("spec.backends: %w", err)
	}
	if _, err := rollout.Decide(proxy.Spec.Rollout, rollout.State{Revision: proxy.Spec.Image}, time.Time{}); err != nil {
		return nil, fmt.Errorf("spec: %w", err)
	}
	return p, nil
}

// identity describes a child. It does not mention the Proxy, so names and selectors outlive a change of owner.
func (p *pool) identity(component string) selector.Identity {
	return selector.Identity{App: "nginx", Instance: p.ref.String(), Component: component}
}

// front is the identity of the Service and the ConfigMap.
func (p *pool) front() selector.Identity { return p.identity("front") }

func (p *pool) read(ctx context.Context, c client.Reader) error {
	var (
		proxies     v1alpha1.ProxyList
		nodes       corev1.NodeList
		pods        corev1.PodList
		deployments appsv1.DeploymentList
	)
	here, key := client.InNamespace(p.proxy.Namespace), client.ObjectKey{Namespace: p.proxy.Namespace, Name: p.front().Name()}
	if err := errors.Join(
		c.List(ctx, &proxies, here),
		c.List(ctx, &nodes),
		c.List(ctx, &pods, here),
		c.List(ctx, &deployments, here),
		client.IgnoreNotFound(c.Get(ctx, key, &p.configMap)),
		client.IgnoreNotFound(c.Get(ctx, key, &p.service)),
	); err != nil {
		return fmt.Errorf("reading pool %s: %w", p.ref, err)
	}

	p.proxies = proxies.Items
	p.nodes = slices.DeleteFunc(nodes.Items, func(n corev1.Node) bool { return !p.nodeSelector.Matches(n.Labels) })
	p.backends = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		_, isProxy := pod.Labels[poolLabel] // A restart gives it a new address, which would cause the next restart.
		return isProxy || !p.backendSelector.Matches(pod.Labels) || !serving(&pod)
	})
	for _, d := range deployments.Items {
		p.deployments[d.Name] = d
	}
	return nil
}

func serving(pod *corev1.Pod) bool {
	return pod.Status.PodIP != "" && pod.DeletionTimestamp.IsZero() &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
}

// claim returns the name of the Proxy that runs the pool. Those that stand by own the children too, so that deleting
// the winner hands them over, where the garbage collector would otherwise delete them.
func (p *pool) claim() (winner string) {
	var holder string
	if ref := metav1.GetControllerOf(&p.configMap); ref != nil {
		holder = ref.Name
	}
	var claimants []selector.Owner
	for _, other := range p.proxies {
		if ref, err := selector.ParseRef(other.Spec.Pool); err == nil && other.DeletionTimestamp.IsZero() {
			claimants = append(claimants, selector.Owner{ID: other.Name, Ref: ref, Created: other.CreationTimestamp.Time})
		}
	}
	claim := selector.Resolve(p.ref, holder, claimants)

	for _, other := range p.proxies {
		if other.Name == claim.Winner || slices.Contains(claim.Losers, other.Name) {
			p.owners = append(p.owners, metav1ac.OwnerReference().
				WithAPIVersion(v1alpha1.GroupVersion.String()).WithKind("Proxy").
				WithName(other.Name).WithUID(other.UID).WithController(other.Name == claim.Winner))
		}
	}
	return claim.Winner
}
