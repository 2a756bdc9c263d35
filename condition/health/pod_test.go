package health_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/health"
)

func TestACrashLoopCausesNoStatusWrite(t *testing.T) {
	conditions := condition.MustDefine(condition.Definition{
		Type: "Ready", Reason: "Serving", Checks: []string{"ChildUnhealthy"}, Reasons: []string{"Progressing", "Failed"},
	})
	for _, list := range []string{"containerStatuses", "initContainerStatuses"} {
		owner, writes := tree{"kind": "Shop"}, 0
		now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		later := func() string { now = now.Add(20 * time.Second); return now.Format(time.RFC3339) }
		unready := tree{"type": "Ready", "status": "False", "lastTransitionTime": later()}

		pass := func(restarts int, state, lastState tree) {
			v, err := health.Of(tree{"apiVersion": "v1", "kind": "Pod", "status": tree{
				"conditions": []tree{unready},
				list:         []tree{{"name": "app", "restartCount": restarts, "state": state, "lastState": lastState}},
			}})
			require.NoError(t, err)
			require.Equal(t, health.Failed, v.State, "%v after %d restarts", state, restarts)
			_, err = conditions.Reconcile(owner, func(m *condition.Machine) error {
				_, err := m.Report("Ready", "ChildUnhealthy", v.Err())
				return err
			}, func() error { writes++; return nil })
			require.NoError(t, err)
		}

		exited := tree{"terminated": tree{"exitCode": 1, "startedAt": later(), "finishedAt": later()}}
		for restarts := 2; restarts < 6; restarts++ {
			pass(restarts-1, tree{"waiting": tree{"reason": "CrashLoopBackOff", "message": "back-off until " + later()}}, exited)
			start, before := later(), exited
			pass(restarts, tree{"running": tree{"startedAt": start}}, before)
			exited = tree{"terminated": tree{"exitCode": restarts, "startedAt": start, "finishedAt": later()}}
			pass(restarts, exited, before)
		}
		assert.Equal(t, 1, writes, "only the first pass writes")
	}
}
