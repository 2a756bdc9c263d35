package rule_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
)

func ignore(paths ...string) rule.Rule {
	return rule.At("Ignore", rule.Effect{Flags: rule.Ignore}, paths...)
}

func combine(t *testing.T, rules ...rule.Rule) rule.Rule {
	t.Helper()
	all, err := rule.Combine(rules)
	require.NoError(t, err)
	return all
}

// follow goes down by steps, each a member's name or "[0]" or "[1]".
func follow(s *rule.State, steps ...string) *rule.State {
	for _, step := range steps {
		if step[0] == '[' {
			s = s.Item(int(step[1]-'0'), func(path.Key) bool { return false })
		} else {
			s = s.Member(step, "")
		}
	}
	return s
}

// matches is the slow twin of a State: it backtracks.
func matches(pattern, steps []string) bool {
	switch {
	case len(pattern) == 0:
		return len(steps) == 0
	case pattern[0] == "**":
		return matches(pattern[1:], steps) || len(steps) > 0 && matches(pattern, steps[1:])
	case len(steps) == 0:
		return false
	}
	isItem := steps[0][0] == '['
	fits := pattern[0] == steps[0] || pattern[0] == "*" && !isItem || pattern[0] == "[*]" && isItem
	return fits && matches(pattern[1:], steps[1:])
}

func TestStatesMatchAsBacktrackingDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	some := func(from ...string) []string {
		steps := make([]string, 1+r.IntN(4))
		for i := range steps {
			steps[i] = from[r.IntN(len(from))]
		}
		return steps
	}
	text := func(steps []string) string { return strings.ReplaceAll(strings.Join(steps, "."), ".[", "[") }
	matched := 0
	for range 500 {
		first, second := some("a", "b", "*", "**", "**", "[0]", "[*]"), some("a", "b", "*", "**", "[1]")
		rules := combine(t, ignore(text(first)), rule.At("Secret", rule.Effect{Flags: rule.Secret}, text(second)))
		remembering := rules.Start().Remembering()
		for range 20 {
			steps := some("a", "b", "[0]", "[1]")
			for _, start := range []*rule.State{rules.Start(), remembering} {
				flags := follow(start, steps...).Effect().Flags
				require.Equal(t, matches(first, steps), flags&rule.Ignore != 0, "%s at %s", text(first), text(steps))
				require.Equal(t, matches(second, steps), flags&rule.Secret != 0, "%s at %s", text(second), text(steps))
			}
			if matches(first, steps) {
				matched++
				require.True(t, follow(rules.Start(), steps[:len(steps)-1]...).Ahead(rule.Ignore), "%s at %s", text(first), text(steps))
			}
		}
	}
	assert.Greater(t, matched, 1000)
}

func TestTheLaterRuleWinsButFlagsStay(t *testing.T) {
	order := func(order schema.Order) rule.Rule { return rule.At("Order", rule.Effect{Order: order}, "a") }
	effect := follow(combine(t, ignore("a"), order(schema.Unordered), order(schema.Ordered)).Start(), "a").Effect()
	assert.Equal(t, schema.Ordered, effect.Order)
	assert.NotZero(t, effect.Flags&rule.Ignore)

	goFields, asJSON := rule.Global(rule.Options{GoFields: true}), rule.Global(rule.Options{AsJSON: true})
	assert.Equal(t, rule.Options{AsJSON: true}, combine(t, goFields, asJSON, rule.Rule{}).Options())
	assert.Equal(t, rule.Options{GoFields: true}, combine(t, asJSON, goFields).Options())
}

func TestCombineReportsEveryFailure(t *testing.T) {
	_, err := rule.Combine([]rule.Rule{ignore("a["), ignore("b"), rule.Failed("Text", errors.New("no format"))})
	assert.ErrorContains(t, err, `rule Ignore: path "a["`)
	assert.ErrorContains(t, err, "rule Text: no format")
}

func TestIgnoringLeavesTheOriginalAlone(t *testing.T) {
	secret := rule.At("Secret", rule.Effect{Flags: rule.Secret}, "a.b")
	ignoring := secret.Ignoring(rule.Secret)
	assert.True(t, follow(ignoring.Start(), "a").Ahead(rule.Ignore))
	assert.Equal(t, rule.Secret|rule.Ignore, follow(ignoring.Start(), "a", "b").Effect().Flags)
	assert.Equal(t, rule.Secret, follow(secret.Start(), "a", "b").Effect().Flags)
}

func TestLabelsAndAliases(t *testing.T) {
	rules := ignore("a", "b[0]")
	assert.Equal(t, []string{"Ignore(`a`)", "Ignore(`b[0]`)"}, rules.Labels())
	assert.Equal(t, []string{"Ignore(`a`)"}, rules.Start().Member("other", "a").Matched())
	assert.Nil(t, follow(rules.Start(), "c"))
	assert.True(t, rules.Positional())
	assert.False(t, ignore("b[*]").Positional())
}

func TestMayNameAPartOfAText(t *testing.T) {
	inText := func(pattern, text string) bool {
		return follow(ignore(pattern).Start(), "file").MayName(rule.Ignore, text)
	}
	assert.True(t, inText("file.password", "user=a"))
	assert.True(t, inText("**.pass*", "password=a"))
	assert.False(t, inText("**.password", "user=a"))
	assert.False(t, inText("other.password", "password=a"))
}
