package transition_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/transition"
)

// refuses judges an edit of the field a. The field b is always there, and no other is.
func refuses(rule string, had, has bool) bool {
	holds := func(a bool) func([]string) bool {
		return func(path []string) bool { return len(path) == 0 || path[0] == "b" || path[0] == "a" && a }
	}
	edit := transition.Edit{Path: []string{"a"}, OldHas: holds(had), NewHas: holds(has)}
	return slices.ContainsFunc(transition.Parse(rule, false), func(r transition.Rule) bool { return r.Refuses(edit) })
}

// rules says which of changing, adding and removing a field each rule refuses.
var rules = map[string]string{
	"self == oldSelf":                                      "change add remove",
	" ( oldSelf.a ==\nself.a ) ":                           "change add remove",
	"self.b == oldSelf.b && (f(1) && self.a==oldSelf.a)":   "change add remove",
	"self.?a == oldSelf.?a":                                "change add remove",
	`self.b != ') || \'' && self.a == oldSelf.a`:           "change add remove",
	`self.b != r'\' && self.a == oldSelf.a // || true`:     "change add remove",
	"!(self.a != oldSelf.a)":                               "change add remove",
	"has(self.a) == has(oldSelf.a)":                        "add remove",
	"!has(oldSelf.a) || has(self.a)":                       "remove",
	"!has(oldSelf.a) || self.a == oldSelf.a":               "change remove",
	"!has(oldSelf.a) || !has(self.a) || self.a==oldSelf.a": "change",
	"has(oldSelf.a) ? self.a == oldSelf.a : !has(self.a)":  "change add remove",
	"has(self.c) || self.a == oldSelf.a":                   "change add remove",
	"has(self.b) || self.a == oldSelf.a":                   "",
	"self.b == oldSelf.b":                                  "",
	"self.a == oldSelf.b":                                  "",
	"self.a >= oldSelf.a":                                  "",
	"self.a.size() == oldSelf.a.size()":                    "",
	"self.a == oldSelf.a || oldSelf.a == ''":               "",
	"self.b && self.a == oldSelf.a || self.c":              "",
	"self.b ? true : self.c && self.a == oldSelf.a":        "",
	"self.b.all(x, x && self.a == oldSelf.a && x)":         "",
	"self.b != ' && self.a == oldSelf.a && '":              "",
	"has(self.a)": "",
}

func TestRules(t *testing.T) {
	for rule, want := range rules {
		got := []bool{refuses(rule, true, true), refuses(rule, false, true), refuses(rule, true, false)}
		assert.Equal(t, []bool{strings.Contains(want, "change"), strings.Contains(want, "add"), strings.Contains(want, "remove")}, got, rule)
	}
}

func TestDeepRuleIsUnknown(t *testing.T) {
	const depth = 10000
	assert.False(t, refuses(strings.Repeat("(", depth)+"self == oldSelf"+strings.Repeat(")", depth), true, true))
}

func FuzzParse(f *testing.F) {
	for rule := range rules {
		f.Add(rule)
	}
	f.Fuzz(func(t *testing.T, rule string) {
		if refuses(rule, true, false) {
			assert.Contains(t, rule, "oldSelf")
		}
	})
}
