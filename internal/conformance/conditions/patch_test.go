package conditions

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/internal/conformance/apiserver"
)

// Database lacks status.lastBackup, which its CRD has.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		ObservedGeneration int64              `json:"observedGeneration,omitempty"`
		Conditions         []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

func (d *Database) DeepCopy() *Database {
	clone := *d
	clone.ObjectMeta = *d.ObjectMeta.DeepCopy()
	clone.Status.Conditions = append([]metav1.Condition(nil), d.Status.Conditions...)
	return &clone
}

func (d *Database) DeepCopyObject() runtime.Object { return d.DeepCopy() }

const databaseCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Database, plural: databases}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

var conditions = condition.MustDefine(
	condition.Definition{Type: "Ready", Reason: "Serving", Needs: []string{"Deployed"}},
	condition.Definition{Type: "Deployed", Reason: "Applied", Checks: []string{"ApplyFailed"}},
)

// reconcileDatabase is the controller of docs/conditions.md.
func reconcileDatabase(ctx context.Context, c client.Client, db *Database, deploy func() error) error {
	patch := client.MergeFromWithOptions(db.DeepCopy(), client.MergeFromWithOptimisticLock{})
	_, err := conditions.Reconcile(db, func(m *condition.Machine) error {
		err := deploy()
		_, _ = m.Report("Deployed", "ApplyFailed", err) // Reconcile returns any error of Report.
		return err
	}, func() error { return c.Status().Patch(ctx, db, patch) })
	return err
}

func TestTheManualsControllerKeepsAnotherWritersStatus(t *testing.T) {
	server, kind := apiserver.Start(t, ""), schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Database"}
	databases := install(t, server, databaseCRD, kind)
	stored, err := databases.Create(parse(t, "{apiVersion: example.com/v1, kind: Database, metadata: {name: orders}}"), apiserver.Write{Manager: "test"})
	require.NoError(t, err)
	early := convert(t, stored, new(Database))
	stored["status"] = apiserver.Object{"lastBackup": "noon"}
	stored, err = databases.Update(stored, apiserver.Write{Manager: "backup", Subresource: "status"})
	require.NoError(t, err)

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(kind.GroupVersion(), &Database{})
	metav1.AddToGroupVersion(scheme, kind.GroupVersion())
	config, err := clientcmd.RESTConfigFromKubeConfig(server.Kubeconfig)
	require.NoError(t, err)
	c, err := client.New(config, client.Options{Scheme: scheme})
	require.NoError(t, err)

	deploy := func() error { return nil }
	assert.True(t, apierrors.IsConflict(reconcileDatabase(t.Context(), c, early, deploy)), "an old copy must not replace the conditions")
	require.NoError(t, reconcileDatabase(t.Context(), c, convert(t, stored, new(Database)), deploy))

	stored, err = databases.Get(stored)
	require.NoError(t, err)
	assert.Subset(t, stored["status"], apiserver.Object{"lastBackup": "noon"})
	ready, err := condition.Get(stored, "Ready")
	require.NoError(t, err)
	assert.Equal(t, condition.True, ready.Status)
}

func TestAFailedWriteIsRetriedAfterATerminalError(t *testing.T) {
	invalid := apierrors.NewBadRequest("no such size")
	for _, written := range []error{nil, errors.New("conflict")} {
		_, err := conditions.Reconcile(new(Database), func(*condition.Machine) error {
			return fmt.Errorf("deploy: %w", reconcile.TerminalError(invalid))
		}, func() error { return written })
		assert.Equal(t, written == nil, errors.Is(err, reconcile.TerminalError(nil)))
		assert.ErrorIs(t, err, invalid)
		assert.True(t, apierrors.IsBadRequest(err))
	}
}
