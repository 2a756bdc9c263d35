package difftest

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// describe returns the message of a failure: a report on two values, and advice on the rules.
func describe(headline string, report diff.Report, rules []normalize.Rule, a, b any) string {
	lines := []string{headline + ":", report.String()}
	for _, c := range report.Changes {
		if name := respellingRule(c); name != "" {
			lines = append(lines, printable.Escape(fmt.Sprintf("if the spelling means nothing, pass normalize.%s(%#q)", name, c.Path)))
		}
	}
	if idle, err := unmatched(rules, a, b); err == nil && len(idle) > 0 {
		lines = append(lines, "rules that matched nothing: "+strings.Join(idle, ", "))
	}
	return strings.Join(lines, "\n")
}

// respellingRule names the rule under which both sides of a change are one value, if there is one.
func respellingRule(c diff.Change) string {
	from, _ := c.From.(string)
	to, _ := c.To.(string)
	// With no unit, 1.1 and 1.10 are more likely versions.
	if from == to || !strings.ContainsFunc(from+to, unicode.IsLetter) {
		return ""
	}
	x, errFrom := time.ParseDuration(from)
	y, errTo := time.ParseDuration(to)
	if errFrom == nil && errTo == nil && x == y {
		return "Duration"
	}
	p, okFrom := quantity.Of(value.Of(from), quantity.Nano)
	q, okTo := quantity.Of(value.Of(to), quantity.Nano)
	if okFrom && okTo && p == q {
		return "Quantity"
	}
	return ""
}

// unmatched returns the rules, as they were written, whose paths lead to nothing in either value.
func unmatched(rules []normalize.Rule, a, b any) (labels []string, err error) {
	matched := map[string]bool{}
	err = withView(rules, func(v *view.View) error {
		x, y := v.RootsOf(a, b)
		v.Survey(x, y)
		for _, root := range []view.Node{x, y} {
			v.Walk(root, "", func(n view.Node, _ path.Place) bool {
				for _, label := range n.Rules().Matched() {
					matched[label] = true
				}
				return n.Rules().Waiting()
			})
		}
		return v.Err()
	})
	for _, r := range rules {
		labels = append(labels, rule.Rule(r).Labels()...)
	}
	return slices.DeleteFunc(labels, func(label string) bool { return matched[label] }), err
}
