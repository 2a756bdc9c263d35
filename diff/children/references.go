package children

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/value"
)

// This file has all that Steady knows about how one object refers to another.

// A link says where an object names another.
type link struct {
	holder string    // the path of the object that has the name; it goes through lists
	name   string    // the member with the name
	to     groupKind // if it is zero, the holder's kind and its apiGroup or apiVersion tell
}

// podTemplates says where each built-in kind has its pod template. A Pod is its own.
var podTemplates = map[groupKind][]string{
	podKind:             {},
	{"", "PodTemplate"}: {"template"},
	replicationKind:     usualTemplate,
	daemonSetKind:       usualTemplate,
	deploymentKind:      usualTemplate,
	replicaSetKind:      usualTemplate,
	statefulSetKind:     usualTemplate,
	jobKind:             usualTemplate,
	cronJobKind:         {"spec", "jobTemplate", "spec", "template"},
}

var usualTemplate = []string{"spec", "template"}

// podLinks are the links of a pod's spec.
var podLinks = []link{
	{"", "serviceAccountName", accountKind},
	{"", "serviceAccount", accountKind},
	{"", "priorityClassName", groupKind{"scheduling.k8s.io", "PriorityClass"}},
	{"", "runtimeClassName", groupKind{"node.k8s.io", "RuntimeClass"}},
	{"imagePullSecrets", "name", secretKind},
	{"resourceClaims", "resourceClaimName", groupKind{"resource.k8s.io", "ResourceClaim"}},
	{"resourceClaims", "resourceClaimTemplateName", groupKind{"resource.k8s.io", "ResourceClaimTemplate"}},
	{"volumes.configMap", "name", configMapKind},
	{"volumes.secret", "secretName", secretKind},
	{"volumes.persistentVolumeClaim", "claimName", pvcKind},
	{"volumes.projected.sources.configMap", "name", configMapKind},
	{"volumes.projected.sources.secret", "name", secretKind},
	{"volumes.csi.nodePublishSecretRef", "name", secretKind},
	{"volumes.azureFile", "secretName", secretKind},
	{"volumes.cephfs.secretRef", "name", secretKind},
	{"volumes.cinder.secretRef", "name", secretKind},
	{"volumes.flexVolume.secretRef", "name", secretKind},
	{"volumes.iscsi.secretRef", "name", secretKind},
	{"volumes.rbd.secretRef", "name", secretKind},
	{"volumes.scaleIO.secretRef", "name", secretKind},
	{"volumes.storageos.secretRef", "name", secretKind},
}

var containerLists = []string{"containers", "initContainers", "ephemeralContainers"}

// containerLinks are the links of each container.
var containerLinks = []link{
	{"env.valueFrom.configMapKeyRef", "name", configMapKind},
	{"env.valueFrom.secretKeyRef", "name", secretKind},
	{"envFrom.configMapRef", "name", configMapKind},
	{"envFrom.secretRef", "name", secretKind},
}

// usageLinks lead to what a kind without pods cannot work without.
var usageLinks = map[groupKind][]link{
	accountKind:                      {{"imagePullSecrets", "name", secretKind}},
	{"networking.k8s.io", "Ingress"}: {{"spec.tls", "secretName", secretKind}},
}

// bindingLinks lead from a binding to its role and its subjects.
var bindingLinks = map[groupKind][]link{
	{rbacGroup, "RoleBinding"}:        {{holder: "roleRef", name: "name"}, {holder: "subjects", name: "name"}},
	{rbacGroup, "ClusterRoleBinding"}: {{holder: "roleRef", name: "name"}, {holder: "subjects", name: "name"}},
}

// serviceLinks lead to Services.
var serviceLinks = map[groupKind][]link{
	statefulSetKind: {{"spec", "serviceName", serviceKind}},
	{"networking.k8s.io", "Ingress"}: {
		{"spec.defaultBackend.service", "name", serviceKind}, {"spec.rules.http.paths.backend.service", "name", serviceKind},
	},
}

// scaleLinks lead from an autoscaler to its workload.
var scaleLinks = map[groupKind][]link{
	{"autoscaling", "HorizontalPodAutoscaler"}: {{holder: "spec.scaleTargetRef", name: "name"}},
	{"keda.sh", "ScaledObject"}:                {{holder: "spec.scaleTargetRef", name: "name"}},
}

// impliedKinds gives the group of a kind that a link names without one. KEDA's default kind is Deployment.
var impliedKinds = map[string]groupKind{
	"": deploymentKind, "Deployment": deploymentKind, "StatefulSet": statefulSetKind, "ReplicaSet": replicaSetKind,
	"Role": {rbacGroup, "Role"}, "ClusterRole": {rbacGroup, "ClusterRole"},
}

var clusterScopedTargets = []string{"ClusterRole", "PriorityClass", "RuntimeClass"}

