package condition_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func TestDefineRefuses(t *testing.T) {
	type defs = []condition.Definition
	tests := []struct {
		want   string
		change func(d defs)
	}{
		{`definitions[0].Type (""): "" is not a valid condition type`, func(d defs) { d[0].Type = "" }},
		{`"a\x1b[2Jb" is not a valid condition type`, func(d defs) { d[0].Type = "a\x1b[2Jb" }},
		{`"Example.com/Ready" is not a valid`, func(d defs) { d[0].Type = "Example.com/Ready" }},
		{`"a/b/c" is not a valid`, func(d defs) { d[0].Type = "a/b/c" }},
		{`"Ready\n" is not a valid`, func(d defs) { d[0].Type = "Ready\n" }},
		{`is not a valid condition type`, func(d defs) { d[0].Type = strings.Repeat("a", 64) }},
		{`is not a valid condition type`, func(d defs) { d[0].Type = strings.Repeat("a", 253) + "/" + strings.Repeat("a", 63) }},
		{`definitions[2].Type ("Deployed"): "Deployed" is defined twice`, func(d defs) { d[2].Type = "Deployed" }},
		{`definitions[0].Reason ("Ready"): "" is not a valid reason`, func(d defs) { d[0].Reason = "" }},
		{`is not a valid reason`, func(d defs) { d[0].Reason = strings.Repeat("a", 1025) }},
		{`UnknownReason ("Ready"): "no idea" is not a valid reason`, func(d defs) { d[0].UnknownReason = "no idea" }},
		{`Checks[1] ("Deployed"): "apply-failed" is not a valid reason`, func(d defs) { d[1].Checks[1] = "apply-failed" }},
		{`Checks[1] ("Deployed"): "BadSpec" is listed twice`, func(d defs) { d[1].Checks[1] = "BadSpec" }},
		{`Reasons[0] ("Deployed"): "BadSpec" is listed twice`, func(d defs) { d[1].Reasons[0] = "BadSpec" }},
		{`"BadSpec" is also the reason when Deployed is healthy`, func(d defs) { d[1].Reason = "BadSpec" }},
		{`"Progressing" is also the reason when Deployed is Unknown`, func(d defs) { d[1].UnknownReason = "Progressing" }},
		{`"Undetermined" is also the reason when Deployed is Unknown`, func(d defs) { d[1].Checks[0] = "Undetermined" }},
		{`inherited from Pressure, the failure reason "DiskFull" is also the reason when Ready is healthy`, func(d defs) { d[0].Reason = "DiskFull" }},
		{`inherited from Pressure, the failure reason "DiskFull" is also the reason when Ready is Unknown`, func(d defs) {
			d[0].UnknownReason, d[0].Needs, d[1].Needs = "DiskFull", []string{"Deployed"}, []string{"Pressure"}
		}},
		{`Needs[1] ("Ready"): "Presure" is not defined`, func(d defs) { d[0].Needs[1] = "Presure" }},
		{`Needs[1] ("Ready"): "Deployed" is listed twice`, func(d defs) { d[0].Needs[1] = "Deployed" }},
		{`cycle: Ready needs Ready`, func(d defs) { d[0].Needs[0] = "Ready" }},
		{`cycle: Deployed needs Pressure needs Deployed`, func(d defs) { d[1].Needs, d[2].Needs = []string{"Pressure"}, []string{"Deployed"} }},
		{`no checks and no needs`, func(d defs) { d[0].Needs = nil }},
		{`FailAfter ("Ready"): -1 is negative`, func(d defs) { d[0].FailAfter = -1 }},
		{`RecoverAfter ("Ready"): -1 is negative`, func(d defs) { d[0].RecoverAfter = -1 }},
	}
	for _, tt := range tests {
		d := appDefinitions()
		tt.change(d)
		_, err := condition.Define(d...)
		assert.ErrorContains(t, err, tt.want)
		assert.Panics(t, func() { condition.MustDefine(d...) }, tt.want)
	}
}

func TestDefineLimit(t *testing.T) {
	// Each needs all before it: following every path would never end.
	var defs []condition.Definition
	var types []string
	for i := range 257 {
		name := fmt.Sprint("example.com/T", i)
		defs = append(defs, condition.Definition{Type: name, Reason: "Fine", Checks: []string{"Broken"}, Needs: types})
		types = append(types, name)
	}
	_, err := condition.Define(defs[:256]...)
	require.NoError(t, err)
	_, err = condition.Define(defs...)
	require.ErrorContains(t, err, "limit of 256")
}

func TestSetIsImmutable(t *testing.T) {
	defs := appDefinitions()
	set := condition.MustDefine(defs...).WithClock(fixed)
	defs[1].Checks[0], defs[1].Reasons[0] = "Changed", "Changed"
	set.WithClock(time.Now)

	m := set.NewMachine()
	report(t, m, "Deployed", "BadSpec", condition.Because("Progressing", errBoom))
	assert.Equal(t, condition.Condition{
		Type: "Deployed", Status: condition.False, LastTransitionTime: start, Reason: "Progressing", Message: "boom",
	}, m.Conditions()[1])
}

func TestClockThatKubernetesWouldRefuse(t *testing.T) {
	for _, now := range []time.Time{{}, start.AddDate(9000, 0, 0)} {
		m := app().WithClock(func() time.Time { return now }).NewMachine()
		assert.Equal(t, time.Unix(0, 0).UTC(), m.Conditions()[0].LastTransitionTime)
	}
}

func TestZeroValues(t *testing.T) {
	var set *condition.Set
	for _, m := range []*condition.Machine{nil, {}, set.NewMachine(), new(condition.Set).WithClock(nil).NewMachine()} {
		assert.Empty(t, m.Conditions())
		_, err := m.Report("Ready", "Check", nil)
		assert.Error(t, err)
		changed, err := m.Apply(&widget{})
		assert.False(t, changed)
		assert.Equal(t, m == nil, err != nil)
		assert.Equal(t, m == nil, m.Restore(&widget{}) != nil)
	}
}
