package diff_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

var applier = diff.Writer{Manager: "us", Apply: true}

func paths(r diff.Report) (all []string) {
	for _, c := range r.Changes {
		all = append(all, c.Path)
	}
	return all
}

func TestApplyBody(t *testing.T) {
	deployment := func(spec, container string) object { return workload(t, "Deployment", spec, container) }
	of := func(kind string) func(string) object {
		return func(rest string) object {
			return yml(t, `{apiVersion: v1, kind: %s, metadata: {name: web}, %s}`, kind, rest)
		}
	}
	secret, configMap := of("Secret"), of("ConfigMap")
	ingress := func(rules string) object {
		return yml(t, `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {%s}}`, rules)
	}
	const ab, ba = `env: [{name: A}, {name: B}]`, `env: [{name: B}, {name: A}]`
	ignore, initial := normalize.Ignore, normalize.Initial

	for _, tt := range []struct {
		name               string
		rule               normalize.Rule
		live, ours, theirs object // ours is live unless stated
		desired, want      object
		change             string
		desiredWouldDoMore bool
	}{{
		name: "order and spelling stay",
		live: deployment(`replicas: 1`, ab+`, resources: {limits: {memory: 1Gi}}`), desired: deployment(`replicas: 2`, ba+`, resources: {limits: {memory: "1073741824"}}`),
		want: deployment(`replicas: 2`, ab+`, resources: {limits: {memory: 1Gi}}`), change: "spec.replicas", desiredWouldDoMore: true,
	}, {
		name: "defaults are not claimed",
		live: deployment(`replicas: 1, revisionHistoryLimit: 10, strategy: {type: RollingUpdate}`, `imagePullPolicy: IfNotPresent`), desired: deployment(`replicas: 2`, ``),
		want: deployment(`replicas: 2`, ``), change: "spec.replicas",
	}, {
		name: "a text keeps live's bytes", rule: normalize.Text("data.json", config.JSON),
		live: configMap(`data: {json: '{"a": 1, "b": 2}', x: a}`), desired: configMap(`data: {json: '{"b":2,"a":1}', x: b}`),
		want: configMap(`data: {json: '{"a": 1, "b": 2}', x: b}`), change: "data.x", desiredWouldDoMore: true,
	}, {
		name: "an ignored value of ours is sent as live has it", rule: ignore("data.password"),
		live: secret(`data: {password: b2xk, user: YQ==}`), desired: secret(`data: {password: bmV3, user: Yg==}`),
		want: secret(`data: {password: b2xk, user: Yg==}`), change: "data.user", desiredWouldDoMore: true,
	}, {
		name: "even if desired drops the map around it", rule: ignore("data.password"),
		live: secret(`data: {password: b2xk, user: YQ==}`), desired: secret(``),
		want: secret(`data: {password: b2xk}`), change: "data.user",
	}, {
		name: "an ignored value is not added with the map around it", rule: ignore("data.password"),
		live: secret(`type: Opaque`), desired: secret(`data: {password: bmV3, user: YQ==}`),
		want: secret(`data: {user: YQ==}`), change: "data.user", desiredWouldDoMore: true,
	}, {
		name: "stringData stays stringData", rule: initial("stringData.password"),
		live: secret(`data: {password: b2xk, user: YQ==}`), ours: secret(`stringData: {password: old, user: a}`), desired: secret(`stringData: {password: new, user: b}`),
		want: secret(`stringData: {user: b}`), change: "data.user", desiredWouldDoMore: true,
	}, {
		name: "an initial value is set while live has none", rule: initial("data.password"),
		live: secret(`data: {user: YQ==}`), desired: secret(`data: {password: bmV3, user: YQ==}`),
		want: secret(`data: {password: bmV3, user: YQ==}`), change: "data.password",
	}, {
		name: "an autoscaler's count is left out", rule: initial("spec.replicas"),
		live: deployment(`replicas: 9`, ``), ours: deployment(``, ``), theirs: yml(t, `{spec: {replicas: 9}}`), desired: deployment(`replicas: 2`, `image: "app:2"`),
		want: deployment(``, `image: "app:2"`), change: "spec.template.spec.containers[name=app].image", desiredWouldDoMore: true,
	}, {
		name: "another manager's item is not claimed",
		live: deployment(``, ab), ours: deployment(``, `env: [{name: A}]`), theirs: yml(t, `{spec: {template: {spec: {containers: [{name: app, env: [{name: B}]}]}}}}`),
		desired: deployment(`replicas: 2`, `env: [{name: A}]`), want: deployment(`replicas: 2`, `env: [{name: A}]`), change: "spec.replicas",
	}, {
		name: "an ignored item of ours keeps its place", rule: ignore("**.env[name=A]"),
		live: deployment(``, ab), desired: deployment(`replicas: 2`, `env: [{name: B}]`),
		want: deployment(`replicas: 2`, ab), change: "spec.replicas",
	}, {
		name: "an edited item of an atomic list keeps its ignored part and its inner order", rule: ignore("**.secretName"),
		live: ingress(`rules: [{host: a}], tls: [{hosts: [a, b], secretName: old}]`), desired: ingress(`rules: [{host: a}], tls: [{hosts: [c, b, a], secretName: new}]`),
		want: ingress(`rules: [{host: a}], tls: [{hosts: [a, b, c], secretName: old}]`), change: "spec.tls[0].hosts[2]", desiredWouldDoMore: true,
	}, {
		name: "of two items that differ only in an ignored part, the reported one goes", rule: ignore("**.backend"),
		live:    ingress(`rules: [{http: {paths: [{path: /a, backend: {service: {name: x}}}, {path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`),
		desired: ingress(`rules: [{http: {paths: [{path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`),
		want:    ingress(`rules: [{http: {paths: [{path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`), change: "spec.rules[0].http.paths[0]",
	}, {
		name: "and the reported one is new", rule: ignore("**.backend"),
		live:    ingress(`rules: [{http: {paths: [{path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`),
		desired: ingress(`rules: [{http: {paths: [{path: /a, backend: {service: {name: x}}}, {path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`),
		want:    ingress(`rules: [{http: {paths: [{path: /a, backend: {service: {name: x}}}, {path: /b}, {path: /a, backend: {service: {name: z}}}]}}]`),
		change:  "spec.rules[0].http.paths[0]",
	}, {
		name: "an initial part does not make another item of one without keys", rule: initial("**.tolerationSeconds"),
		live:    of("PodTemplate")(`template: {spec: {tolerations: [{key: a, tolerationSeconds: 5}]}}`),
		desired: of("PodTemplate")(`template: {spec: {hostname: a, tolerations: [{key: a, tolerationSeconds: 9}]}}`),
		want:    of("PodTemplate")(`template: {spec: {hostname: a, tolerations: [{key: a, tolerationSeconds: 5}]}}`), change: "template.spec.hostname", desiredWouldDoMore: true,
	}, {
		name:    "an edited item keeps the format of its quantity",
		live:    of("LimitRange")(`spec: {limits: [{type: Pod, max: {cpu: 1k}}, {type: Pod, min: {cpu: 1}, max: {cpu: 2k}}]}`),
		desired: of("LimitRange")(`spec: {limits: [{type: Pod, max: {cpu: 1k}}, {type: Pod, min: {cpu: 2}, max: {cpu: "2e3"}}]}`),
		want:    of("LimitRange")(`spec: {limits: [{type: Pod, max: {cpu: 1k}}, {type: Pod, min: {cpu: 2}, max: {cpu: 2k}}]}`),
		change:  "spec.limits[1].min.cpu", desiredWouldDoMore: true,
	}, {
		name: "defaults are sent if the object around them would go otherwise",
		live: deployment(`replicas: 1, strategy: {type: RollingUpdate}`, ``), desired: deployment(`replicas: 2, strategy: {}`, ``),
		want: deployment(`replicas: 2, strategy: {type: RollingUpdate}`, ``), change: "spec.replicas",
	}, {
		name: "a null that clears another's list is sent",
		live: deployment(``, `args: [a]`), ours: deployment(``, ``), theirs: deployment(``, `args: [a]`), desired: deployment(``, `args: null, command: null`),
		want: deployment(``, `args: null`), change: "spec.template.spec.containers[name=app].args",
	}} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.ours == nil {
				tt.ours = tt.live
			}
			live := stored(t, tt.live, claim{manager: "us", fields: tt.ours}, claim{manager: "them", fields: tt.theirs})
			live["status"] = object{"replicas": 1}
			before := marshal(t, []object{tt.desired, live})

			body, report, err := diff.ApplyBody(tt.desired, live, applier, tt.rule)
			require.NoError(t, err)
			assert.JSONEq(t, marshal(t, stored(t, tt.want)), marshal(t, body))
			assert.Equal(t, []string{tt.change}, paths(report))
			assert.Equal(t, diff.RemedyWrite, report.Remedy())
			assert.Equal(t, tt.desiredWouldDoMore, regexpDesiredItself.MatchString(report.String()), report)
			assert.NotRegexp(t, "b2xk|bmV3", fmt.Sprintf("%v %+v", report, report.Notes))
			assert.Equal(t, before, marshal(t, []object{tt.desired, live}), "an input was modified")
		})
	}
}

