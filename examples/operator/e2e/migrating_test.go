package e2e

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
	"github.com/steady/steady/examples/operator/migrating"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
)

// These tests hold docs/migrating.md to what it says of each way to write.

// counted returns a client whose writes are logged, under the manager's name that the controller has always had.
func (c *cluster) counted() client.Client {
	c.t.Helper()
	counted, err := client.New(c.log.tap(server.env.Config), client.Options{Scheme: controller.Scheme(), FieldOwner: migrating.Manager})
	require.NoError(c.t, err)
	return counted
}

func TestWaysToWrite(t *testing.T) {
	type update func(ctx context.Context, c client.Client, desired, live *appsv1.Deployment) error
	ignoringLive := func(ensure func(context.Context, client.Client, *appsv1.Deployment) error) update {
		return func(ctx context.Context, c client.Client, desired, _ *appsv1.Deployment) error {
			return ensure(ctx, c, desired)
		}
	}
	type behaviour struct {
		WritesIn10Passes     int
		Removes, KeepsTheirs bool
	}
	for _, way := range []struct {
		name   string
		update update
		want   behaviour
	}{
		{"DeepEqual", migrating.WithDeepEqual, behaviour{10, true, false}},
		{"DeepDerivative", migrating.WithDeepDerivative, behaviour{0, false, false}},
		{"CreateOrUpdate", ignoringLive(migrating.WithCreateOrUpdate), behaviour{10, true, false}},
		{"Merge", migrating.WithMerge, behaviour{0, true, true}},
		{"CreateOrMerge", ignoringLive(migrating.CreateOrMerge[appsv1.Deployment]), behaviour{0, true, true}},
	} {
		t.Run(way.name, func(t *testing.T) {
			c := newCluster(t, 0)
			counted, desired := c.counted(), legacyDeployment("app")
			desired.Namespace = c.namespace
			app := &desired.Spec.Template.Spec.Containers[0]
			app.Env = []corev1.EnvVar{{Name: "KEPT", Value: "1"}, {Name: "DROPPED", Value: "1"}}
			pass := func() corev1.PodSpec {
				require.NoError(t, way.update(t.Context(), counted, desired.DeepCopy(), get[appsv1.Deployment](c, "app")))
				return get[appsv1.Deployment](c, "app").Spec.Template.Spec
			}
			// The object dates from before the migration.
			require.NoError(t, migrating.WithCreateOrUpdate(t.Context(), counted, desired.DeepCopy()))
			c.log.take()

			var got behaviour
			for range 10 {
				pass()
			}
			got.WritesIn10Passes = len(c.log.take())

			app.Env = app.Env[:1]
			got.Removes = len(pass().Containers[0].Env) == 1

			change(c, "app", func(d *appsv1.Deployment) {
				d.Spec.Template.Spec.Containers = append(d.Spec.Template.Spec.Containers, corev1.Container{Name: "mesh", Image: "mesh"})
			})
			app.Image = newImage
			containers := pass().Containers
			assert.Equal(t, newImage, containers[0].Image)
			got.KeepsTheirs = len(containers) == 2

			assert.Equal(t, way.want, got)
		})
	}
}

func TestMovingToKubesyncRestartsNothing(t *testing.T) {
	c := newCluster(t, 0)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	old := legacyDeployment("app")
	old.Namespace, old.Labels = c.namespace, map[string]string{"dropped": "true"}
	old.Spec.Template.Annotations = map[string]string{"checksum/config": "1234"}
	require.NoError(t, migrating.WithCreateOrUpdate(t.Context(), c.counted(), old))
	before, deployment := get[appsv1.Deployment](c, "app"), legacyDeployment("app")

	options := kubesync.Options{
		Manager:  "shop-operator",
		Formerly: []string{"manager"},
		Adopt:    true,
		Prune:    []client.Object{&appsv1.Deployment{}, &corev1.Service{}},
	}
	oldChecksum := normalize.Ignore(`spec.template.metadata.annotations["checksum/config"]`)
	web := children.RestartOnChange(children.With(deployment, oldChecksum))
	syncer, err := kubesync.New(c.counted(), options)
	require.NoError(t, err)
	proxy := get[v1alpha1.Proxy](c, "shop")
	for range 2 {
		_, err := syncer.Sync(t.Context(), proxy, web)
		require.NoError(t, err)
	}

	after := get[appsv1.Deployment](c, "app")
	assert.True(t, metav1.IsControlledBy(after, proxy))
	assert.Equal(t, before.Spec, after.Spec)
	assert.NotContains(t, after.Labels, "dropped")
}

func TestCreateOrMergeCreatesOnce(t *testing.T) {
	c := newCluster(t, 0)
	for range 3 {
		desired := legacyDeployment("app")
		desired.Namespace = c.namespace
		require.NoError(t, migrating.CreateOrMerge(t.Context(), c.counted(), desired))
	}
	assert.Equal(t, []string{"POST deployments"}, toChildren(c.log.take()))
}

func TestMergeSendsNoWriteThatTheServerWouldRefuse(t *testing.T) {
	c := newCluster(t, 0)
	counted, desired := c.counted(), legacyDeployment("app")
	desired.Namespace = c.namespace
	require.NoError(t, migrating.CreateOrMerge(t.Context(), counted, desired.DeepCopy()))
	c.log.take()

	delete(desired.Spec.Selector.MatchLabels, "managed-by")
	assert.ErrorContains(t, migrating.CreateOrMerge(t.Context(), counted, desired), "spec.selector")
	assert.Empty(t, c.log.take())
}

func TestWaysToSetAConditionAfterASpecChange(t *testing.T) {
	c := newCluster(t, 0)
	counted, deploy := c.counted(), func() error { return nil }
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	require.NoError(t, migrating.WithSetStatusCondition(t.Context(), counted, get[v1alpha1.Proxy](c, "shop"), deploy))

	proxy := change(c, "shop", func(p *v1alpha1.Proxy) { p.Spec.Image = newImage })
	require.NoError(t, migrating.WithSetStatusCondition(t.Context(), counted, proxy, deploy))
	before := get[v1alpha1.Proxy](c, "shop").Status
	assert.Less(t, before.ObservedGeneration, proxy.Generation)

	c.log.take()
	for range 10 {
		require.NoError(t, migrating.WithReconcile(t.Context(), counted, get[v1alpha1.Proxy](c, "shop"), deploy))
	}
	assert.Len(t, c.log.take(), 1)
	after := get[v1alpha1.Proxy](c, "shop").Status
	assert.Equal(t, proxy.Generation, after.ObservedGeneration)
	assert.Equal(t, before.Conditions[0].LastTransitionTime, after.Conditions[0].LastTransitionTime)
}
