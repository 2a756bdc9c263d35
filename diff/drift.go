package diff

import (
	"fmt"

	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Writer says how the caller writes an object, which decides whose each field is.
//
// If live has no managedFields, the caller's fields are those of Previous. With
// no Previous either, they are all outside metadata that the server does not set.
type Writer struct {
	Manager  string // field manager, looked up in live's managedFields
	Apply    bool   // server-side apply with force, not create and update
	Previous any    // what the caller wrote last, if it keeps that
}

// Drift returns the changes of meaning that writing desired would make to live,
// without asking a server. It passes over status, defaults, allocated values and
// other writers' additions, and sees what the caller has stopped wanting.
//
// Whatever desired serializes is a claim, empty or not. For a custom resource
// pass [normalize.CRD]; without it, its defaults are unknown. A nil object, or
// two of different kinds, are an error.
func Drift(desired, live any, w Writer, rules ...normalize.Rule) (Report, error) {
	return drift(desired, live, w, rules, func(value.Value) error { return nil })
}

// Merge is like [Drift], and also returns the object to update with. That has
// live's resourceVersion, order and data wherever the meaning stays, and other
// writers' fields; it has no drift, and shares no memory with the inputs. If
// there is no drift it is a copy of live.
//
// Under server-side apply, send desired instead.
func Merge[T any](desired any, live T, w Writer, rules ...normalize.Rule) (T, Report, error) {
	var merged T
	r, err := drift(desired, live, w, rules, func(predicted value.Value) error {
		built, err := value.Build(live, predicted)
		if err != nil {
			return fmt.Errorf("building the merged %T: %w", live, err)
		}
		merged = built
		return nil
	})
	return merged, r, err
}

// drift hands keep the object that the write would leave.
func drift(desired, live any, w Writer, rules []normalize.Rule, keep func(value.Value) error) (Report, error) {
	var r Report
	request := predict.Request{Desired: value.Of(desired), Live: value.Of(live), Previous: value.Of(w.Previous), Manager: w.Manager, Apply: w.Apply}
	err := withView(rules, view.Predicting, func(v *view.View) error {
		write, err := predict.Write(v, request)
		if err != nil {
			return err
		}
		r = reportOn(v, &write, w)
		if v.Failed() {
			return v.Err(view.Input{Name: "desired", Root: write.Desired}, view.Input{Name: "live", Root: write.Live},
				view.Input{Name: "Writer.Previous", Root: write.Previous})
		}
		if r.Empty() {
			return keep(request.Live)
		}
		if w.Apply && !r.Immutable() && locksAnOrder(&write.Desired) {
			r.noteLockedOrder(request, rules)
		}
		return keep(write.Object())
	})
	if err != nil {
		return Report{}, err
	}
	return r, nil
}

func reportOn(v *view.View, write *predict.Result, w Writer) (r Report) {
	if write.Changed {
		if r = changes(v, write.Live, write.After); !r.Empty() {
			r.identify(v, write.Live, write.Desired)
		}
	}
	r.noteRefusals(write.Notes, w)
	if !write.IfCreated.Absent() {
		r.noteStale(changes(v, write.After, write.IfCreated))
	}
	r.notePruned(v, write.Desired)
	r.noteUnparsed(v, write.Desired)
	r.noteUnparsed(v, write.Live)
	r.noteManagers(write.Notes, w)
	return r
}
