package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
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

// newPool returns state of a kind that only GoFields reads: 100 backends, of which every tenth has failed.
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

func equalByFields(x, y any) func() bool {
	rule := normalize.GoFields()
	return func() bool {
		same, err := diff.Equal(x, y, rule)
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
	measure(b, "Equal", equalByFields(live, twin))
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
