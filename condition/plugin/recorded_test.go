package plugin

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

type scenario struct {
	Name, Disputed string
	Config         json.RawMessage
	Steps          []struct {
		Rule         int
		Exit, Output string
		Want         answer
	}
}

type answer struct {
	Conditions                       []condition.Condition
	ConditionEvents, TemporaryEvents int
}

func scenarios(t *testing.T) []scenario {
	t.Helper()
	data, err := os.ReadFile("testdata/npd.jsonl")
	require.NoError(t, err)
	var all []scenario
	for line := range strings.Lines(string(data)) {
		var s scenario
		require.NoError(t, json.Unmarshal([]byte(line), &s))
		all = append(all, s)
	}
	require.Len(t, all, 180)
	return all
}

func (s scenario) replay(t *testing.T) []answer {
	t.Helper()
	m := load(t, string(s.Config))
	assert.Empty(t, m.Warnings())
	var answers []answer
	for _, step := range s.Steps {
		status, err := m.Observe(step.Rule, map[string]int{"ok": 0, "nonok": 1, "unknown": 2}[step.Exit], step.Output)
		require.NoError(t, err)
		var a answer
		for _, c := range status.Conditions {
			a.Conditions = append(a.Conditions, condition.Condition{Type: c.Type, Status: c.Status, Reason: c.Reason, Message: c.Message})
		}
		for _, e := range status.Events {
			if e.Condition == "" {
				a.TemporaryEvents++
			} else {
				a.ConditionEvents++
			}
		}
		answers = append(answers, a)
	}
	return answers
}

func TestAgreesWithNodeProblemDetector(t *testing.T) {
	for _, s := range scenarios(t) {
		if s.Disputed != "" {
			continue
		}
		for i, got := range s.replay(t) {
			assert.Equal(t, s.Steps[i].Want, got, "%s, step %d", s.Name, i)
		}
	}
}

func TestWorstResultDecidesBetweenTwoRules(t *testing.T) {
	for _, s := range scenarios(t) {
		if !strings.HasPrefix(s.Name, "multi/") {
			continue
		}
		var latest [2]string
		for i, got := range s.replay(t) {
			latest[s.Steps[i].Rule] = s.Steps[i].Exit
			want := "False DiskFine"
			switch {
			case latest[0] == "nonok":
				want = "True DiskFull"
			case latest[1] == "nonok":
				want = "True DiskSlow"
			case latest[0] == "unknown" || latest[1] == "unknown":
				want = "Unknown DiskFine"
			}
			assert.Contains(t, brief(got.Conditions), want, "%s, step %d", s.Name, i)
		}
	}
}

func TestDisputed(t *testing.T) {
	// For each fault, one scenario and our answer to each of its steps.
	ours := map[string]struct {
		scenario string
		want     []string
	}{
		"masked-failure": {"multi/0nonok-1ok-1unknown", []string{
			"True DiskFull: r0 nonok, events 1", "True DiskFull: r0 nonok, events 0", "True DiskFull: r0 nonok, events 0"}},
		"masked-unknown": {"multi/0ok-0unknown-1ok", []string{
			"False DiskFine: disk is fine, events 0", "Unknown DiskFine: r0 unknown, events 1", "Unknown DiskFine: r0 unknown, events 0"}},
		"reason-swap": {"multi/0ok-0nonok-1nonok", []string{
			"False DiskFine: disk is fine, events 0", "True DiskFull: r0 nonok, events 1", "True DiskFull: r0 nonok, events 0"}},
		"frozen-unknown": {"single/msg-on/varying/ok-unknown-unknown", []string{
			"False DiskFine: disk is fine, events 0", "Unknown DiskFine: out 2, events 1", "Unknown DiskFine: out 3, events 1"}},
		"latest-unknown": {"multi/0unknown-1nonok-1unknown", []string{
			"Unknown DiskFine: r0 unknown, events 1", "True DiskSlow: r1 nonok, events 1", "Unknown DiskFine: r0 unknown, events 1"}},
		"unprobed-healthy": {"two-conditions/skip-initial", []string{
			"False DiskFine: disk is fine, events 0", "False DiskFine: disk is fine; True LinkDown: down, events 1"}},
	}
	checked := 0
	for _, s := range scenarios(t) {
		if s.Disputed == "" {
			continue
		}
		fault, _, _ := strings.Cut(s.Disputed, ":")
		require.Contains(t, ours, fault)
		if s.Name != ours[fault].scenario {
			continue
		}
		var got []string
		for _, a := range s.replay(t) {
			got = append(got, fmt.Sprintf("%s, events %d", brief(a.Conditions), a.ConditionEvents))
		}
		assert.Equal(t, ours[fault].want, got, fault)
		checked++
	}
	assert.Len(t, ours, checked)
}
