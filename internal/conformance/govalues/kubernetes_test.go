package govalues

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

type object = map[string]any

// recorder is a test that only keeps its failures.
type recorder struct{ said string }

func (r *recorder) Errorf(format string, args ...any) { r.said += fmt.Sprintf(format, args...) }

func service() *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "http", Port: 80}, {Name: "https", Port: 443}}},
	}
}

func secret(password string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Data: map[string][]byte{"password": []byte(password)}}
}

func deployment(t *testing.T, name string) *appsv1.Deployment {
	t.Helper()
	data, err := os.ReadFile("../bench/testdata/" + name + ".json")
	require.NoError(t, err)
	var d appsv1.Deployment
	require.NoError(t, json.Unmarshal(data, &d))
	return &d
}

func decoded(t *testing.T, x any) (tree any) {
	t.Helper()
	data, err := json.Marshal(x)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &tree))
	return tree
}

func TestBuiltInKindsKeepTheirRulesUnderGoFields(t *testing.T) {
	type state struct {
		service *corev1.Service
		limit   resource.Quantity
		seen    metav1.Time
		raw     runtime.RawExtension
	}
	now := time.Unix(1e9, 0)
	defaulted := service()
	defaulted.UID, defaulted.Spec.Type = "1", corev1.ServiceTypeClusterIP
	defaulted.Spec.Ports = []corev1.ServicePort{{Name: "https", Port: 443, TargetPort: intstr.FromInt32(443)}, {Name: "http", Port: 80, Protocol: "TCP"}}
	a := state{service(), resource.MustParse("1Gi"), metav1.NewTime(now), runtime.RawExtension{Raw: []byte(`{"a":1,"b":2}`)}}
	b := state{defaulted, resource.MustParse("1073741824"), metav1.NewTime(now.UTC()), runtime.RawExtension{Raw: []byte(`{"b":2,"a":1}`)}}
	difftest.Equal(t, a, b)

	b.seen.Time = now.Add(time.Millisecond)
	var r recorder
	assert.False(t, difftest.Equal(&r, a, b))
	assert.Contains(t, r.said, `seen: "2001-09-09T01:46:40Z" → "2001-09-09T01:46:40.001Z"`)

	desired, live := deployment(t, "desired"), deployment(t, "live")
	difftest.Equal(t, live, &unstructured.Unstructured{Object: decoded(t, live).(object)}, normalize.GoFields())
	asJSON, err := diff.Diff(desired, live)
	require.NoError(t, err)
	byFields, err := diff.Diff(desired, live, normalize.GoFields())
	require.NoError(t, err)
	assert.NotEmpty(t, asJSON.Changes)
	assert.Equal(t, asJSON.Changes, byFields.Changes)
	normal, err := normalize.Normalize(live, normalize.GoFields())
	require.NoError(t, err)
	difftest.Equal(t, live, normal)

	difftest.Contains(t, desired, live)
	difftest.Contains(t, decoded(t, desired), live)
	desired.Spec.Template.Spec.Containers[1].Image = "other"
	assert.False(t, difftest.Contains(&r, desired, live))
	assert.Contains(t, r.said, `].image: "other" → `)
}

func TestATypedObjectAndItsOwnJSON(t *testing.T) {
	for path, typed := range map[string]any{".": service(), "[0]": []runtime.Object{service()}} {
		report, err := diff.Diff(typed, decoded(t, typed))
		require.NoError(t, err)
		require.Len(t, report.Notes, 1)
		assert.Equal(t, path, report.Notes[0].Path)
		assert.Contains(t, report.Notes[0].Text, "is a Service, but the other has no kind")

		data, err := json.Marshal(typed)
		require.NoError(t, err)
		file := filepath.Join(t.TempDir(), "service.json")
		require.NoError(t, os.WriteFile(file, data, 0o600))
		difftest.Golden(t, file, typed)
	}
}

