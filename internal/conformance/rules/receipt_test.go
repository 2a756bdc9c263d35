package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

// spellings returns a Deployment in each form in which a controller may hold it.
func spellings(t *testing.T, o object) []any {
	t.Helper()
	stripped := typed[appsv1.Deployment](t, o)
	stripped.TypeMeta, stripped.ManagedFields = metav1.TypeMeta{}, nil
	whole := typed[appsv1.Deployment](t, o)
	return []any{o, view(o), whole, stripped, parse(t, marshal(t, whole))}
}

func (c cluster) testReceipt(t *testing.T) {
	// The server drops a field whose feature gate is off, as it does stopSignal.
	const gated = `ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}, lifecycle: {stopSignal: SIGINT}, `
	desired := deployment(t, "receipt", gated+bothVariables)
	live := c.send(t, desired, applier)
	require.False(t, drift(t, desired, live, applier).Empty(), "the server has stored the field")

	var receipts []diff.Receipt
	for _, d := range spellings(t, desired) {
		for _, l := range spellings(t, live) {
			receipt, err := diff.NewReceipt(d, l)
			require.NoError(t, err)
			receipts = append(receipts, receipt)
			require.Equal(t, receipts[0], receipt, "%T and %T", d, l)
		}
	}
	covers := func(desired, live object) bool {
		covered, err := receipts[0].Covers(desired, live)
		require.NoError(t, err)
		return covered
	}

	live["status"] = object{"replicas": 1}
	live, err := c.resource(t, live).Update(live, apiserver.Write{Manager: "controller", Subresource: "status"})
	require.NoError(t, err)
	assert.True(t, covers(desired, live), "a new status")
	assert.False(t, covers(deployment(t, "receipt", gated+oneVariable), live), "the next real change")
	assert.False(t, covers(desired, c.send(t, deployment(t, "receipt", "args: [a]"), diff.Writer{Manager: "rival", Apply: true})), "a rival's edit")
	require.NoError(t, c.resource(t, live).Delete(live))
	assert.False(t, covers(desired, c.send(t, desired, applier)), "another object of that name")
}
