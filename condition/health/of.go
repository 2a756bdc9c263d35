package health

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
)

// maxMessage bounds a message in bytes, since most quote what another controller wrote.
const maxMessage = 512

// Of judges an object: a typed one, with or without its TypeMeta, an unstructured one, or decoded JSON.
//
// An object that is being deleted is Terminating, and one whose status describes another generation is Progressing.
// The rest depends on its kind:
//
//	Deployment, ReplicaSet   all replicas are updated and available, and no old one is left
//	StatefulSet, DaemonSet   all pods are available, and updated as far as the strategy asks
//	Job                      it is complete
//	Pod                      it is ready, or has succeeded
//	Service, Ingress         a load balancer has an address
//	PersistentVolumeClaim    it is bound
//	CRD, APIService          it is established, or available
//	Gateway API              it is accepted, and programmed where that applies, by each parent
//	other built-in kinds     it exists
//	custom kinds             its condition Ready is True, and neither Stalled nor Reconciling is
//
// The first of the probes that names the kind takes the place of this table.
//
// The error is for what is no object, and for a field of the wrong shape, which it names. The verdict is then Unknown,
// with the reason "Unreadable" and the cause as its message.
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
	name := o.describe(k)
	r, err := rowFor(k, probes)
	if err != nil {
		return Verdict{Object: name}, err
	}
	v := o.verdict(r)
	if v.Object = name; v.State == Ready && builtIn[k.group] {
		o.checkConditions()
	}
	return v, o.err()
}

// An object is the parts that every kind has.
type object struct {
	node
	metadata, spec, status node
	generation             int64 // 0 if it has none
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
	observed := o.status.get("observedGeneration").generation()
	switch {
	case o.metadata.get("deletionTimestamp").text() != "":
		return Verdict{State: Terminating, Reason: "Deleting", Message: "it is being deleted"}
	case o.outdates(observed), observed == 0 && r.statesGeneration:
		return unobserved
	}
	return r.judge(o)
}

// outdates reports whether something that states the generation observed describes another spec than o's.
func (o *object) outdates(observed int64) bool {
	return observed != 0 && o.generation != 0 && observed != o.generation
}

var unobserved = progressing("GenerationNotObserved", "its controller has not seen the latest spec")
