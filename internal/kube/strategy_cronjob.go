package kube

import (
	"cmp"
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// cronJobStrategy models validatePodFailurePolicyRuleOnExitCodes, in pkg/apis/batch/validation.
func cronJobStrategy(t *Table) {
	t.at("batch/v1.CronJob").strategy(schema.Strategy{PrepareForUpdate: sortExitCodes})
}

// sortExitCodes puts a new exit code in its place. A merge adds to a set at the end, but the server refuses [2, 1].
func sortExitCodes(u *schema.Update) {
	at := []string{"spec", "jobTemplate", "spec", "podFailurePolicy", "rules"}
	ascending := func(a, b value.Value) int {
		x, _ := a.Int()
		y, _ := b.Int()
		return cmp.Compare(x, y)
	}
	rules := u.New.Get(at...).Items()
	for i, rule := range rules {
		set := rule.Get("onExitCodes", "values")
		if codes := set.Items(); !slices.IsSortedFunc(codes, ascending) {
			slices.SortFunc(codes, ascending)
			rules[i] = rule.With(set.WithItems(codes), "onExitCodes", "values")
			u.New = u.New.With(u.New.Get(at...).WithItems(rules), at...)
		}
	}
}
