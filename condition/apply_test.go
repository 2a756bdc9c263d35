package condition_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func diskMachine(clock func() time.Time) *condition.Machine {
	return condition.MustDefine(appDefinitions()[2]).WithClock(clock).NewMachine()
}

func apply(t *testing.T, m *condition.Machine, target any) bool {
	t.Helper()
	changed, err := m.Apply(target)
	require.NoError(t, err)
	return changed
}

// The JSON of conditions is stored in users' objects.
func TestStoredFormat(t *testing.T) {
	m := app().NewMachine()
	report(t, m, "Pressure", "DiskFull", nil)
	assert.Equal(t, `[`+
		`{"type":"Ready","status":"Unknown","lastTransitionTime":"2030-01-02T03:06:05Z","reason":"Undetermined","message":"no result yet for check BadSpec of Deployed"},`+
		`{"type":"Deployed","status":"Unknown","lastTransitionTime":"2030-01-02T03:04:05Z","reason":"Undetermined","message":"no result yet for check BadSpec of Deployed"},`+
		`{"type":"Pressure","status":"False","lastTransitionTime":"2030-01-02T03:07:05Z","reason":"Room","message":""}]`,
		encode(t, m.Conditions()))

	object := map[string]any{"metadata": map[string]any{"generation": json.Number("7")}}
	_, err := condition.MustDefine(appDefinitions()[2]).WithClock(fixed).Reconcile(object, func(m *condition.Machine) error {
		_, err := m.Report("Pressure", "DiskFull", errBoom)
		return err
	}, func() error { return nil })
	require.NoError(t, err)
	assert.Equal(t, map[string]any{ // Only the types that an unstructured object may hold.
		"observedGeneration": int64(7),
		"conditions": []any{map[string]any{
			"type": "Pressure", "status": "True", "observedGeneration": int64(7),
			"lastTransitionTime": "2030-01-02T03:04:05Z", "reason": "DiskFull", "message": "boom",
		}},
	}, object["status"])
	assert.Equal(t,
		`{"type":"Pressure","status":"True","observedGeneration":7,"lastTransitionTime":"2030-01-02T03:04:05Z","reason":"DiskFull","message":"boom"}`,
		encode(t, get(t, object, "Pressure")))
}

// selfMarshaling hides its fields from encoding/json.
type selfMarshaling struct{ Status widgetStatus }

func (selfMarshaling) MarshalJSON() ([]byte, error) { return []byte("{}"), nil }

func TestApplyToEveryShape(t *testing.T) {
	type namedMap map[string]any
	targets := map[string]any{
		"node":           new(node),
		"map":            map[string]any{},
		"named map":      namedMap{"status": namedMap{}},
		"struct in map":  map[string]any{"status": widgetStatus{}},
		"slice in map":   map[string]any{"status": map[string]any{"conditions": []metaCondition{}}},
		"marshaler":      new(selfMarshaling),
		"own slice":      new([]condition.Condition),
		"typed slice":    new([]metaCondition),
		"pointer slice":  &[]*nodeCondition{nil},
		"decoded slice":  &[]any{nil},
		"slice of maps":  new([]map[string]any),
		"struct in list": &[]any{metaCondition{Type: "Pressure"}},
		"embedded pointer": new(struct {
			Status struct{ *DuckStatus } `json:"status"`
		}),
	}
	for name, shape := range shapes {
		targets[name] = shape()
	}
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			m := diskMachine(ticking())
			for _, result := range []error{errBoom, nil, condition.Unsure(errBoom)} {
				report(t, m, "Pressure", "DiskFull", result)
				assert.True(t, apply(t, m, target))
				assert.Equal(t, m.Conditions()[0], get(t, target, "Pressure"))
				assert.False(t, apply(t, m, target))
			}
			assert.Zero(t, testing.AllocsPerRun(20, func() { _, _ = m.Apply(target) }))
		})
	}
}

func TestApplyLeavesTheRestAlone(t *testing.T) {
	const times = `"lastHeartbeatTime":"2020-01-01T00:00:00Z","lastTransitionTime":`
	const other = `{"type":"Other","status":"maybe",` + times + `null}`
	const before = `{"status":{"conditions":[` + other + `,` +
		`{"type":"Pressure","status":"False",` + times + `"2020-01-01T00:00:00Z","reason":"Room"},` + other + `,` +
		`{"type":"Pressure","status":"False",` + times + `null}]}}`
	const after = `{"status":{"conditions":[` + other + `,` +
		`{"type":"Pressure","status":"True",` + times + `"2030-01-02T03:04:05Z","reason":"DiskFull","message":"boom"},` + other + `]}}`

	for _, target := range []any{new(node), new(unstructured)} {
		m := diskMachine(fixed)
		report(t, m, "Pressure", "DiskFull", errBoom)
		assert.True(t, apply(t, m, decode(t, before, target)))
		assert.JSONEq(t, after, encode(t, target))
	}
}

