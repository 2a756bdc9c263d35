package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/rollout"
)

// rollOut reads the Deployments, decides which nodes get the Proxy's image now, and returns what they should be.
func (p *pool) rollOut(ctx context.Context, c client.Reader, now time.Time) (plan rollout.Plan, desired []any, err error) {
	var list appsv1.DeploymentList
	if err := c.List(ctx, &list, client.InNamespace(p.proxy.Namespace)); err != nil {
		return plan, nil, fmt.Errorf("listing Deployments: %w", err)
	}
	p.deployments = map[string]appsv1.Deployment{}
	for _, d := range list.Items {
		p.deployments[d.Name] = d
	}

	state := rollout.State{Revision: p.proxy.Spec.Image, Approved: p.proxy.Spec.Approved, Passed: p.proxy.Status.Passed}
	for _, node := range p.nodes {
		live := p.deployments[p.identity(node.Name).Name()]
		state.Targets = append(state.Targets, p.target(&node, &live, now))
	}
	if plan, err = rollout.Decide(p.proxy.Spec.Rollout, state, now); err != nil {
		return plan, nil, err
	}

	for _, t := range state.Targets {
		live := p.deployments[p.identity(t.Name).Name()]
		t.AssignedAt = assignedAt(&live, now) // The annotation must not follow later writes, or each would cause the next.
		if _, itsTurn := slices.BinarySearch(plan.Update, t.Name); itsTurn {
			t.Assigned, t.AssignedAt = state.Revision, now
		}
		if t.Assigned != "" { // Otherwise it is created or adopted when its turn comes.
			desired = append(desired, p.server(t))
		}
	}
	return plan, desired, nil
}

// target describes a node and its Deployment to the rollout, whose revisions are images. What a node was handed is
// kept on the Deployment: it is written together with the image, and outlives the operator and the Proxy.
func (p *pool) target(node *corev1.Node, d *appsv1.Deployment, now time.Time) rollout.Target {
	t := rollout.Target{
		Name:     node.Name,
		Labels:   node.Labels,
		Paused:   node.Spec.Unschedulable,
		Assigned: d.Annotations[assignedAnnotation],
		Offline: !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}),
	}
	var image string
	for _, c := range d.Spec.Template.Spec.Containers {
		if c.Name == container {
			image = c.Image
		}
	}
	if t.Assigned == "" && metav1.IsControlledBy(d, p.proxy) {
		t.Assigned = image // Someone has removed the annotation. Left out of desired, it would be pruned.
	}

	// A restart for a new file has the whole deadline again.
	t.AssignedAt = assignedAt(d, now)
	for _, entry := range d.ManagedFields {
		if entry.Manager == Name && entry.Time != nil && entry.Time.After(t.AssignedAt) {
			t.AssignedAt = entry.Time.Time
		}
	}
	t.ReadyAt = t.AssignedAt
	for _, c := range d.Status.Conditions {
		if c.LastUpdateTime.After(t.ReadyAt) {
			t.ReadyAt = c.LastUpdateTime.Time
		}
	}
	// The verdict is Progressing while the status describes an earlier template, and Unknown with an error.
	switch verdict, _ := health.Of(d); {
	case verdict.State == health.Failed:
		t.Failed, t.Message = true, verdict.Message
	case verdict.State == health.Ready && d.Status.AvailableReplicas > 0: // With no pod it proves nothing.
		t.Applied, t.Ready = image, true
	}
	return t
}

// assignedAt returns when a Deployment was handed its image, or now if it does not say.
func assignedAt(d *appsv1.Deployment, now time.Time) time.Time {
	at, err := time.Parse(time.RFC3339, d.Annotations[assignedAtAnnotation])
	if err != nil {
		return now
	}
	return at
}
