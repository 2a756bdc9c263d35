package bench

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"

	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// The busy Deployment has the additions of four other managers, as one in a running cluster does.
func BenchmarkBusy(b *testing.B) {
	desired, configuration := load[appsv1.Deployment](b, "desired"), load[appsv1ac.DeploymentApplyConfiguration](b, "desired")
	live, twin := load[appsv1.Deployment](b, "busy"), load[appsv1.Deployment](b, "busy")
	rules := normalize.MustCompile(
		normalize.Ignore("spec.replicas"),
		normalize.Ignore(`spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]`),
		normalize.Secret("**.env[name=*PASSWORD*].value"))

	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(live, twin) })
	measure(b, "DriftApply", drifts(0, desired, live, apply))
	measure(b, "DriftUpdate", drifts(0, desired, live, update))
	measure(b, "DriftWithRules", drifts(0, configuration, live, apply, rules))

	decoded, decodedTwin := load[unstructured.Unstructured](b, "busy"), load[unstructured.Unstructured](b, "busy")
	measure(b, "DeepEqualUnstructured", func() bool { return reflect.DeepEqual(decoded, decodedTwin) })
	measure(b, "DriftUnstructured", drifts(0, desired, decoded, apply))
}

// A custom resource with the busy Deployment's spec, which its CRD describes in full.
func BenchmarkCustom(b *testing.B) {
	custom := func(name string) *unstructured.Unstructured {
		o := load[unstructured.Unstructured](b, name)
		o.SetAPIVersion("example.com/v1")
		o.SetKind("Workload")
		entries := o.GetManagedFields()
		for i := range entries {
			entries[i].APIVersion = "example.com/v1"
		}
		o.SetManagedFields(entries)
		return o
	}
	desired, live, twin := custom("desired"), custom("busy"), custom("busy")
	root := map[string]any{"type": "object", "properties": map[string]any{"spec": describe("spec", live.Object["spec"], nil)}}
	crd := normalize.CRD(map[string]any{"spec": map[string]any{
		"group": "example.com", "names": map[string]any{"kind": "Workload"},
		"versions": []any{map[string]any{"name": "v1", "subresources": map[string]any{"status": map[string]any{}}, "schema": map[string]any{"openAPIV3Schema": root}}},
	}})

	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(live, twin) })
	measure(b, "DriftApply", drifts(0, desired, live, apply, crd))
}

// defaulted names the fields that the server has filled in.
var defaulted = strings.Fields(`apiVersion defaultMode dnsPolicy failureThreshold imagePullPolicy periodSeconds progressDeadlineSeconds
	protocol restartPolicy revisionHistoryLimit schedulerName scheme serviceAccount strategy successThreshold
	terminationGracePeriodSeconds terminationMessagePath terminationMessagePolicy timeoutSeconds`)

// describe adds to a schema what a sample value shows.
func describe(name string, sample any, schema map[string]any) map[string]any {
	if schema == nil {
		schema = map[string]any{}
	}
	below := func(in map[string]any, key string) map[string]any {
		found, _ := in[key].(map[string]any)
		return found
	}
	switch sample := sample.(type) {
	case map[string]any:
		properties := describe("", nil, below(schema, "properties"))
		for field, x := range sample {
			properties[field] = describe(field, x, below(properties, field))
		}
		schema["type"], schema["properties"] = "object", properties
	case []any:
		schema["type"] = "array"
		for _, item := range sample {
			schema["items"] = describe("", item, below(schema, "items"))
		}
		if key := map[string]string{"containers": "name", "env": "name", "volumes": "name", "volumeMounts": "mountPath", "ports": "containerPort"}[name]; key != "" {
			schema["x-kubernetes-list-type"], schema["x-kubernetes-list-map-keys"] = "map", []any{key}
		}
	}
	if slices.Contains(defaulted, name) {
		schema["default"] = sample
	}
	return schema
}

func BenchmarkIdenticalText(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "upstream u%d { server 10.0.0.1:%d; }\n", i, 1+i%65535)
	}
	desired := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "nginx"}, Data: map[string]string{"conf": text.String()}}
	data, err := json.Marshal(desired)
	require.NoError(b, err)
	live := new(corev1.ConfigMap) // with bytes of its own, as a cache has
	require.NoError(b, json.Unmarshal(data, live))
	live.ManagedFields = []metav1.ManagedFieldsEntry{{
		Manager: "bench", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: metav1.NewFieldsV1(`{"f:data":{"f:conf":{}}}`),
	}}

	measure(b, "NoRule", drifts(0, desired, live, apply))
	measure(b, "TextRule", drifts(0, desired, live, apply, normalize.Text("data.conf", config.Nginx)))
}
