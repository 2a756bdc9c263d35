package differential

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the random inputs")
	rounds = flag.Int("rounds", 10000, "how many inputs each test draws")
)

type random struct{ *rand.Rand }

// repeat runs a check that reports which of two outcomes it met, and requires that neither is rare.
func repeat(t *testing.T, check func(random) bool) {
	t.Helper()
	r, met := random{rand.New(rand.NewPCG(*seed, 0))}, map[bool]int{}
	for range *rounds {
		met[check(r)]++
	}
	assert.Greater(t, min(met[true], met[false]), *rounds/50, "the inputs are one-sided: %v", met)
}

func (r random) oneOf(options ...string) string { return options[r.IntN(len(options))] }

// run joins up to most of the pieces.
func (r random) run(most int, pieces ...string) string {
	var b strings.Builder
	for range r.IntN(most + 1) {
		b.WriteString(r.oneOf(pieces...))
	}
	return b.String()
}

// damage now and then replaces, inserts or removes something.
func (r random) damage(s string, pieces ...string) string {
	if r.IntN(4) > 0 {
		return s
	}
	at := r.IntN(len(s) + 1)
	return s[:at] + r.run(1, pieces...) + s[min(len(s), at+r.IntN(2)):]
}

// word is mostly valid as a name, and sometimes about as long as limit.
func (r random) word(limit int) string {
	s := r.oneOf("a", "b", "Z", "0") + r.run(3, "a", "b", "7", "-x", ".y", "_z", "--c")
	if r.IntN(5) == 0 {
		s += strings.Repeat("w", max(0, limit-len(s)-1+r.IntN(3)))
	}
	return r.damage(s, "-", ".", "_", "/", " ", "A", "é", "\n", "\xff", ":")
}

// key is a word that may have a prefix.
func (r random) key() string {
	return r.oneOf("", "", "example.com/", r.word(253)+"/") + r.word(63)
}
