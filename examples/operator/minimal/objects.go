package main

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func labels(site *Site) map[string]string { return map[string]string{"site": site.Name} }

func configMap(site *Site) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: site.Name},
		Data:       map[string]string{"default.conf": fmt.Sprintf("server { listen 80; return 200 %q; }", site.Spec.Greeting)},
	}
}

func deployment(site *Site) *appsv1.Deployment {
	config := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: site.Name}}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: site.Name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels(site)},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels(site)},
				Spec: corev1.PodSpec{
					Volumes: []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: config}}},
					Containers: []corev1.Container{{
						Name: "nginx", Image: site.Spec.Image, VolumeMounts: []corev1.VolumeMount{{Name: "config", MountPath: "/etc/nginx/conf.d"}},
					}},
				},
			},
		},
	}
}

func service(site *Site) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: site.Name},
		Spec:       corev1.ServiceSpec{Selector: labels(site), Ports: []corev1.ServicePort{{Port: 80}}},
	}
}
