package difftest

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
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

// Equal asserts that want and got are [diff.Equal]. It needs no rule for
// unexported fields, errors or functions: see the package's documentation.
func Equal(t assert.TestingT, want, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	message := equality(want, got).run(t, rules)
	return message == "" || assert.Fail(t, message)
}

func equality(want, got any) judge {
	return func(rules []normalize.Rule) (*failure, error) {
		report, err := diff.Diff(want, got, rules...)
		return newFailure("Not equal (want → got)", report, rules, want, got), err
	}
}

// NoDrift asserts that writing desired would not change the meaning of live, as [diff.Drift] judges it.
func NoDrift(t assert.TestingT, desired, live any, w diff.Writer, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	report, err := diff.Drift(desired, live, w, rules...)
	message := explain(newFailure("A write is needed (live → desired)", report, rules, desired, live), err)
	return message == "" || assert.Fail(t, message)
}

// A judge compares under some rules. It returns nil if the assertion holds.
type judge func(rules []normalize.Rule) (*failure, error)

// decide judges by JSON, and by fields if that is refused. It returns the rules that decided.
func (j judge) decide(rules []normalize.Rule) (*failure, []normalize.Rule, error) {
	f, err := j(rules)
	if err != nil && !readsFields(rules) {
		rules = withGoFields(rules)
		f, err = j(rules)
	}
	return f, rules, err
}

// run returns why the assertion fails, or "". The caller reports that, since testify lists every frame on the way.
func (j judge) run(t assert.TestingT, rules []normalize.Rule) string {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	f, rules, err := j.decide(rules)
	if _, canLog := t.(logger); f == nil && err == nil && canLog && !readsFields(rules) {
		// What cannot be read by its fields, such as a link to a parent that JSON omits, has passed all the same.
		if unseen, err := j(withGoFields(rules)); err == nil {
			logUnseen(t, unseen)
		}
	}
	return explain(f, err)
}

// logUnseen tells where values that are equal as JSON differ in their fields, if they do.
func logUnseen(t assert.TestingT, f *failure) {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	if l, ok := t.(logger); ok && f != nil {
		const most = 5
		paths := printable.List(len(f.paths), most, func(i int) string { return printable.Name(f.paths[i]) })
		l.Logf("difftest: passed as JSON, which does not show a difference at %s; normalize.GoFields() makes that count", paths)
	}
}

func explain(f *failure, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case f != nil:
		return f.message()
	}
	return ""
}

func withGoFields(rules []normalize.Rule) []normalize.Rule {
	return append(slices.Clip(rules), normalize.GoFields())
}

func readsFields(rules []normalize.Rule) bool {
	return slices.ContainsFunc(rules, func(r normalize.Rule) bool { return rule.Rule(r).Options().Reading != value.JSON })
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
