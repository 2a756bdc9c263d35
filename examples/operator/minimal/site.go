// +groupName=steady.example.com
// +versionName=v1
// +kubebuilder:object:generate=true

package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
)

//go:generate go tool controller-gen object crd paths=. output:crd:dir=.

// Site is a web server that answers each request with a greeting.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec SiteSpec `json:"spec"`

	// The default tells kstatus that a new Site has not been looked at yet.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status SiteStatus `json:"status,omitzero"`
}

// SiteSpec is what a Site should be.
type SiteSpec struct {
	Image string `json:"image"` // of nginx

	// +kubebuilder:validation:Pattern=`^[\w ,.!?]*$`
	Greeting string `json:"greeting"`
}

// SiteStatus has what a kubesync.Controller keeps.
type SiteStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// SiteList is a list of Sites.
//
// +kubebuilder:object:root=true
type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Site `json:"items"`
}

func scheme() *runtime.Scheme {
	s, version := runtime.NewScheme(), schema.GroupVersion{Group: "steady.example.com", Version: "v1"}
	utilruntime.Must(clientgoscheme.AddToScheme(s))
	s.AddKnownTypes(version, &Site{}, &SiteList{})
	metav1.AddToGroupVersion(s, version)
	return s
}
