package plugin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// diskMonitor has two rules that share a reason, one with its own, and a
// temporary one.
func diskMonitor(t *testing.T, settings string) *Monitor {
	t.Helper()
	return load(t, `{
		"plugin": "custom", "source": "disk", "pluginConfig": {`+settings+`},
		"conditions": [{"type": "Disk", "reason": "Fine", "message": "fine"}],
		"rules": [
			{"type": "permanent", "condition": "Disk", "reason": "Full", "path": "root"},
			{"type": "permanent", "condition": "Disk", "reason": "Full", "path": "var"},
			{"type": "permanent", "condition": "Disk", "reason": "Slow", "path": "io"},
			{"type": "temporary", "reason": "Blip", "path": "blip"}
		]}`)
}

func observe(t *testing.T, m *Monitor, rule, exitCode int, output string) Status {
	t.Helper()
	status, err := m.Observe(rule, exitCode, output)
	require.NoError(t, err)
	return status
}

func brief(conditions []condition.Condition) string {
	var parts []string
	for _, c := range conditions {
		parts = append(parts, fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message))
	}
	return strings.Join(parts, "; ")
}

func storedProblem() []condition.Condition {
	return []condition.Condition{{
		Type: "Disk", Status: condition.True, Reason: "Full", Message: "old",
		LastTransitionTime: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
	}}
}

func TestRulesWithOneReason(t *testing.T) {
	m := diskMonitor(t, `"enable_message_change_based_condition_update": true`)
	for _, step := range []struct {
		rule, exitCode int
		output, want   string
	}{
		{1, 1, "var", "True Full: var"},
		{0, 0, "", "True Full: var"},
		{0, 3, "?", "True Full: var"},
		{0, 1, "root", "True Full: root"},
		{1, 1, "var", "True Full: root"},
		{0, -1, "?", "True Full: var"},
		{1, 0, "", "Unknown Fine: ?"},
		{0, 0, "", "False Fine: fine"},
	} {
		assert.Equal(t, step.want, brief(observe(t, m, step.rule, step.exitCode, step.output).Conditions), step)
	}
}

func TestEvents(t *testing.T) {
	m := diskMonitor(t, "")
	for _, step := range []struct {
		rule, exitCode int
		want           Event
	}{
		{2, 1, Event{Warning: true, Condition: "Disk", Reason: "Slow", Message: "out"}},
		{2, 2, Event{Condition: "Disk", Reason: "Fine", Message: "out"}},
		{2, 0, Event{Condition: "Disk", Reason: "Fine", Message: "fine"}},
		{3, 1, Event{Warning: true, Reason: "Blip", Message: "out"}},
		{3, 2, Event{Warning: true, Reason: "Blip", Message: "out"}},
	} {
		status := observe(t, m, step.rule, step.exitCode, " out\r\n")
		require.Len(t, status.Events, 1)
		assert.Equal(t, "disk", status.Source)
		assert.NotZero(t, status.Events[0].Time)
		status.Events[0].Time = time.Time{}
		assert.Equal(t, step.want, status.Events[0])
	}
}

func TestOutputIsCutOnACharacter(t *testing.T) {
	for _, tt := range []struct {
		limit        int
		output, want string
	}{
		{4, "größe", "grö"},
		{5, "größe", "grö"},
		{4, "a\xffb", "a\uFFFD"},
		{3, "a\xffb", "a"},
		{0, "a", ""},
		{99_999, strings.Repeat("x", 50_000), strings.Repeat("x", 32768)},
	} {
		m := diskMonitor(t, fmt.Sprintf(`"max_output_length": %d`, tt.limit))
		assert.Equal(t, tt.want, observe(t, m, 3, 1, tt.output).Events[0].Message)
		assert.Equal(t, tt.want, observe(t, m, 0, 1, tt.output).Conditions[0].Message)
	}
}

func TestStatusSharesNoMemory(t *testing.T) {
	m := diskMonitor(t, "")
	first := observe(t, m, 0, 1, "full")
	observe(t, m, 0, 1, "full").Conditions[0].Message = "scribbled"
	assert.Equal(t, "True Full: full", brief(observe(t, m, 3, 0, "").Conditions))
	observe(t, m, 0, 0, "")
	assert.Equal(t, "True Full: full", brief(first.Conditions))
}

