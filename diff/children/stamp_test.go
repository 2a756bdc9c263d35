package children_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

var replacing = policy(func(p *children.Policy) { p.Replace = []string{"Job.batch", "Pod", "ConfigMap", "Secret"} })

func stampOf(step children.Step) any {
	annotations, _ := decode(string(step.Body))["metadata"].(tree)["annotations"].(tree)
	return annotations["steady/written-from"]
}

// created returns what a server without admission makes of desired. "shop" owns the given fields.
func created(t *testing.T, desired tree, fields string, rules ...normalize.Rule) tree {
	t.Helper()
	body := decode(string(decideOne(t, replacing, desired, nil, rules...).Body))
	return stored(body, entry("shop", "Apply", desired["apiVersion"].(string), fields))
}

// The stamp is a stored format: if one of these values moves, a new release replaces running pods.
func TestTheStampIsPinned(t *testing.T) {
	const stamp = "v1-7v5xnudkka6lppft6gthpviyp7qmu2k4"
	plain := configMap("c", "1")
	more := with(with(plain, "data.password", `"secret"`), "data.seed", `"random"`)
	hiding := []normalize.Rule{normalize.Secret("data.password"), normalize.Initial("data.seed")}
	byUpdate := replacing
	byUpdate.Apply = false

	assert.Equal(t, stamp, stampOf(decideOne(t, replacing, plain, nil)))
	assert.Equal(t, stamp, stampOf(decideOne(t, byUpdate, plain, nil)))
	assert.Equal(t, stamp, stampOf(decideOne(t, replacing, plain, stored(configMap("c", "0")))))
	assert.Equal(t, stamp, stampOf(decideOne(t, byUpdate, plain, stored(configMap("c", "0")))))
	assert.Equal(t, stamp, stampOf(decideOne(t, replacing, plain, nil, normalize.GoFields())))
	assert.Equal(t, stamp, stampOf(decideOne(t, replacing, more, nil, hiding...)))
	assert.Equal(t, stamp, stampOf(decideOne(t, replacing, with(plain, "metadata.annotations.steady/written-from", `"copied"`), nil)))
	assert.Equal(t, "v1-gbfhss7vrtxke7il3lvgm4krhk2345pl", stampOf(decideOne(t, replacing, job("app:1"), nil)))

	assert.Nil(t, stampOf(decideOne(t, byApply, plain, nil)))
	assert.Nil(t, stampOf(decideOne(t, replacing, object("v1 Secret", "login", `"stringData": {"password": "guessable"}`), nil)))
}

func TestTheStampIsNoDrift(t *testing.T) {
	live := created(t, configMap("c", "1"), `{"f:data": {"f:a": {}}, "f:metadata": {"f:annotations": {"f:steady/written-from": {}}}}`)
	for _, p := range []children.Policy{replacing, byApply} {
		for _, live := range []tree{live, with(live, "metadata.annotations.steady/written-from", `"other"`), with(live, "metadata.annotations", "null")} {
			assert.Equal(t, children.Keep, decideOne(t, p, configMap("c", "1"), live).Action)
			assert.Equal(t, children.Keep, decideOne(t, p, configMap("c", "1"), with(live, "metadata.managedFields", "null")).Action)
			assert.Equal(t, `data.a: "1" → "2"`, decideOne(t, p, configMap("c", "2"), live).Report.String())
		}
	}
	assert.Nil(t, stampOf(decideOne(t, byApply, configMap("c", "2"), live)), "a write leaves no stamp that it has outdated")
}

func TestTheStampExcusesWhatTheServerMade(t *testing.T) {
	pod := object("v1 Pod", "worker", `"spec": {"containers": [{"name": "app", "image": "app:1"}],
		"nodeSelector": {"disk": "ssd"}, "tolerations": [{"key": "ours", "operator": "Exists"}]}`)
	pod = with(pod, "metadata.labels.app", `"worker"`)
	const fields = `{"f:spec": {"f:nodeSelector": {}, "f:tolerations": {}}}`
	admit := func(o tree) tree {
		return with(with(o, "spec.nodeSelector.sandbox", `"yes"`), "spec.tolerations", `[{"key": "a", "operator": "Exists"}, {"key": "ours", "operator": "Exists"}]`)
	}
	live := admit(created(t, pod, fields))

	step := decideOne(t, replacing, pod, live)
	assert.Equal(t, children.Keep, step.Action)
	assert.Contains(t, step.Why, "spec.nodeSelector.sandbox")

	step = decideOne(t, replacing, pod, with(live, "metadata.labels.app", `"edited"`))
	require.Equal(t, children.Apply, step.Action, "other changes are written")
	assert.Equal(t, `metadata.labels.app: "edited" → "worker"`, step.Report.Summary())
	assert.Equal(t, live["spec"], decode(string(step.Body))["spec"])
	assert.Contains(t, step.Why, "spec.nodeSelector.sandbox")

	assert.Equal(t, children.Delete, decideOne(t, replacing, with(pod, "spec.hostname", `"new"`), live).Action, "desired has changed")
	assert.Equal(t, children.Delete, decideOne(t, replacing, pod, with(live, "metadata.annotations", "null")).Action, "there is no stamp")
	assert.Equal(t, children.Refuse, decideOne(t, byApply, pod, live).Action, "the kind is not to be replaced")
}

