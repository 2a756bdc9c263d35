package kubesync_test

import (
	"crypto/rand"
	"io"
	"net/http"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

func (w *world) kubectl(args ...string) {
	w.tb.Helper()
	args = append([]string{"--kubeconfig", kubeconfig(), "--cache-dir", server.dir, "--namespace", w.namespace}, args...)
	out, err := exec.CommandContext(w.tb.Context(), program("kubectl"), args...).CombinedOutput()
	require.NoError(w.tb, err, "%s", out)
}

func TestEveryFormOfChildIsCreatedAndThenLeftAlone(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		tree := func(name string) map[string]any {
			return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}, "data": map[string]any{"a": "1"}}
		}
		build := func() []any {
			return []any{
				deployment("web", "web:1"), service("web"), tree("decoded"), &unstructured.Unstructured{Object: tree("unstructured")},
				corev1ac.ConfigMap("configured", "").WithData(pairs("a", "1")),
				client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: tree("wrapped")}),
				children.With(corev1ac.Secret("login", w.namespace).WithStringData(pairs("user", "me")), normalize.Ignore("metadata.labels")),
			}
		}
		w.prunes(&corev1.ConfigMap{}, &corev1.Service{})
		desired, owner := build(), w.owner.DeepCopyObject()

		o := w.pass(desired...)
		require.NoError(t, o.err)
		assert.Len(t, o.requests, len(desired))
		assert.Len(t, o.events, len(desired))
		assert.Contains(t, o.events[0], "Normal Created")
		assert.Equal(t, "Deployment "+w.namespace+"/web", o.Children[0].Object)
		assert.Equal(t, health.Ready, o.Children[1].State)
		assert.Equal(t, o.Children[0], o.Health)
		assert.Equal(t, health.Progressing, o.Health.State)
		for _, step := range o.Plan.Steps {
			assert.Nil(t, step.Body)
		}
		w.assertAtRest(desired...)
		assert.Equal(t, build(), desired, "no input is modified")
		assert.Equal(t, owner, w.owner)

		for _, name := range []string{"decoded", "unstructured", "configured", "wrapped"} {
			got := stored(w, configMap(name))
			assert.True(t, metav1.IsControlledBy(got, w.owner))
			assert.Equal(t, pairs("a", "1"), got.Data)
			require.Len(t, got.ManagedFields, 1)
			assert.Equal(t, "shop", got.ManagedFields[0].Manager)
			assert.Equal(t, w.update, got.ManagedFields[0].Operation == metav1.ManagedFieldsOperationUpdate)
		}

		w.rollOut(deployment("web", ""))
		w.assertAtRest(desired...)
		w.restart()
		o = w.pass(desired...)
		assert.Empty(t, o.writes())
		assert.Equal(t, health.Ready, o.Health.State)
		w.assertAtRest(desired...)
	})
}

func TestScalingRestartsNothing(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.settle(deployment("web", "web:1", "A", "B"))
		before := stored(w, deployment("web", ""))

		scaled := deployment("web", "web:1", "B", "A")
		scaled.Spec.Replicas = ptr.To(int32(3))
		o := w.pass(scaled)
		assert.Equal(t, []string{"WRITE deployments/web"}, o.writes())
		assert.False(t, o.restarts())
		require.Len(t, o.events, 1)
		assert.Contains(t, o.events[0], "(spec.replicas)")

		after := stored(w, scaled)
		assert.EqualValues(t, 3, *after.Spec.Replicas)
		assert.Equal(t, before.Spec.Template, after.Spec.Template)
		w.assertAtRest(scaled)
	})
}

