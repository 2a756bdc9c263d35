package diff_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// withEnv returns a pod template whose variables are given as in "P=1 U=$(P)".
func withEnv(variables string) object {
	var env []any
	for v := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(v, "=")
		env = append(env, object{"name": name, "value": value})
	}
	return object{"apiVersion": "v1", "kind": "PodTemplate", "metadata": object{"name": "web"},
		"template": object{"spec": object{"containers": []any{object{"name": "web", "env": env}}}}}
}

func envOf(o object) string {
	var variables []string
	for _, v := range o["template"].(object)["spec"].(object)["containers"].([]any)[0].(object)["env"].([]any) {
		variables = append(variables, fmt.Sprint(v.(object)["name"], "=", v.(object)["value"]))
	}
	return strings.Join(variables, " ")
}

func TestEnvKeepsLivesOrderWhereThatMeansNothing(t *testing.T) {
	const m, r, a, d = diff.Modified, diff.Reordered, diff.Added, diff.Removed
	for _, tt := range []struct {
		live, desired, merged string
		kinds                 []diff.Kind
	}{
		{"P=1 U=$(P) A=1 B=1", "P=1 U=$(P) B=1 A=1", "P=1 U=$(P) A=1 B=1", nil},
		{"T=$(date) A=1 B=1", "B=1 A=1 T=$(date)", "T=$(date) A=1 B=1", nil},
		{"P=1 U=$$(P)", "U=$$(P) P=1", "P=1 U=$$(P)", nil},
		{"P=1 U=$(P) V=$(P)", "P=1 V=$(P) U=$(P)", "P=1 U=$(P) V=$(P)", nil},
		{"PATH=$(PATH):/x A=1", "A=1 PATH=$(PATH):/x", "PATH=$(PATH):/x A=1", nil},
		{"A=1 B=1 A=2", "B=1 A=1 A=2", "A=1 B=1 A=2", nil},
		{"P=1 U=$$$(P)", "U=$$$(P) P=1", "U=$$$(P) P=1", []diff.Kind{r}},
		{"A=1 A=2", "A=2 A=1", "A=2 A=1", []diff.Kind{r}},
		{"P=1 U=$(P) A=1 B=1", "B=2 A=1 P=1 U=$(P)", "P=1 U=$(P) A=1 B=2", []diff.Kind{m}},
		{"P=1 U=$(P) A=1 B=1", "B=1 P=1 U=$(P)", "P=1 U=$(P) B=1", []diff.Kind{d}},
		{"A=1 B=1 C=1", "C=1 N=$(C) B=1 A=1", "A=1 B=1 C=1 N=$(C)", []diff.Kind{a}},
		{"A=1 U=$(N) B=1", "B=1 A=1 N=1 U=$(N)", "A=1 N=1 U=$(N) B=1", []diff.Kind{a}},
		{"U=1 P=1 A=1 B=1", "B=1 A=1 P=1 U=$(P)", "P=1 U=$(P) A=1 B=1", []diff.Kind{m, r}},
	} {
		live := withEnv(tt.live)
		merged, report, err := diff.Merge(withEnv(tt.desired), live, diff.Writer{Previous: live})
		require.NoError(t, err)
		assert.Equal(t, tt.merged, envOf(merged), tt.desired)
		var kinds []diff.Kind
		for _, c := range report.Changes {
			kinds = append(kinds, c.Kind)
		}
		assert.Equal(t, tt.kinds, kinds, tt.desired)
	}
}

func TestRulesOnEnv(t *testing.T) {
	const env = "template.spec.containers[*].env"
	equal := func(a, b string, rule normalize.Rule) bool {
		same := must(diff.Equal(withEnv(a), withEnv(b), rule))(t, a)
		assert.Equal(t, same, string(must(normalize.Canonical(withEnv(a), rule))(t, a)) == string(must(normalize.Canonical(withEnv(b), rule))(t, b)), a)
		return same
	}
	assert.False(t, equal("P=1 U=$(P) A=1", "A=1 P=1 U=$(P)", normalize.Ordered(env)))
	assert.True(t, equal("P=1 U=$(P)", "U=$(P) P=1", normalize.Unordered(env)))
	assert.True(t, equal("P=1 A=$(P)", "A=1 P=1", normalize.Ignore(env+"[name=A].value")))
	assert.True(t, equal("P=1 X=$(P) A=$(X)", "A=$(X) P=1", normalize.Ignore(env+"[name=X]")))
}

// expand returns a container's environment as the kubelet makes it. Each name also has a value from envFrom.
func expand(variables []string) map[string]string {
	env, reference := map[string]string{}, regexp.MustCompile(`\$\$|\$\([^)]*\)`)
	for _, v := range variables {
		name, value, _ := strings.Cut(v, "=")
		env[name] = reference.ReplaceAllStringFunc(value, func(found string) string {
			if found == "$$" {
				return "$"
			}
			return "<" + found + env[found[2:len(found)-1]] + ">"
		})
	}
	return env
}

func TestEnvOrderCountsIfItChangesWhatIsExpanded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"", "", "", "$(A)", "$(B)", "$(C)", "$(none)", "$", "$$", "$(", ")"}
	for i := range 1000 {
		repeats := i%2 == 0
		a := make([]string, 4)
		for j := range a {
			name := "ABCD"[j]
			if repeats {
				name = "ABCD"[random.IntN(4)]
			}
			a[j] = fmt.Sprintf("%c=%d%s%s", name, j, parts[random.IntN(len(parts))], parts[random.IntN(len(parts))])
		}
		b := slices.Clone(a)
		random.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
		x, y, name := withEnv(strings.Join(a, " ")), withEnv(strings.Join(b, " ")), fmt.Sprint(a, b)

		equal, same := must(diff.Equal(x, y))(t, name), maps.Equal(expand(a), expand(b))
		require.True(t, equal == same || repeats && same, name) // the order of overridden variables counts too
		require.Equal(t, equal, must(diff.Diff(x, y))(t, name).Empty(), name)
		require.Equal(t, equal, slices.Equal(must(normalize.Canonical(x))(t, name), must(normalize.Canonical(y))(t, name)), name)
		normal := must(normalize.Normalize(x))(t, name)
		require.Equal(t, expand(a), expand(strings.Fields(envOf(normal))), name)
		require.Equal(t, equal, envOf(normal) == envOf(must(normalize.Normalize(y))(t, name)), name)
		merged, _, err := diff.Merge(y, x, diff.Writer{Previous: x})
		require.NoError(t, err)
		require.Equal(t, expand(b), expand(strings.Fields(envOf(merged))), name)
	}
}

func TestHashSeesWhatEqualDoes(t *testing.T) {
	for _, c := range faultCases(t) {
		if kind, _, _ := strings.Cut(c.Name, "/"); slices.Contains([]string{"first-address", "first-access-mode", "free-json"}, kind) {
			hash := func(o object) string { return must(normalize.Hash(o, c.rules()...))(t, c.Name) }
			assert.False(t, must(diff.Equal(c.Previous, c.Desired, c.rules()...))(t, c.Name), c.Name)
			assert.NotEqual(t, hash(c.Previous), hash(c.Desired), c.Name)
		}
	}
}
