package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestHintUnderAReorder(t *testing.T) {
	const (
		pod       = `{"apiVersion": "v1", "kind": "Pod", "spec": {%q: %s}}`
		container = `{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"name": "app", %q: %s}]}}`
		hooks     = `{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration", %q: %s}`
		custom    = `{"apiVersion": "example.com/v1", "kind": "Widget", "spec": {%q: %s}}`

		ab, ba           = `[{"name": "a"}, {"name": "b"}]`, `[{"name": "b"}, {"name": "a"}]`
		used, usedEarly  = `[{"name": "P"}, {"name": "U", "value": "$(P)"}]`, `[{"name": "U", "value": "$(P)"}, {"name": "P"}]`
		flags, unordered = `if the order of flags means nothing, pass normalize.Flags(%q)`, `if this order means nothing, pass normalize.Unordered(%q)`
	)
	crd := normalize.CRD(decode(t, `{"spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": [{"name": "v1", "schema": {"openAPIV3Schema":
		{"type": "object", "properties": {"spec": {"type": "object", "properties": {"steps": {"type": "array", "x-kubernetes-list-type": "atomic", "items": {"type": "string"}}}}}}}}]},
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}`))
	for name, c := range map[string]struct {
		in, member, a, b string
		rule             normalize.Rule
		want             string
	}{
		"flags":                 {in: container, member: "args", a: `["--a=1", "--b", "2"]`, b: `["--b", "2", "--a=1"]`, want: flags},
		"flags under any name":  {in: custom, member: "options", a: `["--a", "--b"]`, b: `["--b", "--a"]`, want: flags},
		"values trade places":   {in: container, member: "args", a: `["--min", "1", "--max", "9"]`, b: `["--min", "9", "--max", "1"]`, want: flags + "; this change counts even then"},
		"a list of no renown":   {in: custom, member: "hosts", a: `["a", "b"]`, b: `["b", "a"]`, want: unordered},
		"independent variables": {in: custom, member: "env", a: ab, b: ba, want: unordered},

		"repeats":                      {in: custom, member: "options", a: `["--a=1", "--a=2"]`, b: `["--a=2", "--a=1"]`},
		"short flags":                  {in: custom, member: "options", a: `["-a", "-b"]`, b: `["-b", "-a"]`},
		"operands":                     {in: container, member: "command", a: `["cp", "a", "b"]`, b: `["cp", "b", "a"]`},
		"operands with no schema":      {in: custom, member: "extraArgs", a: `["a", "b"]`, b: `["b", "a"]`},
		"a variable behind its use":    {in: container, member: "env", a: used, b: usedEarly},
		"the same with no schema":      {in: custom, member: "extraEnv", a: used, b: usedEarly},
		"a variable set twice":         {in: custom, member: "env", a: `[{"name": "A", "value": "1"}, {"name": "A"}]`, b: `[{"name": "A"}, {"name": "A", "value": "1"}]`},
		"containers":                   {in: pod, member: "containers", a: ab, b: ba},
		"init containers":              {in: pod, member: "initContainers", a: ab, b: ba},
		"init containers in a custom":  {in: custom, member: "initContainers", a: ab, b: ba},
		"mutating webhooks":            {in: hooks, member: "webhooks", a: ab, b: ba},
		"atomic by its CRD":            {in: custom, member: "steps", a: `["a", "b"]`, b: `["b", "a"]`, rule: crd},
		"ordered by a rule":            {in: custom, member: "hosts", a: `["a", "b"]`, b: `["b", "a"]`, rule: normalize.Ordered("spec.hosts")},
		"already read as command line": {in: custom, member: "args", a: `["--a=1", "--a=2", "--b"]`, b: `["--a=2", "--a=1", "--b"]`, rule: normalize.Flags("spec.args")},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := diff.Diff(decode(t, fmt.Sprintf(c.in, c.member, c.a)), decode(t, fmt.Sprintf(c.in, c.member, c.b)), c.rule)
			require.NoError(t, err)
			require.Len(t, report.Changes, 1)
			require.Equal(t, diff.Reordered, report.Changes[0].Kind)
			_, hint, _ := strings.Cut(report.String(), "\n    ")
			if c.want == "" {
				assert.Empty(t, hint)
			} else {
				assert.Equal(t, fmt.Sprintf(c.want, report.Changes[0].Path), hint)
			}
		})
	}
}
