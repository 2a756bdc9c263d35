package steady_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestBackends(t *testing.T) {
	found := []string{"10.0.0.2", "10.0.0.1"} // in whatever order goroutines finished
	sorted, err := normalize.Normalize(found, normalize.AnyOrder())
	require.NoError(t, err)
	require.Equal(t, []string{"10.0.0.1", "10.0.0.2"}, sorted)

	report, err := diff.Diff(found, sorted, normalize.AnyOrder())
	require.NoError(t, err)
	require.True(t, report.Empty(), report)
}