func TestRestoredProblemStandsUntilItsRulesHaveRun(t *testing.T) {
	m := diskMonitor(t, `"skip_initial_status": true`)
	require.NoError(t, m.Restore(storedProblem()))
	assert.Equal(t, storedProblem(), observe(t, m, 2, 0, "").Conditions)
	assert.Equal(t, storedProblem(), observe(t, m, 0, 2, "").Conditions)
	assert.Equal(t, storedProblem(), observe(t, m, 0, 0, "").Conditions)

	slow := observe(t, m, 2, 1, "slow")
	assert.Empty(t, slow.Events)
	slow = observe(t, m, 1, 0, "")
	assert.Equal(t, "True Slow: slow", brief(slow.Conditions))
	assert.Equal(t, 2020, slow.Conditions[0].LastTransitionTime.Year(), "a new reason does not move the time")
}

func TestRestoreOfDamagedConditions(t *testing.T) {
	invalid := storedProblem()
	invalid[0].Status = "yes"
	repeated := append(storedProblem(), condition.Condition{Type: "Disk", Status: condition.False})
	for want, stored := range map[string][]condition.Condition{
		"": invalid,
		"Unknown Fine: stored more than once, and the copies disagree": repeated,
	} {
		m := diskMonitor(t, `"skip_initial_status": true`)
		require.NoError(t, m.Restore(stored))
		assert.Equal(t, want, brief(observe(t, m, 3, 0, "").Conditions))
	}
}

func TestRestoredProblemThatNoRuleCanClear(t *testing.T) {
	m := load(t, `{"plugin": "custom", "conditions": [{"type": "Disk", "reason": "Fine"}],
		"rules": [{"type": "temporary", "reason": "Blip", "path": "blip"}]}`)
	require.NoError(t, m.Restore(storedProblem()))
	assert.Equal(t, "False Fine: ", brief(observe(t, m, 0, 0, "").Conditions))
}

func TestApplyClaimsNoHealthBeforeTheRulesHaveRun(t *testing.T) {
	for _, tt := range []struct {
		settings string
		target   []condition.Condition
		want     string
	}{
		{"", nil, "False Fine: fine"},
		{"", storedProblem(), "True Full: old"},
		{`"skip_initial_status": true`, nil, ""},
	} {
		m := diskMonitor(t, tt.settings)
		for rule := range 3 {
			_, err := m.Apply(&tt.target)
			require.NoError(t, err)
			assert.Equal(t, tt.want, brief(tt.target))
			observe(t, m, rule, 0, "")
		}
		changed, err := m.Apply(&tt.target)
		require.NoError(t, err)
		assert.Equal(t, tt.want != "False Fine: fine", changed)
		assert.Equal(t, "False Fine: fine", brief(tt.target))
		assert.Zero(t, testing.AllocsPerRun(20, func() { _, _ = m.Apply(&tt.target) }))
	}
}

func TestShownConditionStaysShown(t *testing.T) {
	m := diskMonitor(t, `"skip_initial_status": true`)
	assert.Equal(t, "True Slow: slow", brief(observe(t, m, 2, 1, "slow").Conditions))
	assert.Equal(t, "False Fine: fine", brief(observe(t, m, 2, 0, "").Conditions))
}

func TestMisuse(t *testing.T) {
	for _, m := range []*Monitor{nil, {}, diskMonitor(t, "")} {
		assert.Empty(t, m.Warnings())
		for _, rule := range []int{-1, 4} {
			_, err := m.Observe(rule, 0, "")
			assert.Error(t, err)
		}
		assert.Error(t, m.Run(t.Context(), nil))
	}
	for _, m := range []*Monitor{nil, diskMonitor(t, "")} {
		assert.Error(t, m.Restore("node"))
		_, err := m.Apply("node")
		assert.Error(t, err)
		_, err = m.Apply([]condition.Condition{})
		assert.Error(t, err)
	}
}
