package controllertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

func TestCleanUp(t *testing.T) {
	t.Parallel()
	for _, propagation := range []metav1.DeletionPropagation{
		metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan,
	} {
		t.Run(string(propagation), func(t *testing.T) {
			t.Parallel()
			w, elsewhere := newWorld(t), newNamespace(t)
			role := func() client.Object { return &rbacv1.ClusterRole{ObjectMeta: named(w.namespace)} }
			far := func(name string) client.Object {
				return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: elsewhere, Name: name}}
			}
			w.Finalizer, w.Prune = "example.com/cleanup", []client.Object{&corev1.ConfigMap{}, &rbacv1.ClusterRole{}}
			w.keep(func(*App) []any {
				return []any{configMap("near", "1"), role(), far("far"), children.Retain(far("retained"))}
			})
			w.create(newApp())
			assert.Equal(t, []string{w.Finalizer}, w.awaitState(ready).Finalizers)
			w.assertAtRest()
			w.awaitRepair(role())
			w.awaitRepair(far("far"))

			isOrphaned := propagation == metav1.DeletePropagationOrphan
			w.edit(far("far"), `{"metadata": {"finalizers": ["example.com/slow"]}}`)
			w.delete(newApp(), client.PropagationPolicy(propagation))
			if !isOrphaned {
				w.await("the owner to name what it waits for", func() bool {
					app := w.app()
					return stateOf(app) == "Ready=False Terminating, Reconciling" && containsAll(messageOf(app, "Ready"), []string{elsewhere + "/far"})
				})
				w.edit(far("far"), `{"metadata": {"finalizers": null}}`)
			}
			w.await("the owner to go", func() bool { return !w.get(newApp()) })

			assert.Equal(t, isOrphaned, w.get(role()))
			assert.Equal(t, isOrphaned, w.get(far("far")))
			assert.True(t, w.get(far("retained")))
			w.await("the garbage collector", func() bool { return w.get(configMap("near", "")) == isOrphaned })
			assert.Empty(t, w.logged(`"error"`))
		})
	}
}
