package difftest

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// helper and logger are the parts of a *testing.T that an [assert.TestingT] may lack.
type (
	helper interface{ Helper() }
	logger interface {
		Logf(format string, args ...any)
	}
)

// Equal asserts that want and got mean the same. It is [diff.Equal] under [normalize.GoFields].
func Equal(t assert.TestingT, want, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	message := explain(inequality(want, got, strictly(rules)))
	return message == "" || assert.Fail(t, message)
}

// inequality says how two values differ, or returns "".
func inequality(want, got any, rules []normalize.Rule) (string, error) {
	report, err := diff.Diff(want, got, rules...)
	if report.Empty() {
		return "", err
	}
	return describe("Not equal (want → got)", report, rules, want, got), nil
}

// NoDrift asserts that live needs nothing done: the remedy of [diff.Drift] is [diff.RemedyNone].
// So it also fails where Drift lists no change, but asks for a write or cannot tell without managedFields.
func NoDrift(t assert.TestingT, desired, live any, w diff.Writer, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	report, err := diff.Drift(desired, live, w, rules...)
	if err != nil {
		return assert.Fail(t, err.Error())
	}
	headline := "A write is needed (live → desired)"
	if report.Remedy() == diff.RemedyReread {
		headline = "A write may be needed (live → desired)"
	}
	asSent := append(slices.Clip(rules), normalize.AsJSON())
	return report.Remedy() == diff.RemedyNone || assert.Fail(t, describe(headline, report, asSent, desired, live))
}

// explain returns why an assertion fails, or "". The assertion itself reports that, since testify lists every frame on the way.
func explain(message string, err error) string {
	if err != nil {
		return err.Error()
	}
	return message
}

// strictly returns the rules of an assertion. GoFields comes first, so that the caller's AsJSON wins.
func strictly(rules []normalize.Rule) []normalize.Rule {
	return slices.Concat([]normalize.Rule{normalize.GoFields()}, rules)
}

// withView calls use with a view under rules, and returns its error or that of the rules.
func withView(rules []normalize.Rule, use func(*view.View) error) (err error) {
	compiled, err := normalize.Compile(rules...)
	if err != nil {
		return err
	}
	defer view.Recover("difftest", &err)
	v := view.New(rule.Rule(compiled), view.Comparing)
	defer v.Close()
	if err := use(v); err != nil {
		return fmt.Errorf("difftest: %w", err)
	}
	return nil
}
