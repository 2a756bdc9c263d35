package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/difftest"
)

func Example() {
	main()
	// Output:
	// Restarts in 100 passes over the same machines:
	//   compared as strings            nginx 99, keepalived 92
	//   with Text                      nginx  0, keepalived 44
	//   with Text, Natural and Leader  nginx  0, keepalived  0
}

func TestRenderIsStable(t *testing.T) {
	difftest.Stable(t, machines, func(machines []string) files {
		return new(cluster).render(machines)
	}, byMeaning)
}

// failures stands in for a test that is meant to fail.
type failures struct{ strings.Builder }

func (f *failures) Errorf(format string, args ...any) { fmt.Fprintf(&f.Builder, format, args...) }

func TestStableNamesTheFault(t *testing.T) {
	var failed failures
	require.False(t, difftest.Stable(&failed, machines, renderAsFound, byMeaning))

	message := failed.String()
	t.Log(message)
	assert.Contains(t, message, "depends on the order of the input")
	assert.Contains(t, message, "keepalived: modified text")
	assert.Contains(t, message, "-    state MASTER")
	assert.Contains(t, message, "+    state BACKUP")
	assert.NotContains(t, message, "nginx", "a shuffled upstream is no fault")
	assert.NotContains(t, message, "192.0.2.82", "nor are shuffled peers")
}

func TestRealChangesStillRestart(t *testing.T) {
	a := agent{render: new(cluster).render, rule: byMeaning}
	restarts, err := a.run([][]string{{self, "192.0.2.10"}, {"192.0.2.10", self}, {"192.0.2.1", self, "192.0.2.10"}})
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"nginx": 1, "keepalived": 1}, restarts)
	assert.Contains(t, a.render([]string{"192.0.2.1", self})["keepalived"], "MASTER", "a newcomer does not take the lead")
}
