package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestANewSiteIsReconciling(t *testing.T) {
	site := &Site{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "1"}}
	c := fake.NewClientBuilder().WithScheme(scheme()).WithReturnManagedFields().
		WithObjects(site).WithStatusSubresource(site).Build()
	r, err := sites.Reconciler(c)
	require.NoError(t, err)

	key := client.ObjectKeyFromObject(site)
	_, err = r.Reconcile(t.Context(), reconcile.Request{NamespacedName: key})
	require.NoError(t, err)
	require.NoError(t, c.Get(t.Context(), key, site))
	assert.True(t, meta.IsStatusConditionTrue(site.Status.Conditions, "Reconciling"))
}
