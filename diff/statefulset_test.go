package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
)

func TestAStatefulSetIsOrphanedOnlyIfItsPodsAndPVCsCanFollow(t *testing.T) {
	claims := func(names, spec string) string {
		list := ""
		for _, name := range names {
			list += `{metadata: {name: ` + string(name) + `}, spec: {` + spec + `}},`
		}
		return `volumeClaimTemplates: [` + list + `]`
	}
	const (
		tier     = `selector: {matchLabels: {tier: a}}`
		shadowed = `template: {metadata: {labels: {app: web, tier: a}}, spec: {containers: [{name: app}], volumes: [{name: a, emptyDir: {}}]}}, `
	)
	for name, tt := range map[string]struct {
		live, status, desired string
		reason                string // none for Orphan
	}{
		"a PVC template is added":  {live: claims("a", ``), desired: claims("ab", ``), reason: "cannot gain a volume"},
		"the first one":            {desired: claims("a", ``), reason: "cannot gain a volume"},
		"one is renamed":           {live: claims("a", ``), desired: claims("b", ``), reason: "cannot gain a volume"},
		"while scaling to zero":    {live: `replicas: 2`, desired: `replicas: 0, ` + claims("a", ``), reason: "scale it to zero first"},
		"before the pods are gone": {live: `replicas: 0`, status: `replicas: 1`, desired: claims("a", ``), reason: "cannot gain a volume"},
		"with no pods":             {live: `replicas: 0`, status: `replicas: 0`, desired: claims("a", ``)},
		"one is removed":           {live: claims("ab", ``), desired: claims("a", ``)},
		"that overrode a volume":   {live: shadowed + claims("a", ``), desired: shadowed, reason: "go on mounting"},

		"another Service":       {live: `serviceName: a`, desired: `serviceName: b`, reason: "old subdomain"},
		"a first Service":       {desired: `serviceName: b`, reason: "old subdomain"},
		"a Service and no pods": {live: `replicas: 0, serviceName: a`, desired: `serviceName: b`},
		"another policy":        {desired: `podManagementPolicy: Parallel`},

		"another class":       {live: claims("a", `storageClassName: hdd`), desired: claims("a", `storageClassName: ssd`), reason: "old class"},
		"no class":            {live: `replicas: 0, ` + claims("a", ``), desired: claims("a", `storageClassName: ""`), reason: "old class"},
		"another access mode": {live: claims("a", `accessModes: [ReadWriteOnce]`), desired: claims("a", `accessModes: [ReadWriteMany]`), reason: "access modes"},
		"a block device":      {live: claims("a", ``), desired: claims("a", `volumeMode: Block`), reason: "volume mode"},
		"a repeated name": {
			live:    `volumeClaimTemplates: [{metadata: {name: a}, spec: {volumeMode: Block}}, {metadata: {name: a}}]`,
			desired: `volumeClaimTemplates: [{metadata: {name: a}, spec: {volumeMode: Block}}, {metadata: {name: a}}], podManagementPolicy: Parallel`,
		},
		"growth, respelled": {
			live:    claims("a", `accessModes: [ReadWriteOnce, ReadOnlyMany], volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}`),
			desired: claims("a", `accessModes: [ReadOnlyMany, ReadWriteOnce], resources: {requests: {storage: 2Gi}}`),
		},

		"a selector after a rollout":  {status: `observedGeneration: 2, replicas: 3, updatedReplicas: 3`, desired: tier},
		"a selector during a rollout": {status: `observedGeneration: 2, replicas: 3, updatedReplicas: 1`, desired: tier, reason: "older template"},
		"a selector before a rollout": {status: `observedGeneration: 1, replicas: 3, updatedReplicas: 3`, desired: tier, reason: "older template"},
	} {
		t.Run(name, func(t *testing.T) {
			ours := workload(t, "StatefulSet", tt.live, ``)
			live := stored(t, ours, claim{manager: "us", fields: ours})
			live["status"], live["metadata"].(object)["generation"] = yml(t, "{%s}", tt.status), 2
			want := diff.RemedyManual
			if tt.reason == "" {
				want = diff.RemedyOrphan
			}
			for _, w := range []diff.Writer{applier, {Manager: "us"}} {
				report := must(diff.Drift(workload(t, "StatefulSet", tt.desired, ``), live, w))(t, "Drift")
				assert.Equal(t, want, report.Remedy(), report)
				assert.Contains(t, report.String(), tt.reason)
			}
		})
	}
}

func TestAnEmptyGroupInAPVCTemplateIsNoChange(t *testing.T) {
	set := func(group string) object {
		return workload(t, "StatefulSet", `volumeClaimTemplates: [{metadata: {name: a}, spec: {dataSource: {`+group+` kind: PersistentVolumeClaim, name: a}}}]`, ``)
	}
	live := stored(t, set(``), claim{manager: "us", fields: set(``)})
	assert.Equal(t, diff.RemedyNone, must(diff.Drift(set(`apiGroup: "",`), live, applier))(t, "Drift").Remedy())
}
