package normalize

import "github.com/steady/steady/internal/rule"

// Exact makes absent, null, [] and {} all differ, at and below paths. It is for
// values such as Helm's, where null deletes a default and [] replaces it.
//
// A write counts only the differences that the live object can show, since
// wanting another would be drift for ever. So in Drift and Merge the rule has no
// effect on a built-in kind's own fields, on metadata, on a null that the given
// [CRD] does not allow, or on what a Go field leaves out.
func Exact(paths ...string) Rule {
	return Rule(rule.At("Exact", rule.Effect{Flags: rule.Exact}, paths...))
}
