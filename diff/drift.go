package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Writer says how the caller writes an object, which decides whose each field is.
//
// If live has no managedFields, the caller's fields are those of Previous. With no Previous
// either, the report guesses that they are all outside metadata that the server does not set.
// Where that matters a note says so and, if there is a Manager, the remedy is [RemedyReread].
type Writer struct {
	Manager  string // field manager, looked up in live's managedFields
	Apply    bool   // server-side apply with force, not create and update
	Previous any    // what the caller wrote last, if it keeps that
	Guess    bool   // live has no managedFields even when reread: remove nothing that only live has, and say so in a note
}

// Drift returns the changes of meaning that writing desired would make to live,
// without asking a server. It passes over status, defaults, allocated values and
// other writers' additions, and sees what the caller has stopped wanting.
// [Report.Remedy] says what to do next; to write, send the result of [ApplyBody] or [Merge].
//
// Whatever desired serializes is a claim, empty or not. For a custom resource
// pass [normalize.CRD]; without it, its defaults are unknown. A nil object, or
// two of different kinds, are an error.
func Drift(desired, live any, w Writer, rules ...normalize.Rule) (Report, error) {
	return drift(desired, live, w, rules, nil)
}

// Merge is like [Drift], and also returns the object to update with. That has
// live's resourceVersion, order and data wherever the meaning stays, and other
// writers' fields; it has no drift, and shares no memory with the inputs. If
// there is no drift it is a copy of live.
//
// After the update the object differs from live only where the report says.
// Under server-side apply, send the result of [ApplyBody] instead.
func Merge[T any](desired any, live T, w Writer, rules ...normalize.Rule) (T, Report, error) {
	var merged T
	r, err := drift(desired, live, w, rules, func(j *judgement) error {
		predicted := j.request.Live
		if !j.Empty() {
			predicted = j.write.Object()
		}
		built, err := value.Build(live, predicted)
		if err != nil {
			return fmt.Errorf("building the merged %T: %w", live, err)
		}
		merged = built
		return nil
	})
	return merged, r, err
}

// ApplyBody is [Merge] for server-side apply: it returns what to send, with force, as w.Manager.
// After that the object differs from live only where the report says, also in order and spelling.
// It judges an apply whatever w.Apply says.
//
// The body has what desired states, an apiVersion and a kind, and live's uid and resourceVersion, so
// that it fails as a conflict on any other object than live. It claims no item of another manager's.
// An ignored or initial value is left out if it stays without the caller, and is otherwise as live has
// it. There is no status, unless a CRD has no subresource for it.
//
// The body holds real secrets, and shares no memory with the inputs. It is an error if neither
// object names its kind, by its fields, its Go type or a [normalize.CRD] rule.
func ApplyBody(desired, live any, w Writer, rules ...normalize.Rule) (map[string]any, Report, error) {
	var plain any
	w.Apply = true
	r, err := drift(desired, live, w, rules, func(j *judgement) error {
		if j.Empty() {
			j.write.After = j.write.Live
		}
		body, err := j.write.Body(j.view)
		if err == nil {
			plain, err = body.Plain()
		}
		return cmp.Or(j.err(), err)
	})
	if err != nil {
		return nil, Report{}, err
	}
	body, _ := plain.(map[string]any)
	return body, r, nil
}

// judgement is a predicted write, and the report on it as far as that is made.
type judgement struct {
	walker
	Writer
	request predict.Request
	write   predict.Result

	leavesBehind bool // apply keeps something that creating desired would not give
}

// drift judges a write, and then calls use, unless that is nil.
func drift(desired, live any, w Writer, rules []normalize.Rule, use func(*judgement) error) (Report, error) {
	j := judgement{Writer: w, request: predict.Request{
		Desired: value.Of(desired), Live: value.Of(live), Previous: value.Of(w.Previous),
		Manager: w.Manager, Apply: w.Apply, Guess: w.Guess,
	}}
	err := withView(rules, view.Predicting, func(v *view.View) (err error) {
		if j.write, err = predict.Write(v, j.request); err != nil {
			return err
		}
		j.view = v
		if j.write.Changed {
			j.walk(j.write.Live, j.write.After)
		}
		if !j.Empty() {
			j.identify(v, j.write.Live, j.write.Desired)
		}
		if j.noteWrite(); !v.Failed() {
			j.remedy = j.decide()
			j.restarts = j.replacesPods()
		}
		if err := j.err(); err != nil || use == nil {
			return err
		}
		return use(&j)
	})
	if err != nil {
		return Report{}, err
	}
	return j.Report, nil
}

func (j *judgement) err() error {
	return j.view.Err(view.Input{Name: "desired", Root: j.write.Desired}, view.Input{Name: "live", Root: j.write.Live},
		view.Input{Name: "Writer.Previous", Root: j.write.Previous})
}

// resource returns what is known of live's kind, which may be nothing.
func (j *judgement) resource() *schema.Resource {
	if t := j.write.Live.Type; t != nil && t.Resource != nil {
		return t.Resource
	}
	return &unknownKind
}

var unknownKind schema.Resource

// isObject tells an API object, also one that names no kind, from any other value.
func (j *judgement) isObject() bool {
	return j.resource() != &unknownKind || j.write.Live.Value.Get("metadata").Kind() == value.Object
}

func (j *judgement) has(kind schema.NoteKind) bool {
	return slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool { return n.Kind == kind })
}
