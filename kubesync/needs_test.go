package kubesync_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// crashing has the operator stop after each write, and start anew, until done holds. It calls check after each.
func (w *world) crashing(done func(outcome) bool, check func(), desired ...any) {
	w.tb.Helper()
	hasWritten := false
	w.intercept = func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if hasWritten {
			return nil, context.Canceled
		}
		response, err := next.RoundTrip(r)
		if r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") {
			hasWritten = true
			check()
		}
		return response, err
	}
	defer func() { w.intercept = nil }()
	w.until(func(o outcome) bool {
		w.playKubelet()
		w.restart()
		hasWritten = false
		return len(o.writes()) == 0 && done(o)
	}, desired...)
}

func isReady(o outcome) bool { return o.Health.State == health.Ready }

func tiers(db, api, web string) []any {
	first, second := statefulSetWith(db), deployment("api", api)
	return []any{children.After(deployment("web", web), second), children.After(second, first), first, service("web")}
}

func TestTiersGoInOrder(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		// runs holds once a workload's pods all have an image, and are ready.
		runs := func(app, image string) bool {
			pods := slices.DeleteFunc(w.pods(), func(p corev1.Pod) bool { return p.Labels["app"] != app })
			return len(pods) > 0 && !slices.ContainsFunc(pods, func(p corev1.Pod) bool {
				return p.Spec.Containers[0].Image != image || p.Status.Phase != corev1.PodRunning
			})
		}
		has := func(name, image string) bool {
			d, err := find(w, deployment(name, ""))
			return err == nil && d.Spec.Template.Spec.Containers[0].Image == image
		}
		for _, v := range []string{"v1", "v2"} {
			w.crashing(isReady, func() {
				assert.True(t, !has("api", v) || runs("db", v), "api came before db")
				assert.True(t, !has("web", v) || runs("api", v), "web came before api")
			}, tiers(v, v, v)...)
		}

		w.edit("rival", service("web"), `{"spec": {"selector": {"app": "theirs"}}}`)
		o := w.until(says("waits for StatefulSet"), tiers("broken", "v2", "v3")...)
		assert.Equal(t, []health.State{health.Progressing, health.Ready, health.Progressing, health.Ready}, states(o), "the second tier passes its needs on")
		assert.Regexp(t, "waits for StatefulSet .*/db, which is ", o.Children[0].Message)
		assert.True(t, has("web", "v2"))
		assert.Equal(t, "web", stored(w, service("web")).Spec.Selector["app"])
	})
}

func TestAWrapperThatDoesNotFitIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	web, settings := deploymentWith("web", "web:1", "settings"), configMap("settings")
	for cause, desired := range map[string][]any{
		"/other, which is not desired":                    {children.After(web, service("other"))},
		"a cycle of needs":                                {web, children.After(settings, web)},
		"in which each waits for the next: Deployment":    {children.After(web, web)},
		"After's need 1: it is nil":                       {children.After(web, nil)},
		"needs a Deployment, a StatefulSet or a DaemonSe": {children.RestartOnChange(service("web"))},
		"/web is no ConfigMap or Secret":                  {children.RestartOnChange(web, service("web"))},
		"its build function returned nil":                 {kubesync.From(settings, func(*corev1.ConfigMap) (*corev1.ConfigMap, error) { return nil, nil })},
		"its build function returned ConfigMap":           {kubesync.From(settings, func(*corev1.ConfigMap) (*corev1.ConfigMap, error) { return configMap("other"), nil })},
		"building it: no entropy":                         {web, kubesync.From(settings, func(*corev1.ConfigMap) (*corev1.ConfigMap, error) { return nil, errors.New("no entropy") })},
	} {
		o := w.pass(desired...)
		assert.ErrorContains(t, o.err, cause)
		assert.Empty(t, o.writes(), cause)
	}
}

func TestAPausedChildShowsWhatWaits(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&appsv1.Deployment{})
		o := w.pass(children.Pause(deployment("web", "web:1")))
		assert.Equal(t, health.Suspended, o.Health.State)
		assert.Empty(t, o.writes())

		w.settle(deployment("web", "web:1"))
		w.rollOut(deployment("web", ""))
		assert.Equal(t, health.Ready, w.pass(children.Pause(deployment("web", "web:1"))).Health.State)
		o = w.pass(children.Pause(deployment("web", "web:2")))
		assert.Equal(t, health.Suspended, o.Health.State)
		assert.Contains(t, o.Plan.String(), `"web:1" → "web:2"); once it is written, this restarts pods`)
		assert.Empty(t, o.writes())
		w.assertAtRest(children.Pause(deployment("web", "web:2")))
	})
}

