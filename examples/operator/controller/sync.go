package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/rollout"
)

// sync writes the children that need it, and returns the plan that it has carried out.
func (r *reconciler) sync(ctx context.Context, p *pool, now time.Time) (rollout.Plan, error) {
	data, checksum, err := p.nginxConfig()
	if err != nil {
		return rollout.Plan{}, err
	}
	if err := r.apply(ctx, p, p.desiredConfigMap(data), &p.configMap); err != nil {
		return rollout.Plan{}, err
	}
	if err := r.apply(ctx, p, p.desiredService(), &p.service); err != nil {
		return rollout.Plan{}, err
	}

	state := rollout.State{Revision: p.proxy.Spec.Image, Approved: p.proxy.Spec.Approved, Passed: p.proxy.Status.Passed}
	checksums := map[string]string{}
	for _, node := range p.nodes {
		live := p.deployments[p.identity(node.Name).Name()]
		checksums[node.Name] = checksum
		if running := live.Spec.Template.Annotations[checksumAnnotation]; node.Spec.Unschedulable && running != "" {
			checksums[node.Name] = running // A new pod could not start there, so the restart waits.
		}
		state.Targets = append(state.Targets, target(&node, &live, checksums[node.Name], now))
	}
	plan, err := rollout.Decide(p.proxy.Spec.Rollout, state, now)
	if err != nil {
		return rollout.Plan{}, err
	}

	wanted := map[string]bool{}
	for _, t := range state.Targets {
		name := p.identity(t.Name).Name()
		wanted[name] = true
		if _, itsTurn := slices.BinarySearch(plan.Update, t.Name); itsTurn {
			t.Assigned, t.AssignedAt = state.Revision, now
		}
		if t.Assigned == "" {
			continue // It is created or adopted when its turn comes.
		}
		live := p.deployments[name]
		desired, err := p.desiredDeployment(t, checksums[t.Name], &live)
		if err != nil {
			return rollout.Plan{}, fmt.Errorf("adopting Deployment %s: %w", name, err)
		}
		if err := r.apply(ctx, p, desired, &live); err != nil {
			return rollout.Plan{}, err
		}
	}
	return plan, r.prune(ctx, p, wanted)
}

// A child is the apply configuration of a ConfigMap, Service or Deployment.
type child interface {
	runtime.ApplyConfiguration
	GetKind() *string
	GetName() *string
}

// apply writes desired, unless that would not change what live means.
func (r *reconciler) apply(ctx context.Context, p *pool, desired child, live client.Object) error {
	what := *desired.GetKind() + " " + *desired.GetName()
	var drift diff.Report
	exists := live.GetUID() != ""
	if exists {
		var err error
		if drift, err = diff.Drift(desired, live, diff.Writer{Manager: Name, Apply: true}, nginxRule); err != nil {
			return fmt.Errorf("comparing %s: %w", what, err)
		}
		if drift.Empty() {
			return nil
		}
	}
	if err := r.Apply(ctx, desired, client.FieldOwner(Name), client.ForceOwnership); err != nil {
		return fmt.Errorf("applying %s: %w", what, err)
	}

	if !exists {
		created := &corev1.ObjectReference{Kind: *desired.GetKind(), Namespace: p.proxy.Namespace, Name: *desired.GetName()}
		r.events.Eventf(p.proxy, created, corev1.EventTypeNormal, "Created", "Apply", "%s", what)
		return nil
	}
	r.events.Eventf(p.proxy, live, corev1.EventTypeNormal, "Updated", "Apply", "%s: %s", what, drift.Summary())
	if loop := r.watchdog.Observe(string(live.GetUID()), drift, time.Now()); loop != nil {
		r.events.Eventf(p.proxy, live, corev1.EventTypeWarning, "WriteLoop", "Apply", "%s: %.230s", what, loop)
	}
	return nil
}

// prune deletes the Deployments of nodes that have left the pool.
func (r *reconciler) prune(ctx context.Context, p *pool, wanted map[string]bool) error {
	for name, d := range p.deployments {
		ours := slices.ContainsFunc(d.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == p.proxy.UID })
		if !ours || wanted[name] || !d.DeletionTimestamp.IsZero() {
			continue
		}
		if err := r.Delete(ctx, &d, client.Preconditions{UID: &d.UID}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting Deployment %s: %w", name, err)
		}
		r.events.Eventf(p.proxy, &d, corev1.EventTypeNormal, "Deleted", "Delete", "Deployment %s", name)
	}
	return nil
}