func TestWhatOthersSetSurvivesAndWhatWeDropGoes(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		desired := func(release string, env ...string) []any {
			web, login := deployment("web", "web:"+release, env...), secret("login", rand.Text())
			web.Labels, login.Labels = pairs("release-"+release, "yes"), pairs("release-"+release, "yes")
			return []any{children.With(web, normalize.Initial("spec.replicas")), children.With(login, normalize.Initial("data.password"))}
		}
		w.settle(desired("1", "A", "B")...)
		password := stored(w, secret("login", "")).Data["password"]
		w.kubectl("scale", "deployment/web", "--replicas=9")
		w.kubectl("rollout", "restart", "deployment/web")
		restartedAt := stored(w, deployment("web", "")).Spec.Template.Annotations
		require.Len(t, restartedAt, 1)

		o := w.pass(desired("1", "A", "B")...)
		assert.Empty(t, o.writes())
		assert.Equal(t, w.stripped, len(o.reads()) == 1, "%v", o.requests)
		w.assertAtRest(desired("1", "A", "B")...)

		o = w.pass(desired("2", "A")...)
		require.NoError(t, o.err)
		assert.Equal(t, []string{"WRITE secrets/login", "WRITE deployments/web"}, o.writes())
		assert.True(t, o.restarts())
		assert.NotContains(t, o.Plan.String(), "ApplyBody", "the plan has taken that advice")
		web, login := stored(w, deployment("web", "")), stored(w, secret("login", ""))
		assert.EqualValues(t, 9, *web.Spec.Replicas)
		assert.Equal(t, restartedAt, web.Spec.Template.Annotations)
		assert.Equal(t, "web:2", web.Spec.Template.Spec.Containers[0].Image)
		assert.Equal(t, []corev1.EnvVar{{Name: "A", Value: "on"}}, web.Spec.Template.Spec.Containers[0].Env)
		assert.Equal(t, password, login.Data["password"])
		assert.Equal(t, pairs("release-2", "yes"), web.Labels)
		assert.Equal(t, pairs("release-2", "yes"), login.Labels)
		w.assertAtRest(desired("2", "A")...)
	})
}

func TestADroppedLabelGoesAlsoAfterARestart(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		labelled := configMap("settings", "a", "1")
		labelled.Labels = pairs("old", "yes")
		w.settle(labelled)
		w.edit("person", labelled, `{"metadata": {"labels": {"theirs": "yes"}}}`)
		w.restart()
		assert.Equal(t, []string{"WRITE configmaps/settings"}, w.settle(configMap("settings", "a", "1")).writes())
		assert.Equal(t, pairs("theirs", "yes"), stored(w, labelled).Labels)
	})
}

func TestAKeyDroppedFromStringDataGoes(t *testing.T) {
	inEachMode(t, func(w *world) {
		login := func(texts ...string) any {
			s := &corev1.Secret{ObjectMeta: named("login"), StringData: pairs(texts...), Data: map[string][]byte{"key": {0xff}}}
			return children.With(s, normalize.Initial("stringData.password"))
		}
		w.settle(login("password", "first", "user", "me", "revoked", "token"))
		assert.Len(w.tb, w.settle(login("password", "second", "user", "me")).writes(), 1)
		want := map[string][]byte{"password": []byte("first"), "user": []byte("me"), "key": {0xff}}
		assert.Equal(w.tb, want, stored(w, secret("login", "")).Data)
		w.restart()
		assert.Empty(w.tb, w.pass(login("password", "third", "user", "me")).writes())
	})
}

func TestAnUpdateDoesWhatApplyCannot(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		web := deployment("web", "web:1")
		w.settle(web)
		web.Spec.Strategy.Type = "Recreate" // the server's default rollingUpdate must go, and apply cannot remove it
		o := w.pass(web)
		require.NoError(t, o.err)
		assert.Equal(t, []string{"Update web"}, o.actions())
		assert.Equal(t, web.Spec.Strategy, stored(w, web).Spec.Strategy)
		w.assertAtRest(web)
		w.restart()
		assert.Empty(t, w.pass(web).writes())
	})
}

func TestTheWatchdogNamesAFight(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	settings := configMap("settings", "a", "ours")
	w.settle(settings)
	var o outcome
	for range 3 {
		w.edit("rival", settings, `{"data": {"a": "theirs"}}`)
		o = w.pass(settings)
		require.NoError(t, o.err)
		assert.Len(t, o.writes(), 1, "the write is never skipped")
	}
	require.Len(t, o.events, 2)
	assert.Regexp(t, "^Warning WriteLoop .*ConfigMap .*/settings.*data.a", o.events[1])
}

// A manifest may be newer than the Go type into which the cache reads its kind.
func TestAFieldThatTheGoTypeLacksIsSent(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.settle(configMap("settings"))
		var sent []byte
		w.intercept = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if r.Method != http.MethodGet {
				body, _ := r.GetBody()
				sent, _ = io.ReadAll(body)
			}
			return next.RoundTrip(r)
		}
		o := w.pass(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "settings"}, "newer": "yes"})
		assert.Contains(t, string(sent), `"newer":"yes"`, "%v", o.Plan)
	})
}
