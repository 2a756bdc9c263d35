package condition_test

import (
	"testing"

	"github.com/steady/steady/condition"
)

func BenchmarkReport(b *testing.B) {
	m := app().NewMachine()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := m.Report("Pressure", "DiskFull", errBoom); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkApply(b *testing.B) {
	m := app().NewMachine()
	benchShapes(b, func(object any) error {
		_, err := m.Apply(object)
		return err
	})
}

func BenchmarkReconcile(b *testing.B) {
	set := condition.MustDefine(appDefinitions()...)
	benchShapes(b, func(object any) error {
		_, err := set.Reconcile(object, passAll, written)
		return err
	})
}

func benchShapes(b *testing.B, f func(object any) error) {
	b.Helper()
	for _, name := range []string{"typed", "unstructured"} {
		b.Run(name, func(b *testing.B) {
			object := shapes[name]()
			b.ReportAllocs()
			for b.Loop() {
				if err := f(object); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
