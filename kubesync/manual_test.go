package kubesync_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
)

// This file is the reconciler of docs/children.md, and its test.

type Store struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Image string `json:"image"`
	} `json:"spec"`
	Status struct {
		Migrated string `json:"migrated,omitempty"` // the image whose migration has run
	} `json:"status"`
}

func (s *Store) DeepCopyObject() runtime.Object {
	copied := *s
	s.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

type storeReconciler struct {
	client client.Client
	syncer *kubesync.Syncer
}

func newStoreReconciler(c client.Client, uncached client.Reader) (*storeReconciler, error) {
	syncer, err := kubesync.New(c, kubesync.Options{
		Manager: "store",
		Prune:   []client.Object{&appsv1.Deployment{}, &corev1.Service{}, &batchv1.Job{}},
		Replace: []client.Object{&batchv1.Job{}},
		Reader:  uncached,
	})
	return &storeReconciler{c, syncer}, err
}

func (r *storeReconciler) Reconcile(ctx context.Context, store *Store) (reconcile.Result, error) {
	desired := []any{
		children.With(deployment("web", store.Spec.Image), normalize.Initial("spec.replicas")),
		service("web"),
	}
	migrating := store.Status.Migrated != store.Spec.Image
	if migrating {
		desired = append(desired, job("migrate", store.Spec.Image))
	}
	result, err := r.syncer.Sync(ctx, store, desired...)
	if err != nil {
		return reconcile.Result{}, err
	}
	if migrating && result.Children[len(desired)-1].State == health.Ready {
		patch := client.MergeFrom(store.DeepCopyObject().(client.Object))
		store.Status.Migrated = store.Spec.Image
		return reconcile.Result{}, r.client.Status().Patch(ctx, store, patch)
	}
	return reconcile.Result{RequeueAfter: result.RequeueAfter}, nil
}

func TestAReconcilerOnTheFakeClient(t *testing.T) {
	ctx, scheme := t.Context(), newScheme(t)
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, &Store{})

	store := &Store{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "main", UID: "1"}}
	store.Spec.Image = "web:1"
	c := fake.NewClientBuilder().WithScheme(scheme).WithReturnManagedFields().
		WithObjects(store).WithStatusSubresource(store).Build()
	r, err := newStoreReconciler(c, c)
	require.NoError(t, err)

	_, err = r.Reconcile(ctx, store)
	require.NoError(t, err)
	var web appsv1.Deployment
	require.NoError(t, c.Get(ctx, client.ObjectKey{Namespace: "shop", Name: "web"}, &web))
	assert.Equal(t, "web:1", web.Spec.Template.Spec.Containers[0].Image)

	migration := func(passes int) *batchv1.Job {
		for range passes {
			_, err = r.Reconcile(ctx, store)
			require.NoError(t, err)
		}
		var j batchv1.Job
		if err := c.Get(ctx, client.ObjectKey{Namespace: "shop", Name: "migrate"}, &j); err != nil {
			require.NoError(t, client.IgnoreNotFound(err))
			return nil
		}
		return &j
	}
	first := migration(1)
	first.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
	require.NoError(t, c.Status().Update(ctx, first))
	assert.Nil(t, migration(3), "the Job is pruned, and does not run again")
	assert.Equal(t, "web:1", store.Status.Migrated)

	store.Spec.Image = "web:2"
	assert.Equal(t, "web:2", migration(2).Spec.Template.Spec.Containers[0].Image)
	assert.Equal(t, "web:1", store.Status.Migrated, "it is still running")
}