func TestAnOptionalChildIsSkippedUntilItsKindIsServed(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.Service{}, w.widget())
		w.settle(service("old"))
		mapper := &countingMapper{RESTMapper: server.admin.RESTMapper()}
		var err error
		w.client, err = client.New(server.config, client.Options{Mapper: mapper})
		require.NoError(t, err)
		w.restart()

		desired := []any{children.Optional(w.widget()), children.After(configMap("next"), w.widget())}
		o := w.pass(desired...)
		require.NoError(t, o.err)
		assert.Equal(t, health.Ready, o.Health.State)
		assert.False(t, w.exists(service("old")))
		assert.Equal(t, time.Minute, o.RequeueAfter)
		for _, looks := range []int{0, 1, 0} {
			mapper.looks = 0
			w.clock.Step(40 * time.Second)
			require.NoError(t, w.pass(desired[0]).err)
			assert.Equal(t, looks, mapper.looks)
		}

		create(w, "person", w.widgetDefinition("color"))
		w.awaitWidgets("color")
		w.clock.Step(time.Minute)
		w.settle(desired[0])
		assert.True(t, w.exists(w.widget()))
	})
}

func upstreams(servers ...string) children.Child {
	text := "events {}\nhttp {\n upstream app {\n"
	for _, server := range servers {
		text += "  server " + server + ";\n"
	}
	return children.With(configMap("nginx", "nginx.conf", text+" }\n}\n"), normalize.Text(`data["nginx.conf"]`, config.Nginx))
}

func proxy(image string) *appsv1.Deployment {
	d := deploymentWith("proxy", image, "nginx")
	d.Spec.Template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{
		{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "theirs"}}},
		{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "extra"}, Optional: ptr.To(true)}},
	}
	return d
}

func TestPodsRestartOnlyForAChangeOfMeaning(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		restarting := children.RestartOnChange(proxy("nginx:1"))
		o := w.pass(restarting, upstreams("a", "b"))
		assert.Contains(t, o.Children[0].Message, "/theirs, which does not exist")
		assert.Positive(t, o.RequeueAfter)
		theirs := create(w, "person", secret("theirs", "one"))
		w.converge(proxy("nginx:1"), upstreams("a", "b"))

		revisions := 1
		expect := func(what, input string, desired ...any) {
			t.Helper()
			o := w.converge(desired...)
			if input != "" {
				revisions++
				assert.Equal(t, []string{"proxy"}, o.restarted(), what)
				assert.Regexp(t, "its input .*/"+input+" has changed", fmt.Sprint(o.events), what)
			}
			assert.Equal(t, revisions, w.revisions("proxy"), what)
		}
		expect("adding it", "", restarting, upstreams("a", "b"))
		expect("shuffled", "", restarting, upstreams("b", "a"))
		w.edit("person", theirs, `{"metadata": {"labels": {"new": "yes"}}}`)
		expect("a label", "", restarting, upstreams("b", "a"))
		expect("no rule", "", restarting, upstreams("a", "b").Object)
		expect("a new upstream", "nginx", restarting, upstreams("a", "b", "c"))
		w.edit("person", theirs, `{"stringData": {"password": "two"}}`)
		w.restart()
		expect("a user's Secret", "theirs", restarting, upstreams("a", "b", "c"))
		create(w, "person", configMap("extra", "a", "1"))
		expect("an optional input", "extra", restarting, upstreams("a", "b", "c"))
		expect("an image and a file", "nginx", children.RestartOnChange(proxy("nginx:2")), upstreams("d"))
		w.assertAtRest(children.RestartOnChange(proxy("nginx:2")), upstreams("d"))
		expect("dropping it", "", proxy("nginx:2"), upstreams("e"))
		assert.NotContains(t, stored(w, proxy("")).Annotations, "steady/inputs")
		expect("adding it along with a change", "nginx", children.RestartOnChange(proxy("nginx:2"), configMap("nginx")), upstreams("f"))

		w.crashing(isReady, func() {
			if stored(w, proxy("")).Generation > stored(w, proxy("")).Status.ObservedGeneration {
				assert.Contains(t, stored(w, configMap("nginx")).Data["nginx.conf"], "server g;", "the file is stored first")
			}
		}, children.With(children.RestartOnChange(proxy("nginx:2"), configMap("nginx")), normalize.Ignore("**.annotations")), upstreams("g"))
		assert.Equal(t, revisions+1, w.revisions("proxy"), "also where a rule ignores annotations")
	})
}

