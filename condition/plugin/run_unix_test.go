//go:build unix

package plugin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shellMonitor has a condition Cn for each script, whose $1 is the returned
// directory.
func shellMonitor(t *testing.T, settings string, bodies ...string) (*Monitor, string) {
	t.Helper()
	dir := t.TempDir()
	var conditions, rules []string
	for i, body := range bodies {
		args, err := json.Marshal(shell(body, dir).args)
		require.NoError(t, err)
		conditions = append(conditions, fmt.Sprintf(`{"type": "C%d", "reason": "Fine"}`, i))
		rules = append(rules, fmt.Sprintf(`{"type": "permanent", "condition": "C%d", "reason": "Broken", "path": "/bin/sh", "args": %s}`, i, args))
	}
	return load(t, fmt.Sprintf(`{"plugin": "custom", "pluginConfig": {"timeout": "9m", %s}, "conditions": [%s], "rules": [%s]}`,
		settings, strings.Join(conditions, ","), strings.Join(rules, ","))), dir
}

// runUntil runs m until done reports true of a status.
func runUntil(t *testing.T, m *Monitor, done func(Status) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.NoError(t, m.Run(ctx, func(s Status) {
		if done(s) {
			cancel()
		}
	}))
	require.ErrorIs(t, ctx.Err(), context.Canceled)
}

func countLines(file string) int {
	data, _ := os.ReadFile(file)
	return bytes.Count(data, []byte("\n"))
}

func TestInitialStatus(t *testing.T) {
	for _, tt := range []struct {
		skip, restore bool
		want          []string
	}{
		{false, false, []string{"False Fine: ", "True Broken: new"}},
		{true, false, []string{"True Broken: new"}},
		{false, true, []string{"True Full: old", "True Broken: new"}},
	} {
		m, _ := shellMonitor(t, fmt.Sprintf(`"invoke_interval": "1h", "skip_initial_status": %t`, tt.skip), "echo new; exit 1")
		if tt.restore {
			stored := storedProblem()
			stored[0].Type = "C0"
			require.NoError(t, m.Restore(stored))
		}
		var got []string
		runUntil(t, m, func(s Status) bool {
			got = append(got, brief(s.Conditions))
			return len(s.Events) > 0
		})
		assert.Equal(t, tt.want, got)
	}
}

func TestHungScriptDelaysNoOtherAndEndsWithRun(t *testing.T) {
	m, dir := shellMonitor(t, `"invoke_interval": "1ms"`, `echo >>"$1/hung"; sleep 600 & echo $! >"$1/pid"; wait`, `echo >>"$1/runs"`)
	var pid int
	runUntil(t, m, func(s Status) bool {
		pid = readPID(t, filepath.Join(dir, "pid"))
		assert.Empty(t, s.Events, "being cancelled is no result")
		assert.ErrorContains(t, m.Run(t.Context(), func(Status) {}), "already running")
		return countLines(filepath.Join(dir, "runs")) >= 5
	})
	assert.Equal(t, 1, countLines(filepath.Join(dir, "hung")), "a rule must not overlap itself")
	requireGone(t, pid)
	eventually(t, "Run's goroutines to end", func() bool {
		stacks := make([]byte, 1<<20)
		stacks = stacks[:runtime.Stack(stacks, true)]
		return !bytes.Contains(stacks, []byte("plugin.(*")) && !bytes.Contains(stacks, []byte("plugin.startCapturing"))
	})
}

func TestRuleHasItsOwnIntervalAndTimeout(t *testing.T) {
	m := load(t, `{"plugin": "custom", "pluginConfig": {"invoke_interval": "1h", "timeout": "9m"}, "rules": [
		{"type": "temporary", "reason": "Once", "path": "false"},
		{"type": "temporary", "reason": "Often", "path": "sleep", "args": ["600"], "invoke_interval": "1ms", "timeout": "2ms"}]}`)
	counts := map[string]int{}
	runUntil(t, m, func(s Status) bool {
		for _, e := range s.Events {
			counts[e.Reason+" "+e.Message]++
		}
		return counts["Once "] > 0 && counts["Often timed out after 2ms"] >= 5
	})
	assert.Equal(t, 1, counts["Once "])
}

func TestConcurrencyIsALimit(t *testing.T) {
	const alone = `mkdir "$1/lock" || exit 2; sleep 0.02; rmdir "$1/lock"; exit 1`
	m, _ := shellMonitor(t, `"invoke_interval": "1ms", "concurrency": 1`, alone, alone, alone)
	runUntil(t, m, func(s Status) bool {
		assert.NotContains(t, brief(s.Conditions), "Unknown")
		return !strings.Contains(brief(s.Conditions), "False")
	})
}

func TestSlowPublishLosesNoTransition(t *testing.T) {
	m, dir := shellMonitor(t, `"invoke_interval": "1ms", "skip_initial_status": true`,
		`echo >>"$1/runs"; n=$(wc -l <"$1/runs"); echo $((n)); exit $((n % 2))`)
	var events []Event
	runUntil(t, m, func(s Status) bool {
		// The first call lasts for ten more runs, and then cancels.
		eventually(t, "the script to go on", func() bool { return countLines(filepath.Join(dir, "runs")) > 10 })
		events = append(events, s.Events...)
		return true
	})
	require.GreaterOrEqual(t, len(events), 10)
	for i, e := range events {
		if assert.Equal(t, i%2 == 0, e.Warning) && e.Warning {
			assert.Equal(t, strconv.Itoa(i+1), e.Message)
		}
	}
}

func TestPanickingPublishStopsTheScripts(t *testing.T) {
	m, dir := shellMonitor(t, `"concurrency": 1`, `echo $$ >"$1/pid"; exec sleep 600`)
	var pid int
	assert.PanicsWithValue(t, "publish", func() {
		_ = m.Run(t.Context(), func(Status) {
			pid = readPID(t, filepath.Join(dir, "pid"))
			panic("publish")
		})
	})
	requireGone(t, pid)
}
