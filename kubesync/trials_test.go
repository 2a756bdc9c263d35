package kubesync_test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

func TestATrialThatMeetsAConflictIsMadeAgain(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.mirrorImages(func(bool) bool { return true })
	web := deployment("web", "web:1")
	w.settle(web)
	w.edit("rival", web, `{"metadata": {"annotations": {"steady/asked": null}}}`) // as the last release left it
	w.restart()
	w.cache.freeze(t)
	w.rollOut(web)
	before := stored(w, web).Spec.Template.Annotations
	o := w.passAsIs(web)
	assert.Equal(t, before, stored(w, web).Spec.Template.Annotations, "%v %v", o.Plan, o.requests)
}

func TestAChildOfTheFirstReleaseIsNotRestarted(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.mirrorImages(func(isNew bool) bool { return isNew })
	web := deployment("web", "web:1")
	w.settle(web)
	w.edit("rival", web, `{"metadata": {"annotations": {"steady/asked": null}}}`)
	w.restart()
	o := w.pass(web)
	assert.False(t, o.restarts(), "%v %v", o.Plan, o.requests)
}

func TestAPVCThatAdmissionRewroteIsNotRefused(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.admit("persistentvolumeclaims", claim("probe", "a", "1Gi"), func(object []byte, response *admissionv1.AdmissionResponse) {
		var pvc corev1.PersistentVolumeClaim
		if _ = json.Unmarshal(object, &pvc); pvc.UID == "" {
			patch(response, `[{"op": "replace", "path": "/spec/storageClassName", "value": "gp3"}]`)
		}
	})
	w.settle(claim("data", "standard", "1Gi"))
	w.restart()
	o := w.pass(claim("data", "standard", "1Gi"))
	assert.NoError(t, o.err)
}

func TestARivalsRemovalIsNoAdmission(t *testing.T) {
	inEachMode(t, func(w *world) {
		p := pod("p", "web:1")
		p.Labels = pairs("a", "1")
		w.settle(p)
		w.edit("rival", p, `{"metadata": {"labels": {"a": null, "b": "2"}}}`)
		w.settle(p)
		assert.Equal(w.tb, "1", stored(w, p).Labels["a"])
	})
}

func TestATrialThatIsRefusedRestartsNothing(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.mirrorImages(func(isNew bool) bool { return isNew })
	web := deployment("web", "web:1")
	w.settle(web)
	w.restart()
	w.intercept = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodPost {
			return answer(r, apierrors.NewForbidden(schema.GroupResource{}, "web-x", errors.New("exceeded quota"))), nil
		}
		return next.RoundTrip(r)
	}
	o := w.pass(web)
	assert.False(t, o.restarts(), "%v", o.Plan)
}

func TestNoKindOfWebhookCausesARollout(t *testing.T) {
	const c0 = "/spec/template/spec/containers/0"
	type sample struct {
		sign, op string
		rules    []normalize.Rule
	}
	for name, s := range map[string]sample{
		"args":       {"--injected", `{"op":"add","path":"` + c0 + `/args/-","value":"--injected"}`, nil},
		"toleration": {"spotty", `{"op":"add","path":"/spec/template/spec/tolerations/-","value":{"key":"spotty","operator":"Exists"}}`, nil},
		"password":   {"vaulted", `{"op":"replace","path":"` + c0 + `/env/0/value","value":"vaulted"}`, nil},
		"secretrule": {"vaulted", `{"op":"replace","path":"` + c0 + `/env/0/value","value":"vaulted"}`, []normalize.Rule{normalize.Secret("spec.template.spec.containers[*].env[*].value")}},
		"sidecar":    {"sidecar", `{"op":"add","path":"` + c0 + `","value":{"name":"sidecar","image":"s"}}`, nil},
		"envfirst":   {"FIRST", `{"op":"add","path":"` + c0 + `/env/0","value":{"name":"FIRST","value":"s"}}`, nil},
	} {
		for mn, m := range modes {
			t.Run(name+"/"+mn, func(t *testing.T) {
				w := parallelWorld(t, m)
				web := deployment("web", "web:1", "DB_PASSWORD")
				web.Spec.Template.Annotations = pairs("x", "y")
				web.Spec.Template.Spec.Containers[0].Args = []string{"--a"}
				web.Spec.Template.Spec.Tolerations = []corev1.Toleration{{Key: "k", Operator: "Exists"}}
				w.admit("deployments", web.DeepCopy(), func(object []byte, response *admissionv1.AdmissionResponse) {
					var d appsv1.Deployment
					_ = json.Unmarshal(object, &d)
					if spec, _ := json.Marshal(d.Spec); !strings.Contains(string(spec), s.sign) {
						patch(response, `[%s, {"op":"add","path":"/spec/template/metadata/annotations/at","value":%q}]`, s.op, rand.Text())
					}
				})
				w.settle(children.With(web, s.rules...))
				at := func() string { return stored(w, web).Spec.Template.Annotations["at"] }
				for _, what := range []string{"scale", "restart", "hour", "restart+scale"} {
					was := at()
					if strings.Contains(what, "restart") {
						w.restart()
					}
					if strings.Contains(what, "scale") {
						*web.Spec.Replicas++
					}
					if what == "hour" {
						w.clock.Step(61 * time.Minute)
					}
					o := w.settle(children.With(web, s.rules...))
					if at() != was {
						t.Errorf("pods restart for %s: %v", what, o.events)
					}
				}
			})
		}
	}
}

func TestAJobRewrittenAtASecretPathDoesNotRunAgain(t *testing.T) {
	w := parallelWorld(t, mode{})
	j := job("migrate", "a")
	j.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "TOKEN", Value: "vault:x"}}
	w.admit("jobs", j.DeepCopy(), func(object []byte, response *admissionv1.AdmissionResponse) {
		if !strings.Contains(string(object), "controller-uid") {
			patch(response, `[{"op": "replace", "path": "/spec/template/spec/containers/0/env/0/value", "value": "resolved"}]`)
		}
	})
	w.replaces(job("a", "a"))
	desired := children.With(j, normalize.Secret("spec.template.spec.containers[*].env[*].value"))
	w.settle(desired)
	w.restart()
	o := w.pass(desired)
	assert.Empty(t, o.deletes(), "%v", o.Plan.Summary())
}

func TestAJobWithAWebhooksTTLDoesNotRunAgain(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.admit("jobs", job("probe", "a"), func(_ []byte, response *admissionv1.AdmissionResponse) {
		patch(response, `[{"op": "add", "path": "/spec/ttlSecondsAfterFinished", "value": 60}]`)
	})
	w.prunes(job("a", "a"))
	w.settle(job("migrate", "a"))
	w.delete(job("migrate", "a"), metav1.DeletePropagationBackground) // as the TTL controller would
	o := w.pass(job("migrate", "a"))
	assert.Empty(t, o.writes(), "%v", o.Plan)
}

func TestPartOfASecretIsMaskedToo(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.admit("secrets", secret("probe", "1"), func(_ []byte, response *admissionv1.AdmissionResponse) {
		response.Allowed, response.Result = false, &metav1.Status{Message: "the password hunter2xyz is too weak"}
	})
	for _, text := range []string{"postgres://app:hunter2xyz@db/app", `{"user":"app","password":"hunter2xyz"}`} {
		o := w.pass(secret("login", text))
		assert.NotContains(t, fmt.Sprint(o.events), "hunter2xyz")
	}
}
