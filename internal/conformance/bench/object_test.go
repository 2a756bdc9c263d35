package bench

import (
	"crypto/sha256"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
	"github.com/wI2L/jsondiff"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// load reads a new copy of the desired or the live Deployment, which the manager "bench" applied.
func load[T any](tb testing.TB, name string) *T {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	require.NoError(tb, err)
	object := new(T)
	require.NoError(tb, json.Unmarshal(data, object))
	return object
}

// measure runs work, which must report that it got the right answer.
func measure(b *testing.B, name string, work func() bool) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if !work() {
				b.Fatal("wrong answer")
			}
		}
	})
}

func equal(x, y any) func() bool {
	return func() bool {
		same, err := diff.Equal(x, y)
		return same && err == nil
	}
}

func drifts(changes int, desired, live any, w diff.Writer, rules ...normalize.Rule) func() bool {
	return func() bool {
		r, err := diff.Drift(desired, live, w, rules...)
		return len(r.Changes) == changes && err == nil
	}
}

var apply, update = diff.Writer{Manager: "bench", Apply: true}, diff.Writer{Manager: "bench"}

func BenchmarkTyped(b *testing.B) {
	desired := load[appsv1.Deployment](b, "desired")
	live, twin := load[appsv1.Deployment](b, "live"), load[appsv1.Deployment](b, "live")
	annotated := live.DeepCopy()
	annotated.Annotations["deployment.kubernetes.io/revision"] = "1"

	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(live, twin) })
	measure(b, "Equal", equal(live, twin))
	measure(b, "DriftApply", drifts(0, desired, live, apply))
	measure(b, "DriftUpdate", drifts(0, desired, live, update))
	measure(b, "DriftPastAnAddition", drifts(0, desired, annotated, apply))
	measure(b, "Semantic", func() bool { return equality.Semantic.DeepEqual(live, twin) })
	measure(b, "GoCmp", func() bool { return cmp.Equal(live, twin) })
}

func BenchmarkDecoded(b *testing.B) {
	desired := load[unstructured.Unstructured](b, "desired").Object
	live, twin := load[unstructured.Unstructured](b, "live").Object, load[unstructured.Unstructured](b, "live").Object

	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(live, twin) })
	measure(b, "Equal", equal(live, twin))
	measure(b, "DriftApply", drifts(0, desired, live, apply))
}

// The peers work on JSON, so they pay for encoding the typed objects, as they do in a controller.
func BenchmarkOneChange(b *testing.B) {
	previous, live := load[appsv1.Deployment](b, "desired"), load[appsv1.Deployment](b, "live")
	desired := previous.DeepCopy()
	desired.Spec.Template.Spec.Containers[1].Image = "example.com/proxy:1.31.0"
	encode := func(x any) []byte {
		data, err := json.Marshal(x)
		require.NoError(b, err)
		return data
	}
	meta, err := strategicpatch.NewPatchMetaFromStruct(live)
	require.NoError(b, err)

	measure(b, "StrategicPatch", func() bool {
		patch, err := strategicpatch.CreateThreeWayMergePatch(encode(previous), encode(desired), encode(live), meta, true)
		return len(patch) > len("{}") && err == nil
	})
	measure(b, "DriftApply", drifts(1, desired, live, apply))
	measure(b, "DriftUpdate", drifts(1, desired, live, update))
	measure(b, "StructuredMergeDiff", structuredDiff(b, previous, desired, false))
	measure(b, "JSONDiff", func() bool {
		patch, err := jsondiff.Compare(previous, desired)
		return len(patch) == 1 && err == nil
	})
}

func BenchmarkHashDesired(b *testing.B) { hashes(b, load[appsv1.Deployment](b, "desired")) }
func BenchmarkHashLive(b *testing.B)    { hashes(b, load[appsv1.Deployment](b, "live")) }

func hashes(b *testing.B, object any) {
	b.Helper()
	measure(b, "MarshalAndSHA256", func() bool {
		data, err := json.Marshal(object)
		return sha256.Sum256(data) != [sha256.Size]byte{} && err == nil
	})
	measure(b, "Hash", func() bool {
		_, err := normalize.Hash(object)
		return err == nil
	})
}

func TestEqualAllocations(t *testing.T) {
	work := equal(load[appsv1.Deployment](t, "live"), load[appsv1.Deployment](t, "live"))
	require.True(t, work())
	require.LessOrEqual(t, testing.AllocsPerRun(100, func() { work() }), 20.0)
}
