package kubesync_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
)

func TestEveryFakeClientWillDo(t *testing.T) {
	for name, m := range modes {
		t.Run(name, func(t *testing.T) {
			builder := fake.NewClientBuilder().WithScheme(newScheme(t))
			if !m.stripped {
				builder = builder.WithReturnManagedFields()
			}
			c := builder.Build()
			kinds := []client.Object{&corev1.ConfigMap{}, widget("", nil)}
			syncer, err := kubesync.New(c, kubesync.Options{Manager: "shop", Update: m.update, Prune: kinds, Replace: kinds})
			require.NoError(t, err)
			sync := func(desired ...any) string {
				result, err := syncer.Sync(t.Context(), shop, desired...)
				require.NoError(t, err)
				return result.Plan.Summary()
			}
			release := func(n string) []any {
				return []any{
					deployment("web", "web:"+n), service("web"), secret("login", n), job("migrate", "app:1"),
					widget("gear", map[string]any{"color": n}), children.With(configMap("settings", "id", n), normalize.Immutable("data.id")),
				}
			}
			write, create := "Apply", "Apply"
			if m.update {
				write, create = "Update", "Create"
			}

			assert.Equal(t, "6 "+create, sync(release("1")...))
			assert.Equal(t, "no changes", sync(release("1")...))
			if m.stripped {
				_, err := syncer.Sync(t.Context(), shop, release("2")...)
				assert.ErrorContains(t, err, "without managedFields", "nothing is replaced on a guess")
			} else {
				assert.Equal(t, "3 "+write+", 1 Delete; restarts Deployment shop/web; deletes ConfigMap shop/settings", sync(release("2")...))
				assert.Equal(t, "1 "+create, sync(release("2")...))
				assert.Equal(t, "no changes", sync(release("2")...))
			}
			login := &corev1.Secret{}
			require.NoError(t, c.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "login"}, login))
			assert.Equal(t, "2", string(login.Data["password"]))
			assert.Equal(t, "2 Delete; deletes Widget shop/gear, ConfigMap shop/settings", sync())
		})
	}
}

func TestTheScopeOfABuiltInKindNeedsNoMapper(t *testing.T) {
	c := fake.NewClientBuilder().WithReturnManagedFields().Build()
	syncer, err := kubesync.New(c, kubesync.Options{Manager: "shop"})
	require.NoError(t, err)
	role := &rbacv1.ClusterRole{ObjectMeta: named("reader")}
	role.Namespace = "as-a-chart-has-it"

	_, err = syncer.Sync(t.Context(), shop, role)
	assert.ErrorContains(t, err, "ClusterRole reader: it is cluster-scoped")

	owner := &corev1.Namespace{ObjectMeta: named("shop")}
	owner.UID = "1"
	_, err = syncer.Sync(t.Context(), owner, role)
	require.NoError(t, err)
	assert.NoError(t, c.Get(t.Context(), client.ObjectKey{Name: "reader"}, &rbacv1.ClusterRole{}))
}

// newScheme returns a scheme that a fake client may add to.
func newScheme(t *testing.T) *runtime.Scheme {
	t.Helper()
	s := runtime.NewScheme()
	require.NoError(t, scheme.AddToScheme(s))
	return s
}

func widget(name string, spec map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": name}, "spec": spec,
	}}
}

// The stamp is a stored format, and covers the controller reference that Sync adds.
func TestTheStampIsPinned(t *testing.T) {
	forms := []any{
		configMap("c", "a", "1"), corev1ac.ConfigMap("c", "shop").WithData(pairs("a", "1")),
		map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "c"}, "data": map[string]any{"a": "1"}},
	}
	for _, desired := range forms {
		c := fake.NewClientBuilder().Build()
		syncer, err := kubesync.New(c, kubesync.Options{Manager: "shop", Replace: []client.Object{&corev1.ConfigMap{}}})
		require.NoError(t, err)
		_, err = syncer.Sync(t.Context(), shop, desired)
		require.NoError(t, err)
		var got corev1.ConfigMap
		require.NoError(t, c.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "c"}, &got))
		assert.Equal(t, pairs("steady/written-from", "v1-wg64iqicdlnnvf7nzt74onsnyd7dbbdd"), got.Annotations)
	}
}
