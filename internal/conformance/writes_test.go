package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

func withEnv(variables string) string {
	return `{spec: {template: {spec: {containers: [{name: web, image: "web:1", env: [` + variables + `]}]}}}}`
}

// testWrites has writes in which sending desired, or replacing what is immutable, does harm.
func testWrites(t *testing.T, server *apiserver.Server) { //nolint:thelper // a part of TestLoop
	const a, b, uses = `{name: A, value: a}`, `{name: B, value: b}`, `{name: P, value: p}, {name: U, value: $(P)}, {name: D, value: $(date)}, `
	for name, first := range map[string]string{"scaling keeps the order of variables": "", "and of those that nothing refers to": uses} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, server, deployment)
			s.want(withEnv(first + a + "," + b))
			template := s.created().at("spec.template")
			s.want(withEnv(first + b + "," + a))
			s.says(diff.RemedyNone)
			s.want(`{spec: {replicas: 3}}`)
			assert.False(t, s.says(diff.RemedyWrite).Restarts())
			s.settles(applied)
			assert.EqualValues(t, 3, s.at("spec.replicas"))
			assert.Equal(t, template, s.at("spec.template"))
		})
	}
	for name, rule := range map[string]func(...string) normalize.Rule{"Ignore": normalize.Ignore, "Initial": normalize.Initial} {
		t.Run(name+" keeps a password", func(t *testing.T) {
			s := newStage(t, server, `{apiVersion: v1, kind: Secret, data: {password: YQ==}}`, rule("data.password")).created()
			s.want(`{metadata: {labels: {a: b}}, data: {password: Yg==}}`)
			s.settles(applied)
			assert.Equal(t, "b", s.at("metadata.labels.a"))
			assert.Equal(t, "YQ==", s.at("data.password"))
			s.rests()
		})
		t.Run(name+" keeps an autoscaler's count", func(t *testing.T) {
			s := newStage(t, server, deployment, rule("spec.replicas")).created()
			s.they(`{spec: {replicas: 9}}`)
			s.want(newImage)
			s.settles(applied)
			assert.Equal(t, "web:2", s.at(image))
			assert.EqualValues(t, 9, s.at("spec.replicas"))
			s.rests()
		})
		t.Run(name+" keeps an injected bundle", func(t *testing.T) {
			hook := func(bundle, timeout string) string {
				return `{webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], timeoutSeconds: ` + timeout +
					`, clientConfig: {service: {namespace: absent, name: a}, caBundle: ` + bundle + `}}]}`
			}
			s := newStage(t, server, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration}`, rule("**.caBundle"))
			s.want(hook("Cg==", "5"))
			s.created().they(hook("Q0E=", "5"))
			s.want(hook("Cg==", "7"))
			s.settles(applied)
			assert.EqualValues(t, 7, s.at("webhooks.timeoutSeconds"))
			assert.Equal(t, "Q0E=", s.at("webhooks.clientConfig.caBundle"))
			s.rests()
		})
	}
	t.Run("a PVC that another manager has grown stays", func(t *testing.T) {
		s := newStage(t, server, claim).created()
		s.they(`{status: {phase: Bound, capacity: {storage: 1Gi}}}`)
		s.they(`{spec: {resources: {requests: {storage: 5Gi}}}}`)
		s.they(`{status: {capacity: {storage: 5Gi}}}`)
		s.refused()
		s.ends(errManual)
	})
	t.Run("a mistyped selector deletes nothing", func(t *testing.T) {
		s := newStage(t, server, deployment).created()
		s.want(`{spec: {selector: {matchLabels: {app: wbe}}}}`)
		_, err := s.Create(patched(s.desired, object{"metadata": object{"name": "other"}}), apiserver.Write{Manager: us, DryRun: true})
		require.ErrorContains(t, err, "does not match template")
		s.ends(errManual)
	})
	t.Run("a second controller is refused", func(t *testing.T) {
		owner := func(uid string) string {
			return `{metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Shop, name: a, controller: true, uid: ` + uid + `}]}}`
		}
		s := newStage(t, server, deployment).created()
		s.they(owner("theirs"))
		s.want(owner("ours"))
		s.refused()
		s.ends(errManual)
	})
	t.Run("a variable of a former manager goes after Handover", func(t *testing.T) {
		s := newStage(t, server, deployment)
		s.want(withEnv(a + "," + b))
		_, err := s.Create(s.desired, apiserver.Write{Manager: "manager"})
		require.NoError(t, err)
		s.want(withEnv(a))
		s.settles()

		patch, err := diff.Handover(s.live(), diff.Writer{Manager: us, Apply: true}, "manager")
		require.NoError(t, err)
		_, err = s.Patch(s.desired, patch, us)
		require.NoError(t, err)
		s.settles(applied)
		assert.Equal(t, []any{parse(t, a)}, s.at("spec.template.spec.containers.env"))
		s.rests()
	})
	t.Run("aggregated rules get a note", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: [],
			aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}`).created()
		s.they(`{rules: [{apiGroups: [a], resources: [a], verbs: [get]}]}`)
		hasNote(t, s.says(diff.RemedyWrite), "rules", "leave")
		s.want(`{rules: null}`)
		s.settles()
	})
	t.Run("notes name what a load balancer loses", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: v1, kind: Service, spec: {type: LoadBalancer, ports: [{port: 80}]}}`).created()
		before := s.live()
		s.want(`{spec: {type: ClusterIP}}`)
		report := s.says(diff.RemedyWrite)
		s.settles(applied)
		assert.Nil(t, s.at("spec.ports.nodePort"))
		named, err := mentionsOf(report)
		require.NoError(t, err)
		assert.Empty(t, named.unmentioned("", content(before), content(s.live())), "%v", report)
		assert.NotContains(t, report.String(), "stays")
		s.rests()
	})
	t.Run("notes name what a single stack loses", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: v1, kind: Service, spec: {ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]}}`).created()
		require.Len(t, s.at("spec.clusterIPs"), 2)
		s.want(`{spec: {ipFamilyPolicy: SingleStack}}`)
		report := s.says(diff.RemedyWrite)
		hasNote(t, report, "spec.clusterIPs[1]", "is removed too")
		hasNote(t, report, "spec.ipFamilies[1]", "is removed too")
		s.settles(applied)
		assert.Len(t, s.at("spec.clusterIPs"), 1)
		assert.Equal(t, []any{"IPv4"}, s.at("spec.ipFamilies"))
		s.rests()
	})
	t.Run("a Job that stops stating its one completion stays", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: batch/v1, kind: Job, spec: {completions: 1,
			template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}}`).created()
		uid := s.at("metadata.uid")
		s.want(`{spec: {completions: null}}`)
		s.says(diff.RemedyNone)
		s.want(`{spec: {activeDeadlineSeconds: 60}}`)
		s.settles(updated)
		assert.Equal(t, uid, s.at("metadata.uid"))
		assert.EqualValues(t, 1, s.at("spec.completions"))
		assert.EqualValues(t, 60, s.at("spec.activeDeadlineSeconds"))
		s.rests()
	})
	t.Run("an object that is left with an empty set stays", func(t *testing.T) {
		crd := newStage(t, server, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.sets.example.com},
			spec: {group: sets.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets},
				versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
					name: {type: string}, size: {type: integer, default: 1}, zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}}}}]}}`).created()
		s := newStage(t, server, `{apiVersion: sets.example.com/v1, kind: Gadget, spec: {name: a, zones: []}}`, normalize.CRD(crd.desired)).created()
		s.want(`{spec: {name: null}}`)
		s.settles(applied)
		assert.Equal(t, parse(t, `{size: 1, zones: []}`), s.at("spec"))
		s.rests()
	})
	t.Run("a note says that a Service would stay headless", func(t *testing.T) {
		s := newStage(t, server, `{apiVersion: v1, kind: Service, spec: {clusterIP: None, selector: {a: b}, ports: [{port: 80}]}}`).created()
		s.want(`{spec: {clusterIP: null}}`)
		stored, err := s.Update(s.desired, apiserver.Write{Manager: us, Apply: true, DryRun: true})
		require.NoError(t, err)
		require.Equal(t, "None", field(stored, "spec", "clusterIP"))
		hasNote(t, s.says(diff.RemedyReplace), "spec.clusterIP", "ignore")
		s.ends(errManual)
	})
	for group, rule := range map[string]string{"alone": "self.name == oldSelf.name", "among": "self.size > 0 && self.name == oldSelf.name"} {
		t.Run("a rule on the parent locks a name, "+group, func(t *testing.T) {
			crd := newStage(t, server, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
				metadata: {name: gadgets.`+group+`.example.com},
				spec: {group: `+group+`.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets},
					versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
						properties: {name: {type: string}, size: {type: integer}}, x-kubernetes-validations: [{rule: "`+rule+`"}]}}}}}]}}`).created()
			s := newStage(t, server, `{apiVersion: `+group+`.example.com/v1, kind: Gadget, spec: {name: a, size: 1}}`, normalize.CRD(crd.desired)).created()
			s.want(`{spec: {size: 2}}`)
			s.settles(applied)
			s.want(`{spec: {name: b}}`)
			s.refused()
			assert.True(t, s.says(diff.RemedyManual).Immutable())
			s.ends(errManual)
		})
	}
}
