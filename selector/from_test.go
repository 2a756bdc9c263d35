package selector_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

// These have the shapes of metav1.LabelSelector and labels.Set.
type (
	labelSelector struct {
		MatchLabels      map[string]string      `json:"matchLabels,omitempty"`
		MatchExpressions []selector.Requirement `json:"matchExpressions,omitempty"`
	}
	labelSet map[string]string
)

func TestFrom(t *testing.T) {
	const nothing, everything = "nothing,!nothing", ""
	ab := selector.Labels{"a": "b"}
	for _, test := range []struct {
		in   any
		want string
	}{
		{nil, nothing},
		{(*selector.Spec)(nil), nothing},
		{(*labelSelector)(nil), nothing},
		{selector.Labels{}, nothing},
		{labelSet{}, nothing},
		{map[string]any(nil), nothing},
		{[]byte("null"), nothing},
		{selector.Spec{}, everything},
		{&labelSelector{}, everything},
		{map[string]any{}, everything},
		{map[string]any{"matchLabels": nil}, everything},
		{ab, "a=b"},
		{labelSet(ab), "a=b"},
		{labelSet{"matchLabels": "b"}, "matchLabels=b"},
		{labelSelector{MatchLabels: ab}, "a=b"},
		{map[string]any{"a": "b"}, "a=b"},
		{map[string]any{"matchLabels": ab}, "a=b"},
		{parse(t, "a=b"), "a=b"},
	} {
		s, err := selector.From(test.in)
		require.NoError(t, err, "%#v", test.in)
		assert.Equal(t, test.want, s.String(), "%#v", test.in)
	}
}

func TestFromErrors(t *testing.T) {
	cycle := map[string]any{}
	cycle["matchLabels"] = cycle
	for want, in := range map[string]any{
		"read by Parse":                  "a=b",
		"struct {} is neither":           struct{}{},
		"int is neither":                 3,
		"cycle":                          cycle,
		"not a JSON object":              []byte(`{} {}`),
		`"matchLabel" is not`:            []byte(`{"matchLabel": {"a": "b"}}`),
		`unknown field "matchFields"`:    []byte(`{"matchLabels": {}, "matchFields": []}`),
		`matchLabels: value "b " of key`: []byte(`{"matchLabels": {"a": "b "}}`),
		"matchExpressions[0].key":        []byte(`{"matchExpressions": [{}]}`),
		"matchExpressions[0].operator":   []byte(`{"matchExpressions": [{"key": "a", "operator": "Gt"}]}`),
		"matchExpressions[0].values: In": []byte(`{"matchExpressions": [{"key": "a", "operator": "In"}]}`),
		"matchExpressions[0].values[1]":  []byte(`{"matchExpressions": [{"key": "a", "operator": "In", "values": ["", "-"]}]}`),
	} {
		_, err := selector.From(in)
		assert.ErrorContains(t, err, want)
	}
}

func sampleSpec() *selector.Spec {
	return &selector.Spec{
		MatchLabels: selector.Labels{"a": "b"},
		MatchExpressions: []selector.Requirement{
			{Key: "c", Operator: "In", Values: []string{"e", "d"}},
			{Key: "f", Operator: "Exists"},
		},
	}
}

func TestSpecJSONIsPinned(t *testing.T) {
	data, err := json.Marshal([]*selector.Spec{{}, sampleSpec()})
	require.NoError(t, err)
	assert.Equal(t, `[{},{"matchLabels":{"a":"b"},"matchExpressions":[`+
		`{"key":"c","operator":"In","values":["e","d"]},{"key":"f","operator":"Exists"}]}]`, string(data))
}

func TestSpecSharesNoMemory(t *testing.T) {
	spec := sampleSpec()
	s, err := selector.From(spec)
	require.NoError(t, err)
	clone, requirement := spec.DeepCopy(), spec.MatchExpressions[0].DeepCopy()

	spec.MatchLabels["a"] = "z"
	spec.MatchExpressions[0].Values[0] = "z"
	assert.Equal(t, sampleSpec(), clone)
	assert.Equal(t, sampleSpec().MatchExpressions[0], *requirement)
	assert.Equal(t, "a=b,c in (d,e),f", s.String())
	assert.Nil(t, (*selector.Spec)(nil).DeepCopy())
	assert.Nil(t, (*selector.Requirement)(nil).DeepCopy())
}