func TestApplyDoesNotWriteThroughAShallowCopy(t *testing.T) {
	m := diskMachine(fixed)
	var cached widget
	apply(t, m, &cached)
	before, working := encode(t, cached), cached
	report(t, m, "Pressure", "DiskFull", errBoom)
	assert.True(t, apply(t, m, &working))
	assert.Equal(t, before, encode(t, cached))
}

func TestApplyMovesTheTimeOnlyForARealTransition(t *testing.T) {
	list := []condition.Condition{{
		Type: "Pressure", Status: condition.False, ObservedGeneration: 3, Reason: "Room",
		LastTransitionTime: start.Add(-time.Hour + time.Millisecond),
	}}
	m := diskMachine(ticking())
	report(t, m, "Pressure", "DiskFull", nil)
	assert.False(t, apply(t, m, &list), "a restart is no transition")

	report(t, m, "Pressure", "DiskFull", errBoom)
	report(t, m, "Pressure", "DiskFull", nil)
	assert.True(t, apply(t, m, &list), "a failure between two calls is")
	assert.Equal(t, m.Conditions()[0].LastTransitionTime, list[0].LastTransitionTime)
	assert.EqualValues(t, 3, list[0].ObservedGeneration)
}

type statusOf[T any] struct {
	Status struct {
		Conditions T `json:"conditions"`
	} `json:"status"`
}

func TestWrongShapes(t *testing.T) {
	type loop *loop
	var cycle loop
	cycle = &cycle
	type typeOnly struct {
		Type string `json:"type"`
	}
	type numericTime struct {
		metaCondition
		LastTransitionTime int `json:"lastTransitionTime"`
	}
	type unexportedStatus struct {
		widgetStatus `json:"status"`
	}
	const want = "want an object with status.conditions, or a slice of conditions"
	tests := []struct {
		object any
		want   string
	}{
		{nil, want + ", got nil"},
		{(*widget)(nil), "*condition_test.widget: " + want + ", got nil"},
		{(*unstructured)(nil), want + ", got nil"},
		{new(string), "*string: " + want},
		{cycle, want},
		{map[string]string{}, want},
		{&widgetStatus{}, `no field has the JSON name "status"`},
		{&unexportedStatus{}, `no field has the JSON name "status"`},
		{&metaCondition{}, "status: want an object, got condition_test.conditionStatus"},
		{new(struct {
			Status *objectMeta `json:"status"`
		}), `status: want a field with the JSON name "conditions" in condition_test.objectMeta`},
		{&statusOf[map[string]metaCondition]{}, "status.conditions: want a slice of conditions, got map[string]"},
		{&statusOf[[]string]{}, "status.conditions[*]: want a struct or a map[string]any for a condition, got string"},
		{&statusOf[[]typeOnly]{}, `status.conditions[*]: want a field with the JSON name "status"`},
		{&statusOf[[]numericTime]{}, `want the type that "lastTransitionTime" has in a metav1.Condition, but in condition_test.numericTime it is int`},
		{map[string]any{"status": "Failure"}, "status: want an object, got string"},
		{map[string]any{"status": map[string]any{"conditions": []any{map[string]any{}, 1.5}}}, "status.conditions[1]: want a struct or a map[string]any for a condition, got float64"},
	}
	for _, tt := range tests {
		m := app().NewMachine()
		c, err := condition.Get(tt.object, "Ready")
		assert.ErrorContains(t, err, tt.want)
		assert.Equal(t, condition.Unknown, c.Status)
		assert.ErrorContains(t, m.Restore(tt.object), tt.want)
		_, err = m.Apply(tt.object)
		assert.ErrorContains(t, err, tt.want)
		_, err = app().Reconcile(tt.object, passAll, func() error { return nil })
		assert.ErrorContains(t, err, tt.want)
	}
}

func TestReadableButNotWritable(t *testing.T) {
	type bare struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	}
	for _, tt := range []struct {
		object any
		want   string
	}{
		{widget{}, "want a pointer"},
		{unstructured{}, "want a pointer"},
		{[]metaCondition{}, "want a pointer"},
		{map[string]any(nil), "want a pointer"},
		{&[]bare{}, `want a field with the JSON name "reason"`},
		{&statusOf[error]{}, "cannot store a list in error"},
		{new(struct{ *widget }), "cannot fill in the unexported embedded *condition_test.widget"},
	} {
		m := app().NewMachine()
		assert.NoError(t, m.Restore(tt.object))
		_, err := m.Apply(tt.object)
		assert.ErrorContains(t, err, tt.want)
	}
}
