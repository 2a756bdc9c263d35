package kubesync_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

// admit has a webhook on the loopback address review each write of a resource in the world's namespace.
func (w *world) admit(resource string, probe client.Object, review func(object []byte, response *admissionv1.AdmissionResponse)) {
	w.tb.Helper()
	var wasCalled atomic.Bool
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var exchange admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&exchange) != nil {
			return
		}
		wasCalled.Store(true)
		exchange.Response = &admissionv1.AdmissionResponse{UID: exchange.Request.UID, Allowed: true}
		review(exchange.Request.Object.Raw, exchange.Response)
		_ = json.NewEncoder(out).Encode(exchange)
	}))
	w.tb.Cleanup(webhook.Close)
	create(w, "person", &registrationv1.MutatingWebhookConfiguration{ObjectMeta: named(w.namespace + "-" + resource), Webhooks: []registrationv1.MutatingWebhook{{
		Name: "test.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: ptr.To(registrationv1.SideEffectClassNone), TimeoutSeconds: ptr.To(int32(30)),
		ClientConfig: registrationv1.WebhookClientConfig{
			URL: &webhook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw}),
		},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: pairs(corev1.LabelMetadataName, w.namespace)},
		Rules: []registrationv1.RuleWithOperations{{
			Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
			Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{resource}},
		}},
	}}})
	probe.SetNamespace(w.namespace)
	eventually(w.tb, func() error {
		if err := server.admin.Create(w.tb.Context(), probe.DeepCopyObject().(client.Object), client.DryRunAll); !wasCalled.Load() {
			return errors.Join(errors.New("the webhook is not called"), err)
		}
		return nil
	})
}

func TestAWebhookCostsOneWrite(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.admit("deployments", deployment("probe", "web:1"), func(object []byte, response *admissionv1.AdmissionResponse) {
			web := deployment("", "")
			_ = json.Unmarshal(object, web)
			image := "mirror/" + strings.TrimPrefix(web.Spec.Template.Spec.Containers[0].Image, "mirror/")
			response.PatchType = ptr.To(admissionv1.PatchTypeJSONPatch)
			response.Patch = fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": %q}]`, image)
		})
		for _, image := range []string{"web:1", "web:2"} {
			desired := []any{deployment("web", image), service("web"), configMap("settings")}
			w.settle(desired...)
			assert.Equal(t, "mirror/"+image, stored(w, deployment("web", "")).Spec.Template.Spec.Containers[0].Image)
			w.rollOut(deployment("web", ""))
			w.clock.Step(59 * time.Minute)
			w.assertAtRest(desired...)

			for _, forget := range []func(){w.restart, func() { w.clock.Step(61 * time.Minute) }} {
				forget()
				o := w.settle(desired...)
				assert.Empty(t, o.writes())
				assert.Empty(t, o.events)
				w.assertAtRest(desired...)
			}
		}

		w.edit("rival", deployment("web", ""), `{"spec": {"replicas": 5}}`)
		assert.Len(t, w.settle(deployment("web", "web:2")).writes(), 1, "a receipt covers no rival's edit")
		assert.EqualValues(t, 1, *stored(w, deployment("web", "")).Spec.Replicas)
	})
}

func TestAdmissionIsAskedAgainAlsoForAChildThatTheCacheLeavesOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	var isRemoved atomic.Bool
	w.admit("configmaps", configMap("probe"), func(_ []byte, response *admissionv1.AdmissionResponse) {
		if !isRemoved.Load() {
			patch(response, `[{"op": "add", "path": "/data", "value": {"a": "rewritten"}}]`)
		}
	})
	w.settle(configMap("other"))
	w.cache.freeze(t) // as if it had a selector
	for i, writes := range []int{1, 0, 0, 0, 1, 0} {
		isRemoved.Store(i >= 3)
		assert.Len(t, w.passAsIs(configMap("settings", "a", "1")).writes(), writes, "after %d minutes", 40*i)
		w.clock.Step(40 * time.Minute)
	}
	assert.Equal(t, pairs("a", "1"), stored(w, configMap("settings")).Data)
}

func patch(response *admissionv1.AdmissionResponse, format string, args ...any) {
	response.PatchType, response.Patch = ptr.To(admissionv1.PatchTypeJSONPatch), fmt.Appendf(nil, format, args...)
}

// shown returns an outcome in every way that a program might print or log it.
func shown(o outcome) string {
	var out bytes.Buffer
	loggers := []*slog.Logger{slog.New(slog.NewTextHandler(&out, nil)), slog.New(slog.NewJSONHandler(&out, nil))}
	logr := funcr.New(func(_, line string) { out.WriteString(line) }, funcr.Options{})
	for _, x := range []any{o.Result, &o.Result, o.Plan, o.Plan.Steps, o.Health.Err(), o.err, o.events, struct{ hidden any }{o.Result}} {
		fmt.Fprintf(&out, "%v %+v %#v %s\n", x, x, x, x)
		_ = json.NewEncoder(&out).Encode(x)
		for _, logger := range loggers {
			logger.Info("synced", "value", x)
		}
		logr.Info("synced", "value", x)
	}
	return out.String()
}

func TestNoSecretIsShown(t *testing.T) {
	const password = "hunter-two!" // no valid name or number
	inEachMode(t, func(w *world) {
		t := w.tb
		w.admit("secrets", secret("probe", ""), func(object []byte, response *admissionv1.AdmissionResponse) {
			if bytes.Contains(object, []byte("denied")) {
				response.Allowed, response.Result = false, &metav1.Status{
					Code: http.StatusForbidden, Message: string(object), Reason: "it has " + password,
					Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{{Field: "not " + password, Message: password}}},
				}
			}
		})
		w.replaces(&batchv1.Job{}, &corev1.Secret{})
		check := func(desired ...any) outcome {
			t.Helper()
			o := w.pass(desired...)
			text := shown(o)
			assert.NotContains(t, text, password)
			assert.NotContains(t, text, base64.StdEncoding.EncodeToString([]byte(password))[:12])
			assert.NotContains(t, text, strings.Trim(fmt.Sprintf("%d", []byte(password)), "[]"))
			return o
		}
		withPassword := func(value string, invalid bool) any {
			j := job("migrate", "app:1")
			container := &j.Spec.Template.Spec.Containers[0]
			if container.Env = []corev1.EnvVar{{Name: "PASSWORD", Value: value}}; invalid {
				j.Spec.Template.Spec.Hostname = value
			}
			return children.With(j, normalize.Secret("**.env[*].value", "**.hostname"))
		}

		require.NoError(t, check(secret("login", password), withPassword(password, false)).err)
		assert.Empty(t, stored(w, secret("login", "")).Annotations, "a Secret gets no stamp")
		assert.Contains(t, check(secret("login", password+"2")).Plan.String(), "data.password")

		o := check(withPassword(password+"2", true))
		assert.ErrorContains(t, o.err, "Invalid at spec.template.spec.hostname")
		var original *apierrors.StatusError
		require.ErrorAs(t, o.err, &original)
		assert.Contains(t, original.Error(), password, "the server does quote it")
		assert.True(t, apierrors.IsInvalid(o.err))

		o = check(secret("denied", password))
		assert.ErrorContains(t, o.err, "/denied: creating it: the server says Forbidden (an admission webhook denies it)")
		assert.Contains(t, o.events[0], "Warning Refused")

		mistyped := map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": "mistyped"}}
		mistyped["stringData"] = map[string]any{"password": []any{password}}
		assert.Error(t, check(mistyped).err)

		assert.Len(t, check(withPassword(password+"2", false)).deletes(), 1, "the stamp excuses nothing at a secret path")
	})
}
