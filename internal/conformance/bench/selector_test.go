package bench

import (
	"testing"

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
