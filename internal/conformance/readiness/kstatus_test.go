package readiness

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/steady/steady/condition/health"
)

var stateOf = map[kstatus.Status]health.State{
	kstatus.CurrentStatus:     health.Ready,
	kstatus.InProgressStatus:  health.Progressing,
	kstatus.FailedStatus:      health.Failed,
	kstatus.TerminatingStatus: health.Terminating,
}

// A difference is a deliberate one: for such an object, kstatus may say one of theirs where Of says ours.
type difference struct {
	why     string
	ours    health.State
	theirs  []health.State
	applies func(client.Object) bool
}

func when[T client.Object](test func(T) bool) func(client.Object) bool {
	return func(o client.Object) bool {
		typed, ok := o.(T)
		return ok && test(typed)
	}
}

func either(tests ...func(client.Object) bool) func(client.Object) bool {
	return func(o client.Object) bool {
		return slices.ContainsFunc(tests, func(test func(client.Object) bool) bool { return test(o) })
	}
}

var (
	current    = []health.State{health.Ready}
	inProgress = []health.State{health.Progressing}
	failed     = []health.State{health.Failed}
)

var differences = []difference{
	{
		"a workload without observedGeneration has not been seen by its controller",
		health.Progressing, slices.Concat(current, failed), either(
			when(func(d *appsv1.Deployment) bool { return d.Status.ObservedGeneration == 0 }),
			when(func(r *appsv1.ReplicaSet) bool { return r.Status.ObservedGeneration == 0 }),
			when(func(s *appsv1.StatefulSet) bool { return s.Status.ObservedGeneration == 0 }),
		),
	},
	{
		"a paused Deployment or a suspended Job gets nowhere by waiting",
		health.Suspended, slices.Concat(current, inProgress), either(
			when(func(d *appsv1.Deployment) bool { return d.Spec.Paused }),
			when(func(j *batchv1.Job) bool { return *j.Spec.Suspend }),
		),
	},
	{
		"a ReplicaSet never relabels its pods, so waiting for that would not end",
		health.Ready, inProgress,
		when(func(r *appsv1.ReplicaSet) bool { return r.Status.FullyLabeledReplicas < *r.Spec.Replicas }),
	},
	{
		"a StatefulSet's pods must be available, which includes minReadySeconds, under OnDelete too",
		health.Progressing, current,
		when(func(s *appsv1.StatefulSet) bool { return s.Status.AvailableReplicas < *s.Spec.Replicas }),
	},
	{
		"a StatefulSet scales down under OnDelete too",
		health.Progressing, current, when(func(s *appsv1.StatefulSet) bool {
			return s.Spec.UpdateStrategy.Type == "OnDelete" && s.Status.Replicas > *s.Spec.Replicas
		}),
	},
	{
		"under OnDelete, a DaemonSet does not ask for its pods to be updated",
		health.Ready, inProgress, when(func(d *appsv1.DaemonSet) bool {
			return d.Spec.UpdateStrategy.Type == "OnDelete" && d.Status.NumberAvailable == d.Status.DesiredNumberScheduled
		}),
	},
	{
		"a running Job has not done its work",
		health.Progressing, current, when(func(j *batchv1.Job) bool {
			return !slices.ContainsFunc(j.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == "Complete" && c.Status == "True" })
		}),
	},
	{
		"a Pod in the phase Failed has failed",
		health.Failed, current, when(func(p *corev1.Pod) bool { return p.Status.Phase == "Failed" }),
	},
	{
		"a container that cannot be pulled, configured or started, or a crash loop in an init container, is a failure too",
		health.Failed, inProgress, when(func(p *corev1.Pod) bool {
			return slices.ContainsFunc(slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
				return c.State.Waiting != nil && c.State.Waiting.Reason != "ContainerCreating"
			})
		}),
	},
	{
		"a crash loop goes on while the container runs unready",
		health.Failed, inProgress, when(func(p *corev1.Pod) bool {
			return slices.ContainsFunc(p.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.RestartCount >= 2 })
		}),
	},
	{
		"kstatus does not know these kinds, which are not usable yet",
		health.Progressing, current, either(
			when(func(n *corev1.Node) bool { return n.Status.Conditions == nil }),
			when(func(v *corev1.PersistentVolume) bool {
				return v.Status.Phase == "Pending" || v.Status.Phase == "Released"
			}),
			when(func(r *certificatesv1.CertificateSigningRequest) bool { return r.Status.Certificate == nil }),
			when(func(r *corev1.ReplicationController) bool {
				return r.Status.ObservedGeneration == 0 || r.Status.AvailableReplicas < *r.Spec.Replicas || r.Status.Replicas > *r.Spec.Replicas
			}),
			when(func(a *autoscalingv2.HorizontalPodAutoscaler) bool {
				able, active := a.Status.Conditions[0], a.Status.Conditions[1]
				return able.Status == "False" || active.Status == "False" && active.Reason != "ScalingDisabled"
			}),
		),
	},
	{
		"kstatus does not know that a volume has failed, or that a signing request was denied",
		health.Failed, current, either(
			when(func(v *corev1.PersistentVolume) bool { return v.Status.Phase == "Failed" }),
			when(func(r *certificatesv1.CertificateSigningRequest) bool {
				return r.Status.Conditions != nil && r.Status.Conditions[0].Type == "Denied"
			}),
		),
	},
	{
		"an unschedulable Pod may wait for an autoscaler; kstatus reads the clock, and gives it 15 seconds",
		health.Progressing, failed,
		when(func(p *corev1.Pod) bool {
			return len(p.Status.Conditions) > 0 && p.Status.Conditions[0].Reason == "Unschedulable"
		}),
	},
	{
		"a load balancer without an address serves nobody",
		health.Progressing, current, either(
			when(func(s *corev1.Service) bool {
				return s.Spec.Type == "LoadBalancer" && s.Status.LoadBalancer.Ingress == nil
			}),
			when(func(i *networkingv1.Ingress) bool { return i.Status.LoadBalancer.Ingress == nil }),
		),
	},
	{
		"a lost PVC does not recover by itself",
		health.Failed, inProgress, when(func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Phase == "Lost" }),
	},
	{
		"an established CRD is served, under its old names if new ones conflict",
		health.Ready, failed, when(func(c *apiextensionsv1.CustomResourceDefinition) bool {
			return len(c.Status.Conditions) > 0 && c.Status.Conditions[1].Status == "True"
		}),
	},
	{
		"kstatus does not know APIService",
		health.Progressing, current, when(func(s *apiregistrationv1.APIService) bool { return s.Status.Conditions[0].Status != "True" }),
	},
	{
		"kstatus does not know the Gateway API, where this is not accepted or programmed yet, or lacks something that it refers to",
		health.Progressing, current, either(
			when(func(g *gatewayv1.Gateway) bool {
				return !holds(g.Status.Conditions, "Accepted") || !holds(g.Status.Conditions, "Programmed") || !allHold(g.Status.Listeners[0].Conditions)
			}),
			when(func(r *gatewayv1.HTTPRoute) bool {
				return !holds(r.Status.Parents[0].Conditions, "Accepted") || !allHold(r.Status.Parents[0].Conditions)
			}),
		),
	},
	{
		"kstatus does not know the Gateway API, where this is refused",
		health.Failed, current, either(
			when(func(g *gatewayv1.Gateway) bool {
				return meta.IsStatusConditionFalse(g.Status.Conditions, "Accepted") || meta.IsStatusConditionFalse(g.Status.Listeners[0].Conditions, "Accepted")
			}),
			when(func(r *gatewayv1.HTTPRoute) bool {
				return meta.IsStatusConditionFalse(r.Status.Parents[0].Conditions, "Accepted")
			}),
		),
	},
	{
		"a custom object that does not say whether it is ready may have no controller at all",
		health.Unknown, slices.Concat(current, inProgress, failed), when(func(d *Database) bool {
			ready := meta.FindStatusCondition(d.Status.Conditions, "Ready")
			return (ready == nil || ready.Status == "Unknown") && !holds(d.Status.Conditions, "Stalled") && !holds(d.Status.Conditions, "Reconciling")
		}),
	},
	{
		"a custom object that is Degraded has failed",
		health.Failed, slices.Concat(current, inProgress), when(func(d *Database) bool { return holds(d.Status.Conditions, "Degraded") }),
	},
	{
		"a custom object that is Paused gets nowhere by waiting",
		health.Suspended, slices.Concat(current, inProgress), when(func(d *Database) bool { return holds(d.Status.Conditions, "Paused") }),
	},
	{
		"a custom object that is not Synced is not what its spec asks for",
		health.Progressing, current, when(func(d *Database) bool { return meta.IsStatusConditionFalse(d.Status.Conditions, "Synced") }),
	},
	{
		"a custom object whose Synced is Unknown may not be what its spec asks for",
		health.Unknown, current,
		when(func(d *Database) bool {
			return meta.IsStatusConditionPresentAndEqual(d.Status.Conditions, "Synced", "Unknown")
		}),
	},
	{
		"a Ready or Stalled of an older generation says nothing of this one",
		health.Progressing, slices.Concat(current, failed),
		when(func(d *Database) bool { return slices.ContainsFunc(d.Status.Conditions, outdated) }),
	},
	{
		"a Stalled or Reconciling of an older generation does not outweigh this one's Ready",
		health.Ready, slices.Concat(inProgress, failed), when(func(d *Database) bool {
			return holds(d.Status.Conditions, "Ready") && slices.ContainsFunc(d.Status.Conditions, outdated)
		}),
	},
}

