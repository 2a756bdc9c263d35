package children_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/children"
)

// These values are on users' objects. If one moves, a new release loses its children, or restarts their pods.

func metadataOf(step children.Step, field string) any {
	return decode(string(step.Body))["metadata"].(tree)[field]
}

// ownerLabel is the start of: printf 'example.com\0Shop\0shop\0shop' | sha256sum
const ownerLabel = "8509f63f74713979d4ecbe0f0db90d02"

func TestTheLabelsArePinned(t *testing.T) {
	step := decideOne(t, byApply, children.Retain(configMap("c", "1")), nil)
	assert.Equal(t, tree{"steady/owner": ownerLabel}, metadataOf(step, "labels"))
	assert.Nil(t, metadataOf(step, "ownerReferences"))

	p := policy(func(p *children.Policy) {
		p.Finalizer, p.Prune, p.OwnerName = true, []string{"ConfigMap"}, children.Ref{Group: "example.com", Kind: "Shop", Namespace: "shop", Name: "shop"}
	})
	login := with(object("v1 Secret", "login"), "metadata.namespace", `"data"`)
	steps := decide(t, p, []any{object("v1 Namespace", "data"), configMap("c", "1"), children.Retain(login)}, nil).Steps
	assert.Equal(t, tree{"steady/owner": ownerLabel, "steady/owner-uid": "parent"}, metadataOf(steps[0], "labels"))
	assert.Equal(t, tree{"steady/holds": "v1 Secret data/login"}, metadataOf(steps[0], "annotations"))
	assert.Nil(t, metadataOf(steps[1], "labels"))

	steps = decide(t, p, []any{configMap("c", "1"), login}, nil).Steps
	assert.Equal(t, tree{"steady/witness": "v1 ConfigMap shop/c"}, metadataOf(steps[1], "annotations"))
}

func TestTheRecordOfInputsIsPinned(t *testing.T) {
	const record = `{"ConfigMap shop/settings":"5Z4dQs_uM1MfrVCc.5Z4dQs_uM1MfrVCc","Secret shop/login":"ueOe9LiGqmAxACrD.ueOe9LiGqmAxACrD"}`
	login, settings := object("v1 Secret", "login", `"data": {"password": "b25l"}`), configMap("settings", "1")
	web := children.RestartOnChange(deployment("web", "web:1"), settings, login)
	stepFor := func(live ...any) children.Step { return decide(t, byApply, []any{web}, live).Steps[0] }
	assert.Equal(t, tree{"steady/inputs": record}, metadataOf(stepFor(stored(login), stored(settings)), "annotations"))

	live := stored(deployment("web", "web:1"))
	live["metadata"].(tree)["annotations"] = tree{"steady/inputs": record}
	assert.Equal(t, children.Keep, stepFor(live, stored(login), stored(settings)).Action)
	step := stepFor(live, stored(login), stored(configMap("settings", "2")))
	require.True(t, step.Report.Restarts())
	assert.Equal(t, `spec.template.metadata.annotations["steady/restart-id"]`, step.Report.Changes[0].Path)
}

func TestTheRecordOfWhatWasAskedIsPinned(t *testing.T) {
	const asked = "m2FDOvpVEq3XrqKDms8Vc_jEgjKiJZp6jZu_sZ7lCI0x8WKLAFLcLpjfPUaG2rWZ5M-W69OP"
	assert.Equal(t, asked, metadataOf(decideOne(t, replacing, job("app:1"), nil), "annotations").(tree)["steady/asked"])
}

func TestKeptAnnotationsAreRead(t *testing.T) {
	live := with(deployment("web", "web:1"), "spec.template.metadata.annotations", `{"a": "1", "b": "2", "c": "3"}`)
	live = stored(with(live, "metadata.annotations", `{"steady/kept-annotations": "a b"}`),
		entry("shop", "Apply", "apps/v1", `{"f:spec": {"f:template": {"f:metadata": {"f:annotations": {"f:a": {}, "f:b": {}, "f:c": {}}}}}}`))
	assert.Equal(t, `spec.template.metadata.annotations.c: removed "3"`, decideOne(t, byApply, deployment("web", "web:1"), live).Report.Summary())
}
