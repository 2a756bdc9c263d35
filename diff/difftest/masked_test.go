package difftest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

func TestFailuresMaskByName(t *testing.T) {
	type variable struct{ Name, Value string }
	for name, tt := range map[string]struct {
		holding func(secret string) any
		rule    normalize.Rule
	}{
		"a variable":  {func(s string) any { return list{object{"name": "DB_PASSWORD", "value": s}} }, normalize.Rule{}},
		"a struct":    {func(s string) any { return []variable{{"DB_PASSWORD", s}} }, normalize.Rule{}},
		"a flag":      {func(s string) any { return []string{"--token", s} }, normalize.Rule{}},
		"under Flags": {func(s string) any { return []string{"--token", s} }, normalize.Flags("a")},
		"a URL":       {func(s string) any { return "redis://:" + s + "@cache" }, normalize.Rule{}},
		"a text":      {func(s string) any { return "a = 1\napi_token = " + s }, normalize.Text("a", config.INI)},
		"a tree":      {func(s string) any { return "db: {password: " + s + "}" }, normalize.Text("a", config.YAML)},
	} {
		t.Run(name, func(t *testing.T) {
			want, got := object{"a": tt.holding("hunter2")}, object{"a": tt.holding("hunter3")}
			masked := verdict{says: []string{"***"}, hides: []string{"hunter"}}
			masked.check(t, func(t assert.TestingT) bool { return difftest.Equal(t, want, got, tt.rule) })
			masked.check(t, func(t assert.TestingT) bool { return difftest.Contains(t, want, got, tt.rule) })
			masked.check(t, func(t assert.TestingT) bool { return difftest.Contains(t, want, object{}, tt.rule) })
			masked.check(t, func(t assert.TestingT) bool { return difftest.NoDrift(t, want, got, diff.Writer{}, tt.rule) })
		})
	}
}
