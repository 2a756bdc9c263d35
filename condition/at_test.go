package condition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

type route struct {
	Metadata objectMeta `json:"metadata"`
	Status   struct {
		ObservedGeneration int64         `json:"observedGeneration,omitempty"`
		Parents            []routeParent `json:"parents"`
		Backup             *widgetStatus `json:"backup,omitempty"`
	} `json:"status"`
}

type routeParent struct {
	ControllerName string `json:"controllerName"`
	ParentRef      struct {
		Name string `json:"name"`
		Port *int32 `json:"port,omitempty"`
	} `json:"parentRef"`
	Conditions []metaCondition `json:"conditions,omitempty"`
}

const (
	ours      = "status.parents[controllerName=example.com/gw,parentRef.name=edge]"
	routeJSON = `{"metadata": {"generation": 4}, "status": {"observedGeneration": 1, "parents": [
		{"controllerName": "other.io/gw", "parentRef": {"name": "edge"}, "conditions": [
			{"type": "Pressure", "status": "True", "reason": "Theirs", "message": "", "lastTransitionTime": null}]},
		{"controllerName": "example.com/gw", "parentRef": {"name": "edge", "port": 443}}]}}`
)

func routes(t *testing.T) []any {
	t.Helper()
	return []any{decode(t, routeJSON, new(route)), decode(t, routeJSON, new(unstructured)), *decode(t, routeJSON, new(map[string]any))}
}

func TestReconcileAt(t *testing.T) {
	for _, object := range routes(t) {
		at, writes := condition.At(object, ours), 0
		_, err := app().Reconcile(at, passAll, func() error { return errBoom })
		require.ErrorIs(t, err, errBoom)
		assert.JSONEq(t, routeJSON, encode(t, object), "a failed write is undone")

		for range 2 {
			_, err := app().Reconcile(at, passAll, func() error { writes++; return nil })
			require.NoError(t, err)
		}
		assert.Equal(t, 1, writes)
		assert.EqualValues(t, 4, get(t, at, "Ready").ObservedGeneration)

		got := decode(t, encode(t, object), new(route))
		got.Metadata.Generation++
		assert.Equal(t, "Unknown Undetermined: describes generation 4, but the object is at 5", brief(get(t, condition.At(got, ours), "Ready")))
		got.Metadata.Generation, got.Status.Parents[1].Conditions = 4, nil
		assert.JSONEq(t, routeJSON, encode(t, got), "nothing else is written")
	}
}

func TestAtTakesThePathsOfRules(t *testing.T) {
	for _, path := range []string{
		ours, "status.parents[1]", "status.parents[parentRef.port=443]", `["status"].par*[controllerName=example.com/*]`,
		"**[controllerName=example.com/gw]", "**.parents.**[1]",
	} {
		for _, object := range routes(t) {
			m := diskMachine(fixed)
			report(t, m, "Pressure", "DiskFull", nil)
			assert.True(t, apply(t, m, condition.At(object, path)), path)
			assert.False(t, apply(t, m, condition.At(object, path)), path)

			restarted := diskMachine(ticking())
			require.NoError(t, restarted.Restore(condition.At(object, ours)))
			assert.Equal(t, m.Conditions(), restarted.Conditions(), path)
		}
	}
}

func TestAtRefuses(t *testing.T) {
	for path, want := range map[string]string{
		"":                                    "is empty",
		"status.parents[name":                 "column 20",
		"status.parents[*]":                   "matches both status.parents[0] and status.parents[1]",
		"status.parents[parentRef.name=edge]": "matches both",
		"status.parents":                      "status.parents: want an object, got []",
	} {
		for _, object := range routes(t) {
			at := condition.At(object, path)
			c, getErr := condition.Get(at, "Ready")
			assert.Equal(t, condition.Unknown, c.Status)
			_, applyErr := app().NewMachine().Apply(at)
			_, reconcileErr := app().Reconcile(at, passAll, written)
			for _, err := range []error{getErr, applyErr, reconcileErr, app().NewMachine().Restore(at)} {
				assert.ErrorContains(t, err, want)
			}
			assert.JSONEq(t, routeJSON, encode(t, object))
		}
	}

	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	for _, tt := range []struct {
		at   any
		want string
	}{
		{condition.At(nil, ours), "got nil"},
		{condition.At(route{}, ours), `condition_test.route at "` + ours + `": want a pointer`},
		{condition.At(&[]routeParent{{}}, "[0]"), "want an object"},
		{condition.At(cycle, "**.c"), "a cycle"},
		{condition.At(map[string]any{"spec": map[string]any{}}, "spec"), "want conditions within the status, not at spec.conditions"},
	} {
		_, err := app().Reconcile(tt.at, passAll, written)
		assert.ErrorContains(t, err, tt.want)
	}
}

func TestAtWithNoHolder(t *testing.T) {
	for _, path := range []string{"status.parents[parentRef.name=core]", "status.parents[2]", "status.backup"} {
		for _, object := range routes(t) {
			at := condition.At(object, path)
			assert.Equal(t, `Unknown Undetermined: not reported yet: nothing matches "`+path+`"`, brief(get(t, at, "Ready")))
			_, applyErr := app().NewMachine().Apply(at)
			_, reconcileErr := app().Reconcile(at, passAll, func() error { return errBoom })
			for _, err := range []error{applyErr, reconcileErr, app().NewMachine().Restore(at)} {
				assert.ErrorContains(t, err, "nothing matches the path")
				assert.NotErrorIs(t, err, errBoom)
			}
			assert.JSONEq(t, routeJSON, encode(t, object))
		}
	}
}

func TestWorkMayAddAndMoveTheHolder(t *testing.T) {
	r := decode(t, routeJSON, new(route))
	theirs, mine := r.Status.Parents[0], r.Status.Parents[1]
	for _, before := range [][]routeParent{{theirs}, {theirs, mine}} {
		r.Status.Parents = before
		after := []routeParent{mine, theirs}
		_, err := app().Reconcile(condition.At(r, ours), func(m *condition.Machine) error {
			r.Status.Parents = after
			return passAll(m)
		}, written)
		require.NoError(t, err)
		assert.Len(t, r.Status.Parents[0].Conditions, 3)
		assert.Equal(t, theirs, r.Status.Parents[1])
		assert.Empty(t, after[0].Conditions, "a shallow copy keeps its own parents")
	}
}