func TestTheStampExcusesNoOtherManagersChange(t *testing.T) {
	desired, rule := configMap("c", "1"), normalize.Immutable("data.a")
	live := with(created(t, desired, `{"f:metadata": {}}`, rule), "data.a", `"edited"`)
	by := func(fields string) tree { return stored(live, entry("rival", "Update", "v1", fields)) }
	assert.Equal(t, children.Delete, decideOne(t, replacing, desired, by(`{"f:data": {"f:a": {}}}`), rule).Action)
	assert.Equal(t, children.Keep, decideOne(t, replacing, desired, by(`{"f:data": {".": {}, "f:b": {}}}`), rule).Action)

	migrate := job("app:1")
	live = created(t, migrate, `{}`)
	live["spec"] = job("edited")["spec"]
	for container, action := range map[string]children.Action{"app": children.Delete, "other": children.Keep} {
		fields := `{"f:spec": {"f:template": {"f:spec": {"f:containers": {"k:{\"name\":\"` + container + `\"}": {"f:image": {}}}}}}}`
		assert.Equal(t, action, decideOne(t, replacing, migrate, stored(live, entry("rival", "Update", "batch/v1", fields))).Action)
	}
}

func TestTheStampExcusesNothingAtASecretPath(t *testing.T) {
	rule := normalize.Secret("**.env[*].value")
	withEnv := func(env string) tree {
		return with(job(""), "spec.template.spec.containers", `[{"name": "app", "image": "app:1", "env": `+env+`}]`)
	}
	live := created(t, withEnv(`[{"name": "PASSWORD", "value": "old"}]`), `{}`, rule)
	assert.Equal(t, children.Delete, decideOne(t, replacing, withEnv(`[{"name": "PASSWORD", "value": "new"}]`), live, rule).Action)
	assert.Equal(t, children.Delete, decideOne(t, replacing, withEnv(`[{"name": "PASSWORD", "value": "new"}]`), created(t, withEnv(`[{"name": "PASSWORD"}]`), `{}`, rule), rule).Action)
}

func TestAReplacementOffersTheWriteInPlace(t *testing.T) {
	step := decideOne(t, replacing, job("app:2"), stored(job("app:1")))
	assert.True(t, step.Report.Restarts())
	write, ok := step.InPlace()
	require.True(t, ok)
	assert.Equal(t, children.Apply, write.Action)
	assert.Equal(t, `spec.template.spec.containers[name=app].image: "app:1" → "app:2"`, write.Report.String())
	assert.Equal(t, stampOf(decideOne(t, replacing, job("app:2"), nil)), stampOf(write))

	_, ok = decideOne(t, replacing, job("app:2"), stored(job("app:1")), normalize.Immutable("**.image")).InPlace()
	assert.False(t, ok, "a rule asks for a new object")
	_, ok = decideOne(t, replacing, job("app:2"), stored(job("app:1")), normalize.Immutable("**.args")).InPlace()
	assert.True(t, ok)
}

func TestTheWriteInPlaceWarnsOfWhatTheServerIgnores(t *testing.T) {
	p := policy(func(p *children.Policy) { p.Replace = []string{"Service"} })
	web := object("v1 Service", "web", `"spec": {"ports": [{"port": 80}]}`)
	headless := stored(with(web, "spec.clusterIP", `"None"`), entry("shop", "Apply", "v1", `{"f:spec": {"f:clusterIP": {}}}`))
	write, ok := decideOne(t, p, web, headless).InPlace()
	require.True(t, ok)
	assert.Regexp(t, "note: spec.clusterIP: .*ignore", write.Report.String())
}
