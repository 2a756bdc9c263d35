package diff

import (
	"fmt"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Writer says how the caller writes an object. That decides which fields it owns, and so
// which fields of live a write removes when desired no longer has them.
//
// Field ownership is read from live's managedFields. If there are none, the caller owns the
// fields of Previous. Without Previous either, the report assumes that it owns every field
// outside metadata that the server does not set. If the result depends on that assumption,
// a note says so and, if Manager is set, the remedy is [RemedyReread].
type Writer struct {
	Manager  string // the field manager of the caller's requests
	Apply    bool   // the caller uses server-side apply with force, instead of create and update
	Previous any    // the desired object of the last write, if the caller keeps it
	Guess    bool   // set if live has no managedFields even on the server: fields that desired lacks then stay, and a note says so
}

// Drift reports what writing desired would change in live, without asking a server. It
// passes over status, defaults, values that the server has allocated and fields that others
// have added. It does report a field that the caller owns and has dropped from desired.
// [Report.Remedy] says what to do next. To write, send the result of [ApplyBody] or [Merge].
//
// Every value that desired serializes counts, including false, "" and []. For a custom
// resource, pass [normalize.CRD], so that its defaults are known. It is an error if an
// object is nil, or if the two are of different kinds.
func Drift(desired, live any, w Writer, rules ...normalize.Rule) (Report, error) {
	return drift(desired, live, w, rules, nil)
}

// Merge is like [Drift], and also returns the object to send as an update. Under
// server-side apply, use [ApplyBody] instead.
//
// The result is live with the reported changes. It keeps live's uid, resourceVersion and
// status, the fields of other managers, ignored and initial values, and live's order and
// spelling wherever desired means the same. It shares no memory with the inputs. Status is
// taken from desired only if a [normalize.CRD] rule shows that there is no status subresource.
//
// An ignored value that live lacks is left out, unless it is part of a new item or object.
// An ignored value is removed with the item or object that holds it, and in an ordered list
// without keys it moves with its item. It is added if the server needs it in place of a
// field that is removed, such as the source of an environment variable. A note reports such
// a move or addition, and any field that the server removes as a result of the write.
//
// A Go struct drops the fields that it does not declare, and an update then removes them.
// If a custom resource may have such fields, pass live as an unstructured object.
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

// ApplyBody is like [Drift], and also returns the body of a server-side apply. Send it with force,
// as w.Manager. The object then differs from live only where the report says: lists keep live's
// order, and values keep live's spelling. ApplyBody treats w.Apply as true.
//
// The body has the fields of desired, an apiVersion and a kind. It also has live's uid and
// resourceVersion, so the apply fails with a conflict if live is stale. It leaves out the fields
// of other managers, defaults and allocated values, except inside an atomic list or map. An ignored
// or initial value is left out if the server would keep it anyway, and is otherwise copied from
// live. Status, and ignored values that live lacks or that move, are treated as by [Merge].
//
// The server refuses an apply that repeats a key in a list, such as the name of an environment
// variable, although the remedy is [RemedyWrite]. It accepts an update of such an object.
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
