package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

// testReleases has what differs between releases, and what few generated objects show.
func testReleases(t *testing.T, server *apiserver.Server) { //nolint:thelper // a part of TestLoop
	const (
		suspended = `{apiVersion: batch/v1, kind: Job, spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}`
		stopped   = `{status: {startTime: "2030-01-02T03:04:05Z", conditions: [{type: Suspended, status: "True"}]}}`
	)
	for name, tt := range map[string]struct {
		manifest, status, patch string
		since                   uint
	}{
		"a suspended Job's request":    {suspended, ``, `{spec: {template: {spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 1}}}]}}}}`, 36},
		"a suspended Job's finalizers": {suspended, ``, `{spec: {template: {metadata: {finalizers: [example.com/a]}}}}`, 36},
		"a stopped Job's nodes":        {suspended, stopped, `{spec: {template: {spec: {nodeSelector: {a: b}}}}}`, 36},
		"a CSINode's count": {
			`{apiVersion: storage.k8s.io/v1, kind: CSINode, spec: {drivers: [{name: a, nodeID: a, allocatable: {count: 1}}]}}`, ``,
			`{spec: {drivers: [{name: a, nodeID: a, allocatable: {count: 2}}]}}`, 35,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, server, tt.manifest).created()
			if tt.status != "" {
				s.they(tt.status)
			}
			s.want(tt.patch)
			require.True(t, warnsOfRelease(s.says(diff.RemedyWrite), tt.since-1))
			if server.Minor < tt.since {
				s.refused()
				return
			}
			s.settles(applied)
			s.rests()
		})
	}

	for _, own := range []string{`requests: {cpu: 3}`, `requests: {cpu: 9}`, `requests: {memory: 8Gi}`, `limits: {cpu: 9}`} {
		t.Run("a pod with "+own, func(t *testing.T) {
			if server.Minor < 34 {
				t.Skip("this release drops a pod's own resources")
			}
			containers := func(image string) string {
				return `containers: [{name: web, image: ` + image + `, resources: {limits: {cpu: 2, memory: 1Gi}, requests: {memory: 1Mi}}}]`
			}
			s := newStage(t, server, `{apiVersion: v1, kind: Pod, spec: {resources: {`+own+`}, `+containers("web:1")+`, initContainers: [
				{name: proxy, image: web, restartPolicy: Always, resources: {limits: {cpu: 500m, memory: 1Gi}}},
				{name: setup, image: web, resources: {limits: {cpu: 1, memory: 2Gi}}}]}}`).created()
			resources := s.at("spec.resources")
			assert.Empty(t, s.says(diff.RemedyNone).Notes)
			bare := s.cached()
			bare.SetManagedFields(nil)
			report, err := diff.Drift(s.desired, bare, diff.Writer{})
			require.NoError(t, err)
			assert.Empty(t, report.Changes, "without managedFields")
			for _, image := range []string{"web:2", "web:3"} {
				s.want(`{spec: {` + containers(image) + `}}`)
				s.settles(applied)
				assert.Equal(t, resources, s.at("spec.resources"))
			}
		})
	}
}
