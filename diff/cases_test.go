package diff_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

type object = map[string]any

// driftCase is a write, and a server's verdict on it. See testdata/README.md.
type driftCase struct {
	Name, Manager, Write         string
	Previous, Desired, Live, CRD object
	Drift, Immutable             bool
	WantNote, WantRefusal        bool
}

func (c driftCase) writer() diff.Writer {
	return diff.Writer{Manager: c.Manager, Apply: c.Write == "apply"}
}

func (c driftCase) rules() []normalize.Rule {
	if c.CRD == nil {
		return nil
	}
	return []normalize.Rule{normalize.CRD(c.CRD)}
}

func driftCases(tb testing.TB) []driftCase {
	tb.Helper()
	files, err := filepath.Glob("testdata/*.jsonl")
	require.NoError(tb, err)
	var cases []driftCase
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(tb, err)
		for line := range bytes.Lines(data) {
			var c driftCase
			require.NoError(tb, json.Unmarshal(line, &c))
			cases = append(cases, c)
		}
	}
	require.GreaterOrEqual(tb, len(cases), 400)
	return cases
}

func TestRecordedVerdicts(t *testing.T) {
	for _, c := range driftCases(t) {
		t.Run(c.Name, func(t *testing.T) { checkVerdict(t, c) })
	}
}

func checkVerdict(t *testing.T, c driftCase) {
	t.Helper()
	before := marshal(t, c)
	for _, previous := range []object{nil, c.Previous} {
		w := c.writer()
		w.Previous = previous
		merged, report, err := diff.Merge(c.Desired, c.Live, w, c.rules()...)
		require.NoError(t, err)
		require.Equal(t, c.Drift, !report.Empty(), "previous: %t\n%v", previous != nil, report)
		assert.Equal(t, c.Immutable, report.Immutable(), "%v", report)
		if c.WantNote {
			assert.NotEmpty(t, report.Notes)
		}
		if c.WantRefusal {
			assert.Regexp(t, "the server (may )?refuse", fmt.Sprint(report.Notes))
		}
		if report.Empty() {
			assert.Equal(t, c.Live, merged)
		}

		again, err := diff.Drift(c.Desired, merged, w, c.rules()...)
		require.NoError(t, err)
		assert.Empty(t, again.Changes, "after Merge")
	}
	assert.Equal(t, before, marshal(t, c), "an input was modified")
}

func TestNothingRemovedIsNotedAsKept(t *testing.T) {
	for _, c := range driftCases(t) {
		report := must(diff.Drift(c.Desired, c.Live, c.writer(), c.rules()...))(t, c.Name)
		for _, change := range report.Changes {
			for _, note := range report.Notes {
				if change.Kind == diff.Removed && strings.Contains(note.Text, "and kept") {
					assert.NotContains(t, note.Path+" "+note.Text, change.Path+".", c.Name)
				}
			}
		}
	}
}

// The server refuses this apply as immutable. But the source stays the same, and replacing a claim would lose its data.
func TestDroppedDataSourceThatAnotherManagerHoldsIsOnlyNoted(t *testing.T) {
	desired := decode(t, `{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "web"}}`)
	live := decode(t, `{"apiVersion": "v1", "kind": "PersistentVolumeClaim",
		"metadata": {"name": "web", "managedFields": [
			{"manager": "us", "operation": "Apply", "apiVersion": "v1", "fieldsType": "FieldsV1",
				"fieldsV1": {"f:spec": {"f:dataSourceRef": {"f:kind": {}, "f:name": {}}}}},
			{"manager": "other", "operation": "Apply", "apiVersion": "v1", "fieldsType": "FieldsV1",
				"fieldsV1": {"f:spec": {"f:dataSourceRef": {}}}}]},
		"spec": {"dataSource": {"apiGroup": null, "kind": "PersistentVolumeClaim", "name": "a"},
			"dataSourceRef": {"apiGroup": null, "kind": "PersistentVolumeClaim", "name": "a"}}}`)
	report := must(diff.Drift(desired, live, diff.Writer{Manager: "us", Apply: true}))(t, "Drift")
	assert.Empty(t, report.Changes)
	assert.Contains(t, report.String(), "spec.dataSourceRef: the server refuses the change")
}

// A Job without labels is stored with those of its template.
func TestCopiedLabelsAreNoChange(t *testing.T) {
	job := func(labels, template string) object {
		return decode(t, `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "web", "labels": `+labels+`},
			"spec": {"suspend": true, "template": {"metadata": {"labels": `+template+`}}}}`)
	}
	const stored = `{"app": "web", "version": "1", "job-name": "web"}`
	tests := []struct{ name, previous, labels, template, want string }{
		{"the template changes", `null`, `null`, `{"app": "web", "version": "2"}`, `spec.template.metadata.labels.version: "1" → "2"`},
		{"a label is added", `null`, `{"tier": "db"}`, `{"app": "web", "version": "1"}`, `metadata.labels.tier: added "db"`},
		{"a label is dropped", `{"app": "web", "version": "1"}`, `{"app": "web"}`, `{"app": "web", "version": "1"}`, `metadata.labels.version: removed "1"`},
	}
	for _, tt := range tests {
		w := diff.Writer{Previous: job(tt.previous, `{"app": "web", "version": "1"}`)}
		assert.Equal(t, tt.want, must(diff.Drift(job(tt.labels, tt.template), job(stored, stored), w))(t, tt.name).String(), tt.name)
	}
}

// A report's paths, pasted into a rule, excuse the changes that they name.
func TestPathsCanBePasted(t *testing.T) {
	for _, c := range driftCases(t) {
		report, err := diff.Diff(c.Live, c.Desired, c.rules()...)
		require.NoError(t, err)
		for _, change := range report.Changes {
			rest, err := diff.Diff(c.Live, c.Desired, append(c.rules(), normalize.Ignore(change.Path))...)
			require.NoError(t, err)
			assert.NotContains(t, rest.Changes, change, c.Name)
		}
	}
}

func TestPathsWithKeysThatRulesReadCanBePasted(t *testing.T) {
	a := decode(t, `{"l": [{"every": "90s", "n": 1}]}`)
	b := decode(t, `{"l": [{"every": "1m30s", "protocol": "TCP", "n": 2}]}`)
	rules := normalize.MustCompile(
		normalize.Keyed("l", "every", "protocol"), normalize.Duration("l[*].every"), normalize.Default("l[*].protocol", "TCP"))
	const path = "l[every=1m30s,protocol=TCP].n"
	assert.Equal(t, path+": 1 → 2", must(diff.Diff(a, b, rules))(t, "Diff").String())
	assert.Equal(t, path+": 2 → 1", must(diff.Diff(b, a, rules))(t, "reversed").String())
	assert.True(t, checkLaws(t, "pasted", a, b, normalize.MustCompile(rules, normalize.Ignore(path))))
	assert.Equal(t, path+": *** → ***", must(diff.Diff(a, b, rules, normalize.Secret("l[every=90s].n")))(t, "as written").String())
}

func marshal(tb testing.TB, x any) string {
	tb.Helper()
	data, err := json.Marshal(x)
	require.NoError(tb, err)
	return string(data)
}

func decode(tb testing.TB, text string) object {
	tb.Helper()
	var o object
	require.NoError(tb, json.Unmarshal([]byte(text), &o))
	return o
}
