package generate

import (
	"reflect"
	"strconv"
	"strings"

	admission "k8s.io/api/admissionregistration/v1"
	apps "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscaling "k8s.io/api/autoscaling/v2"
	batch "k8s.io/api/batch/v1"
	certificates "k8s.io/api/certificates/v1"
	coordination "k8s.io/api/coordination/v1"
	core "k8s.io/api/core/v1"
	discovery "k8s.io/api/discovery/v1"
	flowcontrol "k8s.io/api/flowcontrol/v1"
	networking "k8s.io/api/networking/v1"
	nodes "k8s.io/api/node/v1"
	policy "k8s.io/api/policy/v1"
	rbac "k8s.io/api/rbac/v1"
	resource "k8s.io/api/resource/v1"
	scheduling "k8s.io/api/scheduling/v1"
	storage "k8s.io/api/storage/v1"
	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	registration "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

// Kind is a kind of object to generate.
type Kind struct {
	schema.GroupVersionKind
	Weight int  // its share of a run
	Alone  bool // its objects change what the server does to those of other kinds

	goType reflect.Type
	fixed  string // YAML that every new object has; # stands for its serial number
}

// New returns a pointer to a zero value of the kind's Go type.
func (k Kind) New() any { return reflect.New(k.goType).Interface() }

func (k Kind) base(serial int) object {
	// Two versions of a kind share their names.
	base := object{"metadata": object{"name": k.Version + "-object-" + strconv.Itoa(serial)}}
	overlay(base, mustDecode[object]([]byte("{"+strings.ReplaceAll(k.fixed, "#", strconv.Itoa(serial))+"}")))
	return base
}

func kind[T any](version schema.GroupVersion, weight int, fixed string) Kind {
	t := reflect.TypeFor[T]()
	return Kind{GroupVersionKind: version.WithKind(t.Name()), Weight: weight, goType: t, fixed: fixed}
}

func alone(k Kind) Kind {
	k.Alone = true
	return k
}

// Kinds returns the stable built-in kinds that a controller can own, and a custom one.
func Kinds() []Kind {
	const (
		labeled  = `template: {metadata: {labels: {app: web}}}`
		workload = `spec: {selector: {matchLabels: {app: web}}, ` + labeled + `}`
		job      = `spec: {template: {spec: {restartPolicy: Never}}}`
	)
	return []Kind{
		kind[core.Pod](core.SchemeGroupVersion, 8, ``),
		kind[core.Service](core.SchemeGroupVersion, 8, ``),
		kind[Widget](widgetVersion, 8, ``),
		kind[apps.Deployment](apps.SchemeGroupVersion, 8, workload),
		kind[apps.StatefulSet](apps.SchemeGroupVersion, 5, workload),
		kind[apps.DaemonSet](apps.SchemeGroupVersion, 3, workload),
		kind[apps.ReplicaSet](apps.SchemeGroupVersion, 1, workload),
		kind[apps.ControllerRevision](apps.SchemeGroupVersion, 1, ``),
		kind[batch.Job](batch.SchemeGroupVersion, 5, job),
		kind[batch.CronJob](batch.SchemeGroupVersion, 3, `spec: {jobTemplate: {`+job+`}}`),
		kind[core.ReplicationController](core.SchemeGroupVersion, 1, `spec: {`+labeled+`}`),
		kind[core.PodTemplate](core.SchemeGroupVersion, 1, ``),
		kind[core.ConfigMap](core.SchemeGroupVersion, 2, ``),
		kind[core.Secret](core.SchemeGroupVersion, 3, ``),
		kind[core.ServiceAccount](core.SchemeGroupVersion, 1, ``),
		kind[core.Endpoints](core.SchemeGroupVersion, 1, ``), //nolint:staticcheck // deprecated, but served and owned
		kind[core.PersistentVolumeClaim](core.SchemeGroupVersion, 4, ``),
		kind[core.PersistentVolume](core.SchemeGroupVersion, 4, ``),
		kind[core.Namespace](core.SchemeGroupVersion, 1, ``),
		kind[core.Node](core.SchemeGroupVersion, 1, ``),
		kind[core.LimitRange](core.SchemeGroupVersion, 2, ``),
		kind[core.ResourceQuota](core.SchemeGroupVersion, 1, ``),
		kind[autoscaling.HorizontalPodAutoscaler](autoscaling.SchemeGroupVersion, 3, ``),
		kind[autoscalingv1.HorizontalPodAutoscaler](autoscalingv1.SchemeGroupVersion, 1, ``),
		kind[policy.PodDisruptionBudget](policy.SchemeGroupVersion, 1, ``),
		kind[networking.Ingress](networking.SchemeGroupVersion, 2, ``),
		kind[networking.IngressClass](networking.SchemeGroupVersion, 1, ``),
		kind[networking.NetworkPolicy](networking.SchemeGroupVersion, 2, ``),
		kind[networking.IPAddress](networking.SchemeGroupVersion, 1, `metadata: {name: "2001:db8::#"}`),
		kind[discovery.EndpointSlice](discovery.SchemeGroupVersion, 1, ``),
		kind[rbac.Role](rbac.SchemeGroupVersion, 1, ``),
		kind[rbac.ClusterRole](rbac.SchemeGroupVersion, 1, ``),
		kind[rbac.RoleBinding](rbac.SchemeGroupVersion, 1, ``),
		kind[rbac.ClusterRoleBinding](rbac.SchemeGroupVersion, 1, ``),
		kind[coordination.Lease](coordination.SchemeGroupVersion, 1, ``),
		kind[certificates.CertificateSigningRequest](certificates.SchemeGroupVersion, 1, ``),
		kind[nodes.RuntimeClass](nodes.SchemeGroupVersion, 1, ``),
		kind[storage.StorageClass](storage.SchemeGroupVersion, 1, ``),
		kind[storage.CSIDriver](storage.SchemeGroupVersion, 1, ``),
		kind[storage.CSINode](storage.SchemeGroupVersion, 1, ``),
		kind[storage.CSIStorageCapacity](storage.SchemeGroupVersion, 1, ``),
		kind[storage.VolumeAttachment](storage.SchemeGroupVersion, 1, ``),
		kind[storage.VolumeAttributesClass](storage.SchemeGroupVersion, 1, ``),
		kind[resource.DeviceClass](resource.SchemeGroupVersion, 1, ``),
		kind[resource.DeviceTaintRule](resource.SchemeGroupVersion, 1, ``),
		kind[resource.ResourceClaim](resource.SchemeGroupVersion, 1, ``),
		kind[resource.ResourceClaimTemplate](resource.SchemeGroupVersion, 1, ``),
		kind[resource.ResourceSlice](resource.SchemeGroupVersion, 1, ``),
		kind[flowcontrol.FlowSchema](flowcontrol.SchemeGroupVersion, 1, ``),
		kind[flowcontrol.PriorityLevelConfiguration](flowcontrol.SchemeGroupVersion, 1, ``),
		kind[admission.MutatingAdmissionPolicy](admission.SchemeGroupVersion, 1, ``),
		kind[admission.MutatingAdmissionPolicyBinding](admission.SchemeGroupVersion, 1, ``),
		kind[admission.MutatingWebhookConfiguration](admission.SchemeGroupVersion, 1, ``),
		kind[admission.ValidatingWebhookConfiguration](admission.SchemeGroupVersion, 1, ``),
		kind[admission.ValidatingAdmissionPolicy](admission.SchemeGroupVersion, 1, ``),
		kind[admission.ValidatingAdmissionPolicyBinding](admission.SchemeGroupVersion, 1, ``),
		alone(kind[scheduling.PriorityClass](scheduling.SchemeGroupVersion, 1, ``)),
		alone(kind[networking.ServiceCIDR](networking.SchemeGroupVersion, 1, ``)),
		alone(kind[extensions.CustomResourceDefinition](extensions.SchemeGroupVersion, 1,
			`metadata: {name: things.g#.example.com}, spec: {group: g#.example.com}`)),
		alone(kind[registration.APIService](registration.SchemeGroupVersion, 1,
			`metadata: {name: v1.s#.invalid}, spec: {group: s#.invalid, version: v1}`)),
	}
}
