// Package migrating holds the code of docs/migrating.md: common ways to write a controller, each beside its
// replacement. It is not part of the operator.
package migrating

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/steady/steady/diff"
)

// Manager is the name under which the controller's writes appear in managedFields.
const Manager = "manager"

// WithDeepEqual writes on every pass, since live has the server's defaults and desired does not.
func WithDeepEqual(ctx context.Context, c client.Client, desired, live *appsv1.Deployment) error {
	if equality.Semantic.DeepEqual(desired.Spec, live.Spec) {
		return nil
	}
	live.Spec = desired.Spec
	return c.Update(ctx, live)
}

// WithDeepDerivative misses what desired no longer has.
func WithDeepDerivative(ctx context.Context, c client.Client, desired, live *appsv1.Deployment) error {
	if equality.Semantic.DeepDerivative(desired.Spec, live.Spec) {
		return nil
	}
	live.Spec = desired.Spec
	return c.Update(ctx, live)
}

// WithMerge writes exactly when the meaning of live would change.
func WithMerge(ctx context.Context, c client.Client, desired, live *appsv1.Deployment) error {
	merged, drift, err := diff.Merge(desired, live, diff.Writer{Manager: Manager})
	if err != nil {
		return err
	}
	return update(ctx, c, merged, drift)
}

// update leaves to a person whatever takes more than one write.
func update(ctx context.Context, c client.Client, merged client.Object, drift diff.Report) error {
	switch drift.Remedy() {
	case diff.RemedyNone:
		return nil
	case diff.RemedyWrite:
		log.FromContext(ctx).Info("Updating", "why", drift.Summary())
		return c.Update(ctx, merged, client.FieldOwner(Manager))
	default:
		return fmt.Errorf("not updating %s: %v", merged.GetName(), drift)
	}
}

// WithCreateOrUpdate writes on every pass, since its callback clears the server's defaults.
func WithCreateOrUpdate(ctx context.Context, c client.Client, desired *appsv1.Deployment) error {
	live := &appsv1.Deployment{ObjectMeta: desired.ObjectMeta}
	_, err := controllerutil.CreateOrUpdate(ctx, c, live, func() error {
		live.Spec = desired.Spec
		return nil
	})
	return err
}

// CreateOrMerge creates desired, or merges it into the object of its name if that has drifted.
func CreateOrMerge[T any, Object interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, desired Object) error {
	live := Object(new(T))
	if err := c.Get(ctx, client.ObjectKeyFromObject(desired), live); apierrors.IsNotFound(err) {
		return c.Create(ctx, desired, client.FieldOwner(Manager))
	} else if err != nil {
		return err
	}
	merged, drift, err := diff.Merge(desired, live, diff.Writer{Manager: Manager})
	if err != nil {
		return err
	}
	return update(ctx, c, merged, drift)
}
