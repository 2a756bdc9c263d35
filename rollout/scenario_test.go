package rollout_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/rollout"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestScenarios checks each scenario's own expectations, and keeps all that a person would read in a golden file.
func TestScenarios(t *testing.T) {
	data, err := os.ReadFile("testdata/scenarios.yaml")
	require.NoError(t, err)
	var scenarios []struct {
		Name, Targets, Repair string
		Strategy              map[string]any
		Passed, Approved      map[string]string
		Phase                 rollout.Phase
		Update                string
	}
	require.NoError(t, yaml.Unmarshal(data, &scenarios))

	var out strings.Builder
	for _, sc := range scenarios {
		var strategy rollout.Strategy
		data, err := json.Marshal(sc.Strategy)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &strategy))
		plan := decide(t, strategy, rollout.State{
			Revision: "v2", Targets: targets(t, sc.Targets), Repair: sc.Repair, Passed: sc.Passed, Approved: sc.Approved,
		}, noon)
		assert.Equal(t, sc.Phase, plan.Phase, sc.Name)
		assert.Equal(t, sc.Update, strings.Join(plan.Update, " "), sc.Name)

		fmt.Fprintf(&out, "== %s\n%s\n%s\npassed: %v\n", sc.Name, plan.Summary(), plan, plan.Passed)
		if !plan.Recheck.IsZero() {
			fmt.Fprintln(&out, "recheck:", plan.Recheck.Format(time.TimeOnly))
		}
		for _, d := range plan.Targets {
			fmt.Fprintf(&out, "%-8s %s\n", d.Reason, plan.Explain(d.Name))
			for _, b := range d.Blocks {
				fmt.Fprintf(&out, "         - %s: %s %d/%d %v\n", b.Partition, b.Setting, b.Used, b.Limit, b.By)
			}
		}
		out.WriteString("\n")
	}

	const golden = "testdata/scenarios.golden"
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(out.String()), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), out.String())
}
