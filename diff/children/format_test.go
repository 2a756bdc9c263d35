package children_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/diff/children"
)

func TestNoWayOfPrintingShowsASecret(t *testing.T) {
	const password = "hunter22"
	login := func(name, password string) tree {
		return object("v1 Secret", name, fmt.Sprintf(`"stringData": {"password": %q}, "immutable": %t`, password, name == "replaced"))
	}
	plan := decide(t, replacing,
		[]any{login("new", password), login("changed", password), login("replaced", password)},
		[]any{stored(login("changed", password+"3")), stored(login("replaced", password+"3"))})
	require.Equal(t, []string{"Apply Secret changed", "Apply Secret new", "Delete Secret replaced"}, actions(plan))
	require.Contains(t, string(plan.Steps[0].Body), "aHVudGVyMj")

	var out bytes.Buffer
	loggers := []*slog.Logger{slog.New(slog.NewTextHandler(&out, nil)), slog.New(slog.NewJSONHandler(&out, nil))}
	for _, x := range []any{plan, &plan, plan.Steps, plan.Steps[0], &plan.Steps[1], plan.Steps[2], tree{"plan": plan}, struct{ Plan children.Plan }{plan}} {
		for verb := range strings.FieldsSeq("%v %+v %#v %s %q %d %x %c %U") {
			fmt.Fprintf(&out, verb, x)
		}
		require.NoError(t, json.NewEncoder(&out).Encode(x))
		require.NoError(t, yaml.NewEncoder(&out).Encode(x))
		for _, logger := range loggers {
			logger.Info("decided", "value", x)
		}
	}
	for _, spelling := range []string{password, "aHVudGVyMj", "104 117 110", "0x68, 0x75", "68756e74", "h u n t", "- 104\n", "eyJhcGl"} {
		assert.NotContains(t, out.String(), spelling)
	}
}

func TestRestartsAndDeletionsAreShown(t *testing.T) {
	p := policy(func(p *children.Policy) { p.Prune = []string{"Service"} })
	var desired, live []any
	for i := range 30 {
		name := fmt.Sprint(i, strings.Repeat("-long", 40))
		desired, live = append(desired, deployment(name, "web:2")), append(live, stored(deployment(name, "web:1")), stored(object("v1 Service", name)))
	}
	plan := decide(t, p, desired, live)
	assert.LessOrEqual(t, len(plan.Summary()), 256)
	assert.Regexp(t, "^30 Apply, 30 Delete; restarts Deployment shop/0-.*; deletes Service shop/9-", plan.Summary())
	assert.Equal(t, 30, strings.Count(plan.String(), "this restarts pods"))
	logged := plan.LogValue().Group()
	require.Len(t, logged, 4)
	for i, key := range []string{"restarts", "deletes", "steps"} {
		assert.Equal(t, key, logged[i+1].Key)
		assert.Len(t, logged[i+1].Value.Any(), 20)
	}

	refused := decide(t, byApply, []any{job("app:2")}, []any{stored(job("app:1"))})
	assert.NotContains(t, refused.String()+refused.Summary()+refused.LogValue().String(), "restarts")
}

func TestANameStaysOnItsLine(t *testing.T) {
	plan := decide(t, byApply, []any{with(configMap("", "1"), "metadata.name", `"a\nDelete \u001b[2J"`)}, nil)
	assert.Equal(t, `Apply ConfigMap shop/a\nDelete \x1b[2J: it does not exist`, plan.String())
}
