package migrating

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
)

// WithSetStatusCondition leaves observedGeneration behind when a new spec changes no condition.
func WithSetStatusCondition(ctx context.Context, c client.Client, proxy *v1alpha1.Proxy, deploy func() error) error {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Deployed"}
	err := deploy()
	if err != nil {
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, "DeployFailed", err.Error()
	}
	if !meta.SetStatusCondition(&proxy.Status.Conditions, ready) {
		return err
	}
	proxy.Status.ObservedGeneration = proxy.Generation
	return errors.Join(err, c.Status().Update(ctx, proxy))
}

var conditions = condition.MustDefine(
	condition.Definition{Type: "Ready", Reason: "Deployed", Checks: []string{"DeployFailed"}},
)

// WithReconcile writes the status exactly when it has changed, its generation included.
func WithReconcile(ctx context.Context, c client.Client, proxy *v1alpha1.Proxy, deploy func() error) error {
	patch := client.MergeFromWithOptions(proxy.DeepCopy(), client.MergeFromWithOptimisticLock{})
	_, err := conditions.Reconcile(proxy, func(m *condition.Machine) error {
		err := deploy()
		_, _ = m.Report("Ready", "DeployFailed", err) // Reconcile returns both.
		return err
	}, func() error { return c.Status().Patch(ctx, proxy, patch) })
	return err
}
