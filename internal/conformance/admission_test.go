package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

// testAdmission covers what cannot be predicted. Each costs one write: Drift goes on seeing a change, and a receipt covers it.
func testAdmission(t *testing.T, server *apiserver.Server) { //nolint:thelper // a part of TestLoop
	server.Mutate(t, "rewritten", mirrorAndRaise)

	t.Run("a webhook rewrites an image and raises a request", func(t *testing.T) {
		container := func(tag string) string {
			return `{spec: {template: {spec: {containers: [{name: web, image: "web:` + tag + `", resources: {requests: {cpu: 10m}}}]}}}}`
		}
		s := newStage(t, server, `{metadata: {namespace: rewritten}, `+deployment[1:])
		s.want(container("1"))
		s.awaitAdmission().created()
		require.Equal(t, "mirror.example.com/web:1", s.at(image))
		require.Len(t, s.covered(diff.RemedyWrite).Changes, 2)

		s.want(container("2"))
		s.settles(applied)
		assert.Equal(t, "mirror.example.com/web:2", s.at(image))

		s.they(`{spec: {replicas: 7}}`) // a rival's edit is not covered
		s.settles(applied)
		assert.EqualValues(t, 2, s.at("spec.replicas"))
	})
	t.Run("a webhook rewrites what is immutable", func(t *testing.T) {
		s := newStage(t, server, `{metadata: {namespace: rewritten}, `+job[1:])
		s.awaitAdmission().created()
		require.True(t, s.covered(diff.RemedyReplace).Immutable())

		s.receipt = diff.Receipt{} // a restart must not run the Job again
		s.ends(errManual)
	})
	t.Run("a LimitRange fills in a pod", func(t *testing.T) {
		newStage(t, server, `{apiVersion: v1, kind: LimitRange, metadata: {namespace: ranged},
			spec: {limits: [{type: Container, default: {cpu: "1", memory: 1Gi}, defaultRequest: {cpu: 100m, memory: 1Gi}}]}}`).created()
		container := func(tag string) string {
			return `{spec: {containers: [{name: web, image: "web:` + tag + `", resources: {requests: {cpu: 200m}}}]}}`
		}
		s := newStage(t, server, `{apiVersion: v1, kind: Pod, metadata: {namespace: ranged}}`)
		s.want(container("1"))
		s.created()
		require.Equal(t, "1", s.at("spec.containers.resources.limits.cpu"))
		s.covered(diff.RemedyNone) // managedFields show that the limits are nobody's
		s.strip = true
		s.covered(diff.RemedyReread)

		s.want(container("2"))
		s.settles(applied)
		assert.Equal(t, "web:2", s.at("spec.containers.image"))
		assert.Equal(t, "1", s.at("spec.containers.resources.limits.cpu"))
		s.rests()
	})
	if !slices.Contains(server.ClosedGates, "ClusterTrustBundleProjection") {
		t.Skip("the gate is open")
	}
	const gatedVolume = `volumes: [{name: a, projected: {sources: [{clusterTrustBundle: {name: a, path: a}}]}}]`
	t.Run("a gate drops a field", func(t *testing.T) {
		s := newStage(t, server, deployment)
		s.want(`{spec: {template: {spec: {` + gatedVolume + `}}}}`)
		require.Equal(t, []any{object{}}, s.created().at("spec.template.spec.volumes.projected.sources"))
		s.covered(diff.RemedyWrite)

		s.want(newImage)
		s.settles(applied)
		assert.Equal(t, "web:2", s.at(image))
	})
	t.Run("a gate drops a field of a pod", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: v1, kind: Pod, spec: {`+gatedVolume+`, containers: [{name: web, image: "web:1"}]}}`)
		uid := s.created().at("metadata.uid")
		require.True(t, s.covered(diff.RemedyReplace).Immutable())

		s.want(`{spec: {containers: [{name: web, image: "web:2"}]}}`)
		s.ends(errManual)
		assert.Equal(t, uid, s.at("metadata.uid"))
	})
}

// mirrorAndRaise is a webhook that pulls images through a mirror, and allows no small request.
func mirrorAndRaise(o object) {
	const mirror = "mirror.example.com/"
	containers, _ := field(o, "spec", "template", "spec", "containers").([]any)
	for _, item := range containers {
		container := item.(object)
		container["image"] = mirror + strings.TrimPrefix(container["image"].(string), mirror)
		if requests, ok := field(container, "resources", "requests").(object); ok {
			requests["cpu"] = "250m"
		}
	}
}

// awaitAdmission waits until the webhook is in effect.
func (s *stage) awaitAdmission() *stage {
	eventually(s.t, func() error {
		fresh, err := s.Create(s.desired, apiserver.Write{Manager: us, DryRun: true})
		if err == nil && !strings.Contains(fmt.Sprint(fresh), "mirror") {
			return errors.New("the webhook is not called")
		}
		return err
	})
	return s
}
