package diff_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// faultCase is a write that the first release got wrong. See testdata/README.md.
type faultCase struct {
	driftCase
	Expect, Remedy string
}

func faultCases(tb testing.TB) []faultCase {
	tb.Helper()
	cases := readFaults(tb, "testdata/faults/faults.jsonl")
	require.Len(tb, cases, 54)
	return cases
}

func cornerCases(tb testing.TB) []faultCase {
	tb.Helper()
	return readFaults(tb, "testdata/faults/corners.jsonl")
}

func readFaults(tb testing.TB, file string) []faultCase {
	tb.Helper()
	data, err := os.ReadFile(file)
	require.NoError(tb, err)
	var cases []faultCase
	for line := range bytes.Lines(data) {
		var c faultCase
		require.NoError(tb, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	return cases
}

func TestFaultsAreWellFormed(t *testing.T) {
	for _, c := range faultCases(t) {
		require.Contains(t, []string{"verdict", "merge", "reread", "remedy", "note"}, c.Expect, c.Name)
		require.Equal(t, c.Expect == "remedy", c.Remedy != "", c.Name)
	}
}

func TestFaultVerdicts(t *testing.T) {
	for _, c := range faultCases(t) {
		if c.Expect == "verdict" {
			t.Run(c.Name, func(t *testing.T) { checkVerdict(t, c.driftCase) })
		}
	}
}

func TestCornerVerdicts(t *testing.T) {
	for _, c := range cornerCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			checkVerdict(t, c.driftCase)
			normal := must(normalize.Normalize(c.Desired, c.rules()...))(t, "Normalize")
			assert.Empty(t, must(diff.Diff(c.Desired, normal, c.rules()...))(t, "Diff").Changes)
			assert.Equal(t, normal, must(normalize.Normalize(normal, c.rules()...))(t, "again"))
		})
	}
}

func TestFaultMerges(t *testing.T) {
	ports := func(service object) (numbers []any) {
		for _, port := range service["spec"].(object)["ports"].([]any) {
			numbers = append(numbers, port.(object)["port"])
		}
		return numbers
	}
	for _, c := range faultCases(t) {
		if c.Expect == "merge" {
			w := c.writer()
			w.Previous = c.Previous
			merged, report, err := diff.Merge(c.Desired, c.Live, w, c.rules()...)
			require.NoError(t, err, c.Name)
			require.Equal(t, [2]bool{c.Drift, c.Immutable}, [2]bool{!report.Empty(), report.Immutable()}, c.Name)
			require.Equal(t, ports(c.Desired), ports(merged), c.Name)
		}
	}
}

// Without the CRD, a claim on all of an object may be one on an atomic map, or on {} that has been given defaults.
func TestEmptyObjectWithoutCRD(t *testing.T) {
	sign := func(spec string) object {
		return decode(t, `{"apiVersion": "example.com/v1", "kind": "Sign", "metadata": {"name": "a"}, "spec": `+spec+`}`)
	}
	drifts := func(desired, claim string, previous object) bool {
		live := sign(`{"font": {"name": "serif"}}`)
		live["metadata"].(object)["managedFields"] = []any{decode(t, `{"manager": "us", "operation": "Apply", "fieldsV1": {"f:spec": `+claim+`}}`)}
		return !must(diff.Drift(sign(desired), live, diff.Writer{Manager: "us", Apply: true, Previous: previous}))(t, desired).Empty()
	}
	assert.True(t, drifts(`{"font": {}}`, `{"f:font": {}}`, nil))
	assert.False(t, drifts(`{"font": {}}`, `{"f:font": {}}`, sign(`{"font": {}}`)))
	assert.False(t, drifts(`{}`, `{}`, nil))
	assert.True(t, drifts(`{}`, `{}`, sign(`{"font": {"name": "serif"}}`)))
}

func TestAdoptedPortGoesWholeOrStaysWhole(t *testing.T) {
	service := func(ports string) object {
		return decode(t, `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
			"spec": {"type": "NodePort", "ports": [{"name": "web", "port": 80}`+ports+`]}}`)
	}
	const held = `, {"name": "admin", "port": 81, "targetPort": 8081, "appProtocol": "http", "nodePort": 30081}`
	live := service(held)
	live["metadata"].(object)["managedFields"] = []any{decode(t, `{"manager": "kubectl", "operation": "Update", "fieldsV1": {"f:spec": {"f:ports":
		{"k:{\"port\":81,\"protocol\":\"TCP\"}": {".": {}, "f:name": {}, "f:port": {}, "f:targetPort": {}, "f:appProtocol": {}}}}}}`)}
	for previous, want := range map[string]string{
		`, {"port": 81}`: "",
		`, {"name": "admin", "port": 81, "targetPort": 8081}`: "",
		`, {"name": "admin", "port": 81, "targetPort": 9}`:    "",
		`, {"name": "other", "port": 81, "targetPort": 9}`:    held,
		"": held,
	} {
		merged, _, err := diff.Merge(service(""), live, diff.Writer{Manager: "us", Previous: service(previous)})
		require.NoError(t, err)
		assert.Equal(t, service(want)["spec"], merged["spec"], previous)
	}
}
