package difftest

import (
	"cmp"

	"github.com/steady/steady/normalize"
)

// Matcher is a Gomega matcher: it has the methods of types.GomegaMatcher. It keeps no
// state, so it is safe to reuse and to share. The zero Matcher is Match(nil).
type Matcher struct {
	// A function, so that no printer can reach the secrets of want.
	judgeOf func(got any) (string, error)
}

// Match returns a Gomega matcher for the values that are [Equal] to want.
// Its messages mask secrets, but those of a matcher around it, such as ContainElement, may print the actual value.
func Match(want any, rules ...normalize.Rule) Matcher {
	rules = strictly(rules)
	return Matcher{func(got any) (string, error) { return inequality(want, got, rules) }}
}

func (m Matcher) judge(got any) (string, error) {
	if m.judgeOf == nil {
		m = Match(nil)
	}
	return m.judgeOf(got)
}

// Match reports whether actual is equal. A malformed rule is an error.
func (m Matcher) Match(actual any) (bool, error) {
	message, err := m.judge(actual)
	return message == "" && err == nil, err
}

// FailureMessage says how actual differs.
func (m Matcher) FailureMessage(actual any) string {
	return cmp.Or(explain(m.judge(actual)), "Not equal when matched, but equal now: the value has changed meanwhile")
}

// NegatedFailureMessage says that actual is equal. It shows no value.
func (Matcher) NegatedFailureMessage(any) string {
	return "Expected a difference, but the values mean the same"
}

// GomegaString names the matcher in the message of a matcher around it.
func (Matcher) GomegaString() string { return "difftest.Match(...)" }
