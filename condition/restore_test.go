package condition_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func TestRestore(t *testing.T) {
	const at = `"type": "Deployed", "lastTransitionTime": "2020-01-01T00:00:00Z"`
	const awaited = "Unknown Undetermined: no result yet for check "
	tests := map[string]struct {
		stored     string
		want       string
		keepsTime  bool
		afterwards string // once BadSpec has passed
	}{
		"healthy": {
			`{` + at + `, "status": "True", "reason": "Applied"}`,
			"True Applied: up to date", true, "True Applied: up to date"},
		"healthy with a failure reason": {
			`{` + at + `, "status": "True", "reason": "BadSpec", "message": "old"}`,
			"True Applied: up to date", true, "True Applied: up to date"},
		"failure of that check": {
			`{` + at + `, "status": "False", "reason": "BadSpec", "message": "m"}`,
			"False BadSpec: m", true, awaited + "ApplyFailed of Deployed"},
		"failure of another check": {
			`{` + at + `, "status": "False", "reason": "ApplyFailed", "message": "m"}`,
			"False ApplyFailed: m", true, "False ApplyFailed: m"},
		"failure of either check": {
			`{` + at + `, "status": "False", "reason": "Progressing", "message": "m"}`,
			"False Progressing: m", true, "False Progressing: m"},
		"failure from an earlier version": {
			`{` + at + `, "status": "False", "reason": "Retired", "message": "m"}`,
			"False Retired: m", true, "False Retired: m"},
		"failure with a healthy reason": {
			`{` + at + `, "status": "False", "reason": "AllGood", "message": "m"}`,
			"False BadSpec: m", true, "False ApplyFailed: m"},
		"failure with an invalid reason": {
			`{` + at + `, "status": "False", "reason": "not valid", "message": 7}`,
			"False BadSpec: ", true, "False ApplyFailed: "},
		"unknown with a failure reason": {
			`{` + at + `, "status": "Unknown", "reason": "BadSpec", "message": "m"}`,
			"Unknown Undetermined: m", true, "Unknown Undetermined: m"},
		"invalid status": {
			`{` + at + `, "status": true, "reason": "Applied"}`,
			awaited + "BadSpec of Deployed", false, awaited + "ApplyFailed of Deployed"},
		"invalid time and generation": {
			`{"type": "Deployed", "status": "True", "lastTransitionTime": "noon", "observedGeneration": -1}`,
			"True Applied: up to date", false, "True Applied: up to date"},
		"repeats that agree": {
			`{` + at + `, "status": "True"}, {"type": "Deployed", "status": "True"}`,
			"True Applied: up to date", true, "True Applied: up to date"},
		"repeats that disagree": {
			`{` + at + `, "status": "True"}, {` + at + `, "status": "False"}, {` + at + `, "status": "True"}`,
			"Unknown Undetermined: stored more than once, and the copies disagree", false,
			"Unknown Undetermined: stored more than once, and the copies disagree"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			list := decode(t, "["+tt.stored+"]", new([]any))
			before := encode(t, list)
			m := app().NewMachine()
			require.NoError(t, m.Restore(list))
			assert.Equal(t, before, encode(t, list))

			c := m.Conditions()[1]
			assert.Equal(t, tt.want, brief(c))
			assert.Equal(t, tt.keepsTime, c.LastTransitionTime.Year() == 2020)

			_, err := m.Apply(list)
			require.NoError(t, err)
			assert.ElementsMatch(t, m.Conditions(), *decode(t, encode(t, list), new([]condition.Condition)), "Apply mends the list")

			report(t, m, "Deployed", "BadSpec", nil)
			assert.Equal(t, tt.afterwards, brief(m.Conditions()[1]))
			require.NoError(t, passAll(m))
			assert.Equal(t, "True Applied: up to date", brief(m.Conditions()[1]))
		})
	}
}

func TestRestoreCutsALongMessage(t *testing.T) {
	defs := appDefinitions()
	defs[2].KeepMessage = true
	m := condition.MustDefine(defs...).NewMachine()
	require.NoError(t, m.Restore([]condition.Condition{
		{Type: "Pressure", Status: condition.True, Reason: "DiskFull", Message: strings.Repeat("x", 50_000)},
	}))
	assert.Len(t, m.Conditions()[2].Message, 32768)
}

func TestRestoredFailureMustRecover(t *testing.T) {
	m := condition.MustDefine(condition.Definition{
		Type: "Up", Reason: "Fine", Checks: []string{"Down"}, AssumeHealthy: true, RecoverAfter: 2,
	}).NewMachine()
	require.NoError(t, m.Restore([]condition.Condition{{Type: "Up", Status: condition.False, Reason: "Down"}}))
	assert.Empty(t, report(t, m, "Up", "Down", nil))
	assert.Len(t, report(t, m, "Up", "Down", nil), 1)
}

func TestRestoreDoesNotBlameARollUpForItsNeed(t *testing.T) {
	defs := appDefinitions()
	defs[0].Checks, defs[0].AssumeHealthy = []string{"Suspended"}, true
	set := condition.MustDefine(defs...)
	old, m := set.NewMachine(), set.NewMachine()
	report(t, old, "Pressure", "DiskFull", errBoom)

	require.NoError(t, m.Restore(old.Conditions()))
	require.NoError(t, passAll(m))
	assert.Equal(t, condition.True, m.Conditions()[0].Status)
}
