package bench

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/steady/steady/selector"
)

func BenchmarkSelector(b *testing.B) {
	const text = "app.kubernetes.io/name=shipper,tier in (web,api),env!=dev,!canary"

	measure(b, "LabelsParse", func() bool {
		_, err := labels.Parse(text)
		return err == nil
	})
	measure(b, "Parse", func() bool {
		_, err := selector.Parse(text)
		return err == nil
	})
}

func BenchmarkSelectorFrom(b *testing.B) {
	name := map[string]string{"app.kubernetes.io/name": "shipper"}
	for _, c := range []struct {
		name string
		spec *metav1.LabelSelector
	}{
		{"OneLabel", &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}},
		{"Identity", &metav1.LabelSelector{MatchLabels: selector.Identity{App: "shipper", Instance: "logs", Component: "agent"}.Selector()}},
		{"Expressions", &metav1.LabelSelector{MatchLabels: name, MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "tier", Operator: "In", Values: []string{"web", "api"}},
			{Key: "env", Operator: "NotIn", Values: []string{"dev"}},
			{Key: "canary", Operator: "DoesNotExist"},
		}}},
	} {
		measure(b, c.name+"/LabelSelectorAsSelector", func() bool {
			_, err := metav1.LabelSelectorAsSelector(c.spec)
			return err == nil
		})
		measure(b, c.name+"/From", func() bool {
			_, err := selector.From(c.spec)
			return err == nil
		})
	}
}