func TestTheDigestOfASecretTestsNoGuess(t *testing.T) {
	t.Parallel()
	var records []string
	for range 2 {
		w := newWorld(t, mode{})
		w.settle(children.RestartOnChange(deployment("web", "web:1"), secret("login", "")), secret("login", "guessable"))
		w.settle(children.RestartOnChange(deployment("web", "web:1"), secret("login", "")), secret("login", "guessable too"))
		web := stored(w, deployment("web", ""))
		records = append(records, strings.ReplaceAll(web.Annotations["steady/inputs"], w.namespace, ""))
		assert.NotContains(t, fmt.Sprint(web, w.related), string(stored(w, secret("login", "")).UID))
	}
	assert.NotEqual(t, records[0], records[1])
}

func login(host string) children.Child {
	return kubesync.From(&corev1.Secret{ObjectMeta: named("login")}, func(live *corev1.Secret) (*corev1.Secret, error) {
		password := rand.Text()
		if live != nil {
			password = string(live.Data["password"])
		}
		return &corev1.Secret{StringData: pairs("password", password, "url", "db://app:"+password+"@"+host)}, nil
	})
}

func TestAPasswordIsNeverRotated(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.replaces(&corev1.Secret{})
		w.settle(secret("other", "1"))
		w.cache.freeze(t)
		o := w.passAsIs(login("first"))
		got := secret("login", "")
		require.True(t, o.Get(got))
		password := string(got.Data["password"])
		assert.False(t, o.Get(secret("other", "")), "it is not desired")

		for _, host := range []string{"first", "second"} {
			w.restart() // and the cache still lacks it
			require.NoError(t, w.passAsIs(login(host)).err)
			assert.Equal(t, "db://app:"+password+"@"+host, string(stored(w, got).Data["url"]))
		}
		w.cache.freeze(t)
		w.edit("person", got, `{"stringData": {"password": "chosen"}}`)
		require.NoError(t, w.passAsIs(login("third")).err)
		assert.Equal(t, "db://app:chosen@third", string(stored(w, got).Data["url"]))
		w.assertAtRest(login("third"))

		w.edit("person", got, `{"immutable": true}`)
		o = w.pass(login("fourth"))
		assert.Error(t, o.err)
		assert.Empty(t, o.writes())
	})
}

func TestTheHandlerKnowsChildrenAndInputs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	h := w.syncer.Handler()
	wakes := func(object client.Object) bool {
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer queue.ShutDown()
		h.Create(t.Context(), event.CreateEvent{Object: in(w.namespace, object)}, queue)
		return queue.Len() == 1
	}
	w.pass(children.RestartOnChange(proxy("nginx:1")), children.Retain(secret("kept", "1")))
	for _, object := range []client.Object{proxy(""), secret("kept", ""), secret("theirs", ""), configMap("extra"), w.owned(service("unknown"))} {
		assert.True(t, wakes(object), object.GetName())
	}
	assert.False(t, wakes(configMap("theirs")))

	w.pass(proxy("nginx:1"))
	assert.False(t, wakes(secret("theirs", "")))
	w.syncer.Forget(client.ObjectKeyFromObject(w.owner))
	assert.False(t, wakes(proxy("")))
}

func TestAPreviewNamesTheRestartsThatFollow(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.runControllers()
		w.mirrorImages(func(bool) bool { return true })
		theirs := create(w, "person", secret("theirs", "0"))
		random := mathrand.New(mathrand.NewPCG(7, uint64(len(w.tb.Name()))))
		var image, file, setting, replicas int
		desired := func() []any {
			servers := []string{"a", "b", fmt.Sprint("c", file)}
			random.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
			api := deploymentWith("api", fmt.Sprint("api:", image), "settings")
			api.Spec.Replicas = ptr.To(int32(1 + replicas%2))
			return []any{
				children.RestartOnChange(api), configMap("settings", "a", fmt.Sprint(setting)),
				children.After(children.RestartOnChange(proxy("nginx:1")), api), children.After(upstreams(servers...), api),
			}
		}
		w.converge(desired()...)
		for round := range 6 {
			for _, counter := range []*int{&image, &file, &setting, &replicas} {
				*counter += random.IntN(3) / 2
			}
			if random.IntN(4) == 0 {
				w.edit("person", theirs, fmt.Sprintf(`{"stringData": {"password": "round %d"}}`, round))
			}
			if random.IntN(2) == 0 {
				w.restart()
			}
			before := map[string]int{"api": w.revisions("api"), "proxy": w.revisions("proxy")}
			w.cache.catchUp(t)
			w.requests, w.events = nil, nil
			preview, err := w.syncer.Preview(t.Context(), w.owner, desired()...)
			require.NoError(t, err)
			assert.Empty(t, outcome{requests: w.requests}.writes())
			assert.Empty(t, w.events)

			w.converge(desired()...)
			for _, step := range preview.Plan.Steps {
				if step.Kind == "Deployment" {
					assert.Equal(t, step.Report.Restarts(), w.revisions(step.Name) > before[step.Name], "round %d: %v", round, preview.Plan)
				}
			}
		}
	})
}
