package condition_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/internal/offer"
)

func TestResults(t *testing.T) {
	var nilError *fs.PathError
	unsure, because := condition.Unsure, condition.Because
	tests := map[string]struct {
		result error
		want   string
	}{
		"pass":                    {nil, "True Applied: up to date"},
		"failure":                 {errBoom, "False BadSpec: boom"},
		"unsure":                  {unsure(errBoom), "Unknown Undetermined: boom"},
		"unsure of nil":           {unsure(nil), "True Applied: up to date"},
		"wrapped unsure":          {fmt.Errorf("dial: %w", unsure(errBoom)), "Unknown Undetermined: dial: boom"},
		"because":                 {because("Progressing", errBoom), "False Progressing: boom"},
		"because of nil":          {because("Progressing", nil), "True Applied: up to date"},
		"because its own name":    {because("BadSpec", errBoom), "False BadSpec: boom"},
		"wrapped because":         {fmt.Errorf("web: %w", because("Progressing", errBoom)), "False Progressing: web: boom"},
		"outermost because":       {because("Progressing", because("Other", errBoom)), "False Progressing: boom"},
		"because of unsure":       {because("Progressing", unsure(errBoom)), "Unknown Undetermined: boom"},
		"unsure of because":       {unsure(because("Other", errBoom)), "Unknown Undetermined: boom"},
		"joined with a failure":   {errors.Join(unsure(errBoom), errBoom), "False BadSpec: boom\nboom"},
		"joined, all unsure":      {errors.Join(unsure(errBoom), unsure(errBoom)), "Unknown Undetermined: boom\nboom"},
		"declared offer":          {&offer.Error{Reason: "Progressing", Message: "m"}, "False Progressing: m"},
		"undeclared offer":        {fmt.Errorf("web: %w", &offer.Error{Reason: "Failed", Message: "m"}), "False BadSpec: web: m"},
		"aggregate, all unsure":   {aggregate{unsure(errBoom), aggregate{unsure(errBoom)}}, "Unknown Undetermined: several"},
		"aggregate with a reason": {fmt.Errorf("web: %w", aggregate{unsure(errBoom), because("Progressing", errBoom)}), "False Progressing: web: several"},
		"empty aggregate":         {aggregate{}, "False BadSpec: several"},
		"multierror":              {multierror{unsure(errBoom), unsure(errBoom)}, "Unknown Undetermined: several"},
		"wrapper of nothing":      {wrapperOfNothing{}, "False BadSpec: hollow"},
		"nil pointer":             {nilError, "False BadSpec: error is a nil *fs.PathError"},
		"unsure nil pointer":      {unsure(nilError), "Unknown Undetermined: error is a nil *fs.PathError"},
		"invalid UTF-8":           {errors.New("a\xff\xfeb"), "False BadSpec: a\uFFFDb"},
	}
	for name, tt := range tests {
		m := app().NewMachine()
		require.NoError(t, passAll(m))
		report(t, m, "Deployed", "BadSpec", tt.result)
		assert.Equal(t, tt.want, brief(m.Conditions()[1]), name)
	}
	assert.ErrorIs(t, unsure(because("Progressing", errBoom)), errBoom)
}

type aggregate []error

func (aggregate) Error() string     { return "several" }
func (a aggregate) Errors() []error { return a }

type multierror []error

func (multierror) Error() string            { return "several" }
func (m multierror) WrappedErrors() []error { return m }

type wrapperOfNothing struct{}

func (wrapperOfNothing) Error() string { return "hollow" }
func (wrapperOfNothing) Unwrap() error { return nil }

func TestLongMessageIsCutOnACharacter(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", 50_000), strings.Repeat("€", 20_000), strings.Repeat("a\xff", 25_000)} {
		m := app().NewMachine()
		report(t, m, "Pressure", "DiskFull", errors.New(text))
		got := m.Conditions()[0].Message
		assert.True(t, utf8.ValidString(got))
		assert.InDelta(t, 32767, len(got), 1)
	}
}

func TestMisusedReport(t *testing.T) {
	m := app().NewMachine()
	require.NoError(t, passAll(m))
	before := m.Conditions()

	_, err := m.Report("Deploy\n", "BadSpec", errBoom)
	require.EqualError(t, err, `condition: type "Deploy\n" is not defined; the types are [Ready Deployed Pressure]`)
	_, err = m.Report("Deployed", "BadSpek", errBoom)
	require.EqualError(t, err, `condition: Deployed has no check "BadSpek"; its checks are [BadSpec ApplyFailed]`)
	assert.Equal(t, before, m.Conditions())

	transitions, err := m.Report("Deployed", "BadSpec", condition.Because("Applied", errBoom))
	require.ErrorContains(t, err, `undeclared reason "Applied"; its Reasons are [Progressing]`)
	require.Len(t, transitions, 2)
	assert.Equal(t, "False BadSpec: boom", brief(transitions[0].To), "the failure must not be lost")
}

