package selector_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

// A vector is one recorded answer of Kubernetes.
type vector struct {
	Type, Text, Canonical, Key, Value string
	Selector                          json.RawMessage
	Valid                             bool
	Matches                           []struct {
		Labels selector.Labels
		Want   bool
	}
}

func vectors(tb testing.TB, kind string) []vector {
	tb.Helper()
	data, err := os.ReadFile("testdata/vectors.jsonl")
	require.NoError(tb, err)
	var all []vector
	for line := range bytes.Lines(data) {
		var v vector
		require.NoError(tb, json.Unmarshal(line, &v))
		if v.Type == kind {
			all = append(all, v)
		}
	}
	require.NotEmpty(tb, all)
	return all
}

func (v vector) checkMatches(t *testing.T, s selector.Selector) {
	t.Helper()
	again := parse(t, s.String())
	for _, m := range v.Matches {
		assert.Equal(t, m.Want, s.Matches(m.Labels), "%q on %v", s, m.Labels)
		assert.Equal(t, m.Want, again.Matches(m.Labels), "%q, parsed back, on %v", s, m.Labels)
	}
}

func parse(tb testing.TB, text string) selector.Selector {
	tb.Helper()
	s, err := selector.Parse(text)
	require.NoError(tb, err, "%q", text)
	return s
}

func TestParseAgreesWithKubernetes(t *testing.T) {
	for _, v := range vectors(t, "parse") {
		if !v.Valid || strings.Contains(v.Text, "\x00") {
			_, err := selector.Parse(v.Text)
			assert.Error(t, err, "%q", v.Text)
			continue
		}
		s := parse(t, v.Text)
		assert.True(t, s.Equal(parse(t, v.Canonical)), "%q and %q", v.Text, v.Canonical)
		v.checkMatches(t, s)
	}
}

func TestFromAgreesWithKubernetes(t *testing.T) {
	for _, v := range vectors(t, "structured") {
		var spec *selector.Spec
		var decoded map[string]any
		require.NoError(t, json.Unmarshal(v.Selector, &spec))
		require.NoError(t, json.Unmarshal(v.Selector, &decoded))
		for _, form := range []any{spec, decoded, v.Selector} {
			s, err := selector.From(form)
			require.Equal(t, v.Valid, err == nil, "%s as %T: %v", v.Selector, form, err)
			v.checkMatches(t, s)
		}
	}
}

func TestValidateAgreesWithKubernetes(t *testing.T) {
	for _, v := range vectors(t, "label") {
		err := selector.Validate(selector.Labels{v.Key: v.Value})
		assert.Equal(t, v.Valid, err == nil, "%q=%q: %v", v.Key, v.Value, err)
	}
}
