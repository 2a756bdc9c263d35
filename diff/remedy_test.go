package diff_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestRemedy(t *testing.T) {
	deployment := func(spec, container string) object { return workload(t, "Deployment", spec, container) }
	statefulSet := func(spec, container string) object { return workload(t, "StatefulSet", spec, container) }
	core := func(kind, rest string) object {
		return yml(t, `{apiVersion: v1, kind: %s, metadata: {name: web}, %s}`, kind, rest)
	}
	with := func(o object, rest string) object {
		o = maps.Clone(o)
		maps.Copy(o, yml(t, "{%s}", rest))
		return o
	}
	volumeClaim := func(class, size string) object {
		return core("PersistentVolumeClaim", fmt.Sprintf(`spec: {storageClassName: %s, resources: {requests: {storage: %s}}}`, class, size))
	}
	claims := func(size string) string {
		return fmt.Sprintf(`volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: %s}}}}]`, size)
	}
	suspended := func(metadata, labels string) object {
		return yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: web%s}, spec: {suspend: true, template: {metadata: {labels: %s}}}}`, metadata, labels)
	}
	job := func(container string) object {
		return yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, %s}]}}}}`, container)
	}
	manual := func(is bool, selector string) object {
		return yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {manualSelector: %t, selector: %s, template: {metadata: {labels: {a: b}}}}}`, is, selector)
	}
	role := func(rules string) object {
		return yml(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}, aggregationRule: {clusterRoleSelectors: [{}]}, %s}`, rules)
	}
	const (
		image, tier = `image: "app:2"`, `selector: {matchLabels: {tier: a}}`
		bound       = `status: {phase: Bound, capacity: {storage: 2Gi}}`
		ab, ba      = `env: [{name: A}, {name: B}]`, `env: [{name: B}, {name: A}]`
		balanced    = `spec: {type: LoadBalancer, loadBalancerClass: a}`
	)
	plain := deployment(``, ``)

	for _, tt := range []struct {
		name          string
		rule          normalize.Rule
		live, desired object
		ours, theirs  object // ours is live unless stated
		want          diff.Remedy
		restarts      bool
		note          string
	}{
		{name: "at rest", live: plain, desired: plain, want: diff.RemedyNone},
		{name: "scaling", live: plain, desired: deployment(`replicas: 2`, ``), want: diff.RemedyWrite},
		{name: "a new image", live: plain, desired: deployment(``, image), want: diff.RemedyWrite, restarts: true},
		{name: "paused", live: plain, desired: deployment(`paused: true`, image), want: diff.RemedyWrite},
		{name: "OnDelete", live: statefulSet(``, ``), desired: statefulSet(`updateStrategy: {type: OnDelete}`, image), want: diff.RemedyWrite},
		{name: "a DaemonSet's image", live: workload(t, "DaemonSet", ``, ``), desired: workload(t, "DaemonSet", ``, image), want: diff.RemedyWrite, restarts: true},
		{name: "being deleted", live: with(plain, `metadata: {name: web, deletionTimestamp: "2026-01-01T00:00:00Z"}`), desired: plain, want: diff.RemedyWait, note: "being deleted"},

		{name: "a pending claim grows", live: volumeClaim("a", "1Gi"), desired: volumeClaim("a", "2Gi"), want: diff.RemedyWait, note: "once it is bound"},
		{name: "a bound claim grows", live: with(volumeClaim("a", "2Gi"), bound), desired: volumeClaim("a", "3Gi"), want: diff.RemedyWrite},
		{name: "another has grown a claim", live: with(volumeClaim("a", "2Gi"), bound), desired: volumeClaim("a", "1Gi"), want: diff.RemedyManual, note: "its data"},
		{name: "a pending claim grows, in another class", live: volumeClaim("a", "1Gi"), desired: volumeClaim("b", "2Gi"), want: diff.RemedyManual, note: "its data"},

		{name: "another selector", live: plain, desired: deployment(tier, ``), want: diff.RemedyReplace, restarts: true},
		{name: "a mistyped selector", live: plain, desired: deployment(`selector: {matchLabels: {app: wbe}}`, ``), want: diff.RemedyManual, note: "does not match"},
		{
			name: "a second controller", live: with(plain, `metadata: {name: web, ownerReferences: [{uid: a, controller: true}]}`), ours: plain,
			desired: with(plain, `metadata: {name: web, ownerReferences: [{uid: b, controller: true}]}`), want: diff.RemedyManual, note: "two controllers",
		},
		{
			name: "an initial value would be lost", rule: normalize.Initial("spec.replicas"),
			live: deployment(`replicas: 9`, ``), desired: deployment(tier+`, replicas: 2`, ``), want: diff.RemedyManual, note: "spec.replicas: the object cannot safely be replaced",
		},
		{
			name: "an initial selector that matches all", rule: normalize.Initial("spec.selector"),
			live: volumeClaim(`a, selector: {}`, "1Gi"), desired: volumeClaim(`a, selector: {matchLabels: {a: b}}`, "1Gi"), want: diff.RemedyNone,
		},
		{
			name: "empty resources are no initial value", rule: normalize.Initial("**.resources"),
			live: deployment(``, `resources: {}`), desired: deployment(``, `resources: {limits: {cpu: 1}}`), want: diff.RemedyWrite, restarts: true,
		},
		{
			name: "an ignored value that desired lacks would be lost", rule: normalize.Ignore("spec.replicas"),
			live: deployment(`replicas: 9`, ``), desired: deployment(tier, ``), want: diff.RemedyManual, note: "ignored or initial",
		},
		{
			name: "an ignored value that would come back", rule: normalize.Ignore("spec.replicas", "**.env"),
			live: deployment(`replicas: 1`, ab), desired: deployment(tier, ab), want: diff.RemedyReplace, restarts: true,
		},
		{
			name: "another manager's field would be lost", live: deployment(`replicas: 9`, ``), ours: plain, theirs: yml(t, `{spec: {replicas: 9}}`),
			desired: deployment(tier, ``), want: diff.RemedyManual, note: `manager "them" has set`,
		},
		{
			name: "a load balancer's address would be lost", live: core("Service", balanced+`, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`),
			desired: core("Service", `spec: {type: LoadBalancer, loadBalancerClass: b}`), want: diff.RemedyManual, note: "address",
		},
		{
			name: "a custom resource", rule: normalize.Immutable("spec.size"), live: yml(t, `{apiVersion: a.b/v1, kind: C, metadata: {name: a}, spec: {size: 1}}`),
			desired: yml(t, `{spec: {size: 2}}`), want: diff.RemedyManual, note: "does not know what deleting",
		},
		{name: "a Job's image", live: job(`image: a`), desired: job(`image: b`), want: diff.RemedyReplace, restarts: true},
		{name: "a misspelt field of a Job", live: job(`image: a`), desired: job(`image: a, tyy: true`), want: diff.RemedyManual, note: "tyy: Steady does not know"},
		{name: "one within a new value", live: job(`image: a`), desired: job(`image: a, resources: {limit: {cpu: 1}}`), want: diff.RemedyManual, note: "limit: Steady does not know"},
		{name: "one beside a real change", live: job(`image: a`), desired: job(`image: b, tyy: true`), want: diff.RemedyReplace, restarts: true},
		{
			name: "a Job stops stating its one completion", live: yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completions: 1, parallelism: 1}}`),
			ours: yml(t, `{spec: {completions: 1}}`), desired: yml(t, `{spec: {}}`), want: diff.RemedyNone,
		},
		{
			name: "or its five", live: yml(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completions: 5, parallelism: 1}}`),
			ours: yml(t, `{spec: {completions: 5}}`), desired: yml(t, `{spec: {}}`), want: diff.RemedyReplace, restarts: true,
		},
		{name: "a Job's selector is no longer manual", live: manual(true, `{}`), desired: manual(false, `{}`), want: diff.RemedyReplace, restarts: true},
		{
			name: "but is still stated", live: manual(true, `{matchLabels: {a: b}}`), desired: manual(false, `{matchLabels: {a: b}}`),
			want: diff.RemedyManual, note: "only with manualSelector",
		},
		{
			name: "a selector follows its template", live: core("ReplicationController", `spec: {selector: {a: b}, template: {metadata: {labels: {a: b}}}}`),
			desired: core("ReplicationController", `spec: {template: {metadata: {labels: {a: c}}}}`), want: diff.RemedyWrite, note: "spec.selector: changes too",
		},
		{
			name: "a Job's labels follow its template", want: diff.RemedyWrite, note: "metadata.labels: changes too",
			live:    suspended(`, labels: {a: b, c: d}`, `{a: b, c: d}`),
			desired: suspended(``, `{a: b}`),
		},
		{name: "no longer headless", live: core("Service", `spec: {clusterIP: None}`), desired: core("Service", `spec: {}`), want: diff.RemedyReplace, note: "ignore this"},

		{name: "a claim template grows", live: statefulSet(claims("1Gi"), ab), desired: statefulSet(claims("2Gi"), ab), want: diff.RemedyOrphan},
		{name: "and the pods' variables are in another order", live: statefulSet(claims("1Gi"), ab), desired: statefulSet(claims("2Gi"), ba), want: diff.RemedyOrphan, restarts: true},
		{name: "a claim template shrinks", live: statefulSet(claims("2Gi"), ``), desired: statefulSet(claims("1Gi"), ``), want: diff.RemedyManual, note: "cannot shrink"},
		{name: "a selector that the pods meet", live: statefulSet(``, ``), desired: statefulSet(tier, ``), want: diff.RemedyOrphan},
		{
			name: "one that they do not", live: statefulSet(``, ``), want: diff.RemedyManual, note: "would not adopt", restarts: true,
			desired: statefulSet(`selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: app}]}}`, ``),
		},

		{
			name: "apply is refused beside a default", live: deployment(`strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}`, ``), ours: plain,
			desired: deployment(`strategy: {type: Recreate}`, ``), want: diff.RemedyUpdate, note: "apply cannot remove it",
		},
		{
			name: "a stale default is no reason to update", live: deployment(``, `imagePullPolicy: Always`), ours: plain,
			desired: deployment(`replicas: 2`, ``), want: diff.RemedyWrite, note: "stays",
		},
		{
			name: "apply would remove an object that desired has empty", live: core("Pod", `spec: {schedulingGates: [{name: a}], affinity: {nodeAffinity: {}}}`),
			desired: core("Pod", `spec: {schedulingGates: [{name: a}], affinity: {}}`), want: diff.RemedyUpdate, note: "together with its content",
		},
		{
			name: "or a finalizer that nobody owns", live: with(plain, `metadata: {name: web, finalizers: [a, b]}`), ours: with(plain, `metadata: {finalizers: [a]}`),
			desired: with(plain, `metadata: {name: web, finalizers: []}`), want: diff.RemedyUpdate, note: "together with its content",
		},
		{
			name: "all that they claim of what we drop is that it exists", live: job(`env: [{name: A, value: a}]`), theirs: job(`env: [{name: A}]`),
			desired: job(``), want: diff.RemedyManual, note: "would lack this",
		},
		{name: "aggregated rules", live: role(`rules: [{verbs: [get]}]`), desired: role(`rules: []`), want: diff.RemedyWrite, note: "leave rules out"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.ours == nil {
				tt.ours = tt.live
			}
			live := stored(t, tt.live, claim{manager: "us", fields: tt.ours}, claim{manager: "them", fields: tt.theirs})
			report := must(diff.Drift(tt.desired, live, applier, tt.rule))(t, "Drift")
			assert.Equal(t, tt.want, report.Remedy(), report)
			assert.Equal(t, tt.restarts, report.Restarts(), report)
			assert.Contains(t, report.String(), tt.note)
			assert.Equal(t, tt.restarts, strings.Contains(report.String(), "restarts pods"))
			assert.Equal(t, tt.want != diff.RemedyNone && tt.want != diff.RemedyWrite, strings.Contains(report.String(), "remedy: "))
		})
	}
}