func TestRollUp(t *testing.T) {
	defs := appDefinitions()
	defs[0].Checks, defs[0].UnknownReason = []string{"Suspended"}, "Pending"
	defs = append(defs, condition.Definition{Type: "Stalled", Problem: true, Reason: "Moving", Needs: []string{"Ready"}})
	m := condition.MustDefine(defs...).NewMachine()
	require.NoError(t, passAll(m))

	for _, step := range []struct {
		conditionType, check string
		result               error
		ready, stalled       string
	}{
		{"Pressure", "DiskFull", nil, "Unknown Pending: no result yet for check Suspended of Ready", "Unknown Undetermined: no result yet for check Suspended of Ready"},
		{"Ready", "Suspended", nil, "True AllGood: ", "False Moving: "},
		{"Deployed", "BadSpec", condition.Unsure(errors.New("a")), "Unknown Pending: a", "Unknown Undetermined: a"},
		{"Ready", "Suspended", condition.Unsure(errors.New("b")), "Unknown Pending: b", "Unknown Undetermined: b"},
		{"Pressure", "DiskFull", errors.New("c"), "False DiskFull: c", "True DiskFull: c"},
		{"Deployed", "ApplyFailed", errors.New("d"), "False ApplyFailed: d", "True ApplyFailed: d"},
		{"Ready", "Suspended", errors.New("e"), "False Suspended: e", "True Suspended: e"},
	} {
		report(t, m, step.conditionType, step.check, step.result)
		assert.Equal(t, step.ready, brief(m.Conditions()[0]))
		assert.Equal(t, step.stalled, brief(m.Conditions()[3]))
	}
}

func TestThresholds(t *testing.T) {
	results := map[rune]error{'p': nil, 'f': errBoom, 'u': condition.Unsure(errBoom)}
	for sequence, want := range map[string]string{ // the first letter of each status
		"p":         "T",
		"fff":       "UUF",
		"pffpfff":   "TTTTTTF",
		"fffpfpp":   "UUFFFFT",
		"pffufff":   "TTTUUUF",
		"fffpupp":   "UUFFUUT",
		"fffuf":     "UUFUF",
		"fffppffpf": "UUFFTTTTT",
	} {
		m := condition.MustDefine(condition.Definition{
			Type: "Up", Reason: "Fine", Checks: []string{"Down"}, FailAfter: 3, RecoverAfter: 2,
		}).NewMachine()
		var got []byte
		for _, r := range sequence {
			report(t, m, "Up", "Down", results[r])
			got = append(got, m.Conditions()[0].Status[0])
		}
		assert.Equal(t, want, string(got), sequence)
	}
}

func TestKeepMessage(t *testing.T) {
	m := condition.MustDefine(condition.Definition{Type: "Up", Reason: "Fine", Checks: []string{"A", "B"}, KeepMessage: true}).NewMachine()

	report(t, m, "Up", "B", condition.Unsure(errors.New("try 1")))
	assert.Equal(t, "Unknown Undetermined: try 1", brief(m.Conditions()[0]), "a real error replaces the note that a check is awaited")
	report(t, m, "Up", "B", errors.New("try 2"))
	assert.Empty(t, report(t, m, "Up", "B", errors.New("try 3")))
	assert.Equal(t, "False B: try 2", brief(m.Conditions()[0]))
	report(t, m, "Up", "A", errors.New("try 4"))
	assert.Equal(t, "False A: try 4", brief(m.Conditions()[0]))
}

func TestConcurrentUse(t *testing.T) {
	m := app().NewMachine()
	var wg sync.WaitGroup
	for range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			var w widget
			for range 100 {
				_, reportErr := m.Report("Pressure", "DiskFull", errBoom)
				_, applyErr := m.Apply(&w)
				assert.NoError(t, errors.Join(reportErr, applyErr, m.Restore(&w), passAll(m)))
				assert.Len(t, m.Conditions(), 3)
			}
		}()
	}
	wg.Wait()
	require.NoError(t, passAll(m))
	assert.Equal(t, condition.True, m.Conditions()[0].Status)
}

