package diff

import (
	"fmt"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Equal reports whether a and b mean the same under the rules.
//
// It reads Go values by their fields. Unexported fields, fields tagged `json:"-"`, the type in an
// interface and the keys of a typed map all count. Fields that JSON sees keep their JSON names in paths.
//
//   - In decoded JSON, null, absent and [] are one. A Go value that faces decoded JSON is read
//     as its JSON, and so is a Kubernetes object. [normalize.AsJSON] does that for every value.
//   - A nil slice or map equals an empty one.
//   - Times, quantities, IP addresses, big numbers and raw JSON compare by meaning. Other marshalers are not called to decide.
//   - An error in an interface compares by its type, its message and its exported fields.
//   - Functions, channels, files and timers compare by identity; atomics and a [sync.Map] by what they hold.
//   - Locks and protobuf's bookkeeping take no part.
//   - A cycle is no error. A struct that both sides point to, such as a client or a logger, is equal without being read.
//
// Fields are read without their locks, so nothing may change the values meanwhile, not even
// in a place that a rule ignores. A field tagged `steady:"ignore"` is never read.
// A value that cannot be read, such as one whose Error method panics, is an error.
func Equal(a, b any, rules ...normalize.Rule) (bool, error) {
	var equal bool
	err := withPair(a, b, rules, false, func(v *view.View, x, y view.Node) {
		if equal = v.Equal(x, y); !equal {
			x, y = v.Face(x, y)
			v.Validate(x)
			v.Validate(y)
		}
	})
	return equal && err == nil, err
}

// Diff returns the changes from a to b. Its report is empty exactly if they are
// [Equal]. Unlike [Drift] it treats both sides alike, and compares status too.
//
// A difference that several pointers lead to may be reported at only one of their paths. The report masks
// a `json:"-"` field, a URL's password, and whatever a type's own marshaler leaves out.
//
// Ordered lists are aligned first, so an insertion is one change. Between lists that are more than
// 500 insertions, removals and replacements apart, items are compared by position.
func Diff(a, b any, rules ...normalize.Rule) (Report, error) {
	var r compare.Result
	err := withPair(a, b, rules, true, func(v *view.View, x, y view.Node) {
		if r = compare.Nodes(v, x, y); !r.Empty() {
			x, y = v.Face(x, y)
			v.Validate(x)
			v.Validate(y)
			r.Identify(v, x, y)
			r.NoteKindless(v, x, y, "")
		}
		r.NoteUnparsed(v, x.MaskedLike(y), y.MaskedLike(x))
	})
	if err != nil {
		return Report{}, err
	}
	return newReport(judge.Findings{Result: r}), nil
}

func withPair(a, b any, rules []normalize.Rule, reports bool, use func(v *view.View, x, y view.Node)) error {
	return withView(rules, view.Comparing, func(v *view.View) error {
		if !reports {
			v.ShowNothing()
		}
		x, y := v.RootsOf(a, b)
		use(v, x, y)
		return v.Err(view.Input{Name: "the first value", Root: x}, view.Input{Name: "the second value", Root: y})
	})
}

func withView(rules []normalize.Rule, purpose view.Purpose, use func(*view.View) error) (err error) {
	compiled, err := normalize.Compile(rules...)
	if err != nil {
		return err
	}
	defer view.Recover("diff", &err)
	v := view.New(rule.Rule(compiled), purpose)
	defer v.Close()
	if err := use(v); err != nil {
		return fmt.Errorf("diff: %w", err)
	}
	return nil
}
