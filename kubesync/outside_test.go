package kubesync_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/selector"
)

func TestARetainedChildOutlivesItsOwner(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.prunes(&corev1.PersistentVolumeClaim{}, &corev1.Secret{})
		data := claim("data", "standard", "1Gi")
		w.settle(data, login("db"), configMap("witness"))
		password := stored(w, secret("login", "")).Data["password"]

		o := w.pass(children.Retain(claim("data", "refused", "1Gi")), children.Pause(children.Retain(login("other"))), configMap("witness"))
		assert.Equal(t, []string{"Keep witness", "Patch data", "Refuse data", "Patch login", "Wait login"}, o.actions())
		assert.Empty(t, w.pass(configMap("witness")).writes(), "it is not pruned")
		w.delete(w.owner, metav1.DeletePropagationBackground)
		w.awaitGone(configMap("witness"))

		w.options.Adopt, w.owner = true, w.newOwner("stranger")
		w.restart()
		assert.ErrorContains(t, w.pass(data).err, "belongs to another owner")

		w.options.Adopt, w.owner = false, w.newOwner("owner")
		w.restart()
		assert.Empty(t, w.settle(children.Retain(data), children.Retain(login("db"))).writes())
		w.assertAtRest(children.Retain(data), children.Retain(login("db")))
		assert.Equal(t, password, stored(w, secret("login", "")).Data["password"])

		w.settle(data, login("db"), children.Retain(secret("new", "1")))
		assert.True(t, metav1.IsControlledBy(stored(w, data), w.owner))
		assert.Empty(t, stored(w, data).Labels)
		w.settle(data, login("db"), secret("new", "2"))
		assert.Len(t, w.settle().deletes(), 3)
	})
}

const cleanup = "example.com/cleanup"

// outside is a world whose owner has children beyond its namespace.
type outside struct {
	*world
	elsewhere string
}

func newOutside(w *world) outside {
	w.options.Finalizer = cleanup
	w.options.Prune = []client.Object{&rbacv1.ClusterRoleBinding{}, &corev1.Secret{}}
	w.uncached()
	return outside{w, create(w, "person", &corev1.Namespace{ObjectMeta: named(w.namespace + "-elsewhere")}).Name}
}

func (w outside) binding() *rbacv1.ClusterRoleBinding {
	owner := w.owner
	name := selector.Name(253, "shop", owner.GetNamespace(), owner.GetName())
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: owner.GetNamespace(), Name: "shop"}},
	}
}

func (w outside) secret(name string) *corev1.Secret { return in(w.elsewhere, secret(name, "1")) }

func (w outside) has(like client.Object) bool {
	return server.admin.Get(w.tb.Context(), client.ObjectKeyFromObject(like), blank(like)) == nil
}

// finish runs passes for an owner that is being deleted, until it has gone.
func (w outside) finish() {
	w.tb.Helper()
	w.owner = stored(w.world, w.owner)
	w.until(func(o outcome) bool {
		require.NoError(w.tb, o.err)
		return len(w.owner.GetFinalizers()) == 0
	})
	w.awaitGone(w.owner)
}

func TestChildrenOutsideTheNamespace(t *testing.T) {
	inEachMode(t, func(plain *world) {
		t := plain.tb
		assert.ErrorContains(t, plain.pass(in("other", secret("copy", "1"))).err, "Options.Finalizer")
		w := newOutside(plain)
		assert.ErrorContains(t, w.pass(in(w.elsewhere, configMap("unlisted"))).err, "must be in Options.Prune")

		first := w.owner
		w.owner = w.newOwner("second")
		others := []any{w.binding(), w.secret("theirs")}
		w.settle(others...)
		w.owner = first

		desired := []any{w.binding(), w.secret("copy"), children.Retain(w.secret("kept")), secret("local", "1")}
		o := w.settle(append(desired, w.secret("old"))...)
		assert.Equal(t, "WRITE serviceaccounts/owner", o.writes()[0], "the finalizer comes first")
		assert.Equal(t, []string{cleanup}, first.GetFinalizers())
		assert.Equal(t, stored(plain, first).GetResourceVersion(), first.GetResourceVersion())
		assert.ErrorContains(t, w.pass(others...).err, "belongs to another owner")

		w.edit("rival", w.binding(), `{"subjects": null}`)
		w.restart()
		assert.Equal(t, []string{"WRITE " + w.binding().Name, "DELETE old"}, w.settle(desired...).writes())

		w.delete(first, metav1.DeletePropagationBackground)
		w.restart()
		w.finish()
		assert.False(t, w.has(w.binding()) || w.has(w.secret("copy")))
		for _, left := range append(others, w.secret("kept")) {
			assert.True(t, w.has(left.(client.Object)))
		}
	})
}

func TestTheFinalizerGoesAlsoWhenTheNamespaceHas(t *testing.T) {
	inEachMode(t, func(plain *world) {
		w := newOutside(plain)
		w.settle(w.secret("copy"))
		elsewhere := &corev1.Namespace{ObjectMeta: named(w.elsewhere)}
		w.delete(elsewhere, metav1.DeletePropagationBackground)
		w.awaitGone(elsewhere)
		w.delete(w.owner, metav1.DeletePropagationForeground)
		w.owner = stored(plain, w.owner)
		require.NoError(w.tb, w.pass(w.secret("copy")).err)
		w.awaitGone(w.owner)
	})
}

func TestOrphanPropagationLeavesAll(t *testing.T) {
	inEachMode(t, func(plain *world) {
		w := newOutside(plain)
		w.settle(w.binding(), configMap("local"))
		w.delete(w.owner, metav1.DeletePropagationOrphan)
		w.until(func(outcome) bool { return len(stored(plain, w.owner).GetFinalizers()) == 1 }, children.Pause(w.binding()), children.Pause(configMap("local")))
		w.restart() // the operator was away while the garbage collector did its part
		w.finish()
		assert.True(w.tb, w.has(w.binding()))
	})
}

func TestDataStaysIfNothingShowsHowTheOwnerWasDeleted(t *testing.T) {
	w := newOutside(parallelWorld(t, mode{}))
	w.prunes(&rbacv1.ClusterRoleBinding{}, &corev1.PersistentVolumeClaim{})
	data := in(w.elsewhere, claim("data", "standard", "1Gi"))
	w.settle(w.binding(), data)
	w.delete(w.owner, metav1.DeletePropagationBackground)
	w.finish()
	assert.True(t, w.has(data))
	assert.False(t, w.has(w.binding()))
}
