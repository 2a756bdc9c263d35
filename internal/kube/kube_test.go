package kube

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/schema"
)

func TestTablesAreConsistent(t *testing.T) {
	assert.Empty(t, First().problems)
	assert.Empty(t, Current().problems)
}

// A Pod's spec, a Job's template and a cluster-scoped object's metadata are variants of shared types.
func TestALaterFactReachesEveryVariant(t *testing.T) {
	table := build(firstTable, append(frozen(), func(table *Table) {
		table.at("core/v1.PodSpec").defaults(`{"hostname": "later"}`).within("securityContext").defaults(`{"fsGroupChangePolicy": "later"}`)
		table.at("core/v1.Container").defaults(`{"workingDir": "later"}`)
		table.at("meta/v1.ObjectMeta").defaults(`{"generateName": "later"}`)
	}))
	defaultAt := func(name, path string) string {
		f := &schema.Field{Type: table.byName[name]}
		for step := range strings.SplitSeq(path, ".") {
			if f = f.Type.Field(step); f.Type.Kind == schema.List {
				f = f.Type.Elem
			}
		}
		return f.Default.Text()
	}
	for name, spec := range map[string]string{"core/v1.Pod": "spec", "batch/v1.Job": "spec.template.spec", "apps/v1.Deployment": "spec.template.spec"} {
		for _, path := range []string{".hostname", ".securityContext.fsGroupChangePolicy", ".containers.workingDir"} {
			assert.Equal(t, "later", defaultAt(name, spec+path), name+path)
		}
	}
	assert.Equal(t, "later", defaultAt("core/v1.Namespace", "metadata.generateName"))
	assert.Empty(t, defaultAt("apps/v1.Deployment", "spec.template.spec.preemptionPolicy"), "a fact about Pods stays there")
	assert.Empty(t, table.problems)
}

func TestNoStrategyReachesCanonicalForm(t *testing.T) {
	assert.Equal(t, fingerprint(t, First()), fingerprint(t, build(firstTable, append(frozen(), strategies()...))))
}

func TestHasRepeat(t *testing.T) {
	var texts []string
	for n := range 40 { // on both sides of the change of method
		texts = append(texts, strconv.Itoa(n))
		assert.False(t, hasRepeat(texts), n)
		assert.True(t, hasRepeat(append(texts[:n+1:n+1], "0")), n)
	}
}
