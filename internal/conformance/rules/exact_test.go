package rules

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// From each spelling to each other, Drift reports a change exactly if the write changes the stored JSON.
func (c cluster) testExact(t *testing.T) {
	const absent = ""
	crd, exact := normalize.CRD(parse(t, releaseCRD)), normalize.Exact(".")
	objects := 0
	for _, tt := range []struct {
		spec, member string
		spellings    []string
		crd          normalize.Rule
	}{
		{`{values: {keep: 1, %s}}`, "x", []string{absent, "null", "[]", "{}", "1", "[1]", "{a: 1}"}, crd},
		{`{values: {keep: 1, %s}}`, "x", []string{absent, "null", "[]", "{}", "1", "[1]", "{a: 1}"}, normalize.Rule{}},
		{`{chart: web, %s}`, "values", []string{absent, "{}", "{a: null}"}, crd},
		{`{chart: web, %s}`, "list", []string{absent, "[]", "[1]"}, crd},
		{`{chart: web, %s}`, "nullableList", []string{absent, "null", "[]", "[1]"}, crd},
		{`{chart: web, %s}`, "map", []string{absent, "{}", "{a: 1}"}, crd},
	} {
		release := func(spelling string) object {
			if spelling != absent {
				spelling = tt.member + ": " + spelling
			}
			return parse(t, fmt.Sprintf(`{apiVersion: example.com/v1, kind: Release, metadata: {name: exact-%d, namespace: default, labels: {}}, spec: `+tt.spec+`}`, objects, spelling))
		}
		for _, w := range []diff.Writer{updater, applier} {
			for _, from := range tt.spellings {
				for _, to := range tt.spellings {
					objects++
					var live object
					if w.Apply {
						live = c.send(t, release(from), w)
					} else {
						live = c.create(t, release(from), w.Manager)
					}
					c.checkExactWrites(t, fmt.Sprintf("%s from %q to %q, apply %v", tt.member, from, to, w.Apply), release(to), live, w, tt.crd, exact)
				}
			}
		}
	}

	empties := deployment(t, "exact", `args: [], env: null, resources: {limits: {}}`)
	assert.Empty(t, drift(t, empties, c.send(t, empties, applier), applier, exact).Changes, "a built-in kind stores none of these")
}

// checkExactWrites writes until nothing changes, which must leave desired's spec.
func (c cluster) checkExactWrites(t *testing.T, about string, desired, live object, w diff.Writer, rules ...normalize.Rule) {
	t.Helper()
	for pass := range 3 {
		report := drift(t, desired, live, w, rules...)
		stored, err := c.tryWrite(t, desired, live, w, rules...)
		if apierrors.IsInvalid(err) && w.Apply {
			// Apply turns a map that it empties into null, which the schema refuses.
			assert.NotEmpty(t, report.Notes, about)
			stored, err = c.tryWrite(t, desired, live, updater, rules...)
		}
		require.NoError(t, err, about)
		unchanged := reflect.DeepEqual(live["spec"], stored["spec"])
		assert.Equal(t, unchanged, report.Empty(), "%s, pass %d: %v became %v, and the report is %v", about, pass, live["spec"], stored["spec"], report)
		if live = stored; unchanged {
			break
		}
	}
	assert.Equal(t, desired["spec"], live["spec"], about)
}
