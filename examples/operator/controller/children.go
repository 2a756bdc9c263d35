package controller

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

const (
	front     = "front" // the component of the Service and the ConfigMap; a Deployment's is its node
	container = "nginx"
	port      = 80

	poolLabel            = "steady.example.com/pool"
	assignedAnnotation   = "steady.example.com/assigned"    // the image that the rollout has handed to a Deployment
	assignedAtAnnotation = "steady.example.com/assigned-at" // and when
)

// identity describes a child. It does not mention the Proxy, so names and selectors outlive a change of owner.
func (p *pool) identity(component string) selector.Identity {
	return selector.Identity{App: "nginx", Instance: p.ref.String(), Component: component}
}

func (p *pool) labels() selector.Labels { return selector.Labels{poolLabel: p.ref.String()} }

// meta leaves the namespace and the controller reference to kubesync.
func (p *pool) meta(component string, annotations map[string]string) metav1.ObjectMeta {
	id := p.identity(component)
	return metav1.ObjectMeta{Name: id.Name(), Labels: id.Labels(p.labels()), Annotations: annotations, OwnerReferences: p.standbys}
}

func (p *pool) service() *corev1.Service {
	return &corev1.Service{
		ObjectMeta: p.meta(front, p.proxy.Spec.ServiceAnnotations),
		Spec:       corev1.ServiceSpec{Selector: p.labels(), Ports: []corev1.ServicePort{{Name: "http", Port: port}}},
	}
}

// server returns a node's Deployment, which restarts when the meaning of nginx.conf changes.
func (p *pool) server(t rollout.Target) children.Child {
	name := &appsv1.Deployment{ObjectMeta: p.meta(t.Name, nil)}
	child := children.RestartOnChange(kubesync.From(name, func(live *appsv1.Deployment) (*appsv1.Deployment, error) {
		return p.deployment(t, live)
	}))
	if t.Paused {
		return children.Pause(child) // A new pod could not start on a cordoned node.
	}
	return child
}

func (p *pool) deployment(t rollout.Target, live *appsv1.Deployment) (*appsv1.Deployment, error) {
	id := p.identity(t.Name)
	podSelector, podLabels := &metav1.LabelSelector{MatchLabels: id.Selector()}, id.Labels(p.labels())
	if live != nil {
		// A selector is immutable: keep the one that is there, whoever wrote it, and fit the labels to it.
		current, err := selector.From(live.Spec.Selector)
		if err != nil {
			return nil, err
		}
		adoption, err := id.Adopt(current, live.Spec.Template.Labels, p.labels())
		if err != nil {
			return nil, err
		}
		podSelector, podLabels = live.Spec.Selector, adoption.Labels
	}

	config := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: p.identity(front).Name()}}
	return &appsv1.Deployment{
		ObjectMeta: p.meta(t.Name, map[string]string{assignedAnnotation: t.Assigned, assignedAtAnnotation: t.AssignedAt.UTC().Format(time.RFC3339)}),
		Spec: appsv1.DeploymentSpec{Selector: podSelector, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: podLabels},
			Spec: corev1.PodSpec{
				NodeSelector: map[string]string{corev1.LabelHostname: t.Labels[corev1.LabelHostname]},
				Volumes:      []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: config}}},
				Containers: []corev1.Container{{
					Name:           container,
					Image:          t.Assigned,
					Ports:          []corev1.ContainerPort{{ContainerPort: port}},
					ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}}},
					VolumeMounts:   []corev1.VolumeMount{{Name: "config", MountPath: "/etc/nginx"}},
				}},
			},
		}},
	}, nil
}
