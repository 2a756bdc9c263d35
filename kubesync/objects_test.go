package kubesync_test

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// blank returns an empty object of the same kind.
func blank[T client.Object](like T) T {
	object := reflect.New(reflect.TypeOf(like).Elem()).Interface().(T)
	object.GetObjectKind().SetGroupVersionKind(like.GetObjectKind().GroupVersionKind())
	return object
}

// pairs makes a map of keys and values.
func pairs(words ...string) map[string]string {
	m := map[string]string{}
	for i := 0; i < len(words); i += 2 {
		m[words[i]] = words[i+1]
	}
	return m
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func configMap(name string, data ...string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: named(name), Data: pairs(data...)}
}

func secret(name, password string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named(name), Data: map[string][]byte{"password": []byte(password)}}
}

func service(name string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: named(name),
		Spec:       corev1.ServiceSpec{Selector: pairs("app", name), Ports: []corev1.ServicePort{{Name: "http", Port: 80}}},
	}
}

// template has a variable for each name in env.
func template(app, image string, env ...string) corev1.PodTemplateSpec {
	container := corev1.Container{Name: "app", Image: image}
	for _, name := range env {
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: "on"})
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: pairs("app", app)},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container}},
	}
}

func deployment(name, image string, env ...string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: named(name), Spec: appsv1.DeploymentSpec{
		Replicas: ptr.To(int32(1)), Selector: &metav1.LabelSelector{MatchLabels: pairs("app", name)}, Template: template(name, image, env...),
	}}
}

func job(name, image string) *batchv1.Job {
	j := &batchv1.Job{ObjectMeta: named(name), Spec: batchv1.JobSpec{Template: template(name, image)}}
	j.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return j
}

func pod(name, image string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: named(name), Spec: template(name, image).Spec}
}

func claim(name, class, size string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: named(name), Spec: corev1.PersistentVolumeClaimSpec{
		StorageClassName: &class,
		AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse(size)}},
	}}
}

func database(class, size string) *appsv1.StatefulSet {
	const name = "db"
	return &appsv1.StatefulSet{ObjectMeta: named(name), Spec: appsv1.StatefulSetSpec{
		Replicas: ptr.To(int32(2)), PodManagementPolicy: appsv1.ParallelPodManagement, ServiceName: name,
		Selector: &metav1.LabelSelector{MatchLabels: pairs("app", name)}, Template: template(name, "db:1"),
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim("data", class, size)},
	}}
}
