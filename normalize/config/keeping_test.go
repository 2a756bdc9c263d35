package config_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

var (
	digests     = regexp.MustCompile(`(?m)^ *# sha \w+`)
	placeholder = regexp.MustCompile(`"?\$\{\w+\}"?`)
)

func TestKeeping(t *testing.T) {
	nginx, yaml := config.Keeping(config.Nginx, digests), config.Keeping(config.YAML, placeholder)
	both := config.Keeping(yaml, digests)
	typed := config.Keeping(func(string) (any, error) { return map[string]int{"a": 1}, nil }, digests)
	for name, tt := range map[string]struct {
		format normalize.Format
		a, b   string
		same   bool
	}{
		"a renewal":          {nginx, "# sha 1\nroot /;", "# sha 2\nroot /;", false},
		"a first digest":     {nginx, "root /;", "# sha 2\nroot /;", false},
		"a repeat":           {nginx, "# sha 1\n# sha 1\n", "# sha 1\n", false},
		"digests reordered":  {nginx, "# sha 1\nroot /;\n# sha 2\ngzip on;", "# sha 2\ngzip on; # note\n# sha 1\nroot /;", true},
		"a real change":      {nginx, "# sha 1\nroot /a;", "# sha 1\nroot /b;", false},
		"in HAProxy":         {config.Keeping(config.HAProxy, digests), "global\n # sha 1\n", "global\n # sha 2\n", false},
		"quotes":             {yaml, "port: ${PORT}", `port: "${PORT}"`, false},
		"quotes in a list":   {yaml, "- ${PORT}", `- "${PORT}"`, false},
		"keys reordered":     {yaml, "a: ${A}\nb: \"${B}\"", "b: \"${B}\"\na: ${A}", true},
		"inner of two":       {both, "# sha 1\na: ${A}", "# sha 1\na: \"${A}\"", false},
		"outer of two":       {both, "# sha 1\na: ${A}", "# sha 2\na: ${A}", false},
		"a number as a tree": {both, "# sha 1\n7", "# sha 2\n7", false},
		"a typed tree":       {typed, "# sha 1", "# sha 2", false},
		"empty matches":      {config.Keeping(config.Nginx, regexp.MustCompile(`\d*`)), "a  b;", "a b;", true},
	} {
		t.Run(name, func(t *testing.T) {
			rule := normalize.Text(".", tt.format)
			report, err := diff.Diff(tt.a, tt.b, rule)
			require.NoError(t, err)
			assert.Equal(t, tt.same, report.Empty(), report)
			assert.Empty(t, report.Notes, "both must parse")
			assert.Equal(t, tt.same, hash(t, tt.a, rule) == hash(t, tt.b, rule))

			normal, err := normalize.Normalize(tt.b, rule)
			require.NoError(t, err)
			assert.Equal(t, hash(t, tt.b, rule), hash(t, normal, rule), "Normalize keeps the meaning")
		})
	}
}

func hash(t *testing.T, text string, rule normalize.Rule) string {
	t.Helper()
	sum, err := normalize.Hash(text, rule)
	require.NoError(t, err)
	return sum
}

func TestKeepingChangesNothingWithoutAMatch(t *testing.T) {
	for name, format := range formats {
		got, err := config.Keeping(format, digests)(sample(t, name))
		require.NoError(t, err)
		assert.Equal(t, read(t, name, sample(t, name)), got, name)
	}
}

func TestNewFormatsAreMasked(t *testing.T) {
	passwords := regexp.MustCompile(`hunter\d`)
	for _, tt := range []struct {
		format       normalize.Format
		a, b, secret string
	}{
		{config.TOML, "db.password = 'hunter2'", "db.password = 'hunter3'", "text.db.password"},
		{config.TOML, "a = 'hunter2'", "a = hunter3", "text"},
		{config.Set(","), "a,hunter2", "hunter3,a", "text"},
		{config.Keeping(config.YAML, passwords), "password: hunter2", "password: hunter3", "text.password"},
		{config.Keeping(config.YAML, passwords), "- password: hunter2", "- password: hunter3", "text[*].password"},
		{config.Keeping(config.Env, passwords), "# hunter2", "# hunter3", "text"},
	} {
		report, err := diff.Diff(map[string]string{"text": tt.a}, map[string]string{"text": tt.b},
			normalize.Text("text", tt.format), normalize.Secret(tt.secret))
		require.NoError(t, err)
		assert.False(t, report.Empty())
		assert.NotContains(t, report.String(), "hunter")
	}
}

func TestBadArgumentsGiveErrors(t *testing.T) {
	for _, format := range []normalize.Format{config.Set(""), config.Keeping(nil, digests), config.Keeping(config.Lines, nil)} {
		_, err := format("a")
		assert.ErrorContains(t, err, "needs a")
	}
	_, err := config.Keeping(config.Nginx, digests)("# sha 1\na {")
	assert.EqualError(t, err, "config: nginx: line 2, column 3: a block is never closed")
}

// Texts that Keeping calls equal have the same matches. Here the other text is the first without its last line.
func FuzzKeeping(f *testing.F) {
	f.Add("b=1\n # sha 2\n", "# sha 1")
	format := config.Keeping(config.INI, digests)
	f.Fuzz(func(t *testing.T, text, last string) {
		a, errA := format(text)
		b, errB := format(text + last)
		if errA == nil && errB == nil && a == b {
			require.ElementsMatch(t, digests.FindAllString(text, -1), digests.FindAllString(text+last, -1))
		}
	})
}
