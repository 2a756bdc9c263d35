package readiness

import (
	"math/rand/v2"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// A generator makes objects without TypeMeta, whose statuses their controllers could have written.
type generator struct{ *rand.Rand }

var makers = []func(generator) client.Object{
	generator.deployment, generator.replicaSet, generator.statefulSet, generator.daemonSet, generator.job, generator.pod,
	generator.service, generator.ingress, generator.pvc, generator.budget, generator.crd, generator.apiService,
	generator.gateway, generator.route, generator.database,
	generator.node, generator.volume, generator.signingRequest, generator.replicationController, generator.autoscaler,
}

var longAgo = metav1.NewTime(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g generator) object() client.Object {
	o := pick(g, makers...)(g)
	o.SetName("web")
	o.SetGeneration(2)
	o.SetCreationTimestamp(longAgo)
	if g.chance(3) {
		o.SetDeletionTimestamp(&longAgo)
	}
	return o
}

// observed is mostly the object's generation, and sometimes an older one or none.
func (g generator) observed() int64 { return pick[int64](g, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2) }

// upTo is mostly n, so that many workloads are ready, or nearly so.
func (g generator) upTo(n int32) int32 {
	if g.chance(75) {
		return n
	}
	return g.Int32N(n + 1)
}

type pods struct{ wanted, existing, updated, ready, available int32 }

func (g generator) pods() (p pods) {
	p.wanted = g.Int32N(4)
	p.existing = g.upTo(p.wanted) + pick[int32](g, 0, 0, 0, 0, 1)
	p.updated, p.ready = g.upTo(p.existing), g.upTo(p.existing)
	p.available = g.upTo(p.ready)
	return p
}

func status(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

func (g generator) deployment() client.Object {
	p := g.pods()
	progress := appsv1.DeploymentCondition{Type: "Progressing", Status: "True", Reason: "ReplicaSetUpdated"}
	if p.existing == p.wanted && p.updated == p.wanted && p.available == p.wanted {
		progress.Reason = "NewReplicaSetAvailable"
	} else if g.chance(20) {
		progress.Status, progress.Reason = "False", "ProgressDeadlineExceeded"
	}
	paused := g.chance(10)
	if paused && progress.Status == "True" {
		progress.Status, progress.Reason = "Unknown", "DeploymentPaused"
	}
	return &appsv1.Deployment{
		Spec: appsv1.DeploymentSpec{Replicas: &p.wanted, Paused: paused, ProgressDeadlineSeconds: new(int32(600))},
		Status: appsv1.DeploymentStatus{
			ObservedGeneration: g.observed(),
			Replicas:           p.existing, UpdatedReplicas: p.updated, ReadyReplicas: p.ready, AvailableReplicas: p.available,
			Conditions: []appsv1.DeploymentCondition{progress, {Type: "Available", Status: status(p.available >= p.wanted)}},
		},
	}
}

func (g generator) replicaSet() client.Object {
	p := g.pods()
	return &appsv1.ReplicaSet{
		Spec: appsv1.ReplicaSetSpec{Replicas: &p.wanted},
		Status: appsv1.ReplicaSetStatus{
			ObservedGeneration: g.observed(),
			Replicas:           p.existing, FullyLabeledReplicas: g.upTo(p.existing), ReadyReplicas: p.ready, AvailableReplicas: p.available,
			Conditions: []appsv1.ReplicaSetCondition{{Type: "ReplicaFailure", Status: status(p.existing != p.wanted && g.chance(30))}},
		},
	}
}

func (g generator) statefulSet() client.Object {
	p := g.pods()
	s := &appsv1.StatefulSet{
		Spec: appsv1.StatefulSetSpec{Replicas: &p.wanted, UpdateStrategy: pick(g,
			appsv1.StatefulSetUpdateStrategy{Type: "OnDelete"},
			appsv1.StatefulSetUpdateStrategy{Type: "RollingUpdate"},
			appsv1.StatefulSetUpdateStrategy{Type: "RollingUpdate", RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(g.Int32N(4))}},
		)},
		Status: appsv1.StatefulSetStatus{
			ObservedGeneration: g.observed(),
			Replicas:           p.existing, UpdatedReplicas: p.updated, ReadyReplicas: p.ready, AvailableReplicas: p.available,
			CurrentRevision: "old", UpdateRevision: "new", CurrentReplicas: p.existing - p.updated,
		},
	}
	if p.updated == p.existing && p.ready == p.existing {
		s.Status.CurrentRevision, s.Status.CurrentReplicas = "new", p.updated
	}
	return s
}

func (g generator) daemonSet() client.Object {
	p := g.pods()
	return &appsv1.DaemonSet{
		Spec: appsv1.DaemonSetSpec{UpdateStrategy: appsv1.DaemonSetUpdateStrategy{
			Type: pick(g, appsv1.RollingUpdateDaemonSetStrategyType, appsv1.OnDeleteDaemonSetStrategyType),
		}},
		Status: appsv1.DaemonSetStatus{
			ObservedGeneration:     g.observed(),
			DesiredNumberScheduled: p.wanted, CurrentNumberScheduled: min(p.existing, p.wanted),
			UpdatedNumberScheduled: min(p.updated, p.wanted), NumberReady: min(p.ready, p.wanted), NumberAvailable: min(p.available, p.wanted),
		},
	}
}

func (g generator) job() client.Object {
	j := &batchv1.Job{Spec: batchv1.JobSpec{Suspend: new(g.chance(25))}}
	if g.chance(80) {
		j.Status.StartTime = &longAgo
		j.Status.Conditions = []batchv1.JobCondition{{
			Type: pick(g, batchv1.JobComplete, batchv1.JobFailed, batchv1.JobSuspended, batchv1.JobFailureTarget), Status: status(g.chance(80)),
		}}
	}
	return j
}

func (g generator) pod() client.Object {
	waiting := func() []corev1.ContainerStatus {
		reason := pick(g, "ContainerCreating", "CreateContainerConfigError", "CrashLoopBackOff", "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "RunContainerError")
		return []corev1.ContainerStatus{{Name: "app", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}}
	}
	return &corev1.Pod{Status: pick(g,
		corev1.PodStatus{},
		corev1.PodStatus{Phase: "Pending", Conditions: []corev1.PodCondition{{Type: "PodScheduled", Status: "False", Reason: pick(g, "Unschedulable", "SchedulingGated")}}},
		corev1.PodStatus{Phase: "Pending", InitContainerStatuses: waiting()},
		corev1.PodStatus{Phase: "Running", ContainerStatuses: waiting()},
		corev1.PodStatus{Phase: "Running", ObservedGeneration: g.observed(), Conditions: []corev1.PodCondition{{Type: "Ready", Status: status(g.chance(70))}}},
		corev1.PodStatus{Phase: "Running", ContainerStatuses: []corev1.ContainerStatus{{
			Name: "app", RestartCount: g.Int32N(4), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: longAgo}},
		}}},
		corev1.PodStatus{Phase: pick(g, corev1.PodSucceeded, corev1.PodFailed)},
	)}
}

