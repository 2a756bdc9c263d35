package controller

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/steady/steady/rollout"
)

// target describes a node and its Deployment to the rollout, whose revisions are images. What a node was handed is
// kept on the Deployment: it is written together with the image, and outlives the operator and the Proxy.
func target(node *corev1.Node, d *appsv1.Deployment, checksum string, now time.Time) rollout.Target {
	t := rollout.Target{
		Name:     node.Name,
		Labels:   node.Labels,
		Paused:   node.Spec.Unschedulable,
		Assigned: d.Annotations[assignedAnnotation],
		Offline: !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}),
	}

	at, err := time.Parse(time.RFC3339, d.Annotations[assignedAtAnnotation])
	if err != nil || d.Spec.Template.Annotations[checksumAnnotation] != checksum {
		// It is about to be written, and a restart has the whole deadline again.
		t.AssignedAt = now
		return t
	}
	t.AssignedAt, t.ReadyAt = at, at
	if d.Status.ObservedGeneration < d.Generation {
		return t // Its status describes an earlier template.
	}

	for _, c := range d.Spec.Template.Spec.Containers {
		if c.Name == container {
			t.Applied = c.Image
		}
	}
	s := &d.Status
	t.Ready = s.Replicas > 0 && s.UpdatedReplicas == s.Replicas && s.AvailableReplicas == s.Replicas
	for _, c := range s.Conditions {
		if c.Type == appsv1.DeploymentProgressing && c.Status == corev1.ConditionFalse {
			t.Failed, t.Message = true, c.Message
		}
		if c.LastUpdateTime.After(t.ReadyAt) {
			t.ReadyAt = c.LastUpdateTime.Time
		}
	}
	return t
}
