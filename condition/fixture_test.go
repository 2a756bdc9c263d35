package condition_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// These types have the shapes of their Kubernetes and Knative namesakes.

type metaTime struct{ time.Time }

func (t metaTime) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(t.UTC().Format(time.RFC3339))
}

type objectMeta struct {
	Name       string `json:"name,omitempty"`
	Generation int64  `json:"generation,omitempty"`
}

type conditionStatus string

type metaCondition struct {
	Type               string          `json:"type"`
	Status             conditionStatus `json:"status"`
	ObservedGeneration int64           `json:"observedGeneration,omitempty"`
	LastTransitionTime metaTime        `json:"lastTransitionTime"`
	Reason             string          `json:"reason"`
	Message            string          `json:"message"`
}

type widget struct {
	Metadata objectMeta   `json:"metadata"`
	Status   widgetStatus `json:"status"`
}

type widgetStatus struct {
	ObservedGeneration int64             `json:"observedGeneration,omitempty"`
	Conditions         []metaCondition   `json:"conditions,omitempty"`
	Endpoints          map[string]string `json:"endpoints,omitempty"`
	Replicas           *int32            `json:"replicas,omitempty"`
}

type nodeCondition struct {
	Type               string          `json:"type"`
	Status             conditionStatus `json:"status"`
	LastHeartbeatTime  metaTime        `json:"lastHeartbeatTime"`
	LastTransitionTime metaTime        `json:"lastTransitionTime"`
	Reason             string          `json:"reason,omitempty"`
	Message            string          `json:"message,omitempty"`
}

type node struct {
	Status struct {
		Conditions []nodeCondition `json:"conditions,omitempty"`
	} `json:"status"`
}

type volatileTime struct{ Inner metaTime }

func (t volatileTime) MarshalJSON() ([]byte, error)     { return t.Inner.MarshalJSON() }
func (t *volatileTime) UnmarshalJSON(data []byte) error { return t.Inner.UnmarshalJSON(data) }

type knativeCondition struct {
	Type               string          `json:"type"`
	Status             conditionStatus `json:"status"`
	Severity           string          `json:"severity,omitempty"`
	LastTransitionTime volatileTime    `json:"lastTransitionTime"`
	Reason             string          `json:"reason,omitempty"`
	Message            string          `json:"message,omitempty"`
}

type knativeConditions []knativeCondition

type DuckStatus struct {
	ObservedGeneration int64             `json:"observedGeneration,omitempty"`
	Conditions         knativeConditions `json:"conditions,omitempty"`
}

type knativeService struct {
	Metadata objectMeta `json:"metadata"`
	Status   struct {
		DuckStatus `json:",inline"`
	} `json:"status"`
}

// applyConfiguration has pointers wherever it can.
type applyConfiguration struct {
	Metadata *objectMeta `json:"metadata,omitempty"`
	Status   *struct {
		ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
		Conditions         []*struct {
			Type               *string          `json:"type,omitempty"`
			Status             *conditionStatus `json:"status,omitempty"`
			ObservedGeneration *int64           `json:"observedGeneration,omitempty"`
			LastTransitionTime *metaTime        `json:"lastTransitionTime,omitempty"`
			Reason             *string          `json:"reason,omitempty"`
			Message            *string          `json:"message,omitempty"`
		} `json:"conditions,omitempty"`
	} `json:"status,omitempty"`
}

type unstructured struct{ Object map[string]any }

func (u *unstructured) SetUnstructuredContent(m map[string]any) { u.Object = m }
func (u *unstructured) MarshalJSON() ([]byte, error)            { return json.Marshal(u.Object) }
func (u *unstructured) UnmarshalJSON(data []byte) error         { return json.Unmarshal(data, &u.Object) }

func (u *unstructured) UnstructuredContent() map[string]any {
	if u.Object == nil {
		return map[string]any{}
	}
	return u.Object
}

// shapes make an empty object of each kind that has generations.
var shapes = map[string]func() any{
	"typed":        func() any { return new(widget) },
	"knative":      func() any { return new(knativeService) },
	"pointers":     func() any { return new(applyConfiguration) },
	"unstructured": func() any { return new(unstructured) },
	"decoded":      func() any { return new(map[string]any) },
	"mixed": func() any {
		return new(struct {
			Metadata objectMeta     `json:"metadata"`
			Status   map[string]any `json:"status"`
		})
	},
}

var (
	start   = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	errBoom = errors.New("boom")
)

// ticking returns a clock that is a minute later at each reading, with a zone
// and a fraction that must not reach the output.
func ticking() func() time.Time {
	t := start.Add(-time.Minute + time.Millisecond).In(time.FixedZone("east", 3600))
	return func() time.Time {
		t = t.Add(time.Minute)
		return t
	}
}

func fixed() time.Time { return start }

// appDefinitions are two conditions of either polarity, and their roll-up.
func appDefinitions() []condition.Definition {
	return []condition.Definition{
		{Type: "Ready", Reason: "AllGood", Needs: []string{"Deployed", "Pressure"}},
		{Type: "Deployed", Reason: "Applied", Message: "up to date", Checks: []string{"BadSpec", "ApplyFailed"}, Reasons: []string{"Progressing"}},
		{Type: "Pressure", Problem: true, Reason: "Room", Checks: []string{"DiskFull"}},
	}
}

func app() *condition.Set { return condition.MustDefine(appDefinitions()...).WithClock(ticking()) }

func passAll(m *condition.Machine) error {
	_, a := m.Report("Deployed", "BadSpec", nil)
	_, b := m.Report("Deployed", "ApplyFailed", nil)
	_, c := m.Report("Pressure", "DiskFull", nil)
	return errors.Join(a, b, c)
}

func report(t *testing.T, m *condition.Machine, conditionType, check string, result error) []condition.Transition {
	t.Helper()
	transitions, err := m.Report(conditionType, check, result)
	require.NoError(t, err)
	return transitions
}

func get(t *testing.T, object any, conditionType string) condition.Condition {
	t.Helper()
	c, err := condition.Get(object, conditionType)
	require.NoError(t, err)
	return c
}

// brief spells a condition as "Status Reason: message".
func brief(c condition.Condition) string {
	return fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message)
}

func encode(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

func decode[T any](t *testing.T, data string, into T) T {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(data), into))
	return into
}
