package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

type backend struct {
	host    string
	port    int
	timeout time.Duration
	zones   []string
	labels  map[string]string
	checked time.Time
	picker  any
	lastErr error
}

type weighted struct{ weight int }

type pool struct {
	mu       sync.Mutex
	name     string
	backends []*backend
	byPort   map[int]string
}

// newPool returns state of a kind that JSON cannot hold: 100 backends, of which every tenth has failed.
func newPool() *pool {
	p := &pool{mu: sync.Mutex{}, name: "web", byPort: map[int]string{}}
	for i := range 100 {
		b := &backend{
			host: fmt.Sprint("node-", i), port: 8000 + i, timeout: time.Minute, zones: []string{"a", "b"},
			labels: map[string]string{"rack": fmt.Sprint(i / 8), "tier": "edge"}, checked: time.Unix(1e9, 0), picker: weighted{i},
		}
		if i%10 == 0 {
			b.lastErr = errors.New("connection refused")
		}
		p.backends, p.byPort[b.port] = append(p.backends, b), b.host
	}
	return p
}

func equalByFields(x, y any, rules ...normalize.Rule) func() bool {
	return func() bool {
		same, err := diff.Equal(x, y, rules...)
		return same && err == nil
	}
}

func BenchmarkGoFields(b *testing.B) {
	x, y := newPool(), newPool()
	options := cmp.Options{
		cmp.AllowUnexported(pool{}, backend{}, weighted{}),
		cmp.FilterPath(func(p cmp.Path) bool { return p.Last().Type() == reflect.TypeFor[sync.Mutex]() }, cmp.Ignore()),
		cmp.Comparer(func(a, b error) bool { return a == nil && b == nil || a != nil && b != nil && a.Error() == b.Error() }),
	}
	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(x, y) })
	measure(b, "Equal", equalByFields(x, y))
	measure(b, "GoCmp", func() bool { return cmp.Equal(x, y, options) })
}

func BenchmarkGoFieldsTyped(b *testing.B) {
	live, twin := load[appsv1.Deployment](b, "live"), load[appsv1.Deployment](b, "live")
	measure(b, "DeepEqual", func() bool { return reflect.DeepEqual(live, twin) })
	measure(b, "Equal", equalByFields(live, twin, normalize.GoFields()))
	measure(b, "GoCmp", func() bool { return cmp.Equal(live, twin) })
}

func BenchmarkGoFieldsOneChange(b *testing.B) {
	x, y := newPool(), newPool()
	y.backends[99].port++
	same := equalByFields(x, y)
	measure(b, "DeepEqual", func() bool { return !reflect.DeepEqual(x, y) })
	measure(b, "Equal", func() bool { return !same() })
}

func BenchmarkOption(b *testing.B) {
	for _, keys := range []int{100, 1_000, 10_000} {
		numbered := func(text string) map[int]string {
			m := map[int]string{}
			for i := range keys {
				m[i] = text
			}
			return m
		}
		raw := func(m map[int]string) runtime.RawExtension {
			data, err := json.Marshal(m)
			require.NoError(b, err)
			return runtime.RawExtension{Raw: data}
		}
		x, y := numbered("a"), numbered("b")
		rawX, rawY := raw(x), raw(y)
		measure(b, fmt.Sprint("Map/", keys), func() bool { return !cmp.Equal(x, y, difftest.Option()) })
		measure(b, fmt.Sprint("RawExtension/", keys), func() bool { return !cmp.Equal(rawX, rawY, difftest.Option()) })
	}
}

// failures is a test that only counts them.
type failures int

func (f *failures) Errorf(string, ...any) { *f++ }

func inAnotherOrder[T any](items []T) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(items), reflect.Swapper(items))
	return items
}

// No item has a name, no single field tells the items apart, and want states only a part of each.
func BenchmarkContains(b *testing.B) {
	type cell struct {
		Row, Column int
		Zones       []string
		Note        string
	}
	for _, n := range []int{200, 2_000} {
		want, got := make([]cell, n), make([]cell, n)
		for i := range n {
			want[i] = cell{Row: 1 + i/16, Column: 1 + i%4, Zones: []string{fmt.Sprint(i / 4 % 4)}}
			got[i] = want[i]
			got[i].Note = "more"
		}
		got = inAnotherOrder(got)
		measure(b, fmt.Sprint(n), func() bool { return difftest.Contains(new(failures), want, got, normalize.AnyOrder()) })
	}
}

func BenchmarkBy(b *testing.B) {
	rules := normalize.MustCompile(normalize.AnyOrder(), normalize.By(func(f float64) any { return math.Round(f) }))
	for _, n := range []int{1_000, 10_000} {
		x, y := make([]struct{ load float64 }, n), make([]struct{ load float64 }, n)
		for i := range n {
			x[i].load, y[i].load = float64(i), float64(i)+0.1
		}
		measure(b, fmt.Sprint(n), equalByFields(x, inAnotherOrder(y), rules))
	}
}

func BenchmarkParentLinks(b *testing.B) {
	type node struct {
		id     int
		kids   []*node
		parent *node
	}
	for _, n := range []int{1_000, 10_000} {
		build := func() *node {
			root := new(node)
			for i := range n {
				root.kids = append(root.kids, &node{id: i, parent: root})
			}
			return root
		}
		x, y, z := build(), build(), build()
		z.kids = inAnotherOrder(z.kids)
		measure(b, fmt.Sprint("Equal/", n), equalByFields(x, y))
		measure(b, fmt.Sprint("Shuffled/", n), equalByFields(x, z, normalize.AnyOrder()))
	}
}
