package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

type commandLine struct {
	Args []string `json:"args"`
}

func line(text string) commandLine { return commandLine{strings.Fields(text)} }

var asFlags = normalize.Flags("**.args")

func TestReportOnFlags(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"run --a=1 --b 2", "run --b 2 --a=1", "no changes"},
		{"--a=1 --b=2 --c=3", "--c=3 --b=5 --a=1", `args[1]: "--b=2" → "--b=5"`},
		{"--a=1 --b=2", "--b=2 --new --a=1", `args[1]: added "--new"`},
		{"--set a --set b --set c", "--set b --set c", "args[0]: removed \"--set\"\nargs[1]: removed \"a\""},
		{"--tls --a", "--a --no-tls", `args[0]: "--tls" → "--no-tls"`},
		{"serve --a --b", "check --b --a", `args[0]: "serve" → "check"`},
		{"--min 1 --max 9", "--max 1 --min 9", "args[1]: \"1\" → \"9\"\n    the value of --min\nargs[1]: \"9\" → \"1\"\n    the value of --max"},
		{"--a=1 --a=2", "--a=2 --a=1", `args: reordered ["--a=1", "--a=2"] → ["--a=2", "--a=1"]`},
		{"--a=1 -p --b", "-p --a=2 --b", "args[0]: \"--a=1\" → \"--a=2\"\n" + `args: reordered ["--a=1", "-p", "--b"] → ["-p", "--a=2", "--b"]`},
	} {
		assert.Equal(t, c.want, must(diff.Diff(line(c.a), line(c.b), asFlags))(t, c.a).String())
	}
}

func TestFlagsBesideOtherRules(t *testing.T) {
	a, b := line("--a --b"), line("--b --a")
	assert.False(t, must(diff.Equal(a, b, asFlags, normalize.Ordered("args")))(t, ""), "the later rule wins")
	assert.True(t, must(diff.Equal(a, b, normalize.Ordered("args"), asFlags))(t, ""))
	assert.False(t, must(diff.Equal(line("a b"), line("b a"), asFlags, normalize.AnyOrder()))(t, ""))
	assert.True(t, must(diff.Equal(line("--id=1 --a --b"), line("--id=2 --b --a"), asFlags, normalize.Ignore("args[0]")))(t, ""))
	assert.True(t, must(diff.Equal(object{"args": []any{"--port", 80, "--a"}}, object{"args": []any{"--a", "--port", 80}}, asFlags))(t, ""))

	for _, secret := range []string{"args", "args[*]", "args[1]"} {
		report := must(diff.Diff(line("--token hunter2 --a"), line("--a --token hunter3"), asFlags, normalize.Secret(secret)))(t, "")
		require.False(t, report.Empty())
		assert.NotContains(t, report.String(), "hunter", secret)
	}
}

func (r random) commandLine() commandLine {
	words := make([]string, r.IntN(7))
	for i := range words {
		words[i] = pick(r, "--a", "--a=1", "--a=2", "--b", "--b=1", "-c1=1", "--no-b", "--d", "--e=1", "-p", "x", "y", "-5", "-", "--")
	}
	return commandLine{words}
}

func TestLawsOfFlags(t *testing.T) {
	equal := 0
	for seed := range 3000 {
		r := seeded(seed)
		a, b := r.commandLine(), r.commandLine()
		if seed%3 > 0 {
			b.Args = append([]string{}, a.Args...)
			r.Shuffle(len(b.Args), func(i, j int) { b.Args[i], b.Args[j] = b.Args[j], b.Args[i] })
		}
		about := fmt.Sprint(a, b)
		same := must(diff.Equal(a, b, asFlags))(t, about)
		if same {
			equal++
		}
		require.Equal(t, same, must(diff.Diff(a, b, asFlags))(t, about).Empty(), about)
		require.Equal(t, same, must(normalize.Hash(a, asFlags))(t, about) == must(normalize.Hash(b, asFlags))(t, about), about)
		canonical := must(normalize.Normalize(a, asFlags))(t, about)
		require.True(t, must(diff.Equal(a, canonical, asFlags))(t, about), about)
		require.Equal(t, same, assert.ObjectsAreEqual(canonical, must(normalize.Normalize(b, asFlags))(t, about)), about)

		merged, report, err := diff.Merge(a, b, diff.Writer{}, asFlags)
		require.NoError(t, err, about)
		require.Equal(t, same, report.Empty(), about)
		require.True(t, must(diff.Equal(a, merged, asFlags))(t, about), about)
	}
	assert.Greater(t, equal, 500)
}

func TestAWriteKeepsTheOrderOfLivesFlags(t *testing.T) {
	pod := func(image, args string) object {
		return object{"apiVersion": "v1", "kind": "Pod", "spec": object{"containers": []any{object{"name": "app", "image": image, "args": strings.Fields(args)}}}}
	}
	for desired, want := range map[string]string{
		"--a 1 --b=2 --c":       "--c --b=2 --a 1",
		"--a 7 --b=2 --c":       "--c --b=2 --a 7",
		"--new --a 1 --c":       "--c --a 1 --new",
		"--a 1 -p 80 --b=2 --c": "--a 1 -p 80 --c --b=2",
	} {
		live := decode(t, marshal(t, pod("web:1", "--c --b=2 --a 1")))
		merged, _, err := diff.Merge(pod("web:2", desired), live, diff.Writer{}, asFlags)
		require.NoError(t, err)
		assert.JSONEq(t, marshal(t, pod("web:2", want)), marshal(t, merged), desired)
		body, _, err := diff.ApplyBody(pod("web:2", desired), live, diff.Writer{Apply: true}, asFlags)
		require.NoError(t, err)
		assert.JSONEq(t, marshal(t, pod("web:2", want)), marshal(t, body), desired)
	}
}
