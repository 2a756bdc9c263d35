package bench

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// grow measures each operation at three sizes. pair returns two objects of n entries that differ in one.
func grow(b *testing.B, pair func(n int) (x, y any)) {
	b.Helper()
	for _, n := range []int{1_000, 10_000, 100_000} {
		x, y := pair(n)
		measure(b, fmt.Sprint("Diff/", n), func() bool {
			r, err := diff.Diff(x, y)
			return len(r.Changes) == 1 && err == nil
		})
		measure(b, fmt.Sprint("Drift/", n), drifts(1, x, y, update))
		measure(b, fmt.Sprint("Normalize/", n), func() bool {
			_, err := normalize.Normalize(y)
			return err == nil
		})
		measure(b, fmt.Sprint("Hash/", n), func() bool {
			_, err := normalize.Hash(y)
			return err == nil
		})
	}
}

func BenchmarkList(b *testing.B) {
	grow(b, func(n int) (any, any) {
		x, y := shuffledEnv(b, n)
		y.Spec.Template.Spec.Containers[0].Env[n/2].Value = "edited"
		return x, y
	})
}

// BenchmarkAlignment makes the same edits to ordered lists of three sizes: 10 insertions, 10 removals and 10 replacements.
func BenchmarkAlignment(b *testing.B) {
	for _, n := range []int{1_000, 10_000, 100_000} {
		var x, y []string
		for i := range n {
			row := fmt.Sprint("row-", i)
			switch x = append(x, row); i % (n / 10) {
			case 0:
				y = append(y, "new-"+row, row)
			case n / 30:
			case n / 15:
				y = append(y, "edited-"+row)
			default:
				y = append(y, row)
			}
		}
		measure(b, fmt.Sprint(n), func() bool {
			r, err := diff.Diff(x, y)
			return len(r.Changes) == 30 && err == nil
		})
	}
}

func BenchmarkMap(b *testing.B) {
	grow(b, func(n int) (any, any) {
		x := &corev1.ConfigMap{Data: map[string]string{}}
		for i := range n {
			x.Data[fmt.Sprint("setting-", i)] = fmt.Sprint("value-", i)
		}
		y := x.DeepCopy()
		y.Data["setting-0"] = "edited"
		return x, y
	})
}
