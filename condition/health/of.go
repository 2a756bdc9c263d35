package health

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
)

// maxMessage bounds a message in bytes, since most quote what another controller wrote.
const maxMessage = 512

// Of judges an object: a typed one, with or without its TypeMeta, an unstructured one, or decoded JSON.
//
// An object that is being deleted is Terminating, and one whose status describes another generation is Progressing.
// Otherwise it is Ready as follows:
//
//	Deployment               all replicas are updated and available, and no old one is left
//	ReplicaSet               all replicas are available; likewise a ReplicationController
//	StatefulSet, DaemonSet   all pods are available, and updated as far as the strategy asks
//	Job                      it is complete
//	Pod                      it is ready, or has succeeded
//	Service, Ingress         a load balancer has an address
//	PersistentVolumeClaim    it is bound
//	PersistentVolume         it is available or bound
//	VolumeAttachment         it is attached
//	Node, ServiceCIDR        its condition Ready is True
//	HorizontalPodAutoscaler  it can read its target's scale and its metrics, or the target has zero replicas
//	certificate requests     the certificate is issued
//	CRD, APIService          it is established, or available
//	StorageVersionMigration  it has succeeded
//	PodDisruptionBudget      its controller has not failed to count its pods
//	FlowSchema               its priority level exists
//	other built-in kinds     it exists
//	Gateway API              each parent has accepted it, it is programmed, and its references and listeners are valid
//	Prometheus operator      a kind that runs pods is Available and Reconciled
//	configuration            it exists, and nothing has rejected it: ServiceMonitor, Istio's kinds and the like
//
// Any other custom kind goes by the first of these that applies:
//
//   - It is Failed if a condition Stalled, Degraded, Failed, Failure, Error or Errored is True, Suspended if Paused or
//     Suspended is, and Progressing if Reconciling is. Such a word in status.phase or status.state counts too.
//   - If it has a condition Ready, that must be True, and so must Synced if it has one.
//   - If it has Succeeded or Valid, those must be True, and none of Accepted, Available, Healthy, Reconciled and Synced
//     may be False.
//   - It is Unknown, and needs a [Probe].
//
// A condition of a custom kind counts only if it states the object's generation, or none. Its status may be a boolean,
// and an observedGeneration that is a hash counts as none.
//
// Probes that name the kind take the place of all these rules.
//
// The error is for an invalid Probe, for what is no whole object, such as nil, a list or a PartialObjectMetadata, and
// for a field of the wrong shape, which it names. The verdict is then Unknown, with the reason "Unreadable" and the
// cause as its message.
func Of(object any, probes ...Probe) (Verdict, error) {
	v, err := judge(value.Of(object), probes)
	if err != nil {
		v = Verdict{Object: v.Object, State: Unknown, Reason: "Unreadable", Message: err.Error()}
		err = fmt.Errorf("health: %s: %w", cmp.Or(v.Object, fmt.Sprintf("%T", object)), err)
	}
	v.Reason, v.Message = printable.Name(v.Reason), printable.Line(strings.TrimSpace(v.Message), maxMessage)
	return v, err
}

func judge(root value.Value, probes []Probe) (Verdict, error) {
	o := open(root)
	k, err := o.kind()
	if err != nil {
		return Verdict{}, err
	}
	o.custom = !builtIn[k.group]
	name := o.describe(k)
	r, err := rowFor(k, probes)
	if err != nil {
		return Verdict{Object: name}, err
	}
	v := o.verdict(r)
	if v.Object = name; v.State == Ready && !o.custom {
		o.checkConditions()
	}
	return v, o.err()
}

// An object is the parts that every kind has.
type object struct {
	node
	metadata, spec, status node
	generation             int64 // 0 if it has none
	custom                 bool  // its kind is not built in, so its status may depart from the API conventions
}

func open(root value.Value) *object {
	o := &object{node: node{value: root, first: new(error)}}
	o.metadata, o.spec, o.status = o.get("metadata"), o.get("spec"), o.get("status")
	o.generation = o.metadata.get("generation").generation()
	return o
}

func (o *object) describe(k kind) string {
	name := o.metadata.get("name").text()
	if namespace := o.metadata.get("namespace").text(); namespace != "" {
		name = namespace + "/" + name
	}
	return printable.Line(strings.TrimSpace(k.name+" "+name), maxMessage)
}

func (o *object) verdict(r row) Verdict {
	observed := o.observedGeneration(o.status)
	switch {
	case o.metadata.get("deletionTimestamp").text() != "":
		return Verdict{State: Terminating, Reason: "Deleting", Message: "it is being deleted"}
	case o.outdates(observed), observed == 0 && r.statesGeneration:
		return unobserved
	}
	return r.judge(o)
}

// minHashLength tells a hash that happens to be all digits from a quoted generation.
const minHashLength = 8

// observedGeneration returns the generation that a status or a condition describes, or 0 if it states none. Some
// custom kinds put a hash of the spec there, which cannot be compared with anything.
func (o *object) observedGeneration(holder node) int64 {
	n := holder.get("observedGeneration")
	if o.custom && n.value.Kind() == value.String {
		i, err := strconv.ParseInt(n.text(), 10, 64)
		if err != nil || i > o.generation && len(n.text()) >= minHashLength {
			return 0
		}
	}
	return n.generation()
}

// outdates reports whether something that states the generation observed describes another spec than o's.
func (o *object) outdates(observed int64) bool {
	return observed != 0 && o.generation != 0 && observed != o.generation
}

var unobserved = progressing("GenerationNotObserved", "its controller has not seen the latest spec")
