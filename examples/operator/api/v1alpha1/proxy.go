package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

// Proxy runs nginx on each of some nodes, in front of some pods.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Proxy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ProxySpec `json:"spec"`

	// The default tells kstatus that a new Proxy has not been looked at yet.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status ProxyStatus `json:"status,omitzero"`
}

// ProxySpec is what a Proxy should be.
type ProxySpec struct {
	// Pool names the Service, ConfigMap and Deployments. Of the Proxies in a namespace that name one pool,
	// one runs it and the others stand by.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	// +optional
	Pool string `json:"pool,omitempty"`

	// Image is the nginx image. A new one reaches the nodes as Rollout says.
	// +kubebuilder:validation:MinLength=1
	Image string `json:"image"`

	// Nodes picks the nodes that run the proxy.
	Nodes selector.Spec `json:"nodes"`

	// Backends picks the pods in this namespace that get the requests. The pods of a Proxy are never among them.
	Backends selector.Spec `json:"backends"`

	// BackendPort is the port on which they listen.
	// +kubebuilder:default=80
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	BackendPort int32 `json:"backendPort,omitempty"`

	// ServiceAnnotations are put on the Service.
	// +optional
	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`

	// Rollout says how an image spreads over the nodes.
	// +optional
	Rollout rollout.Strategy `json:"rollout,omitzero"`

	// Approved maps the name of a manual partition to the image that it may start.
	// +optional
	Approved map[string]string `json:"approved,omitempty"`
}

// ProxyStatus is what a Proxy is.
type ProxyStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Accepted, RolledOut, Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Partitions show the progress of the rollout.
	// +listType=atomic
	// +optional
	Partitions []rollout.PartitionStatus `json:"partitions,omitempty"`

	// Passed maps the name of a partition to the image that it has proved.
	// +optional
	Passed map[string]string `json:"passed,omitempty"`
}

// ProxyList is a list of Proxies.
//
// +kubebuilder:object:root=true
type ProxyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Proxy `json:"items"`
}