func TestWhatAnUpdateWroteEarlierNeedsAnUpdate(t *testing.T) {
	old := workload(t, "Deployment", ``, `env: [{name: A}]`)
	live, desired := stored(t, old, claim{"us", "Update", old}), workload(t, "Deployment", ``, ``)
	report := must(diff.Drift(desired, live, applier))(t, "apply")
	assert.Empty(t, report.Changes)
	assert.Equal(t, diff.RemedyUpdate, report.Remedy())
	assert.True(t, must(diff.Drift(desired, live, diff.Writer{Manager: "us"}))(t, "update").Restarts())
}

func TestWhatTheServerDropsIsNotedAsGoing(t *testing.T) {
	ours := yml(t, `{spec: {type: LoadBalancer, ports: [{port: 80, protocol: TCP}]}}`)
	live := stored(t, yml(t, `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, loadBalancerClass: a,
		externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true, ports: [{port: 80, protocol: TCP, nodePort: 30000}]}}`), claim{manager: "us", fields: ours})
	report := must(diff.Drift(yml(t, `{spec: {type: ClusterIP, ports: [{port: 80}]}}`), live, applier))(t, "Drift")
	var gone []string
	for _, n := range report.Notes {
		assert.Contains(t, n.Text, "the server drops it")
		gone = append(gone, n.Path)
	}
	assert.ElementsMatch(t, []string{"spec.loadBalancerClass", "spec.externalTrafficPolicy", "spec.allocateLoadBalancerNodePorts",
		"spec.ports[port=80,protocol=TCP].nodePort"}, gone)
}

