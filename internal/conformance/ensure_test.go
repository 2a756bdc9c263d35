package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

const (
	pods       = `selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}`
	deployment = `{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 2, ` + pods + `}}`
	job        = `{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}}`
	claim      = `{apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	newImage   = `{spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}`
	image      = "spec.template.spec.containers.image"
)

// TestLoop runs the manual's loop. Each check that it settles runs it four times, and counts all writes.
func TestLoop(t *testing.T) {
	server := startCluster(t)
	for name, test := range map[string]func(*testing.T, *apiserver.Server){
		"remedies": testRemedies, "writes": testWrites, "admission": testAdmission, "releases": testReleases,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

// testRemedies shows that the loop ends for each remedy.
func testRemedies(t *testing.T, server *apiserver.Server) { //nolint:thelper // a part of TestLoop
	t.Run("None", func(t *testing.T) {
		s := newStage(t, server, deployment).created()
		s.says(diff.RemedyNone)
		s.rests()
	})
	t.Run("Write", func(t *testing.T) {
		s := newStage(t, server, deployment).created()
		s.want(newImage)
		assert.True(t, s.says(diff.RemedyWrite).Restarts())
		s.settles(applied)
		assert.Equal(t, "web:2", s.at(image))
		s.rests()
	})
	t.Run("Update", func(t *testing.T) {
		s := newStage(t, server, deployment).created()
		s.want(`{spec: {strategy: {type: Recreate}}}`)
		s.refused()
		s.says(diff.RemedyUpdate)
		s.settles(updated)
		assert.Equal(t, object{"type": "Recreate"}, s.at("spec.strategy"))
		s.rests()
	})
	t.Run("Reread", func(t *testing.T) {
		s := newStage(t, server, deployment)
		s.want(`{metadata: {labels: {tier: front}}, spec: {replicas: null}}`)
		s.created().they(`{spec: {replicas: 5}}`)
		s.strip = true
		s.says(diff.RemedyReread)
		s.settles()

		s.want(`{metadata: {labels: null}}`)
		s.says(diff.RemedyReread)
		s.settles(applied)
		assert.Nil(t, s.at("metadata.labels"))
		assert.EqualValues(t, 5, s.at("spec.replicas"))
		s.rests()
	})
	t.Run("Reread finds no managedFields", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: v1, kind: ConfigMap, data: {a: b}}`).created()
		s.they(`{metadata: {managedFields: [{}]}, data: {theirs: c}}`)
		require.Nil(t, s.at("metadata.managedFields"))
		s.says(diff.RemedyReread)
		s.settles()

		s.want(`{data: {a: d}}`)
		s.settles(applied)
		assert.Equal(t, object{"a": "d", "theirs": "c"}, s.at("data"))
		s.rests()
	})
	t.Run("Wait", func(t *testing.T) {
		s := newStage(t, server, claim).created()
		s.want(`{spec: {resources: {requests: {storage: 2Gi}}}}`)
		s.refused()
		s.says(diff.RemedyWait)
		s.ends(errLater)

		s.they(`{status: {phase: Bound, capacity: {storage: 1Gi}}}`)
		s.settles(applied)
		assert.Equal(t, "2Gi", s.at("spec.resources.requests.storage"))
		s.rests()
	})
	t.Run("Replace", func(t *testing.T) {
		s := newStage(t, server, job).created()
		s.want(newImage)
		s.refused()
		assert.True(t, s.says(diff.RemedyReplace).Restarts())
		s.ends(errManual)

		require.NoError(t, s.Delete(s.desired)) // as a person would
		s.settles(applied)
		assert.Equal(t, "web:2", s.at(image))
		s.rests()
	})
	t.Run("a stale cache causes no write", func(t *testing.T) {
		s := newStage(t, server, deployment).created()
		stale := s.cached()
		s.want(newImage)
		s.settles(applied)
		current := s.live()
		s.receipt = diff.Receipt{}
		assert.True(t, apierrors.IsConflict(s.ensure(t.Context(), view(s.desired), stale)))
		assert.True(t, apierrors.IsConflict(s.ensure(t.Context(), view(s.desired), nil)))
		assert.Equal(t, current, s.live())
	})
	t.Run("Orphan", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: apps/v1, kind: StatefulSet, spec: {serviceName: a, `+pods+`}}`).created()
		s.want(`{spec: {podManagementPolicy: Parallel}}`)
		s.refused()
		assert.False(t, s.says(diff.RemedyOrphan).Restarts())
		template := s.at("spec.template")
		s.ends(errManual)

		orphan := metav1.DeletePropagationOrphan // as a person would
		require.NoError(t, s.api.Delete(t.Context(), "web", metav1.DeleteOptions{PropagationPolicy: &orphan}))
		s.says(diff.RemedyWait)
		s.ends(errLater)

		require.Equal(t, []any{"orphan"}, s.at("metadata.finalizers"))
		s.they(`{metadata: {finalizers: null}}`) // as the garbage collector does once the pods are free
		s.settles(applied)
		assert.Equal(t, "Parallel", s.at("spec.podManagementPolicy"))
		assert.Equal(t, template, s.at("spec.template"))
		s.rests()
	})
	t.Run("Manual", func(t *testing.T) {
		s := newStage(t, server, claim).created()
		s.want(`{spec: {storageClassName: b}}`)
		s.refused()
		assert.NotEmpty(t, s.says(diff.RemedyManual).Notes)
		s.ends(errManual)
	})
}
