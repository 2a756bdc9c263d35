package difftest

import (
	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// helper is the part of a *testing.T that an [assert.TestingT] may lack.
type helper interface{ Helper() }

// Equal asserts that want and got are [diff.Equal].
func Equal(t assert.TestingT, want, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	report, err := diff.Diff(want, got, rules...)
	if err != nil {
		return assert.Fail(t, err.Error())
	}
	return report.Empty() || assert.Fail(t, failure("Not equal (want → got)", report, rules, want, got))
}

// NoDrift asserts that writing desired would not change the meaning of live, as [diff.Drift] judges it.
func NoDrift(t assert.TestingT, desired, live any, w diff.Writer, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	report, err := diff.Drift(desired, live, w, rules...)
	if err != nil {
		return assert.Fail(t, err.Error())
	}
	return report.Empty() || assert.Fail(t, failure("A write is needed (live → desired)", report, rules, desired, live))
}
