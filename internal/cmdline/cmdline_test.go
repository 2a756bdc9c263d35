package cmdline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/cmdline"
)

func at(words []string, positions []int) []string {
	picked := []string{}
	for _, i := range positions {
		picked = append(picked, words[i])
	}
	return picked
}

func sorted(words []string) []string { return at(words, cmdline.Sorted(words)) }

// Hashes rest on these results.
func TestSorted(t *testing.T) {
	for line, want := range map[string]string{
		"":                                  "",
		"run now --b=1 --a 2 -cert x":       "run now --a 2 --b=1 -cert x",
		"--offset -5 --debug":               "--debug --offset -5",
		"--zone=b --a --zone=a":             "--a --zone=b --zone=a",
		"--no-tls -tls --tls --no-a":        "--no-a --no-tls -tls --tls",
		"--log_dir=b --log-dir=a":           "--log_dir=b --log-dir=a",
		"--d --c -p 80 --b --a":             "--c --d -p 80 --a --b",
		"--v=2 --a":                         "--a --v=2",
		"-p90 -p80 -Xmx2g -Xmx1g -v=2 --a":  "-p90 -p80 -Xmx2g -Xmx1g -v=2 --a",
		"-Db=1 -Da=1 -s3.url=x -logLevel 1": "-Da=1 -Db=1 -logLevel 1 -s3.url=x",
		"--z$(X) --a":                       "--z$(X) --a",
		"--d=1 --c=1 file --b --a":          "--c=1 --d=1 file --b --a",
		"--d --c -- --b --a":                "--c --d -- --b --a",
		"--z=1 --y --out - --b --a":         "--y --z=1 --out - --b --a",
		"--z --a=1 file":                    "--z --a=1 file",
		"--z --a=1 -":                       "--z --a=1 -",
		"--z=1 --z --b=1 --a=1 file":        "--a=1 --z=1 --z --b=1 file",
	} {
		assert.Equal(t, want, strings.Join(sorted(strings.Fields(line)), " "), line)
	}
}

func TestLike(t *testing.T) {
	for _, c := range []struct{ line, model, want string }{
		{"--a 1 --b=3 --c", "--c --b=2 --a 1", "--c --b=3 --a 1"},
		{"--new --a --b", "--b --gone --a", "--b --a --new"},
		{"--x=1 --x=2 --x=3 --a", "--x=1 --a --x=2", "--x=1 --a --x=2 --x=3"},
		{"--a -p 1 --b", "--b -p 1 --a", "--a -p 1 --b"},
		{"--z --a=1 file", "--a=1 --z", "--z --a=1 file"},
	} {
		words := strings.Fields(c.line)
		assert.Equal(t, c.want, strings.Join(at(words, cmdline.Like(words, strings.Fields(c.model))), " "), c.line)
	}
}

func FuzzArrange(f *testing.F) {
	f.Add("run --z --b 1 -p --a=1 file", "--a --z")
	f.Add("--z=1 --z --no- --a=1 - -- --b", "--z --a --z")
	f.Fuzz(func(t *testing.T, line, model string) {
		words := strings.Split(line, " ")
		canonical := sorted(words)
		require.ElementsMatch(t, words, canonical)
		require.Equal(t, canonical, sorted(canonical))
		require.Equal(t, canonical, sorted(at(words, cmdline.Like(words, strings.Split(model, " ")))))
		require.Equal(t, words, at(canonical, cmdline.Like(canonical, words)))
	})
}