var regexpDesiredItself = regexp.MustCompile("an apply of desired itself")

func TestMergeKeepsWhatIsIgnoredOrInitial(t *testing.T) {
	live := yml(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {a: x, b: x}}, data: {a: x, b: x}}`)
	live = stored(t, live, claim{"us", "Update", live})
	desired := yml(t, `{data: {a: y, b: y, c: y}}`)
	merged, report, err := diff.Merge(desired, live, diff.Writer{Manager: "us"}, normalize.Initial("data.a", "data.c"), normalize.Ignore("metadata.annotations.a"))
	require.NoError(t, err)
	assert.Equal(t, []string{"data.b", "data.c", "metadata.annotations.b"}, paths(report))
	assert.Equal(t, object{"a": "x", "b": "y", "c": "y"}, merged["data"])
	assert.Equal(t, object{"a": "x"}, dig(merged, "metadata", "annotations"))
}

func TestInitialPositionsStay(t *testing.T) {
	for _, tt := range []struct{ path, live, desired, want string }{
		{"args[*]", `[c, c]`, `[b, a, c]`, `[c, c, c]`},
		{"args[*]", `[b, c, c]`, `[b, a, c]`, `[b, c, c]`},
		{"args[*]", `[x, b]`, `[b, z]`, `[x, b]`},
		{"args[*]", `[a, b]`, `[b]`, `[a, b]`},
		{"args[1]", `[a, x]`, `[x, z, a]`, `[x, x, a]`},
		{"args[1]", `[a, x, b]`, `[b, z]`, `[b, x]`},
		{"args[1]", `[a]`, `[a, z]`, `[a, z]`},
	} {
		with := func(args string) object { return workload(t, "Deployment", ``, "args: "+args) }
		w, rule := diff.Writer{Previous: with(tt.live)}, normalize.Initial("**."+tt.path)
		merged, _, err := diff.Merge(with(tt.desired), with(tt.live), w, rule)
		require.NoError(t, err)
		assert.Equal(t, with(tt.want), merged, "%+v", tt)
		again, err := diff.Drift(with(tt.desired), merged, w, rule)
		require.NoError(t, err)
		assert.Empty(t, again.Changes, "%+v", tt)
	}
}

func TestInitialHasNoEffectOnEqualOrHash(t *testing.T) {
	a, b, rule := object{"n": 1}, object{"n": 2}, normalize.Initial("n")
	assert.False(t, must(diff.Equal(a, b, rule))(t, "Equal"))
	assert.Equal(t, must(normalize.Hash(a))(t, "Hash"), must(normalize.Hash(a, rule))(t, "Hash"))
}

func TestApplyBodyNeedsAKind(t *testing.T) {
	live, desired := storedGadget(gadgetSpec{}), &gadget{Spec: gadgetSpec{Enabled: true}}
	live.APIVersion, live.Kind = "", ""
	_, _, err := diff.ApplyBody(desired, live, applier)
	require.ErrorContains(t, err, "apiVersion and a kind")

	desired.APIVersion, desired.Kind = "example.com/v1", "Gadget"
	body, _, err := diff.ApplyBody(desired, live, applier)
	require.NoError(t, err)
	assert.Equal(t, "Gadget", body["kind"])
}

// The body asks for the same write as desired does, and for no more.
func TestRecordedBodiesMeanWhatDesiredDoes(t *testing.T) {
	for _, c := range driftCases(t) {
		if c.Write != "apply" {
			continue
		}
		body, report, err := diff.ApplyBody(c.Desired, c.Live, c.writer(), c.rules()...)
		require.NoError(t, err, c.Name)
		again := must(diff.Drift(body, c.Live, c.writer(), c.rules()...))(t, c.Name)
		assert.Equal(t, paths(report), paths(again), c.Name)
		assert.NotRegexp(t, regexpDesiredItself, again.String(), c.Name)
		assert.Nil(t, dig(body, "metadata", "managedFields"), c.Name)
	}
}

func TestAnEditedItemKeepsTheSpellingOfWhatIsIgnored(t *testing.T) {
	slice := func(version, size string) object {
		return yml(t, `{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a},
			spec: {devices: [{name: a, attributes: {a: {version: %q}}, capacity: {a: {value: %q}}}]}}`, version, size)
	}
	merged, _, err := diff.Merge(slice("2.0.0", "100e-6"), slice("1.0.0", "100u"), diff.Writer{}, normalize.Ignore("**.value"))
	require.NoError(t, err)
	assert.Equal(t, slice("2.0.0", "100u"), merged)
}

func TestAWriteKeepsExitCodesAscending(t *testing.T) {
	cronJob := func(codes string) object {
		return yml(t, `{apiVersion: batch/v1, kind: CronJob, metadata: {name: a},
			spec: {jobTemplate: {spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: %s}}]}}}}}`, codes)
	}
	desired, live := cronJob("[1, 2, 10]"), cronJob("[2]")
	merged, _, err := diff.Merge(desired, live, diff.Writer{})
	require.NoError(t, err)
	assert.JSONEq(t, marshal(t, desired), marshal(t, merged))
	body, _, err := diff.ApplyBody(desired, live, diff.Writer{Previous: live})
	require.NoError(t, err)
	assert.JSONEq(t, marshal(t, desired), marshal(t, body))
}

func TestAnIgnoredSourceReplacesAnother(t *testing.T) {
	from := func(source string) object {
		return workload(t, "Deployment", ``, `env: [{name: A, valueFrom: {`+source+`}}]`)
	}
	before, desired := from(`secretKeyRef: {name: a, key: a}`), from(`fieldRef: {fieldPath: metadata.name}`)
	body, report, err := diff.ApplyBody(desired, stored(t, before, claim{manager: "us", fields: before}), applier, normalize.Ignore("**.fieldRef"))
	require.NoError(t, err)
	assert.JSONEq(t, marshal(t, desired["spec"]), marshal(t, body["spec"]))
	assert.Contains(t, report.String(), "valueFrom.fieldRef: comes too")
}

func TestAnIgnoredBackendReplacesAnother(t *testing.T) {
	to := func(backend string) object {
		return yml(t, `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web},
			spec: {rules: [{http: {paths: [{path: /, pathType: Exact, backend: {%s}}]}}]}}`, backend)
	}
	before, desired := to(`resource: {kind: Bucket, name: a}`), to(`service: {name: a, port: {name: http}}`)
	body, report, err := diff.ApplyBody(desired, stored(t, before, claim{manager: "us", fields: before}), applier, normalize.Ignore("**.service"))
	require.NoError(t, err)
	assert.JSONEq(t, marshal(t, desired["spec"]), marshal(t, body["spec"]))
	assert.Contains(t, report.String(), "spec.rules[0].http.paths[0].backend.service: comes too")
}

func TestARuleOnOneCopiedLabelCostsNoOther(t *testing.T) {
	for _, kind := range []string{`apiVersion: v1, kind: ReplicationController`, `apiVersion: batch/v1, kind: Job`} {
		with := func(labels string) object {
			return yml(t, `{%s, metadata: {name: web, %s}, spec: {template: {metadata: {labels: {a: b, c: d}}}}}`, kind, labels)
		}
		copied := with(`labels: {a: b, c: d}`)
		live := stored(t, copied, claim{manager: "us", operation: "Update", fields: copied})
		desired := with(`annotations: {note: new}`)
		for _, rule := range []normalize.Rule{normalize.Ignore("metadata.labels.a"), normalize.Initial("metadata.labels.a")} {
			merged, report, err := diff.Merge(desired, live, diff.Writer{Manager: "us"}, rule)
			require.NoError(t, err)
			assert.Equal(t, []string{"metadata.annotations.note"}, paths(report), kind)
			assert.Equal(t, object{"a": "b", "c": "d"}, dig(merged, "metadata", "labels"), kind)
		}
	}
}

func TestANoteSaysThatIgnoredValuesMove(t *testing.T) {
	const a, b, c = `{secretRef: {name: a}, prefix: A}`, `{secretRef: {name: b}}`, `{secretRef: {name: c}}`
	sources := func(items ...string) object {
		return workload(t, "Deployment", ``, `envFrom: [`+strings.Join(items, ", ")+`]`)
	}
	for _, tt := range []struct {
		name            string
		before, desired object
		noted           bool
	}{
		{"swapped", sources(a, b), sources(b, a), true},
		{"nothing is ignored", sources(b, c), sources(c, b), false},
		{"the report names the new item", sources(a, b), sources(c, a, b), false},
	} {
		live := stored(t, tt.before, claim{manager: "us", fields: tt.before})
		body, report, err := diff.ApplyBody(tt.desired, live, applier, normalize.Ignore("**.prefix"))
		require.NoError(t, err)
		assert.JSONEq(t, marshal(t, tt.desired["spec"]), marshal(t, body["spec"]), tt.name)
		assert.Equal(t, tt.noted, strings.Contains(report.String(), "envFrom: ignored values move with their items"), tt.name)
	}
}
