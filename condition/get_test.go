package condition_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/condition"
)

func TestGet(t *testing.T) {
	const fresh, stale = "True Fine: ", "Unknown Undetermined: describes generation 1, but the object is at 2"
	tests := []struct {
		generation, ofStatus, ofCondition int
		want                              string
	}{
		{2, 2, 2, fresh},
		{2, 1, 2, fresh},
		{2, 2, 0, fresh},
		{2, 0, 0, fresh},
		{0, 1, 1, fresh},
		{2, 2, 1, stale},
		{2, 1, 0, stale},
		{1, 5, 5, "Unknown Undetermined: describes generation 5, but the object is at 1"}, // restored from a backup
	}
	for _, tt := range tests {
		data := fmt.Sprintf(`{"metadata": {"generation": %d}, "status": {"observedGeneration": %d, "conditions": [
			{"type": "Ready", "status": "True", "reason": "Fine", "observedGeneration": %d}]}}`,
			tt.generation, tt.ofStatus, tt.ofCondition)
		typed, untyped := decode(t, data, new(widget)), decode(t, data, new(unstructured))
		for _, object := range []any{typed, *typed, untyped, *untyped, untyped.Object} {
			assert.Equal(t, tt.want, brief(get(t, object, "Ready")), "%T %v", object, tt)
		}
	}
}

func TestGetUnusable(t *testing.T) {
	assert.Equal(t,
		condition.Condition{Type: "Ready", Status: condition.Unknown, Reason: "Undetermined", Message: "not reported yet"},
		get(t, &applyConfiguration{}, "Ready"))
	assert.Equal(t, `Unknown Undetermined: the stored status "true\n" is not valid`,
		brief(get(t, []metaCondition{{Type: "Ready", Status: "true\n"}}, "Ready")))
	assert.Equal(t, condition.Unknown,
		get(t, []metaCondition{{Type: "Ready", Status: "True"}, {Type: "Ready", Status: "False"}}, "Ready").Status)

	for _, generation := range []any{"2", -1, 1.5, 1e300, uint64(1 << 63), []any{}} {
		_, err := condition.Get(map[string]any{"metadata": map[string]any{"generation": generation}}, "Ready")
		assert.ErrorContains(t, err, "metadata.generation: want a whole number")
	}
}

type untaggedMeta struct{ Generation int64 }

func (m *untaggedMeta) GetGeneration() int64 { return m.Generation }

func TestGetWithUntaggedMetadata(t *testing.T) {
	object := &struct {
		untaggedMeta
		Status widgetStatus `json:"status"`
	}{untaggedMeta{2}, widgetStatus{ObservedGeneration: 1, Conditions: []metaCondition{{Type: "Ready", Status: "True"}}}}
	assert.Equal(t, condition.Unknown, get(t, object, "Ready").Status)
}
