package bench

import (
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/steady/steady/diff"
)

func BenchmarkReceipt(b *testing.B) {
	desired, live := load[appsv1.Deployment](b, "desired"), load[appsv1.Deployment](b, "live")
	live.Spec.Template.Spec.Containers[1].Image = "mirror.example.com/proxy:1.30.0"
	receipt, err := diff.NewReceipt(desired, live)
	require.NoError(b, err)

	measure(b, "DriftApply", drifts(1, desired, live, apply))
	measure(b, "Covers", func() bool {
		covered, err := receipt.Covers(desired, live)
		return covered && err == nil
	})
}
