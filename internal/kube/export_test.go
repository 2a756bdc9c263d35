package kube

import "testing"

// PretendLater adds blocks to later.txt until the test ends.
func PretendLater(t *testing.T, blocks string) {
	t.Helper()
	actual := laterTable
	laterTable, first, current = actual+blocks, edition{}, edition{}
	t.Cleanup(func() { laterTable, first, current = actual, edition{}, edition{} })
}
