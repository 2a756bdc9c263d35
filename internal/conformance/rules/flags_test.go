package rules

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// settings is what a program makes of its command line. Every value that a flag is given counts, in order.
type settings struct {
	Subcommands, Positional []string
	Values                  map[string][]string
}

func (s *settings) setter(name, prefix string) func(string) error {
	return func(text string) error {
		s.Values[name] = append(s.Values[name], prefix+text)
		return nil
	}
}

// A parser knows --port (also -p), --set, --out and --min, and the booleans --debug (also -d), --tls and --no-tls.
type parser func(s *settings, args []string) error

func byFlag(s *settings, args []string) error {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for name, target := range map[string]string{"port": "port", "p": "port", "set": "set", "out": "out", "min": "min"} {
		set.Func(name, "", s.setter(target, ""))
	}
	for name, target := range map[string]string{"debug": "debug", "d": "debug", "tls": "tls", "no-tls": "tls"} {
		set.BoolFunc(name, "", s.setter(target, name))
	}
	err := set.Parse(args)
	s.Positional = set.Args()
	return err
}

func byPflag(s *settings, args []string) error {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	for name, short := range map[string]string{"port": "p", "set": "", "out": "", "min": ""} {
		set.FuncP(name, short, "", s.setter(name, ""))
	}
	for name, short := range map[string]string{"debug": "d", "tls": "", "no-tls": ""} {
		set.BoolFuncP(name, short, "", s.setter(strings.TrimPrefix(name, "no-"), name))
	}
	err := set.Parse(args)
	s.Positional = set.Args()
	return err
}

// read removes leading subcommands, and parses the rest.
func (p parser) read(args []string) (settings, error) {
	n := 0
	for n < len(args) && !strings.HasPrefix(args[n], "-") {
		n++
	}
	s := settings{Subcommands: args[:n], Values: map[string][]string{}}
	err := p(&s, args[n:])
	return s, err
}

// needsTypes reports whether a line has a boolean flag before what looks like its
// value, or another flag before what does not. The manual states that limit.
func needsTypes(args []string) bool {
	for i, word := range args {
		next := "--"
		if i+1 < len(args) {
			next = args[i+1]
		}
		looksLikeValue := !strings.HasPrefix(next, "-") || next == "-5"
		switch strings.TrimLeft(word, "-") {
		case "debug", "d", "tls", "no-tls":
			if looksLikeValue {
				return true
			}
		case "port", "p", "set", "out", "min":
			if !looksLikeValue && next != "-" {
				return true
			}
		}
	}
	return false
}

func sameFlags(t *testing.T, a, b []string) bool {
	t.Helper()
	same, err := diff.Equal(a, b, normalize.Flags("."))
	require.NoError(t, err)
	return same
}

func TestFlagsBesideParsers(t *testing.T) {
	shared := []string{
		"--port=1", "--port 2", "-p 3", "-p=4", "--set a=1", "--set a=2", "--set=b", "--out -", "--out x", "--min -5", "--min 9",
		"--debug", "--debug=false", "-d", "--tls", "--no-tls", "run", "file", "-", "--",
	}
	for name, tt := range map[string]struct {
		parser parser
		own    []string
	}{
		"flag":  {byFlag, []string{"-port=5", "-port 6", "-set c", "-tls", "-no-tls"}},
		"pflag": {byPflag, []string{"-p7", "-p8"}},
	} {
		t.Run(name, func(t *testing.T) {
			vocabulary, compared := slices.Concat(shared, tt.own), 0
			for seed := range uint64(50_000) {
				a, b := shuffledLines(rand.New(rand.NewPCG(seed, 0)), vocabulary)
				if slices.Equal(a, b) || needsTypes(a) || needsTypes(b) || !sameFlags(t, a, b) {
					continue
				}
				x, errA := tt.parser.read(a)
				y, errB := tt.parser.read(b)
				require.Equal(t, errA == nil, errB == nil, "%q and %q", a, b)
				if errA == nil {
					require.Equal(t, x, y, "%q and %q", a, b)
					compared++
				}
			}
			t.Log(compared, "pairs of different lines are equal, and parse alike")
			assert.Greater(t, compared, 3000)
		})
	}
}

// shuffledLines returns a command line, and the same with two phrases or two words exchanged.
func shuffledLines(r *rand.Rand, vocabulary []string) (a, b []string) {
	parts := make([]string, 2+r.IntN(5))
	for i := range parts {
		parts[i] = vocabulary[r.IntN(len(vocabulary))]
	}
	a = strings.Fields(strings.Join(parts, " "))
	if r.IntN(4) == 0 {
		parts = slices.Clone(a)
	}
	i, j := r.IntN(len(parts)), r.IntN(len(parts))
	parts[i], parts[j] = parts[j], parts[i]
	return a, strings.Fields(strings.Join(parts, " "))
}

// These are the manual's examples.
func TestWhatFlagsCannotKnow(t *testing.T) {
	for _, tt := range []struct {
		parser parser
		a, b   string
	}{
		{byFlag, "--port=1 --debug file", "--debug file --port=1"},
		{byPflag, "--out --debug --tls", "--out --tls --debug"},
	} {
		a, b := strings.Fields(tt.a), strings.Fields(tt.b)
		x, errA := tt.parser.read(a)
		y, errB := tt.parser.read(b)
		assert.True(t, sameFlags(t, a, b))
		assert.NotEqual(t, fmt.Sprint(x, errA), fmt.Sprint(y, errB))
	}
}
