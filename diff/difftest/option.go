package difftest

import (
	"github.com/google/go-cmp/cmp"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// Option returns a go-cmp option that passes over every part of two values that
// is the same under rules, as diff.Equal sees it. The rest is left to go-cmp
// and its other options. It only ever ignores, so it is never ambiguous beside
// another option. What JSON does not show, such as a `json:"-"` field or the type
// in an interface, is left to go-cmp too if it differs. But the marshaler of a struct
// with unexported fields is trusted, unless the rules have [normalize.GoFields].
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
	asGiven := rule.Rule(compiled)
	byFields := asGiven.Reading(value.GoExported)
	return cmp.FilterPath(func(p cmp.Path) bool {
		verdict := judgeAt(p, asGiven)
		if verdict != same && verdict != unseen || asGiven.Options().Reading != value.JSON {
			return verdict == same || verdict == leftOut
		}
		// JSON does not show all that go-cmp sees, such as a `json:"-"` field, so the fields must agree too.
		second := judgeAt(p, byFields)
		return second == same || second == leftOut || second == otherForm && verdict == same
	}, cmp.Ignore())
}
