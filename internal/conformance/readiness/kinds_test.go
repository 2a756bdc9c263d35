package readiness

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/steady/steady/condition/health"
)

// Database is a custom kind.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		ObservedGeneration int64              `json:"observedGeneration,omitempty"`
		Conditions         []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

func (d *Database) DeepCopyObject() runtime.Object {
	clone := *d
	clone.ObjectMeta, clone.Status.Conditions = *d.DeepCopy(), slices.Clone(d.Status.Conditions)
	return &clone
}

var scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, apiregistrationv1.AddToScheme, gatewayv1.Install)
	utilruntime.Must(builder.AddToScheme(s))
	s.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, &Database{})
	return s
}()

func toUnstructured(t *testing.T, typed client.Object) *unstructured.Unstructured {
	t.Helper()
	kind, err := apiutil.GVKForObject(typed, scheme)
	require.NoError(t, err)
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	require.NoError(t, err)
	u := &unstructured.Unstructured{Object: tree}
	u.SetGroupVersionKind(kind)
	return u
}

// verdictOf judges an object that has no TypeMeta, and checks that its unstructured form gets the same verdict.
func verdictOf(t *testing.T, typed client.Object, probes ...health.Probe) health.Verdict {
	t.Helper()
	require.Empty(t, typed.GetObjectKind().GroupVersionKind())
	v, err := health.Of(typed, probes...)
	require.NoError(t, err)
	twin, err := health.Of(toUnstructured(t, typed), probes...)
	require.NoError(t, err)
	require.Equal(t, v, twin, "%T", typed)
	return v
}

func TestEveryKindIsKnownByItsGoType(t *testing.T) {
	tried := 0
	for kind := range scheme.AllKnownTypes() {
		object, err := scheme.New(kind)
		require.NoError(t, err)
		typed, ok := object.(client.Object)
		if !ok || kind.Group == "extensions" || kind.Group == "example.com" { // no server since 1.22 has the first
			continue
		}
		tried++
		assert.NotEqual(t, health.Unknown, verdictOf(t, typed).State, "%v is taken for a custom kind", kind)

		own := health.Probe{Group: kind.Group, Kind: kind.Kind, Ready: "Own"}
		foreign := health.Probe{Group: "example.com", Kind: kind.Kind, Ready: "Foreign"}
		assert.Contains(t, verdictOf(t, typed, foreign, own).Message, "Own", kind)
	}
	assert.Greater(t, tried, 100)
}

func TestMetadataAloneIsRefused(t *testing.T) {
	_, err := health.Of(&metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}})
	assert.ErrorContains(t, err, "read the whole object")
}