func TestGoldenOfSeveralKinds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "children.yaml")
	t.Setenv("STEADY_UPDATE", "1")
	difftest.Golden(t, path, []runtime.Object{service(), secret("hunter2"), deployment(t, "live")})
	t.Setenv("STEADY_UPDATE", "")
	difftest.Golden(t, path, []runtime.Object{deployment(t, "live"), service(), secret("hunter2")}, normalize.AnyOrder())

	var r recorder
	assert.False(t, difftest.Golden(&r, path, []runtime.Object{service(), deployment(t, "live")}))
	assert.Contains(t, r.said, "[1]: removed")
	assert.NotContains(t, r.said, "aHVudGVy")
}

func TestATypedSecretIsMaskedWhereverItIsHeld(t *testing.T) {
	type bundle struct {
		Objects []runtime.Object       `json:"objects,omitempty"`
		Raw     []runtime.RawExtension `json:"raw,omitempty"`
	}
	list := func(s *corev1.Secret) *corev1.SecretList { return &corev1.SecretList{Items: []corev1.Secret{*s}} }
	for name, hold := range map[string]func(*corev1.Secret) any{
		"a list":            func(s *corev1.Secret) any { return bundle{Objects: []runtime.Object{s}} },
		"a map":             func(s *corev1.Secret) any { return object{"s": s} },
		"a RawExtension":    func(s *corev1.Secret) any { return bundle{Raw: []runtime.RawExtension{{Object: s}}} },
		"a list within one": func(s *corev1.Secret) any { return object{"s": runtime.RawExtension{Object: list(s)}} },
	} {
		a := hold(secret("hunter2"))
		for _, other := range []any{bundle{}, object{}, hold(secret("hunter3"))} {
			added, errAdded := diff.Drift(a, other, diff.Writer{})
			removed, errRemoved := diff.Drift(other, a, diff.Writer{})
			changed, errChanged := diff.Diff(other, a)
			byFields, errFields := diff.Diff(other, a, normalize.GoFields())
			said := fmt.Sprintf("%#v", []any{added, removed, changed, byFields, errAdded, errRemoved, errChanged, errFields})
			assert.Contains(t, fmt.Sprint(added.Changes), "***", name)
			assert.NotContains(t, said, "aHVudGVy", name)
		}
	}
}

func TestOptionOnRawExtensions(t *testing.T) {
	raw := func(text string) runtime.RawExtension { return runtime.RawExtension{Raw: []byte(text)} }
	assert.True(t, cmp.Equal(raw(`{"a":1,"b":2}`), raw(`{"b":2,"a":1}`), difftest.Option()))
	assert.False(t, cmp.Equal(raw(`{"a":1}`), raw(`{"a":2}`), difftest.Option()))
}

func message(t *testing.T, port int) *structpb.Struct {
	t.Helper()
	s, err := structpb.NewStruct(object{"host": "a", "ports": []any{port}})
	require.NoError(t, err)
	return s
}

func TestProtobufUnderGoFields(t *testing.T) {
	used := message(t, 80)
	_, err := proto.Marshal(used) // which fills in its state and its size
	require.NoError(t, err)
	difftest.Equal(t, message(t, 80), used, normalize.GoFields())

	report, err := diff.Diff(used, message(t, 81), normalize.GoFields())
	require.NoError(t, err)
	assert.Equal(t, "fields.ports.Kind.ListValue.values[0].Kind.NumberValue: 80 → 81", report.String())

	normal, err := normalize.Normalize(used, normalize.GoFields())
	require.NoError(t, err)
	assert.True(t, proto.Equal(used, normal))
}

