package diff

import (
	"errors"
	"fmt"

	"github.com/steady/steady/internal/owner"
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
	err := withView(rules, view.Predicting, func(v *view.View) error {
		write, err := newWrite(v, desired, live, w)
		if err != nil {
			return err
		}
		var predicted value.Value
		r, predicted = write.report()
		if err := v.Err(write.inputs()...); err != nil {
			return err
		}
		if r.Empty() {
			return keep(value.Of(live))
		}
		if w.Apply && !r.Immutable() && locksAnOrder(&write.desired) {
			r.noteLockedOrder(desired, live, w, rules)
		}
		if write.omitsZeros {
			predicted = predict.WithDefaults(predicted, write.live.Type, value.Of(live).Type())
		}
		return keep(predicted)
	})
	if err != nil {
		return Report{}, err
	}
	return r, nil
}

// write is a write that is being judged. Its nodes are all governed like live.
type write struct {
	view                    *view.View
	writer                  owner.Writer
	desired, live, previous view.Node
	completed               bool     // desired has been given what the server added on creation
	omitsZeros              bool     // see [predict.OmitsZeros]
	unsent                  []string // see [predict.Unsent]
}

func newWrite(v *view.View, desired, live any, w Writer) (write, error) {
	want, have, previous := value.Of(desired).Resolve(), value.Of(live), value.Of(w.Previous).Resolve()
	if want.Kind() == value.Null {
		return write{}, errors.New("desired is nil")
	}
	if have.Kind() == value.Null {
		return write{}, errors.New("live is nil: an object that does not exist yet has no drift, and must be created")
	}
	root, err := v.SharedRoot(want, have)
	if err != nil {
		return write{}, err
	}
	if want.Kind() != root.Kind() && !v.Failed() && root.Kind() == value.Object {
		return write{}, fmt.Errorf("desired is %v, but live is %v", want.Kind(), root.Kind())
	}
	if previous.Kind() != value.Null {
		if _, err := v.SharedRoot(previous, have); err != nil {
			return write{}, fmt.Errorf("Writer.Previous: %w", err)
		}
	}
	// Apply owns what it sent, such as a Secret's stringData, and not what the server made of that.
	var unsent []string
	if w.Apply {
		unsent = predict.Unsent(want, root.Type)
	} else {
		previous = predict.Stored(previous, root.Type)
	}
	want, completed := predict.Completed(want, have, root.Type)
	omitsZeros := predict.OmitsZeros(have, root.Type)
	if omitsZeros {
		have = predict.WithZeros(have, root.Type, have.Type())
	}
	return write{
		omitsZeros: omitsZeros,
		completed:  completed,
		unsent:     unsent,
		view:       v,
		writer:     owner.Writer{Manager: w.Manager, Apply: w.Apply, Previous: previous},
		desired:    root.Holding(predict.Stored(want, root.Type)),
		live:       root.Holding(predict.Stored(have, root.Type)),
		previous:   root.Holding(previous),
	}, nil
}

func (w *write) inputs() []view.Input {
	if !w.view.Failed() {
		return nil
	}
	return []view.Input{{Name: "desired", Root: w.desired}, {Name: "live", Root: w.live}, {Name: "Writer.Previous", Root: w.previous}}
}

func (w *write) report() (r Report, predicted value.Value) {
	v := w.view
	v.Validate(w.desired)
	owners := owner.Root(v, w.live, w.writer)
	result := predict.Write(v, w.desired.Written, w.live, owners, w.writer.Apply, w.unsent...)
	after := w.live.Holding(result.Object)
	if result.Changed {
		if r = changes(v, w.live, after); !r.Empty() {
			r.identify(v, w.live, w.desired)
		}
	}

	if w.writer.Apply {
		r.noteEvicted(result.Evicted)
		if !r.Empty() {
			r.noteEmptied(result.Emptied)
		}
		if (w.completed || result.Reinstated) && !r.Empty() {
			r.noteCompleted()
		}
		if result.Unowned {
			fresh := predict.Write(v, w.desired.Written, after, owners.Greedy(), false)
			r.noteStale(changes(v, after, w.live.Holding(fresh.Object)))
		}
	}
	r.noteObjection(result.Objection)
	r.notePruned(v, w.desired)
	r.noteUnparsed(v, w.desired)
	r.noteUnparsed(v, w.live)
	r.noteStrangers(w.writer, owners.Strangers())
	r.noteAdditions(result.Additions)
	return r, result.Object
}
