package children

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/printable"
)

// Ref names an object, in any version of its kind.
type Ref struct{ Group, Kind, Namespace, Name string }

// String returns a name such as "Deployment shop/web".
func (r Ref) String() string {
	name := printable.Name(r.Name)
	if r.Namespace != "" {
		name = printable.Name(r.Namespace) + "/" + name
	}
	return printable.Name(r.Kind) + " " + name
}

// Label returns the value of [OwnerLabel] on the children of the owner r.
func (r Ref) Label() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{r.Group, r.Kind, r.Namespace, r.Name}, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// IsClusterScoped reports whether a kind is built in and has no namespace. A step for such an object names none.
func IsClusterScoped(apiVersion, kind string) bool {
	t := kube.Current().Kind(apiVersion, kind)
	return t != nil && t.Resource.Cluster
}

func (r Ref) groupKind() groupKind { return groupKind{r.Group, r.Kind} }

// groupKind is a kind, in any version.
type groupKind struct{ group, kind string }

const rbacGroup = "rbac.authorization.k8s.io"

var (
	accountKind     = groupKind{"", "ServiceAccount"}
	configMapKind   = groupKind{"", "ConfigMap"}
	namespaceKind   = groupKind{"", "Namespace"}
	podKind         = groupKind{"", "Pod"}
	pvcKind         = groupKind{"", "PersistentVolumeClaim"}
	replicationKind = groupKind{"", "ReplicationController"}
	secretKind      = groupKind{"", "Secret"}
	serviceKind     = groupKind{"", "Service"}
	daemonSetKind   = groupKind{"apps", "DaemonSet"}
	deploymentKind  = groupKind{"apps", "Deployment"}
	replicaSetKind  = groupKind{"apps", "ReplicaSet"}
	statefulSetKind = groupKind{"apps", "StatefulSet"}
	cronJobKind     = groupKind{"batch", "CronJob"}
	jobKind         = groupKind{"batch", "Job"}
	crdKind         = groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
)

// String spells k as a [Policy] does.
func (k groupKind) String() string {
	if k.group == "" {
		return k.kind
	}
	return k.kind + "." + k.group
}

func (k groupKind) isSpelled(name string) bool {
	kind, group, _ := strings.Cut(name, ".")
	return k == groupKind{group, kind}
}

func (k groupKind) named(namespace, name string) Ref { return Ref{k.group, k.kind, namespace, name} }

// isData holds for the kinds whose content pods read.
func (k groupKind) isData() bool { return k == configMapKind || k == secretKind }

// rolls holds for the workloads that replace their pods when the pod template changes.
func (k groupKind) rolls() bool {
	return k == deploymentKind || k == statefulSetKind || k == daemonSetKind
}

func groupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}
