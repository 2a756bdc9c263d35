package generate

import (
	_ "embed" // for widget.yaml

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/steady/steady/internal/conformance/apiserver"
)

var widgetVersion = schema.GroupVersion{Group: "example.com", Version: "v1"}

//go:embed widget.yaml
var widgetYAML []byte

// WidgetCRD returns the definition of [Widget].
func WidgetCRD() apiserver.Object { return mustDecode[object](widgetYAML) }

// Widget is a custom resource with a field for each thing that a CRD can say.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   *widgetSpec   `json:"spec,omitempty"`
	Status *widgetStatus `json:"status,omitempty"`
}

type widgetSpec struct {
	Class     *string                `json:"class,omitempty"`
	Mode      *string                `json:"mode,omitempty"`
	Replicas  *int32                 `json:"replicas,omitempty"`
	Paused    *bool                  `json:"paused,omitempty"`
	Enabled   bool                   `json:"enabled,omitempty"`
	Priority  int32                  `json:"priority,omitempty"`
	Ratio     *float64               `json:"ratio,omitempty"`
	Note      *string                `json:"note,omitempty"`
	Surge     *intstr.IntOrString    `json:"surge,omitempty"`
	Memory    *resource.Quantity     `json:"memory,omitempty"`
	Timeout   *metav1.Duration       `json:"timeout,omitempty"`
	NotBefore *metav1.Time           `json:"notBefore,omitempty"`
	Key       []byte                 `json:"key,omitzero"`
	Zones     []string               `json:"zones,omitzero"`
	Filters   []string               `json:"filters,omitzero"`
	Methods   []string               `json:"methods,omitzero"`
	Listeners []widgetListener       `json:"listeners,omitzero"`
	Stages    []widgetListener       `json:"stages,omitzero"`
	Retry     *widgetRetry           `json:"retry,omitempty"`
	Fallback  *widgetRetry           `json:"fallback,omitempty"`
	Whole     *widgetRetry           `json:"whole,omitempty"`
	Sealed    *widgetRetry           `json:"sealed,omitempty"`
	Routes    map[string]widgetRetry `json:"routes,omitzero"`
	Tags      map[string]string      `json:"tags,omitzero"`
	Match     map[string]string      `json:"match,omitzero"`
	Groups    map[string][]string    `json:"groups,omitzero"`
	Selector  *metav1.LabelSelector  `json:"selector,omitempty"`
	Config    *runtime.RawExtension  `json:"config,omitempty"`
}

type widgetListener struct {
	Port     int32        `json:"port"`
	Protocol *string      `json:"protocol,omitempty"`
	Class    *string      `json:"class,omitempty"`
	Hosts    []string     `json:"hosts,omitzero"`
	Retry    *widgetRetry `json:"retry,omitempty"`
}

type widgetRetry struct {
	Attempts *int32   `json:"attempts,omitempty"`
	Jitter   *bool    `json:"jitter,omitempty"`
	Reasons  []string `json:"reasons,omitzero"`
}

type widgetStatus struct {
	Phase string `json:"phase,omitempty"`
}