func TestWithoutManagedFields(t *testing.T) {
	deployment := func(spec, container string) object { return workload(t, "Deployment", spec, container) }
	guesser := diff.Writer{Manager: "us", Apply: true, Guess: true}
	scaled, defaulted := stored(t, deployment(`replicas: 5`, ``)), stored(t, deployment(`replicas: 1`, `imagePullPolicy: IfNotPresent`))
	reselected := deployment(`selector: {matchLabels: {tier: a}}`, ``)
	for name, tt := range map[string]struct {
		w             diff.Writer
		live, desired object
		want          diff.Remedy
		noted         bool
	}{
		"live has only defaults more":    {applier, defaulted, deployment(``, ``), diff.RemedyNone, false},
		"and a change needs no owner":    {applier, defaulted, deployment(``, `image: "app:2"`), diff.RemedyWrite, false},
		"live has more":                  {applier, scaled, deployment(``, ``), diff.RemedyReread, true},
		"an immutable change":            {applier, defaulted, reselected, diff.RemedyReread, true},
		"Guess removes nothing":          {guesser, scaled, deployment(``, ``), diff.RemedyNone, true},
		"Guess deletes nothing":          {guesser, defaulted, reselected, diff.RemedyManual, true},
		"no manager to look up":          {diff.Writer{}, scaled, deployment(``, ``), diff.RemedyWrite, true},
		"and nothing is deleted then":    {diff.Writer{}, defaulted, reselected, diff.RemedyManual, true},
		"Previous is a record":           {diff.Writer{Manager: "us", Previous: deployment(``, ``)}, defaulted, reselected, diff.RemedyReplace, false},
		"but not of what others may add": {diff.Writer{Manager: "us", Previous: deployment(``, ``)}, stored(t, deployment(`minReadySeconds: 5`, ``)), reselected, diff.RemedyManual, false},
	} {
		report := must(diff.Drift(tt.desired, tt.live, tt.w))(t, name)
		assert.Equal(t, tt.want, report.Remedy(), "%s: %v", name, report)
		assert.Equal(t, tt.noted, strings.Contains(report.String(), "note: metadata.managedFields: live has no managedFields"), "%s: %v", name, report)
	}
}