func TestReportOfNothingNewDoesNotAllocate(t *testing.T) {
	for _, result := range []error{
		nil, errBoom, condition.Unsure(errBoom),
		fmt.Errorf("web: %w", condition.Because("Progressing", errBoom)),
		errors.New(strings.Repeat("\xffa", 25_000)),
	} {
		m := app().NewMachine()
		report(t, m, "Deployed", "BadSpec", result)
		assert.Zero(t, testing.AllocsPerRun(20, func() { _, _ = m.Report("Deployed", "BadSpec", result) }))
	}
}

func TestSetMessage(t *testing.T) {
	defs := appDefinitions()
	defs[1].KeepMessage = true
	m := condition.MustDefine(defs...).WithClock(ticking()).NewMachine()
	require.NoError(t, m.SetMessage("Deployed", "3 of 3\xff"))
	assert.Contains(t, m.Conditions()[1].Message, "no result yet")
	require.NoError(t, passAll(m))
	healthy := m.Conditions()[1]
	assert.Equal(t, "True Applied: 3 of 3\uFFFD", brief(healthy))

	for message, want := range map[string]string{"5 of 5": "5 of 5", "": "up to date"} {
		require.NoError(t, m.SetMessage("Deployed", message))
		healthy.Message = want
		assert.Equal(t, healthy, m.Conditions()[1])
	}
	report(t, m, "Deployed", "BadSpec", errBoom)
	assert.Equal(t, "False BadSpec: boom", brief(m.Conditions()[1]))
	assert.ErrorContains(t, (*condition.Machine)(nil).SetMessage("A", ""), "the Machine is nil")
}

func TestSetMessageLastsForOnePass(t *testing.T) {
	s := newServer(t, shapes["typed"])
	for range 2 {
		s.mustReconcile(func(m *condition.Machine) error { return errors.Join(m.SetMessage("Ready", "3 of 3"), passAll(m)) })
	}
	assert.Equal(t, "True AllGood: 3 of 3", s.ready())
	assert.Equal(t, 1, s.writes)
	s.mustReconcile(passAll)
	assert.Equal(t, "True AllGood: ", s.ready())
}

func TestErr(t *testing.T) {
	plugin := app().NewMachine()
	host := condition.MustDefine(condition.Definition{
		Type: "Plugins", Reason: "Fine", Checks: []string{"PluginFailed", "BadSpec"}, Reasons: []string{"DiskFull"}, AssumeHealthy: true,
	}).NewMachine()
	shown := func() string {
		report(t, host, "Plugins", "PluginFailed", plugin.Err())
		return brief(host.Conditions()[0])
	}
	assert.Equal(t, "Unknown Undetermined: Deployed: no result yet for check BadSpec of Deployed", shown())
	report(t, plugin, "Pressure", "DiskFull", errBoom)
	assert.Equal(t, "False DiskFull: Pressure: boom", shown(), "a failure is worse than Unknown, and its reason is declared")
	report(t, plugin, "Deployed", "BadSpec", errors.New(""))
	assert.Equal(t, "False PluginFailed: Deployed: BadSpec", shown(), "the name of another check would blame that check")
	require.NoError(t, plugin.Omit("Deployed", "Pressure"))
	assert.Equal(t, "True Fine: ", shown())

	assert.NoError(t, new(condition.Machine).Err())
	assert.ErrorContains(t, (*condition.Machine)(nil).Err(), "the Machine is nil")
}

func TestAnUndeclaredOfferHidesNoOtherReason(t *testing.T) {
	failing := func(reason string) error {
		plugin := condition.MustDefine(condition.Definition{Type: "Plugin", Reason: "Works", Checks: []string{reason}}).NewMachine()
		report(t, plugin, "Plugin", reason, errBoom)
		return plugin.Err()
	}
	host := condition.MustDefine(condition.Definition{
		Type: "Plugins", Reason: "Work", Checks: []string{"PluginFailed"}, Reasons: []string{"Declared"},
	})
	for _, second := range []error{failing("Declared"), condition.Because("Declared", errBoom)} {
		m := host.NewMachine()
		report(t, m, "Plugins", "PluginFailed", errors.Join(failing("Foreign"), second))
		assert.Equal(t, "Declared", m.Conditions()[0].Reason)
	}
	_, err := host.NewMachine().Report("Plugins", "PluginFailed", errors.Join(failing("Foreign"), condition.Because("Misspelt", errBoom)))
	assert.ErrorContains(t, err, `undeclared reason "Misspelt"`)
}
