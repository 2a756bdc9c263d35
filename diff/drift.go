package diff

import (
	"fmt"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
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
	r, err := drift(desired, live, w, rules, func(j *judge.Judgement) error {
		built, err := value.Build(live, j.Merged())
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
	r, err := drift(desired, live, w, rules, func(j *judge.Judgement) error {
		body, err := j.ApplyBody()
		if err == nil {
			plain, err = body.Plain()
		}
		return err
	})
	if err != nil {
		return nil, Report{}, err
	}
	body, _ := plain.(map[string]any)
	return body, r, nil
}

// drift judges a write, and then calls use, unless that is nil.
func drift(desired, live any, w Writer, rules []normalize.Rule, use func(*judge.Judgement) error) (_ Report, err error) {
	compiled, err := normalize.Compile(rules...)
	if err != nil {
		return Report{}, err
	}
	defer view.Recover("diff", &err)
	j, err := judge.Write(desired, live, judge.Writer(w), rule.Rule(compiled))
	if err == nil && use != nil {
		err = use(j)
	}
	if err != nil {
		return Report{}, fmt.Errorf("diff: %w", err)
	}
	defer j.Close()
	return newReport(j.Findings), nil
}
