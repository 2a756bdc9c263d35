package condition_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func TestApplyNeverLowersAGeneration(t *testing.T) {
	for _, result := range []error{nil, errBoom} {
		s := newServer(t, shapes["typed"])
		s.mustReconcile(passAll)
		m := app().NewMachine()
		require.NoError(t, m.Restore(s.stored))
		s.setGeneration(2)
		s.mustReconcile(passAll)

		report(t, m, "Pressure", "DiskFull", result)
		assert.Equal(t, result != nil, apply(t, m, s.stored))
		for _, d := range appDefinitions() {
			assert.EqualValues(t, 2, get(t, s.stored, d.Type).ObservedGeneration)
		}
	}
}

func TestRestoredHealthDoesNotReplaceALaterFailure(t *testing.T) {
	s := newServer(t, shapes["typed"])
	s.mustReconcile(passAll)
	m := app().NewMachine()
	require.NoError(t, m.Restore(s.stored))
	s.setGeneration(2)
	s.mustReconcile(func(m *condition.Machine) error {
		_ = passAll(m)
		_, err := m.Report("Deployed", "ApplyFailed", errBoom)
		return err
	})

	report(t, m, "Deployed", "BadSpec", nil)
	assert.False(t, apply(t, m, s.stored))
	assert.Equal(t, "False ApplyFailed: boom", s.ready())
	require.NoError(t, passAll(m))
	assert.True(t, apply(t, m, s.stored))
	assert.Equal(t, "True AllGood: ", s.ready())
}

func TestGetWithAnUnusualGeneration(t *testing.T) {
	const stale, invalid = "Unknown Undetermined: describes generation 2, but the object is at 3", "Unknown Undetermined: the stored observedGeneration is not valid"
	for _, tt := range []struct{ ofStatus, ofCondition, want string }{
		{`"3"`, `null`, "True : "},
		{`"2"`, `""`, stale},
		{`2`, `"3"`, "True : "},
		{`"3"`, `"2"`, stale},
		{`3`, `"6f7d8"`, invalid},
		{`3`, `"-3"`, invalid},
		{`3`, `-1`, invalid},
		{`3`, `2.5`, invalid},
		{`3`, `true`, invalid},
	} {
		object := decode(t, fmt.Sprintf(`{"metadata": {"generation": 3}, "status": {"observedGeneration": %s,
			"conditions": [{"type": "Ready", "status": "True", "observedGeneration": %s}]}}`, tt.ofStatus, tt.ofCondition), new(unstructured))
		assert.Equal(t, tt.want, brief(get(t, object, "Ready")), tt)
	}
}

func TestReconcileTrustsNoInvalidGeneration(t *testing.T) {
	object := decode(t, `{"metadata": {"generation": 3}, "status": {"observedGeneration": 3,
		"conditions": [{"type": "Deployed", "status": "True", "observedGeneration": "abc"}]}}`, new(unstructured))
	_, err := app().Reconcile(object, nothing, written)
	require.NoError(t, err)
	assert.Equal(t, "Unknown Undetermined: no result yet for check BadSpec of Deployed", brief(get(t, object, "Deployed")))
	assert.NotContains(t, encode(t, object), `"3"`)
}

func TestAStringGenerationStaysAString(t *testing.T) {
	type typed struct {
		Metadata objectMeta `json:"metadata"`
		Status   struct {
			ObservedGeneration string `json:"observedGeneration,omitempty"`
			Conditions         []struct {
				nodeCondition
				ObservedGeneration *string `json:"observedGeneration,omitempty"`
			} `json:"conditions"`
		} `json:"status"`
	}
	const data = `{"metadata": {"generation": 3}, "status": {"observedGeneration": "2", "conditions": [{"type": "Ready", "observedGeneration": "2"}]}}`
	for _, object := range []any{decode(t, data, new(typed)), decode(t, data, new(unstructured))} {
		set := condition.MustDefine(condition.Definition{Type: "Ready", Reason: "Fine", Checks: []string{"Broken"}})
		for _, writeErr := range []error{nil, errBoom} { // The second pass must not write.
			_, err := set.Reconcile(object, nothing, func() error { return writeErr })
			require.NoError(t, err)
		}
		got := decode(t, encode(t, object), new(typed)).Status
		assert.Equal(t, "3", got.ObservedGeneration)
		assert.Equal(t, "3", *got.Conditions[0].ObservedGeneration)
	}
}
