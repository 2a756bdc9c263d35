package difftest

import (
	"slices"
	"strings"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// failure returns the message of an assertion that got a report about values.
func failure(headline string, report diff.Report, rules []normalize.Rule, values ...any) string {
	message := headline + ":\n" + report.String()
	if idle, err := unmatched(rules, values); err == nil && len(idle) > 0 {
		message += "\nrules that matched nothing: " + strings.Join(idle, ", ")
	}
	return message
}

// unmatched returns the rules, as they were written, whose paths lead to nothing in any of values.
func unmatched(rules []normalize.Rule, values []any) (labels []string, err error) {
	compiled, err := normalize.Compile(rules...)
	if err != nil {
		return nil, err
	}
	defer view.Recover("difftest", &err)
	v := view.New(rule.Rule(compiled), view.Comparing)
	defer v.Close()

	matched := map[string]bool{}
	for _, x := range values {
		v.Walk(v.Root(value.Of(x)), "", func(n view.Node, _ path.Place) bool {
			for _, label := range n.Rules().Matched() {
				matched[label] = true
			}
			return n.Rules().Waiting()
		})
	}
	return slices.DeleteFunc(rule.Rule(compiled).Labels(), func(label string) bool { return matched[label] }), v.Err()
}
