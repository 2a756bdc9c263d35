package kubesync_test

import (
	"cmp"
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

func TestARivalsEditOfAnInputIsRepairedAndRestartsNothing(t *testing.T) {
	w := parallelWorld(t, mode{})
	cm := configMap("conf", "a", "ours")
	web := func(n int32) any {
		d := deploymentWith("web", "web:1", "conf")
		d.Spec.Replicas = &n
		return children.RestartOnChange(d)
	}
	w.settle(cm, web(1))
	w.cache.freeze(t)
	w.edit("rival", cm, `{"data": {"a": "theirs"}}`)
	o := w.passAsIs(cm, web(2))
	assert.False(t, o.restarts(), "%v", o.Plan)
	o = w.settle(cm, web(2))
	assert.Equal(t, "ours", stored(w, cm).Data["a"], "%v", o.Plan)
}

func TestAnInputThatCannotBeReadIsNotPruned(t *testing.T) {
	w := parallelWorld(t, mode{stripped: true})
	w.prunes(&corev1.ConfigMap{})
	w.settle(configMap("conf", "a", "1"), children.RestartOnChange(deploymentWith("web", "web:1", "conf")))
	w.failRequests("configmaps/conf", apierrors.NewTooManyRequests("busy", 0))
	o := w.pass(children.RestartOnChange(deploymentWith("web", "web:2", "conf")))
	assert.True(t, apierrors.IsTooManyRequests(o.err))
	assert.Empty(t, o.writes())
}

func TestAMissingOptionalInputCostsNoRequest(t *testing.T) {
	w := parallelWorld(t, mode{})
	web := deploymentWith("web", "web:1", "extra")
	web.Spec.Template.Spec.Volumes[0].ConfigMap.Optional = ptr.To(true)
	w.settle(children.RestartOnChange(web))
	w.assertAtRest(children.RestartOnChange(web))
}

func TestAnInputOutsideTheCacheIsPolled(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.cacheOnlyLabelled()
	create(w, "person", configMap("theirs", "a", "1"))
	web := deploymentWith("web", "web:1", "theirs")
	web.Labels = pairs("cached", "yes")
	w.passAsIs(children.RestartOnChange(web))
	o := w.passAsIs(children.RestartOnChange(web))
	assert.Positive(t, o.RequeueAfter, "%v %v", o.Plan, o.requests)
}

func TestAStoredChangeAtAnInitialPathRestarts(t *testing.T) {
	w := parallelWorld(t, mode{})
	s := children.With(configMap("conf", "a", "1"), normalize.Initial("data.a"))
	web := children.RestartOnChange(deploymentWith("web", "web:1", "conf"))
	w.settle(s, web)
	w.edit("rival", configMap("conf"), `{"data": {"a": "2"}}`)
	assert.True(t, w.pass(s, web).restarts())
}

func TestANewSpellingOfAnInputSuspendsNothing(t *testing.T) {
	w := parallelWorld(t, mode{})
	web := children.RestartOnChange(deploymentWith("web", "web:1", "conf"))
	cm := func(text string) any {
		return children.With(configMap("conf", "a", text), normalize.Text("data.a", config.JSON))
	}
	w.settle(cm(`{"a":1,"b":2}`), web)
	w.rollOut(deployment("web", ""))
	w.edit("rival", configMap("conf"), `{"data": {"a": "{\"b\":2,\"a\":1}"}}`)
	o := w.pass(cm(`{"a":1,"b":2}`), children.Pause(web))
	assert.Equal(t, []string{"Keep conf", "Keep web"}, o.actions(), "%v %v", o.Plan, o.Health)
}

func TestANewImageWaitsForAFileThatWaits(t *testing.T) {
	w := parallelWorld(t, mode{})
	gate := deployment("migration", "m:1")
	web := func(image string) any { return children.RestartOnChange(deploymentWith("web", image, "conf")) }
	w.settle(configMap("conf", "a", "1"), gate, web("web:1"))
	o := w.pass(children.After(configMap("conf", "a", "2"), gate), gate, web("web:2"))
	assert.Equal(t, "web:1", stored(w, deployment("web", "")).Spec.Template.Spec.Containers[0].Image, "%v", o.Plan)
}

func TestABuildMayReturnLiveItself(t *testing.T) {
	inEachMode(t, func(w *world) {
		w.runControllers()
		release := func(n string) []any {
			settings := kubesync.From(configMap("settings"), func(live *corev1.ConfigMap) (*corev1.ConfigMap, error) {
				live = cmp.Or(live, configMap("", "id", rand.Text()))
				live.Data["release"] = n
				return live, nil
			})
			web := kubesync.From(deployment("web", ""), func(live *appsv1.Deployment) (*appsv1.Deployment, error) {
				live = cmp.Or(live, deploymentWith("web", "web:1", "settings"))
				live.Labels = pairs("release", n)
				return live, nil
			})
			return []any{children.Retain(settings), children.RestartOnChange(web)}
		}
		w.converge(release("1")...)
		id := stored(w, configMap("settings")).Data["id"]
		w.restart()
		assert.Empty(w.tb, w.converge(release("1")...).writes())

		assert.Equal(w.tb, []string{"web"}, w.converge(release("2")...).restarted())
		assert.Equal(w.tb, pairs("id", id, "release", "2"), stored(w, configMap("settings")).Data)
		assert.Equal(w.tb, 2, w.revisions("web"))
		w.assertAtRest(release("2")...)
	})
}
