package conformance

import (
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

// testJudgeCanFail gives Steady a wrong rule that the judge does not know of.
func testJudgeCanFail(t *testing.T, server *apiserver.Server) {
	t.Helper()
	pod := func(container string) string {
		return `{spec: {containers: [{name: web, image: web, ` + container + `}]}}`
	}
	for _, mutation := range []struct {
		name, kind, from, to string
		rule                 normalize.Rule
		objection            string
	}{
		{"args are unordered", "PodTemplate", `{template: ` + pod(`args: [cp, a, b]`) + `}`, `{template: ` + pod(`args: [cp, b, a]`) + `}`,
			normalize.Unordered("**.args"), "Drift hides a change"},
		{"a pod's args are unordered", "Pod", pod(`args: [cp, a, b]`), pod(`args: [cp, b, a]`),
			normalize.Unordered("**.args"), "does not call immutable"},
		{"args are quantities", "PodTemplate", `{template: ` + pod(`args: ["1"]`) + `}`, `{template: ` + pod(`args: [1000m]`) + `}`,
			normalize.Quantity("**.args[*]"), "Drift hides a change"},
		{"verbs are ordered", "Role", `{rules: [{apiGroups: [a], resources: [a], verbs: [get, list]}]}`,
			`{rules: [{apiGroups: [a], resources: [a], verbs: [list, get]}]}`, normalize.Ordered("**.verbs"), "means nothing"},
		{"access modes are ordered", "PersistentVolumeClaim", `{spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], resources: {requests: {storage: 1}}}}`,
			`{spec: {accessModes: [ReadOnlyMany, ReadWriteOnce]}}`, normalize.Ordered("**.accessModes"), "accepts in live's order"},
	} {
		t.Run(mutation.name, func(t *testing.T) {
			k := serveKind(t, server, mutation.kind)
			s := scenario{Kind: mutation.kind, Create: parse(t, mutation.from), Want: parse(t, mutation.to)}
			play := func(t testing.TB) { s.play(&controller{served: k, style: style{true, "unstructured"}, t: t}) } //nolint:thelper // the test itself
			assert.Empty(t, failureOf(t, play))
			k.rules = append(k.rules, mutation.rule)
			assert.Contains(t, failureOf(t, play), mutation.objection)
		})
	}
	t.Run("args are unordered in a write", func(t *testing.T) {
		k := serveKind(t, server, "PodTemplate")
		template := func(args string) object {
			return parse(t, `{apiVersion: v1, kind: PodTemplate, metadata: {name: web, namespace: work}, template: `+pod(args)+`}`)
		}
		from, to := template(`args: [cp, a, b]`), template(`args: [cp, b, a]`)
		follow := func(t testing.TB) { //nolint:thelper // the test itself
			c := &controller{served: k, style: style{true, "unstructured"}, t: t}
			c.create(from)
			defer c.delete()
			e := errand{trial: trial{controller: c, desired: to}}
			e.dryRun()
			e.run()
		}
		assert.Empty(t, failureOf(t, follow))
		k.rules = append(k.rules, normalize.Unordered("**.args"))
		assert.Contains(t, failureOf(t, follow), "not what writing desired leaves")
	})
}

// failureOf returns what test would have ended with.
func failureOf(t *testing.T, test func(testing.TB)) string {
	t.Helper()
	spy := &failureSpy{TB: t}
	var done sync.WaitGroup
	done.Go(func() { test(spy) })
	done.Wait()
	return spy.failure
}

type failureSpy struct {
	testing.TB
	failure string
}

func (s *failureSpy) Fatalf(format string, args ...any) {
	s.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// TestLawCanFail shows what the check of the law lets pass beside a report, and what it does not.
func TestLawCanFail(t *testing.T) {
	const live = `{replicas: 1, memory: 1Gi, env: [{name: A, value: a}, {name: B}, {name: C}], args: [x, z]}`
	for _, tt := range []struct {
		path, stored string
		kind         diff.Kind
		unreported   bool
	}{
		{"replicas", `{replicas: 2}`, diff.Modified, false},
		{"replicas", `{replicas: 2, memory: "1073741824"}`, diff.Modified, true},
		{"replicas", `{replicas: 2, memory: null}`, diff.Modified, true},
		{"replicas", `{replicas: 2, args: [z, x]}`, diff.Modified, true},
		{"args", `{args: [z, x]}`, diff.Reordered, false},
		{"args", `{args: [z, w]}`, diff.Reordered, true},
		{"env[name=A].value", `{env: [{name: A, value: b}, {name: B}, {name: C}]}`, diff.Modified, false},
		{"env[name=A].value", `{env: [{name: B}, {name: A, value: b}, {name: C}]}`, diff.Modified, true},
		{"env[name=A]", `{env: [{name: B}, {name: C}]}`, diff.Removed, false},
		{"env[name=A]", `{env: [{name: C}, {name: B}]}`, diff.Removed, true},
		{"env[name=A]", `{env: [{name: B}]}`, diff.Removed, true},
	} {
		named, err := mentionsOf(diff.Report{Changes: []diff.Change{{Path: tt.path, Kind: tt.kind}}})
		require.NoError(t, err)
		found := named.unmentioned("", parse(t, live), patched(parse(t, live), parse(t, tt.stored)))
		assert.Equal(t, tt.unreported, len(found) > 0, "%s: %v", tt.stored, found)
	}
}
