package migrating

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

func TestPlainValues(t *testing.T) {
	type balancer struct {
		Backends []string `json:"backends"`
	}
	previous, next := balancer{[]string{"a", "b"}}, balancer{[]string{"b", "a"}}

	t.Run("before", func(t *testing.T) {
		same := reflect.DeepEqual(previous, next)
		assert.False(t, same)
	})
	t.Run("after", func(t *testing.T) {
		same, err := diff.Equal(previous, next, normalize.Unordered("backends"))
		require.NoError(t, err)
		assert.True(t, same)
	})
}

func render(hosts []string) corev1.Container {
	c := corev1.Container{Name: "app", Image: "example.com/app:1"}
	for _, host := range hosts {
		c.Env = append(c.Env, corev1.EnvVar{Name: "ALLOW_" + host, Value: "true"})
	}
	return c
}

func TestAssertions(t *testing.T) {
	want, got := render([]string{"A", "B"}), render([]string{"B", "A"})
	got.TerminationMessagePath = corev1.TerminationMessagePathDefault

	t.Run("before", func(t *testing.T) {
		if d := cmp.Diff(want, got,
			cmpopts.SortSlices(func(a, b corev1.EnvVar) bool { return a.Name < b.Name }),
			cmpopts.IgnoreFields(corev1.Container{}, "TerminationMessagePath"),
		); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	})
	t.Run("after", func(t *testing.T) {
		difftest.Equal(t, want, got)
	})
	t.Run("after, with go-cmp", func(t *testing.T) {
		if d := cmp.Diff(want, got, difftest.Option()); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	})
}