// This shows its worth under the race detector: a message writes to itself when it is first marshaled.
func TestAProtobufMessageMayBeShared(t *testing.T) {
	for range 20 {
		shared, twin := message(t, 80), message(t, 80)
		var wg sync.WaitGroup
		for _, use := range []func() error{
			func() error { return second(diff.Equal(shared, twin)) },
			func() error { return second(diff.Equal(shared, twin, normalize.GoFields())) },
			func() error { return second(diff.Diff(shared, object{})) },
			func() error { return second(normalize.Hash(shared)) },
			func() error { return second(normalize.Normalize(shared)) },
		} {
			wg.Go(func() { assert.NoError(t, use()) })
		}
		wg.Wait()
	}
}

func second[T any](_ T, err error) error { return err }

func TestEqualReadsAKubernetesObjectAsItsJSON(t *testing.T) {
	type widget struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata"`
		Groups            map[string][]string `json:"groups"`
		Cache             string              `json:"-"`
	}
	meta := metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}
	a, b := &widget{TypeMeta: meta, Cache: "a", Groups: map[string][]string{"a": {}}}, &widget{TypeMeta: meta, Cache: "b"}
	live := deployment(t, "live")
	loose := &unstructured.Unstructured{Object: decoded(t, live).(object)}
	for _, rule := range []normalize.Rule{{}, normalize.Literal(), normalize.AnyOrder()} {
		for _, pair := range [][2]any{{a, b}, {[]any{a, live}, []any{b, loose}}, {[]*appsv1.Deployment{live}, []runtime.Object{loose}}} {
			report, err := diff.Diff(pair[0], pair[1], rule)
			require.NoError(t, err)
			assert.Empty(t, report.Changes)
		}
	}
	difftest.Equal(t, []runtime.Object{live}, []runtime.Object{loose})
	difftest.Equal(t, []any{&widget{TypeMeta: meta}}, []any{decoded(t, &widget{TypeMeta: meta})})
	assert.False(t, difftest.Equal(new(recorder), a, b), "an assertion reads its fields")
}

func TestLiteralMakesTheServersRecordsCount(t *testing.T) {
	for _, change := range []func(*corev1.Service){
		func(s *corev1.Service) { s.UID = "1" },
		func(s *corev1.Service) { s.Generation = 2 },
		func(s *corev1.Service) { s.ResourceVersion = "3" },
		func(s *corev1.Service) { s.CreationTimestamp = metav1.Unix(1, 0) },
		func(s *corev1.Service) { s.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "a"}} },
		func(s *corev1.Service) { s.Spec.Type = corev1.ServiceTypeClusterIP },
		func(s *corev1.Service) { slices.Reverse(s.Spec.Ports) },
	} {
		changed := service()
		change(changed)
		difftest.Equal(t, service(), changed)
		assert.False(t, difftest.Equal(new(recorder), service(), changed, normalize.Literal()))
	}
}

func TestByLeavesOutEveryTime(t *testing.T) {
	noTimes := normalize.By(func(metav1.Time) any { return nil })
	pod := func(seconds int64, phase corev1.PodPhase) *corev1.Pod {
		at := metav1.Unix(seconds, 0)
		return &corev1.Pod{Status: corev1.PodStatus{Phase: phase, StartTime: &at, Conditions: []corev1.PodCondition{{Type: "Ready", LastTransitionTime: at}}}}
	}
	equal, err := diff.Equal(pod(1, "Running"), pod(2, "Running"), noTimes)
	require.NoError(t, err)
	assert.True(t, equal)
	difftest.Equal(t, pod(1, "Running"), pod(2, "Running"), noTimes)
	difftest.Contains(t, pod(1, ""), pod(2, "Running"), noTimes)
	assert.False(t, difftest.Equal(new(recorder), pod(1, "Running"), pod(2, "Failed"), noTimes))

	path := filepath.Join(t.TempDir(), "pod.yaml")
	t.Setenv("STEADY_UPDATE", "1")
	difftest.Golden(t, path, pod(1, "Running"))
	t.Setenv("STEADY_UPDATE", "")
	difftest.Golden(t, path, pod(2, "Running"), noTimes)
}