func (g generator) service() client.Object {
	s := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "10.0.0.1", Type: pick[corev1.ServiceType](g, "ClusterIP", "NodePort", "LoadBalancer")}}
	s.Status.LoadBalancer.Ingress = pick(g, nil, []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}})
	return s
}

func (g generator) ingress() client.Object {
	var i networkingv1.Ingress
	i.Status.LoadBalancer.Ingress = pick(g, nil, []networkingv1.IngressLoadBalancerIngress{{Hostname: "shop.test"}})
	return &i
}

func (g generator) pvc() client.Object {
	return &corev1.PersistentVolumeClaim{Status: corev1.PersistentVolumeClaimStatus{Phase: pick(g, "", corev1.ClaimPending, corev1.ClaimBound, corev1.ClaimLost)}}
}

func (g generator) budget() client.Object {
	return &policyv1.PodDisruptionBudget{Status: policyv1.PodDisruptionBudgetStatus{ObservedGeneration: g.observed()}}
}

func (g generator) crd() client.Object {
	type conditions = []apiextensionsv1.CustomResourceDefinitionCondition
	return &apiextensionsv1.CustomResourceDefinition{Status: apiextensionsv1.CustomResourceDefinitionStatus{Conditions: pick(g,
		nil,
		conditions{{Type: "NamesAccepted", Status: "True"}, {Type: "Established", Status: "False", Reason: "Installing"}},
		conditions{{Type: "NamesAccepted", Status: "True"}, {Type: "Established", Status: "True"}},
		conditions{{Type: "NamesAccepted", Status: "False"}, {Type: "Established", Status: "False", Reason: "NotAccepted"}},
		conditions{{Type: "NamesAccepted", Status: "False"}, {Type: "Established", Status: "True"}},
	)}}
}

