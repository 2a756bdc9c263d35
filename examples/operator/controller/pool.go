package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

// A pool is what one pass knows about a Proxy and its surroundings.
type pool struct {
	proxy                         *v1alpha1.Proxy
	ref                           selector.Ref
	nodeSelector, backendSelector selector.Selector

	// Set by read.
	nodes    []corev1.Node
	backends []corev1.Pod
	winner   string                  // the Proxy that runs the pool
	standbys []metav1.OwnerReference // the others that name it

	deployments map[string]appsv1.Deployment // set by rollOut: all in the namespace, by name
}

// newPool checks what the schema cannot.
func newPool(proxy *v1alpha1.Proxy) (p *pool, err error) {
	p = &pool{proxy: proxy}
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

func (p *pool) read(ctx context.Context, c client.Reader) error {
	var (
		proxies   v1alpha1.ProxyList
		nodes     corev1.NodeList
		pods      corev1.PodList
		configMap corev1.ConfigMap
	)
	here, key := client.InNamespace(p.proxy.Namespace), client.ObjectKey{Namespace: p.proxy.Namespace, Name: p.identity(front).Name()}
	if err := errors.Join(
		c.List(ctx, &proxies, here), c.List(ctx, &nodes), c.List(ctx, &pods, here), client.IgnoreNotFound(c.Get(ctx, key, &configMap)),
	); err != nil {
		return fmt.Errorf("reading pool %s: %w", p.ref, err)
	}
	p.nodes = slices.DeleteFunc(nodes.Items, func(n corev1.Node) bool { return !p.nodeSelector.Matches(n.Labels) })
	p.backends = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		_, isProxy := pod.Labels[poolLabel] // A restart gives it a new address, which would cause the next restart.
		return isProxy || !p.backendSelector.Matches(pod.Labels) || !serving(&pod)
	})
	p.claim(proxies.Items, &configMap)
	return nil
}

func serving(pod *corev1.Pod) bool {
	return pod.Status.PodIP != "" && pod.DeletionTimestamp.IsZero() &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
}

// claim finds the Proxy that runs the pool. Those that stand by own the children too, so that when the winner is
// deleted the garbage collector only takes its reference off them, and the next one adopts them.
func (p *pool) claim(proxies []v1alpha1.Proxy, held client.Object) {
	var claimants []selector.Owner
	for _, other := range proxies {
		if ref, err := selector.ParseRef(other.Spec.Pool); err == nil && other.DeletionTimestamp.IsZero() {
			claimants = append(claimants, selector.Owner{ID: other.Name, Ref: ref, Created: other.CreationTimestamp.Time})
		}
	}
	holder := cmp.Or(metav1.GetControllerOf(held), &metav1.OwnerReference{})
	claim := selector.Resolve(p.ref, holder.Name, claimants)
	p.winner = claim.Winner
	for _, other := range proxies {
		if slices.Contains(claim.Losers, other.Name) {
			p.standbys = append(p.standbys, metav1.OwnerReference{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: "Proxy", Name: other.Name, UID: other.UID, Controller: new(false),
			})
		}
	}
}

// dropInherited deletes what an earlier winner ran on nodes that this one does not choose. It has never adopted
// those Deployments, and kubesync prunes only what an owner controls.
func (p *pool) dropInherited(ctx context.Context, c client.Writer) error {
	for name, d := range p.deployments {
		inherited := metav1.GetControllerOf(&d) == nil && d.DeletionTimestamp.IsZero() &&
			slices.ContainsFunc(d.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == p.proxy.UID })
		if !inherited || slices.ContainsFunc(p.nodes, func(n corev1.Node) bool { return p.identity(n.Name).Name() == name }) {
			continue
		}
		if err := c.Delete(ctx, &d, client.Preconditions{UID: &d.UID}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting Deployment %s: %w", name, err)
		}
	}
	return nil
}
