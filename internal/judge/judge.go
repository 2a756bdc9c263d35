// Package judge says what a write would change, and what is safe to do about it.
// Package diff prints a judgement as a report, and package children makes a step of it.
package judge

import (
	"cmp"
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Writer is diff.Writer.
type Writer struct {
	Manager  string
	Apply    bool
	Previous any
	Guess    bool
}

// Findings are the part of a judgement that outlasts it.
type Findings struct {
	compare.Result
	Remedy   Remedy // empty for [None] and a plain [Send], which the changes tell
	Restarts bool   // the remedy replaces pods
}

// Report returns the diff.Report of some findings. Package diff sets it, once:
// it alone can fill in a Report, and exports no way to do so.
var Report func(Findings) any

// Judgement is a predicted write, and what follows from it.
type Judgement struct {
	Findings
	Writer

	view    *view.View
	request predict.Request
	write   predict.Result

	leavesBehind bool // apply keeps something that creating desired would not give
}

// Write judges a write of desired to live. The caller recovers from a panic in a method of either, with [view.Recover].
func Write(desired, live any, w Writer, rules rule.Rule) (*Judgement, error) {
	j := &Judgement{Writer: w, view: view.New(rules, view.Predicting), request: predict.Request{
		Desired: value.Of(desired), Live: value.Of(live), Previous: value.Of(w.Previous),
		Manager: w.Manager, Apply: w.Apply, Guess: w.Guess,
	}}
	var err error
	if j.write, err = predict.Write(j.view, j.request); err != nil {
		return nil, err
	}
	if j.write.Changed {
		j.Result = compare.Nodes(j.view, j.write.Live, j.write.After)
	}
	if !j.Empty() {
		j.Identify(j.view, j.write.Live, j.write.Desired)
	}
	j.conclude()
	if err := j.err(); err != nil {
		return nil, err
	}
	return j, nil
}

// conclude finds the notes and the remedy that follow from the changes.
func (j *Judgement) conclude() {
	if j.noteWrite(); !j.view.Failed() {
		j.Remedy = j.decide()
		j.Restarts = j.replacesPods()
	}
}

// Close lets the next judgement reuse j's buffers. Only its Findings may be used afterwards.
func (j *Judgement) Close() {
	j.write.Close()
	j.view.Close()
}

// Merged returns the object to update with.
func (j *Judgement) Merged() value.Value {
	if j.Empty() {
		return j.request.Live
	}
	return j.write.Object()
}

// ApplyBody returns what to apply.
func (j *Judgement) ApplyBody() (value.Value, error) {
	if j.Empty() {
		j.write.After = j.write.Live
	}
	body, err := j.write.Body(j.view)
	return body, cmp.Or(j.err(), err)
}

func (j *Judgement) err() error {
	return j.view.Err(view.Input{Name: "desired", Root: j.write.Desired}, view.Input{Name: "live", Root: j.write.Live},
		view.Input{Name: "Writer.Previous", Root: j.write.Previous})
}

// resource returns what is known of live's kind, which may be nothing.
func (j *Judgement) resource() *schema.Resource {
	if t := j.write.Live.Type; t != nil && t.Resource != nil {
		return t.Resource
	}
	return &unknownKind
}

var unknownKind schema.Resource

// isObject tells an API object, also one that names no kind, from any other value.
func (j *Judgement) isObject() bool {
	return j.write.Live.Type.IsAPIObject(j.write.Live.Value)
}

func (j *Judgement) has(kind schema.NoteKind) bool {
	return slices.ContainsFunc(j.write.Notes, func(n schema.Note) bool { return n.Kind == kind })
}