func TestTheBodyMayNeedOwnersWhereTheReportDoesNot(t *testing.T) {
	deployment := func(spec, container string) object { return workload(t, "Deployment", spec, container) }
	report := must(diff.Drift(deployment(``, `image: "app:2"`), stored(t, deployment(`replicas: 5`, ``)), applier, normalize.Ignore("spec.replicas")))(t, "Drift")
	assert.Equal(t, diff.RemedyReread, report.Remedy(), "an ignored value that is ours must be sent")

	live := stored(t, deployment(``, `env: [{name: A, value: a}]`))
	report = must(diff.Drift(deployment(``, `env: [{name: A, valueFrom: {fieldRef: {fieldPath: a}}}]`), live, applier))(t, "Drift")
	assert.Equal(t, diff.RemedyReread, report.Remedy(), "apply cannot remove a value that is another's")
}

func TestASelectorThatWasTheDefaultIsComparedAsStored(t *testing.T) {
	controller := func(selector string) object {
		return yml(t, `{apiVersion: v1, kind: ReplicationController, spec: {selector: {%s}, template: {metadata: {labels: {a: x, b: x}}}}}`, selector)
	}
	assert.Equal(t, []string{"spec.selector.b"}, paths(must(diff.Diff(controller(`a: x, b: x`), controller(`a: x`)))(t, "Diff")))
}

