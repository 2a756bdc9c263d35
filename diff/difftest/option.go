package difftest

import (
	"github.com/google/go-cmp/cmp"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/normalize"
)

// Option returns a go-cmp option that passes over every part of two values that
// is the same under rules, as diff.Equal sees it. The rest is left to go-cmp
// and its other options. It only ever ignores, so it is never ambiguous beside
// another option. It reads Go fields, also those of a Kubernetes object
// that its JSON does not show. Errors are left to go-cmp, unless the rules have [normalize.GoFields].
//
// Paths start at the values that go-cmp is given; begin one with ** to match
// inside a larger struct. A malformed rule makes the option ignore nothing.
//
// What differs is printed by go-cmp, which does not mask secrets, and pairs the
// items of a list in order. If an unordered list is equal only by another
// option, such as cmpopts.IgnoreFields, add cmpopts.SortSlices or say it in a rule.
func Option(rules ...normalize.Rule) cmp.Option {
	compiled, err := normalize.Compile(rules...)
	if err != nil {
		return cmp.Options{}
	}
	return cmp.FilterPath(func(p cmp.Path) bool { return isExcused(p, rule.Rule(compiled)) }, cmp.Ignore())
}
