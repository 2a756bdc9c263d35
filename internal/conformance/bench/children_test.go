package bench

import (
	"fmt"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/diff/children"
)

// BenchmarkChildren plans for Deployments at rest. DeepEqual compares each live one with a copy.
func BenchmarkChildren(b *testing.B) {
	policy := children.Policy{Manager: "bench", Apply: true, Owner: "parent", Prune: []string{"Deployment.apps"}}
	wanted, stored := load[appsv1.Deployment](b, "desired"), load[appsv1.Deployment](b, "live")
	child := func(model *appsv1.Deployment, i int) any {
		d := model.DeepCopy()
		d.Name = fmt.Sprint("web-", i)
		d.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Shop", Name: "shop", UID: "parent", Controller: new(true)}}
		return d
	}
	for _, n := range []int{100, 1000} {
		var desired, live, twins []any
		for i := range n {
			desired, live, twins = append(desired, child(wanted, i)), append(live, child(stored, i)), append(twins, child(stored, i))
		}
		measure(b, fmt.Sprint("DeepEqual/", n), func() bool { return reflect.DeepEqual(live, twins) })
		measure(b, fmt.Sprint("Decide/", n), func() bool {
			plan, err := children.Decide(policy, desired, live)
			return len(plan.Steps) == n && plan.Summary() == "no changes" && err == nil
		})
	}
}