func (g generator) apiService() client.Object {
	var s apiregistrationv1.APIService
	s.Status.Conditions = []apiregistrationv1.APIServiceCondition{{Type: "Available", Status: apiregistrationv1.ConditionStatus(status(g.chance(50)))}}
	return &s
}

// conditions has most of the types, in any status.
func (g generator) conditions(types ...string) (conditions []metav1.Condition) {
	for _, conditionType := range types {
		if g.chance(75) {
			conditions = append(conditions, metav1.Condition{
				Type: conditionType, Status: pick[metav1.ConditionStatus](g, "True", "True", "False", "False", "Unknown"),
				Reason: "Because", ObservedGeneration: g.observed(),
			})
		}
	}
	return conditions
}

func (g generator) gateway() client.Object {
	return &gatewayv1.Gateway{Status: gatewayv1.GatewayStatus{
		Conditions: g.conditions("Accepted", "Programmed"),
		Listeners:  []gatewayv1.ListenerStatus{{Name: "tls", Conditions: g.conditions(pick(g, "Accepted", "ResolvedRefs"))}},
	}}
}

func (g generator) route() client.Object {
	var r gatewayv1.HTTPRoute
	r.Spec.ParentRefs = []gatewayv1.ParentReference{{Name: "edge"}}
	r.Status.Parents = []gatewayv1.RouteParentStatus{{ParentRef: r.Spec.ParentRefs[0], Conditions: g.conditions("Accepted", "ResolvedRefs")}}
	return &r
}

func (g generator) database() client.Object {
	var d Database
	d.Status.ObservedGeneration = g.observed()
	d.Status.Conditions = g.conditions(pick(g, []string{"Ready"}, []string{"Ready", "Stalled"}, []string{"Ready", "Reconciling"},
		[]string{"Ready", "Synced"}, []string{"Ready", "Degraded"}, []string{"Ready", "Paused"})...)
	return &d
}

func (g generator) node() client.Object {
	return &corev1.Node{Status: corev1.NodeStatus{Conditions: pick(g, nil, []corev1.NodeCondition{{Type: "Ready", Status: status(g.chance(70))}})}}
}

func (g generator) volume() client.Object {
	return &corev1.PersistentVolume{Status: corev1.PersistentVolumeStatus{
		Phase: pick(g, corev1.VolumePending, corev1.VolumeAvailable, corev1.VolumeBound, corev1.VolumeReleased, corev1.VolumeFailed),
	}}
}

func (g generator) signingRequest() client.Object {
	type conditions = []certificatesv1.CertificateSigningRequestCondition
	return &certificatesv1.CertificateSigningRequest{Status: pick(g,
		certificatesv1.CertificateSigningRequestStatus{},
		certificatesv1.CertificateSigningRequestStatus{Conditions: conditions{{Type: "Denied", Status: "True"}}},
		certificatesv1.CertificateSigningRequestStatus{Conditions: conditions{{Type: "Approved", Status: "True"}}, Certificate: pick(g, nil, []byte("PEM"))},
	)}
}

func (g generator) replicationController() client.Object {
	p := g.pods()
	return &corev1.ReplicationController{
		Spec:   corev1.ReplicationControllerSpec{Replicas: &p.wanted},
		Status: corev1.ReplicationControllerStatus{ObservedGeneration: g.observed(), Replicas: p.existing, ReadyReplicas: p.ready, AvailableReplicas: p.available},
	}
}

func (g generator) autoscaler() client.Object {
	var a autoscalingv2.HorizontalPodAutoscaler
	a.Status.Conditions = []autoscalingv2.HorizontalPodAutoscalerCondition{
		{Type: "AbleToScale", Status: status(g.chance(70))},
		{Type: "ScalingActive", Status: status(g.chance(50)), Reason: pick(g, "ScalingDisabled", "FailedGetResourceMetric")},
	}
	return &a
}