func outdated(c metav1.Condition) bool { return c.ObservedGeneration == 1 }

// holds reports whether a condition is True, and not of an older generation.
func holds(conditions []metav1.Condition, conditionType string) bool {
	c := meta.FindStatusCondition(conditions, conditionType)
	return c != nil && c.Status == "True" && !outdated(*c)
}

func allHold(conditions []metav1.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c metav1.Condition) bool { return !holds(conditions, c.Type) })
}

func TestOfDiffersFromKstatusOnlyOnPurpose(t *testing.T) {
	const cases = 20_000
	g := generator{rand.New(rand.NewPCG(1, 2))}
	agreed, used := map[health.State]int{}, make([]int, len(differences))
	for range cases {
		object := g.object()
		u := toUnstructured(t, object)
		result, err := kstatus.Compute(u)
		require.NoError(t, err)
		ours, theirs := verdictOf(t, object).State, stateOf[result.Status]
		if ours == theirs {
			agreed[ours]++
			continue
		}
		i := slices.IndexFunc(differences, func(d difference) bool {
			return d.ours == ours && slices.Contains(d.theirs, theirs) && d.applies(object)
		})
		require.GreaterOrEqual(t, i, 0, "Of says %s, and kstatus %s (%s) of %v", ours, theirs, result.Message, u.Object)
		used[i]++
	}

	t.Logf("of %d cases, these agree: %v", cases, agreed)
	for _, state := range stateOf {
		assert.Greater(t, agreed[state], cases/100, state)
	}
	for i, d := range differences {
		t.Logf("%5d %s", used[i], d.why)
		assert.Positive(t, used[i], d.why)
	}
}
