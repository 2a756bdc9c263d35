package health

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// A kind is a group and a kind's name.
type kind struct{ group, name string }

// unknownGroup is the group of a custom Go type without TypeMeta. No real group is spelled like it.
const unknownGroup = "?"

// kind reads apiVersion and kind. Clients leave them empty in typed objects, so the Go type comes next.
func (o *object) kind() (kind, error) {
	apiVersion, name := o.get("apiVersion").text(), o.get("kind").text()
	var pkg, goName string
	if t := o.value.Type(); t.IsStruct() && t.Field("metadata") != nil {
		pkg, goName = t.Name()
	}

	var k kind
	switch {
	case o.absent():
		return k, errors.New("the object is nil")
	case goName == "PartialObjectMetadata":
		return k, errors.New("metadata alone does not tell: read the whole object")
	case apiVersion != "" && name != "":
		k.name = name
		if group, _, hasGroup := strings.Cut(apiVersion, "/"); hasGroup {
			k.group = group
		}
	case goName != "":
		k = kind{groupOf(pkg), goName}
	case o.err() != nil:
		return k, o.err()
	default:
		return k, errors.New("not a Kubernetes object: it has no apiVersion and kind, and no Go type with metadata")
	}
	if builtIn[k.group] && strings.HasSuffix(k.name, "List") {
		return k, fmt.Errorf("a %.80s has no health: judge each of its items", k.name)
	}
	return k, nil
}

// groupOf returns the group of the types in a Go package, such as "apps" for k8s.io/api/apps/v1.
func groupOf(pkg string) string {
	parent := path.Dir(pkg)
	if group, ok := builtInGroups[path.Base(parent)]; ok && strings.HasPrefix(pkg, "k8s.io/") {
		return group
	}
	if group, ok := customGroups[parent]; ok {
		return group
	}
	return unknownGroup
}

// customGroups are the groups of custom kinds in the table, by the folder that holds their Go packages.
var customGroups = map[string]string{
	"github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring": monitoringGroup,
	"github.com/traefik/traefik/v3/pkg/provider/kubernetes/crd/traefikio":    "traefik.io",
	"istio.io/client-go/pkg/apis/extensions":                                 "extensions.istio.io",
	"istio.io/client-go/pkg/apis/networking":                                 "networking.istio.io",
	"istio.io/client-go/pkg/apis/security":                                   "security.istio.io",
	"istio.io/client-go/pkg/apis/telemetry":                                  "telemetry.istio.io",
	"sigs.k8s.io/gateway-api/apis":                                           gatewayGroup,
	"sigs.k8s.io/gateway-api/apisx":                                          gatewayExperiments,
}

// builtInGroups are the groups of kube-apiserver, by the folder of their Go packages. A suffix would not tell them
// apart from custom ones, such as snapshot.storage.k8s.io.
var builtInGroups = map[string]string{
	"admissionregistration": "admissionregistration.k8s.io",
	"apiextensions":         "apiextensions.k8s.io",
	"apiregistration":       "apiregistration.k8s.io",
	"apiserverinternal":     "internal.apiserver.k8s.io",
	"apps":                  "apps",
	"authentication":        "authentication.k8s.io",
	"authorization":         "authorization.k8s.io",
	"autoscaling":           "autoscaling",
	"batch":                 "batch",
	"certificates":          "certificates.k8s.io",
	"coordination":          "coordination.k8s.io",
	"core":                  "",
	"discovery":             "discovery.k8s.io",
	"events":                "events.k8s.io",
	"flowcontrol":           "flowcontrol.apiserver.k8s.io",
	"lifecycle":             "lifecycle.k8s.io",
	"networking":            "networking.k8s.io",
	"node":                  "node.k8s.io",
	"policy":                "policy",
	"rbac":                  "rbac.authorization.k8s.io",
	"resource":              "resource.k8s.io",
	"scheduling":            "scheduling.k8s.io",
	"storage":               "storage.k8s.io",
	"storagemigration":      "storagemigration.k8s.io",
}

var builtIn = func() map[string]bool {
	groups := map[string]bool{}
	for _, group := range builtInGroups {
		groups[group] = true
	}
	return groups
}()
