package judge_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
)

func TestAssumeOldestRelease(t *testing.T) {
	job := func(parallelism, cpu int) (o any) {
		require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {"suspend": true,
			"parallelism": %d, "template": {"spec": {"containers": [{"name": "a", "resources": {"requests": {"cpu": %d}}}]}}}}`, parallelism, cpu), &o))
		return o
	}
	live := job(1, 1)
	for want, desired := range map[judge.Remedy]any{judge.Replace: job(1, 2), judge.Send: job(2, 1)} {
		j, err := judge.Write(desired, live, judge.Writer{Manager: "us", Previous: live}, rule.Rule{})
		require.NoError(t, err)
		assert.Equal(t, judge.Send, j.Next())
		assert.Equal(t, want == judge.Replace, j.AssumeOldestRelease())
		assert.Equal(t, want, j.Next())
		assert.Equal(t, want == judge.Replace, j.Restarts)
		assert.Empty(t, j.Notes)
		j.Close()
	}
}
