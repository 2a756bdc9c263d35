package diff

import (
	"fmt"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Equal reports whether a and b have the same canonical form.
func Equal(a, b any, rules ...normalize.Rule) (bool, error) {
	var equal bool
	err := withPair(a, b, rules, false, func(v *view.View, x, y view.Node) {
		if equal = v.Equal(x, y); !equal {
			v.Validate(x)
			v.Validate(y)
		}
	})
	return equal && err == nil, err
}

// Diff returns the changes from a to b. Its report is empty exactly if they are
// [Equal]. Unlike [Drift] it treats both sides alike, and compares status too.
//
// Ordered lists are aligned first, so an insertion is one change. Between lists that are more than
// 500 insertions, removals and replacements apart, items are compared by position.
func Diff(a, b any, rules ...normalize.Rule) (Report, error) {
	var r compare.Result
	err := withPair(a, b, rules, true, func(v *view.View, x, y view.Node) {
		if r = compare.Nodes(v, x, y); !r.Empty() {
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