// A reference is one object's mention of another.
type reference struct {
	Ref
	optional bool // a pod starts without it
}

// follow returns the references that links find in x, which is o or a part of it.
func (o *object) follow(x value.Value, links []link) (found []reference) {
	for _, l := range links {
		visit(x, strings.FieldsFunc(l.holder, func(r rune) bool { return r == '.' }), func(holder value.Value) {
			if name := holder.Get(l.name).Text(); name != "" {
				found = append(found, reference{o.target(l, holder, name), holder.Get("optional").Bool()})
			}
		})
	}
	return found
}

func (o *object) target(l link, holder value.Value, name string) Ref {
	to := l.to
	if to == (groupKind{}) {
		to = groupKind{cmp.Or(holder.Get("apiGroup").Text(), groupOf(holder.Get("apiVersion").Text())), holder.Get("kind").Text()}
		if implied, ok := impliedKinds[to.kind]; ok && to.group == "" {
			to = implied
		}
	}
	if slices.Contains(clusterScopedTargets, to.kind) {
		return to.named("", name)
	}
	return to.named(cmp.Or(holder.Get("namespace").Text(), o.Namespace), name)
}

// templatePath says where o has a pod template. A custom resource counts if it has containers in the usual place.
func (o *object) templatePath() (names []string, ok bool) {
	if names, ok = podTemplates[o.groupKind()]; ok || o.builtIn() != nil {
		return names, ok
	}
	return usualTemplate, o.whole.Get("spec", "template", "spec", "containers").Kind() == value.List
}

// template returns o's pod template, or null.
func (o *object) template() value.Value {
	if names, ok := o.templatePath(); ok {
		return o.whole.Get(names...)
	}
	return value.Value{}
}

func (o *object) hasTemplate() bool {
	_, ok := o.templatePath()
	return ok
}

// podReferences returns what o's pod template names.
func (o *object) podReferences() []reference {
	spec := o.template().Get("spec").Resolve()
	if spec.Kind() == value.Null {
		return nil
	}
	found := o.follow(spec, podLinks)
	if !slices.ContainsFunc(found, func(r reference) bool { return r.groupKind() == accountKind }) {
		found = append(found, reference{Ref: accountKind.named(o.Namespace, "default")})
	}
	for _, list := range containerLists {
		found = append(found, o.follow(spec.Get(list), containerLinks)...)
	}
	return found
}

// references returns what the links of o's kind in a table lead to.
func (o *object) references(table map[groupKind][]link) []reference {
	return o.follow(o.whole, table[o.groupKind()])
}

// makesPVC reports whether o is a StatefulSet whose volumeClaimTemplates give one of its pods this PVC.
func (o *object) makesPVC(pvc Ref) (found bool) {
	if o.groupKind() != statefulSetKind || pvc.groupKind() != pvcKind || pvc.Namespace != o.Namespace {
		return false
	}
	visit(o.whole, []string{"spec", "volumeClaimTemplates", "metadata", "name"}, func(template value.Value) {
		ordinal, ok := strings.CutPrefix(pvc.Name, template.Text()+"-"+o.Name+"-")
		_, err := strconv.ParseUint(ordinal, 10, 31)
		found = found || ok && err == nil
	})
	return found
}

// hostPorts returns the ports of a node that o's pods take, such as "80/TCP".
func (o *object) hostPorts() (ports []string) {
	spec := o.template().Get("spec")
	for _, list := range containerLists {
		visit(spec, []string{list, "ports"}, func(port value.Value) {
			n := number(port, "hostPort")
			if n == 0 && spec.Get("hostNetwork").Bool() {
				n = number(port, "containerPort")
			}
			if n != 0 {
				ports = append(ports, strconv.FormatInt(n, 10)+"/"+cmp.Or(port.Get("protocol").Text(), "TCP"))
			}
		})
	}
	return ports
}

// selectsPodsOf reports whether o is a Service for the pods of a workload.
func (o *object) selectsPodsOf(workload *object) bool {
	selector, labels := o.whole.Get("spec", "selector").Members(nil), workload.template().Get("metadata", "labels")
	return o.groupKind() == serviceKind && o.Namespace == workload.Namespace && len(selector) > 0 &&
		!slices.ContainsFunc(selector, func(m value.Member) bool { return !value.Same(m.Value, labels.Get(m.Name)) })
}

// isContainer holds for the kinds that take other objects with them when they are deleted.
func (o *object) isContainer() bool {
	return o.groupKind() == namespaceKind || o.groupKind() == crdKind
}

// contains reports whether o is the Namespace or the CRD of another object.
func (o *object) contains(other Ref) bool {
	switch o.groupKind() {
	case namespaceKind:
		return other.Namespace == o.Name
	case crdKind:
		return other.groupKind() == groupKind{o.whole.Get("spec", "group").Text(), o.whole.Get("spec", "names", "kind").Text()}
	}
	return false
}
