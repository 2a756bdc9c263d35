package children_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

// ways has each way in which a pod's spec names an object called "x", by that object's kind.
var ways = map[string][]string{
	"ConfigMap": {
		`volumes [{"name": "v", "configMap": {"name": "x", "optional": true}}]`,
		`volumes [{"name": "v", "projected": {"sources": [{"configMap": {"name": "x"}}]}}]`,
		`containers [{"name": "app", "envFrom": [{"configMapRef": {"name": "x"}}]}]`,
		`initContainers [{"name": "init", "env": [{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "x", "key": "a"}}}]}]`,
	},
	"Secret": {
		`imagePullSecrets [{"name": "x"}]`,
		`volumes [{"name": "v", "secret": {"secretName": "x"}}]`,
		`volumes [{"name": "v", "projected": {"sources": [{"secret": {"name": "x"}}]}}]`,
		`volumes [{"name": "v", "csi": {"driver": "d", "nodePublishSecretRef": {"name": "x"}}}]`,
		`containers [{"name": "app", "envFrom": [{"secretRef": {"name": "x"}}]}]`,
		`containers [{"name": "app", "env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "x", "key": "a"}}}]}]`,
	},
	"PersistentVolumeClaim": {`volumes [{"name": "v", "persistentVolumeClaim": {"claimName": "x"}}]`},
	"ServiceAccount":        {`serviceAccountName "x"`, `serviceAccount "x"`},
}

func TestWhatAPodTemplateNamesIsANeedAndIsNotPruned(t *testing.T) {
	for kind, all := range ways {
		for _, way := range all {
			var field string
			_, _ = fmt.Sscan(way, &field)
			web, need := with(deployment("web", "web:1"), "spec.template.spec."+field, way[len(field):]), object("v1 "+kind, "x")
			assert.Equal(t, []string{"Apply " + kind + " x", "Wait Deployment web"}, actions(decide(t, byApply, []any{web, need}, nil)), way)

			differing := decide(t, byApply, []any{web, with(need, "metadata.labels.a", `"b"`)}, []any{stored(need)})
			assert.Equal(t, kind == "ConfigMap" || kind == "Secret", differing.Steps[1].Action == children.Wait, "a PVC or an account need only exist")

			p := policy(func(p *children.Policy) { p.Prune = []string{kind} })
			plan := decide(t, p, []any{web}, []any{ready(stored(web)), stored(need), stored(object("v1 "+kind, "y"))})
			assert.Equal(t, []string{"Keep Deployment web", "Delete " + kind + " y", "Wait " + kind + " x"}, actions(plan), way)
		}
	}
}

func TestWrappersNestInAnyOrder(t *testing.T) {
	web, db, rule := deployment("web", "web:1"), deployment("db", "db:1"), normalize.Ignore("spec.replicas")
	a := children.With(children.After(children.Pause(children.Retain(children.Optional(children.RestartOnChange(web)))), db), rule)
	b := children.RestartOnChange(children.Optional(children.Retain(children.Pause(children.After(children.With(web, rule), db)))))
	assert.Equal(t, a, b)
	assert.Equal(t, a, children.With(children.Child{Object: &b}))
}

func TestAPlannerGoesOnFromWhatWasWritten(t *testing.T) {
	settings := configMap("settings", "1")
	web := with(deployment("web", "web:1"), "spec.template.spec.volumes", `[{"name": "v", "configMap": {"name": "settings"}}]`)
	for _, succeeds := range []bool{true, false} {
		planner, err := children.NewPlanner(byApply, []any{web, settings}, nil)
		require.NoError(t, err)
		require.Equal(t, []int{1, 0}, planner.Order())
		if step := planner.Step(1); succeeds {
			planner.Wrote(1, step, stored(settings))
		} else {
			planner.Hold(1)
		}
		assert.Equal(t, succeeds, planner.Step(0).Action == children.Apply)
	}
}
