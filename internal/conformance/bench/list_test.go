package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
)

func shuffled[T any](items []T) []T {
	out := append([]T(nil), items...)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(out), func(i, j int) { out[i], out[j] = out[j], out[i] })
	return out
}

// shuffledEnv returns two Deployments whose first containers have the same n variables in different orders.
func shuffledEnv(b *testing.B, n int) (x, y *appsv1.Deployment) {
	b.Helper()
	env := make([]corev1.EnvVar, n)
	for i := range env {
		env[i] = corev1.EnvVar{Name: fmt.Sprintf("SETTING_%d", i), Value: fmt.Sprintf("value-%d", i)}
	}
	x, y = load[appsv1.Deployment](b, "desired"), load[appsv1.Deployment](b, "desired")
	x.Spec.Template.Spec.Containers[0].Env, y.Spec.Template.Spec.Containers[0].Env = env, shuffled(env)
	return x, y
}

func structuredDiff(b *testing.B, x, y *appsv1.Deployment, same bool) func() bool {
	b.Helper()
	converter := applyconfigurations.NewTypeConverter(scheme.Scheme)
	return func() bool {
		from, errFrom := converter.ObjectToTyped(x)
		to, errTo := converter.ObjectToTyped(y)
		if errFrom != nil || errTo != nil {
			return false
		}
		comparison, err := from.Compare(to)
		return err == nil && comparison.IsSame() == same
	}
}

func BenchmarkShuffledEnv(b *testing.B) {
	x, y := shuffledEnv(b, 10_000)
	measure(b, "StructuredMergeDiff", structuredDiff(b, x, y, true))
	measure(b, "Equal", equal(x, y))
}