func TestRemedyOfADiff(t *testing.T) {
	assert.Equal(t, diff.RemedyNone, diff.Report{}.Remedy())
	assert.Equal(t, diff.RemedyWrite, must(diff.Diff(1, 2))(t, "Diff").Remedy())
	assert.Equal(t, diff.RemedyManual, must(diff.Diff(object{"a": 1}, object{"a": 2}, normalize.Immutable("a")))(t, "Diff").Remedy())
}

func TestRecordedRemedies(t *testing.T) {
	for _, c := range faultCases(t) {
		report, err := diff.Drift(c.Desired, c.Live, c.writer(), c.rules()...)
		require.NoError(t, err, c.Name)
		switch c.Expect {
		case "reread":
			assert.Equal(t, diff.RemedyReread, report.Remedy(), c.Name)
			assert.Contains(t, report.String(), "managedFields", c.Name)
		case "remedy":
			assert.Equal(t, diff.Remedy(c.Remedy), report.Remedy(), c.Name)
			assert.Contains(t, report.String(), "/v1alpha1", c.Name)
		case "note":
			assert.NotEmpty(t, report.Changes, c.Name)
			assert.Regexp(t, `(fsGroup|readonly): Steady does not know|without its CRD`, report.String(), c.Name)
			assert.Contains(t, []diff.Remedy{diff.RemedyWrite, diff.RemedyManual}, report.Remedy(), c.Name)
		}
	}
}

func TestWhatTheServerPrunesIsNoted(t *testing.T) {
	var noted []string
	for _, c := range faultCases(t) {
		if strings.HasPrefix(c.Name, "additional-true-prunes/") || strings.HasPrefix(c.Name, "storage-version/") {
			for _, n := range must(diff.Drift(c.Desired, c.Live, c.writer(), c.rules()...))(t, c.Name).Notes {
				noted = append(noted, n.Path)
			}
		}
	}
	assert.Equal(t, []string{"spec.settings.retry.times", "spec.settings.retry.times", "spec.tier", "spec.tier"}, noted)
}

func TestAPinnedValueOutlastsAnObjectThatTheServerRestores(t *testing.T) {
	const limits = `updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 3, %s: 2}}`
	for _, tt := range []struct{ kind, other, desired, want string }{
		{"DaemonSet", "maxSurge", ``, `{"maxUnavailable": 3}`},
		{"DaemonSet", "maxSurge", `updateStrategy: {type: RollingUpdate}`, `{"maxUnavailable": 3}`},
		{"StatefulSet", "partition", ``, `{"maxUnavailable": 3}`},
		{"StatefulSet", "partition", `updateStrategy: {type: OnDelete}`, `null`},
	} {
		for _, pin := range []func(...string) normalize.Rule{normalize.Initial, normalize.Ignore} {
			old := workload(t, tt.kind, fmt.Sprintf(limits, tt.other), ``)
			live, rule := stored(t, old, claim{manager: "us", fields: old}), pin("spec.updateStrategy.rollingUpdate.maxUnavailable")
			desired := workload(t, tt.kind, tt.desired, ``)
			merged, report, err := diff.Merge(desired, live, diff.Writer{Manager: "us"}, rule)
			require.NoError(t, err)
			assert.JSONEq(t, tt.want, marshal(t, dig(merged, "spec", "updateStrategy", "rollingUpdate")), "%v: %v", tt, report)
			body, report, err := diff.ApplyBody(desired, live, applier, rule)
			require.NoError(t, err)
			assert.JSONEq(t, tt.want, marshal(t, dig(body, "spec", "updateStrategy", "rollingUpdate")), "%v: %v", tt, report)
		}
	}
}
