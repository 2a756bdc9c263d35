package controllertest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/kubesync"
)

func controllerOf[T client.Object](conditions ...condition.Definition) kubesync.Controller[T] {
	return kubesync.Controller[T]{
		Options: kubesync.Options{Manager: "app-operator"}, Conditions: conditions,
		Reconcile: func(ctx context.Context, _ T, pass *kubesync.Pass) error {
			return syncAll(ctx, pass, configMap("web", "1"))
		},
	}
}

type unregistered struct{ App }

func TestErrorsAtSetUp(t *testing.T) {
	t.Parallel()
	mgr := newWorld(t).newManager()
	own := func(conditionType string) condition.Definition {
		return condition.Definition{Type: conditionType, Reason: "Fine", Checks: []string{"Broken"}}
	}
	counting := own("Reachable")
	counting.FailAfter = 3
	for want, c := range map[string]interface {
		SetupWithManager(manager.Manager, ...func(*builder.Builder)) error
		Reconciler(client.Client) (reconcile.Reconciler, error)
	}{
		"Controller.Reconcile is nil":                   kubesync.Controller[*App]{Options: kubesync.Options{Manager: "app-operator"}},
		"Options.Manager is empty":                      kubesync.Controller[*App]{Reconcile: controllerOf[*App]().Reconcile},
		"the scheme lacks *controllertest.unregistered": controllerOf[*unregistered](),
		"the scheme lacks *unstructured.Unstructured":   controllerOf[*unstructured.Unstructured](),
		"needs a pointer to a Go type":                  controllerOf[client.Object](),
		"in the status of a *v1.ConfigMap":              controllerOf[*corev1.ConfigMap](),
		"in the status of a *v1.ResourceQuota":          controllerOf[*corev1.ResourceQuota](),
		"Ready is built in":                             controllerOf[*App](own("Ready")),
		"Reconciling is built in":                       controllerOf[*App](own("Reconciling")),
		"stalled is built in":                           controllerOf[*App](own("stalled")),
		`definitions[1].Type ("no type")`:               controllerOf[*App](own("Good"), own("no type")),
		"Reachable has FailAfter":                       controllerOf[*App](counting),
	} {
		assert.ErrorContains(t, c.SetupWithManager(mgr), want)
		_, err := c.Reconciler(mgr.GetClient())
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, controllerOf[*App]().SetupWithManager(nil), "the manager is nil")
	_, err := controllerOf[*App]().Reconciler(nil)
	assert.ErrorContains(t, err, "the client is nil")
}

func TestSetUpOnAManagerThatIsRunning(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.create(newApp())
	mgr, done := w.newManager(), make(chan error)
	go func() { done <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
	<-mgr.Elected()
	require.NoError(t, controllerOf[*App]().SetupWithManager(mgr, func(b *builder.Builder) { b.Named(w.namespace) }))
	w.awaitState(ready)
}

func TestTheFakeClient(t *testing.T) {
	app := newApp()
	app.Namespace, app.UID = "shop", "1"
	request := reconcile.Request{NamespacedName: client.ObjectKeyFromObject(app)}
	pass := func(c client.Client) (reconcile.Result, error) {
		r, err := controllerOf[*App]().Reconciler(c)
		require.NoError(t, err)
		return r.Reconcile(t.Context(), request)
	}
	newClient := func() *fake.ClientBuilder {
		return fake.NewClientBuilder().WithScheme(newScheme()).WithReturnManagedFields().WithObjects(app.DeepCopyObject().(*App))
	}

	c := newClient().WithStatusSubresource(app).Build()
	var versions []string
	for range 2 {
		result, err := pass(c)
		require.NoError(t, err)
		assert.Zero(t, result)
		var stored App
		require.NoError(t, c.Get(t.Context(), request.NamespacedName, &stored))
		assert.Equal(t, ready, stateOf(&stored))
		assert.Equal(t, app.Spec, stored.Spec)
		versions = append(versions, stored.ResourceVersion)
	}
	assert.Equal(t, versions[0], versions[1])
	assert.NoError(t, c.Get(t.Context(), request.NamespacedName, &corev1.ConfigMap{}))

	require.NoError(t, c.Delete(t.Context(), app))
	_, err := pass(c)
	assert.NoError(t, err)

	_, err = pass(newClient().Build())
	assert.ErrorContains(t, err, "App has no status subresource")
}
