package rules

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/steady/steady/diff"
)

var applier, updater = diff.Writer{Manager: "shop", Apply: true}, diff.Writer{Manager: "shop"}

// deployment returns a Deployment whose container has these further members.
func deployment(t *testing.T, name, container string) object {
	t.Helper()
	return parse(t, fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: default}, spec: {
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1", %s}]}}}}`, name, container))
}

const bothVariables, oneVariable = `env: [{name: A, value: a}, {name: B, value: b}]`, `env: [{name: A, value: a}]`

func (c cluster) handOver(t *testing.T, live object, w diff.Writer, former ...string) object {
	t.Helper()
	patch, err := diff.Handover(live, w, former...)
	require.NoError(t, err)
	require.NotNil(t, patch)
	stored, err := c.resource(t, live).Patch(live, patch, w.Manager)
	require.NoError(t, err)
	assert.Equal(t, live["spec"], stored["spec"])

	_, err = c.resource(t, live).Patch(live, patch, w.Manager)
	assert.True(t, apierrors.IsConflict(err), "a stale patch gives %v", err)
	patch, err = diff.Handover(stored, w, former...)
	require.NoError(t, err)
	assert.Nil(t, patch, "the server has kept the entries as they were sent")
	return stored
}

func (c cluster) testHandover(t *testing.T) {
	for name, tt := range map[string]struct{ former, w diff.Writer }{
		"update-to-apply":  {diff.Writer{Manager: "manager"}, applier},
		"update-to-update": {diff.Writer{Manager: "manager"}, updater},
		"apply-to-apply":   {diff.Writer{Manager: "manager", Apply: true}, applier},
		"apply-to-update":  {diff.Writer{Manager: "manager", Apply: true}, updater},
		"same-name":        {updater, applier},
	} {
		t.Run(name, func(t *testing.T) {
			first, desired := deployment(t, name, bothVariables), deployment(t, name, oneVariable)
			view(first).SetFinalizers([]string{"example.com/keep"})
			view(first).SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "owner", UID: "1"}})
			var live object
			if tt.former.Apply {
				live = c.send(t, first, tt.former)
			} else {
				live = c.create(t, first, tt.former.Manager)
			}
			variables := func() int { return len(typed[appsv1.Deployment](t, live).Spec.Template.Spec.Containers[0].Env) }
			live = c.write(t, desired, live, tt.w)
			require.Equal(t, 2, variables(), "without a handover B stays")

			live = c.handOver(t, live, tt.w, tt.former.Manager)
			report := drift(t, desired, live, tt.w)
			require.Len(t, report.Changes, 1, report.String())
			assert.Equal(t, "spec.template.spec.containers[name=app].env[name=B]", report.Changes[0].Path)
			live = c.write(t, desired, live, tt.w)
			assert.Equal(t, 1, variables())
			assert.Len(t, view(live).GetFinalizers(), 1)
			assert.Len(t, view(live).GetOwnerReferences(), 1)
		})
	}
}

// Where there is one version, and no finalizer or owner reference, client-go does the same.
func (c cluster) testHandoverBesideCSAUpgrade(t *testing.T) {
	for _, applied := range []bool{false, true} {
		name := fmt.Sprint("applied-", applied)
		live := c.create(t, deployment(t, name, bothVariables), "manager")
		view(live).SetLabels(map[string]string{"team": "a"})
		live = c.send(t, live, diff.Writer{Manager: "kubectl"})
		view(live).SetAnnotations(map[string]string{"note": "b"})
		live = c.send(t, live, diff.Writer{Manager: "bystander"})
		if applied {
			live = c.send(t, deployment(t, name, oneVariable+", args: [a], resources: {}"), applier)
		}
		theirs := typed[appsv1.Deployment](t, live)
		fromTyped, err := diff.Handover(theirs, applier, "manager", "kubectl")
		require.NoError(t, err)
		fromDecoded, err := diff.Handover(live, applier, "manager", "kubectl")
		require.NoError(t, err)
		assert.Equal(t, string(fromDecoded), string(fromTyped))

		require.NoError(t, csaupgrade.UpgradeManagedFields(theirs, sets.New("manager", "kubectl"), "shop"))
		ours := typed[appsv1.Deployment](t, c.handOver(t, live, applier, "manager", "kubectl"))
		entries := func(d *appsv1.Deployment) (all []object) {
			for _, e := range d.ManagedFields {
				e.Time = nil
				all = append(all, parse(t, marshal(t, e)))
			}
			return all
		}
		assert.ElementsMatch(t, entries(theirs), entries(ours))
	}
}

func (c cluster) testHandoverAcrossVersions(t *testing.T) {
	release := func(version, name, rest string) object {
		return parse(t, fmt.Sprintf(`{apiVersion: example.com/%s, kind: Release, metadata: {name: %s, namespace: default}, %s}`, version, name, rest))
	}
	const before, after = `spec: {chart: web, list: [1]}, status: {ready: true}`, `spec: {chart: web}`
	t.Run("one apply removes it", func(t *testing.T) {
		c.create(t, release("v1", "unapplied", before), "manager")
		desired := release("v2", "unapplied", after)
		live, err := c.resource(t, desired).Get(desired)
		require.NoError(t, err)
		live = c.write(t, desired, c.handOver(t, live, applier, "manager"), applier)
		assert.Equal(t, desired["spec"], live["spec"])
		assert.Equal(t, object{"ready": true}, live["status"], "status is not handed over")
	})
	t.Run("beside an entry of ours it takes an update", func(t *testing.T) {
		c.create(t, release("v1", "applied", before), "manager")
		desired := release("v2", "applied", after)
		live := c.handOver(t, c.send(t, desired, applier), applier, "manager")
		assert.NotEmpty(t, drift(t, desired, live, applier).Notes)
		assert.Equal(t, desired["spec"], c.write(t, desired, live, updater)["spec"])
	})
}
