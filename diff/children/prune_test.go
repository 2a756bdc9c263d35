package children_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff/children"
)

func TestOnlyWhatTheParentControlsIsPruned(t *testing.T) {
	old := func(name, path, text string) any { return with(stored(configMap(name, "1")), path, text) }
	live := []any{
		old("ours", "metadata.labels", "null"),
		old("ours", "metadata.labels", "null"),
		old("free", "metadata.ownerReferences", "null"),
		old("dependent", "metadata.ownerReferences", `[{"kind": "Shop", "name": "shop", "uid": "parent"}]`),
		old("namesake", "metadata.ownerReferences", `[{"kind": "Shop", "name": "shop", "uid": "earlier", "controller": true}]`),
		stored(configMap("copied", "1"), entry("kubectl-create", "Update", "v1", `{"f:data": {}}`)),
		old("other-group", "apiVersion", `"example.com/v1"`),
		old("other-kind", "kind", `"Secret"`),
	}
	assert.Empty(t, decide(t, byApply, nil, live).Steps)
	plan := decide(t, policy(func(p *children.Policy) { p.Adopt, p.Prune = true, []string{"ConfigMap"} }), nil, live)
	assert.Equal(t, []children.Step{{
		Action: children.Delete, APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "ours",
		UID: "live", ResourceVersion: "7", Why: "it is no longer desired",
	}}, plan.Steps)
}

func TestWhatPodsUseStaysUntilEveryWorkloadHasRolled(t *testing.T) {
	web := deployment("web", "web:1")
	for name, c := range map[string]struct {
		live   []any
		action children.Action
	}{
		"ready":     {[]any{ready(stored(web))}, children.Delete},
		"missing":   {nil, children.Wait},
		"rolling":   {[]any{with(ready(stored(web)), "status.replicas", "2")}, children.Wait},
		"unseen":    {[]any{with(ready(stored(web)), "metadata.generation", "2")}, children.Wait},
		"changed":   {[]any{ready(stored(deployment("web", "web:0")))}, children.Wait},
		"another's": {[]any{with(ready(stored(web)), "metadata.ownerReferences", "null")}, children.Wait},
	} {
		for _, kind := range []string{"ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"} {
			p := policy(func(p *children.Policy) { p.Prune = []string{kind, "Service"} })
			live := append([]any{ready(stored(deployment("api", "api:1"))), stored(object("v1 "+kind, "old")), stored(object("v1 Service", "old"))}, c.live...)
			steps := decide(t, p, []any{deployment("api", "api:1"), web}, live).Steps
			assert.Equal(t, []children.Action{children.Delete, c.action}, []children.Action{steps[2].Action, steps[3].Action}, "%s, %s", name, kind)
			if c.action == children.Wait {
				assert.Contains(t, steps[3].Why, "Deployment shop/web")
			}
		}
	}
}
