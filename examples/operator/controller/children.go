package controller

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

const (
	container = "nginx"
	port      = 80

	poolLabel            = "steady.example.com/pool"
	checksumAnnotation   = "steady.example.com/checksum"    // on the pod template, so that a new file restarts nginx
	assignedAnnotation   = "steady.example.com/assigned"    // the image that the rollout has handed to a Deployment
	assignedAtAnnotation = "steady.example.com/assigned-at" // and when
)

// Each child carries the resourceVersion that was read, so the server refuses what was decided from a stale cache.

func (p *pool) labels() selector.Labels { return selector.Labels{poolLabel: p.ref.String()} }

func (p *pool) desiredConfigMap(data map[string]string) *corev1ac.ConfigMapApplyConfiguration {
	return corev1ac.ConfigMap(p.front().Name(), p.proxy.Namespace).
		WithResourceVersion(p.configMap.ResourceVersion).
		WithOwnerReferences(p.owners...).
		WithLabels(p.front().Labels(p.labels())).
		WithData(data)
}

func (p *pool) desiredService() *corev1ac.ServiceApplyConfiguration {
	return corev1ac.Service(p.front().Name(), p.proxy.Namespace).
		WithResourceVersion(p.service.ResourceVersion).
		WithOwnerReferences(p.owners...).
		WithLabels(p.front().Labels(p.labels())).
		WithAnnotations(p.proxy.Spec.ServiceAnnotations).
		WithSpec(corev1ac.ServiceSpec().
			WithSelector(p.labels()).
			WithPorts(corev1ac.ServicePort().WithName("http").WithPort(port)))
}

func (p *pool) desiredDeployment(t rollout.Target, checksum string, live *appsv1.Deployment) (*appsv1ac.DeploymentApplyConfiguration, error) {
	id := p.identity(t.Name)
	podSelector, podLabels := &metav1.LabelSelector{MatchLabels: id.Selector()}, id.Labels(p.labels())
	if live.Spec.Selector != nil {
		// A selector is immutable: keep the one that is there, whoever wrote it, and fit the labels to it.
		podSelector = live.Spec.Selector
		current, err := selector.From(podSelector)
		if err != nil {
			return nil, err
		}
		adoption, err := id.Adopt(current, live.Spec.Template.Labels, p.labels())
		if err != nil {
			return nil, err
		}
		podLabels = adoption.Labels
	}

	return appsv1ac.Deployment(id.Name(), p.proxy.Namespace).
		WithResourceVersion(live.ResourceVersion).
		WithOwnerReferences(p.owners...).
		WithLabels(id.Labels(p.labels())).
		WithAnnotations(map[string]string{
			assignedAnnotation:   t.Assigned,
			assignedAtAnnotation: t.AssignedAt.UTC().Format(time.RFC3339),
		}).
		WithSpec(appsv1ac.DeploymentSpec().
			WithSelector(verbatim(podSelector)).
			WithTemplate(corev1ac.PodTemplateSpec().
				WithLabels(podLabels).
				WithAnnotations(map[string]string{checksumAnnotation: checksum}).
				WithSpec(p.podSpec(t)))), nil
}

func (p *pool) podSpec(t rollout.Target) *corev1ac.PodSpecApplyConfiguration {
	return corev1ac.PodSpec().
		WithNodeSelector(map[string]string{corev1.LabelHostname: t.Labels[corev1.LabelHostname]}).
		WithVolumes(corev1ac.Volume().WithName("config").
			WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(p.front().Name()))).
		WithContainers(corev1ac.Container().WithName(container).WithImage(t.Assigned).
			WithPorts(corev1ac.ContainerPort().WithContainerPort(port)).
			WithReadinessProbe(corev1ac.Probe().WithTCPSocket(corev1ac.TCPSocketAction().WithPort(intstr.FromInt32(port)))).
			WithVolumeMounts(corev1ac.VolumeMount().WithName("config").WithMountPath("/etc/nginx")))
}

func verbatim(s *metav1.LabelSelector) *metav1ac.LabelSelectorApplyConfiguration {
	out := metav1ac.LabelSelector().WithMatchLabels(s.MatchLabels)
	for _, e := range s.MatchExpressions {
		out.WithMatchExpressions(metav1ac.LabelSelectorRequirement().WithKey(e.Key).WithOperator(e.Operator).WithValues(e.Values...))
	}
	return out
}
