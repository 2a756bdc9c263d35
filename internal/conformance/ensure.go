package conformance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// This file is the loop that docs/writing.md shows. ensure_test.go runs it against the server.

var (
	errLater  = errors.New("not done yet: requeue")
	errManual = errors.New("cannot be changed in place")
)

// child is one object that a controller keeps.
type child struct {
	api     dynamic.ResourceInterface // uncached
	manager string
	rules   []normalize.Rule
	receipt diff.Receipt // of the last write, so that a webhook's rewrite causes no second one
}

// ensure brings an object in line with desired. Live may come from a cache, and is nil if there is none.
func (c *child) ensure(ctx context.Context, desired, live *unstructured.Unstructured) error {
	if live == nil {
		body := desired.DeepCopy()
		body.SetResourceVersion("1") // a conflict, if the cache is behind and the object exists
		return c.apply(ctx, desired, body.Object)
	}
	if covered, err := c.receipt.Covers(desired, live, c.rules...); covered || err != nil {
		return err
	}
	w := diff.Writer{Manager: c.manager, Apply: true}
	for {
		body, report, err := diff.ApplyBody(desired, live, w, c.rules...)
		if err != nil {
			return err
		}
		switch remedy := report.Remedy(); remedy {
		case diff.RemedyNone:
			return nil
		case diff.RemedyWrite:
			slog.InfoContext(ctx, "applying", "name", live.GetName(), "report", report)
			return c.apply(ctx, desired, body)
		case diff.RemedyUpdate:
			return c.update(ctx, desired, live, w)
		case diff.RemedyReread: // at most once: live then has managedFields, or Guess is set
			if live, err = c.api.Get(ctx, live.GetName(), metav1.GetOptions{}); err != nil {
				return err
			}
			w.Guess = len(live.GetManagedFields()) == 0
		case diff.RemedyWait:
			return errLater
		default: // Replace, Orphan or Manual
			return fmt.Errorf("%w: %v", errManual, report)
		}
	}
}

func (c *child) apply(ctx context.Context, desired *unstructured.Unstructured, body map[string]any) error {
	force := metav1.ApplyOptions{FieldManager: c.manager, Force: true}
	stored, err := c.api.Apply(ctx, desired.GetName(), &unstructured.Unstructured{Object: body}, force)
	if err == nil {
		c.receipt, err = diff.NewReceipt(desired, stored, c.rules...)
	}
	return err
}

func (c *child) update(ctx context.Context, desired, live *unstructured.Unstructured, w diff.Writer) error {
	w.Apply = false
	merged, report, err := diff.Merge(desired, live, w, c.rules...)
	if err != nil {
		return err
	}
	slog.InfoContext(ctx, "updating", "name", live.GetName(), "report", report)
	stored, err := c.api.Update(ctx, merged, metav1.UpdateOptions{FieldManager: c.manager})
	if err == nil {
		c.receipt, err = diff.NewReceipt(desired, stored, c.rules...)
	}
	return err
}
