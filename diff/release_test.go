package diff_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
)

func TestWhatALaterReleaseUnlocksIsWritten(t *testing.T) {
	job := func(suspend bool, pod, container string) object {
		return yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {suspend: %t, template: {spec: {%s
			initContainers: [{name: setup, image: a, %[3]s}], containers: [{name: app, image: a, %[3]s}]}}}}`, suspend, pod, container)
	}
	node := func(driver string) object {
		return yml(t, `{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a, %s}]}}`, driver)
	}
	const (
		small, large, placed = `resources: {requests: {cpu: 1}}`, `resources: {requests: {cpu: 2}}`, `nodeSelector: {a: b},`
		started              = `startTime: "2030-01-01T00:00:00Z"`
		stopped              = started + `, conditions: [{type: Suspended, status: "True"}]`
	)
	for name, tt := range map[string]struct {
		live, desired object
		status        string
		want          diff.Remedy
		since         string
	}{
		"a suspended Job's request":  {job(true, ``, small), job(true, ``, large), ``, diff.RemedyWrite, "1.36"},
		"its first request":          {job(true, ``, ``), job(true, ``, large), ``, diff.RemedyWrite, "1.36"},
		"its last request goes":      {job(true, ``, small), job(true, ``, ``), ``, diff.RemedyWrite, "1.36"},
		"as it is resumed":           {job(true, ``, small), job(false, ``, large), stopped, diff.RemedyWrite, "1.36"},
		"before it has stopped":      {job(true, ``, small), job(true, ``, large), started, diff.RemedyReplace, ""},
		"while a pod is active":      {job(true, ``, small), job(true, ``, large), stopped + `, active: 1`, diff.RemedyReplace, ""},
		"as it is suspended":         {job(false, ``, small), job(true, ``, large), ``, diff.RemedyReplace, ""},
		"beside a locked field":      {job(true, ``, small), job(true, ``, large+`, tty: true`), ``, diff.RemedyReplace, ""},
		"its nodes before it starts": {job(true, ``, ``), job(true, placed, ``), ``, diff.RemedyWrite, ""},
		"its nodes once it stopped":  {job(true, ``, ``), job(true, placed, ``), stopped, diff.RemedyWrite, "1.36"},

		"a driver's count":       {node(`allocatable: {count: 1}`), node(`allocatable: {count: 2}`), ``, diff.RemedyWrite, "1.35"},
		"a driver's first count": {node(``), node(`allocatable: {count: 2}`), ``, diff.RemedyWrite, "1.35"},
		"a driver's node":        {node(`nodeID: a, allocatable: {count: 1}`), node(`nodeID: b, allocatable: {count: 2}`), ``, diff.RemedyReplace, ""},
	} {
		live := stored(t, tt.live, claim{manager: "us", fields: tt.live})
		live["status"] = yml(t, "{%s}", tt.status)
		report := must(diff.Drift(tt.desired, live, diff.Writer{Manager: "us", Previous: tt.live}))(t, name)
		assert.Equal(t, tt.want, report.Remedy(), "%s: %v", name, report)
		assert.Equal(t, tt.since != "", strings.Contains(report.String(), "immutable before Kubernetes "+tt.since), "%s: %v", name, report)
	}
}

func TestADeviceTaintKeepsItsTime(t *testing.T) {
	slice := func(devices string) object {
		return yml(t, `{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {devices: [%s]}}`, devices)
	}
	rule := func(taint string) object {
		return yml(t, `{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: %s}}`, taint)
	}
	const (
		taint = `{key: a, effect: NoExecute}`
		dated = `{key: a, effect: NoExecute, timeAdded: "2030-01-01T00:00:00Z"}`
		later = `{key: a, effect: NoExecute, timeAdded: "2031-01-01T00:00:00Z"}`
	)
	tainted := func(taints string) string { return `{name: gpu, taints: [` + taints + `]}` }
	for name, tt := range map[string]struct{ live, desired, want object }{
		"at rest":           {slice(tainted(dated)), slice(tainted(taint)), slice(tainted(dated))},
		"a new device":      {slice(tainted(dated)), slice(`{name: new},` + tainted(taint)), slice(`{name: new},` + tainted(dated))},
		"another order":     {slice(tainted(dated + `,{key: b}`)), slice(tainted(`{key: b},` + taint)), slice(tainted(dated + `,{key: b}`))},
		"a new taint":       {slice(tainted(dated)), slice(tainted(`{key: b},` + taint)), slice(tainted(dated + `,{key: b}`))},
		"another effect":    {slice(tainted(dated)), slice(tainted(`{key: a, effect: None}`)), slice(tainted(`{key: a, effect: None}`))},
		"a stated time":     {slice(tainted(dated)), slice(tainted(later)), slice(tainted(later))},
		"a rule at rest":    {rule(dated), rule(taint), rule(dated)},
		"a rule's own time": {rule(dated), rule(later), rule(later)},
	} {
		for _, w := range []diff.Writer{applier, {Manager: "us"}, {}} {
			live := stored(t, tt.live)
			if w.Manager != "" {
				live = stored(t, tt.live, claim{manager: "us", fields: tt.live})
			}
			merged, report, err := diff.Merge(tt.desired, live, w)
			assert.NoError(t, err, name)
			assert.JSONEq(t, marshal(t, tt.want["spec"]), marshal(t, merged["spec"]), name)
			assert.Equal(t, assert.ObjectsAreEqual(tt.live, tt.want), report.Remedy() == diff.RemedyNone, "%s: %v", name, report)
		}
	}
}

func TestWhatTheServerAddsToAPodsResourcesIsNoDrift(t *testing.T) {
	pod := func(own string) object {
		return yml(t, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {resources: {%s},
			initContainers: [{name: setup, image: a, resources: {limits: {cpu: 5, memory: 1Gi}}}],
			containers: [{name: a, image: a, resources: {limits: {cpu: 1, memory: 1Gi}, requests: {memory: 512Mi}}},
				{name: b, image: a, resources: {limits: {cpu: 2, memory: 1Gi}}}]}}`, own)
	}
	for name, tt := range map[string]struct {
		desired, live string
		drifts        bool
	}{
		"before 1.37":           {`requests: {cpu: 5}`, `requests: {cpu: 5}`, false},
		"the containers' total": {`requests: {cpu: 5}`, `requests: {cpu: 5, memory: 1536Mi}, limits: {cpu: 5, memory: 2Gi}`, false},
		"at least the request":  {`requests: {cpu: 8}`, `requests: {cpu: 8, memory: 1536Mi}, limits: {cpu: 8, memory: 2Gi}`, false},
		"beside a limit":        {`limits: {cpu: 9}`, `requests: {cpu: 5, memory: 1536Mi}, limits: {cpu: 9, memory: 2Gi}`, false},
		"a limit is dropped":    {`requests: {cpu: 5}`, `requests: {cpu: 5, memory: 1536Mi}, limits: {cpu: 6, memory: 2Gi}`, true},
		"a limit is added":      {`requests: {cpu: 5}, limits: {cpu: 5}`, `requests: {cpu: 5}`, true},
		"all are dropped":       {``, `requests: {cpu: 5, memory: 1536Mi}, limits: {cpu: 5, memory: 2Gi}`, true},
	} {
		report := must(diff.Drift(pod(tt.desired), stored(t, pod(tt.live)), diff.Writer{}))(t, name)
		assert.Equal(t, tt.drifts, !report.Empty(), "%s: %v", name, report)
		assert.Equal(t, tt.drifts, report.Immutable(), "%s: %v", name, report)
	}
}
