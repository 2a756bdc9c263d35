package selector_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/selector"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomSelector constrains two keys, the first of them an identity's, with few enough values to try them all.
func randomSelector(t *testing.T, r *rand.Rand) selector.Selector {
	t.Helper()
	if r.IntN(30) == 0 {
		return selector.Selector{}
	}
	value := func() string { return pick(r, "", "x", "u", "0", "1", "01", "2") }
	terms := make([]string, r.IntN(4))
	for i := range terms {
		key, bound := pick(r, keyA, keyB), fmt.Sprint(r.IntN(4))
		terms[i] = pick(r, key, "!"+key, key+"="+value(), key+"!="+value(), key+">"+bound, key+"<"+bound,
			key+" in ("+value()+","+value()+")", key+" notin ("+value()+","+value()+")")
	}
	return parse(t, strings.Join(terms, ","))
}

const keyA, keyB = "app.kubernetes.io/name", "b"

// universe has labels of every sort that randomSelector can tell apart.
func universe() []selector.Labels {
	const absent = "-"
	values := []string{absent, "", "x", "u", "other", "0", "00", "1", "01", "001", "2", "02", "3", "4"}
	var all []selector.Labels
	for _, a := range values {
		for _, b := range values {
			l := selector.Labels{}
			if a != absent {
				l[keyA] = a
			}
			if b != absent {
				l[keyB] = b
			}
			all = append(all, l)
		}
	}
	return all
}

func TestComparisonsAgreeWithBruteForce(t *testing.T) {
	r, all := rand.New(rand.NewPCG(1, 1)), universe()
	for range 10000 {
		a, b := randomSelector(t, r), randomSelector(t, r)
		var both, onlyA, onlyB bool
		for _, l := range all {
			inA, inB := a.Matches(l), b.Matches(l)
			both, onlyA, onlyB = both || inA && inB, onlyA || inA && !inB, onlyB || inB && !inA
		}
		witness, ok := a.Overlaps(b)
		require.Equal(t, both, ok, "%q overlaps %q", a, b)
		require.Equal(t, ok, witness != nil && a.Matches(witness) && b.Matches(witness), "%q, %q: %v", a, b, witness)
		require.NoError(t, selector.Validate(witness))
		require.Equal(t, !onlyB, a.Subsumes(b), "%q subsumes %q", a, b)
		require.Equal(t, !onlyA && !onlyB, a.Equal(b), "%q equals %q", a, b)
		require.True(t, a.Equal(parse(t, a.String())), "%q parses back", a)
	}
}

func TestNumbersHaveFinitelyManySpellings(t *testing.T) {
	var twos []string
	for zeros := range 63 {
		twos = append(twos, strings.Repeat("0", zeros)+"2")
	}
	all, most := strings.Join(twos, ","), strings.Join(twos[:62], ",")
	for _, test := range []struct {
		a, b  string
		equal bool
	}{
		{"a>1,a<3", "a in (" + all + ")", true},
		{"a>1,a<3", "a in (" + most + ")", false},
		{"a>1,a<3,a notin (" + all + ")", "a,!a", true},
		{"a>1,a<3,a notin (" + most + ")", "a=" + twos[62], true},
		{"a>1,a notin (" + all + ")", "a>2", true},
		{"a<3,a notin (" + all + ")", "a<2", true},
		{"a<0", "a,!a", true},
		{"a>9223372036854775807", "a,!a", true},
		{"a>9223372036854775806", "a=9223372036854775807", false},
		{"a>0", "a>0,a<9223372036854775807", false},
	} {
		assert.Equal(t, test.equal, parse(t, test.a).Equal(parse(t, test.b)), "%.40q and %.40q", test.a, test.b)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, shape := range []string{"k%d=v", "k!=x%d", "k>0,k!=%d", "k in (v,w%d)"} {
		for _, n := range []int{1000, 10000} {
			terms := make([]string, n)
			for i := range terms {
				terms[i] = fmt.Sprintf(shape, i)
			}
			text := strings.Join(terms, ",")
			b.Run(fmt.Sprintf("%s/%d", shape, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					s, o := parse(b, text), parse(b, text)
					if _, ok := s.Overlaps(o); !ok || !s.Equal(o) {
						b.Fatal("the selector differs from itself")
					}
				}
			})
		}
	}
}
