package diff_test

import (
	"container/list"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

// A probe counts how often it is read.
type probe struct{ reads *int }

func (p probe) Error() string {
	*p.reads++
	return ""
}

type node struct {
	name   string
	kids   []*node
	parent *node
	probe  error
}

func (n *node) add(names ...string) *node {
	for _, name := range names {
		n.kids = append(n.kids, &node{name: name, parent: n, probe: n.probe})
	}
	return n
}

// family returns a root with kids of these names, each with two of its own.
func family(reads *int, names ...string) *node {
	root := (&node{name: "root", probe: probe{reads}}).add(names...)
	for _, kid := range root.kids {
		kid.add("x", "y")
	}
	return root
}

func changesOf(r diff.Report) (all []string) {
	for _, c := range r.Changes {
		all = append(all, fmt.Sprint(c.Kind, " ", c.Path))
	}
	return all
}

func TestParentLinks(t *testing.T) {
	of := func(names ...string) *node { return family(new(int), names...) }
	edited := of("a", "b", "c")
	edited.kids[1].kids[0].name = "z"
	adopted := of("a", "b", "c")
	adopted.kids[2].parent = adopted.kids[0]
	for name, c := range map[string]struct {
		b    *node
		rule normalize.Rule
		want []string
	}{
		"equal":          {b: of("a", "b", "c")},
		"an edit":        {b: edited, want: []string{"Modified kids[1].kids[0].name"}},
		"an insertion":   {b: of("a", "new", "b", "c"), want: []string{"Added kids[1]"}},
		"an order":       {b: of("c", "a", "b"), want: []string{"Reordered kids"}},
		"any order":      {b: of("c", "a", "b"), rule: normalize.AnyOrder()},
		"one path":       {b: of("c", "a", "b"), rule: normalize.Unordered("kids")},
		"keys":           {b: edited, rule: normalize.Keyed("kids", "name"), want: []string{"Modified kids[name=b].kids[0].name"}},
		"a set":          {b: of("c", "new", "a", "b"), rule: normalize.AnyOrder(), want: []string{"Added kids[1]"}},
		"another parent": {b: adopted, rule: normalize.Ignore("**.parent")},
	} {
		t.Run(name, func(t *testing.T) {
			a := of("a", "b", "c")
			assert.Equal(t, c.want, changesOf(must(diff.Diff(a, c.b, c.rule))(t, name)))
			assert.Equal(t, c.want == nil, must(diff.Equal(c.b, a, c.rule))(t, name))
			assert.Equal(t, c.want == nil, must(diff.Equal(*a, *c.b, c.rule))(t, name) || name == "one path", "by value")
		})
	}
	assert.False(t, must(diff.Equal(of("a", "b", "c"), adopted))(t, ""))
	assert.Contains(t, must(diff.Diff(of("a"), of("a", "b")))(t, "").Changes[0].To, "parent")
	difftest.Contains(t, of("c", "a"), of("a", "b", "c"), normalize.AnyOrder())
	difftest.Stable(t, []string{"a", "b", "c"}, func(names []string) *node { return of(names...) }, normalize.AnyOrder())
}

func TestNormalizeCopiesCycles(t *testing.T) {
	original := family(new(int), "b", "a")
	slices.Reverse(original.kids[0].kids)
	sorted := must(normalize.Normalize(original, normalize.AnyOrder()))(t, "")
	assert.Equal(t, "x", sorted.kids[1].kids[0].name)
	require.Len(t, sorted.kids, 2)
	assert.Equal(t, []string{"a", "b"}, []string{sorted.kids[0].name, sorted.kids[1].name})
	assert.Same(t, sorted, sorted.kids[0].parent)
	assert.Same(t, sorted.kids[1], sorted.kids[1].kids[0].parent)
	assert.Equal(t, "b", original.kids[0].name)

	l := list.New()
	l.PushBack(1)
	l.PushBack(2)
	copied := must(normalize.Normalize(l))(t, "")
	copied.Remove(copied.Front())
	assert.Equal(t, []any{1, 2, 2}, []any{copied.Len(), copied.Front().Value, l.Len()})
}

// ladder returns nodes that each point twice at the next.
func ladder(steps int, last string, reads *int) *node {
	n := &node{name: last}
	for range steps {
		n = &node{kids: []*node{n, n}, probe: probe{reads}}
	}
	return n
}

// ring returns a doubly linked ring.
func ring(size int, last string, reads *int) *node {
	first := &node{}
	end := first
	for range size {
		end.probe = probe{reads}
		end = end.add("").kids[0]
	}
	end.name, end.kids, first.parent = last, []*node{first}, end
	return first
}

// crowd returns a root with many kids that link back to it.
func crowd(size int, last string, reads *int) *node {
	names := make([]string, size)
	for i := range names {
		names[i] = fmt.Sprint(i)
	}
	names[size-1] = last
	return family(reads, names...)
}

func TestAGraphCostsItsSize(t *testing.T) {
	for name, c := range map[string]struct {
		build func(int, string, *int) *node
		size  int
	}{"ladder": {ladder, 40}, "ring": {ring, 3000}, "crowd": {crowd, 300}} {
		for _, rule := range []normalize.Rule{{}, normalize.AnyOrder()} {
			var reads int
			a, twin, b := c.build(c.size, "a", &reads), c.build(c.size, "a", &reads), c.build(c.size, "b", &reads)
			assert.True(t, must(diff.Equal(a, twin, rule))(t, name), name)
			assert.False(t, must(diff.Equal(a, b, rule))(t, name), name)
			changes := must(diff.Diff(a, b, rule))(t, name).Changes
			assert.NotEmpty(t, changes, name)
			assert.Less(t, len(changes), 10, name)
			assert.True(t, must(diff.Equal(a, must(normalize.Normalize(a, rule))(t, name), rule))(t, name), name)
			t.Log(name, reads)
			assert.Less(t, reads, 1_000_000, name)
		}
	}
}

func TestSharedPartsAreNotWrittenOut(t *testing.T) {
	type step struct{ Left, Right *step }
	typed, decoded := new(step), any(1)
	for range 40 {
		typed, decoded = &step{typed, typed}, []any{decoded, decoded}
	}
	for _, x := range []any{typed, decoded} {
		copied := must(normalize.Normalize(x))(t, "")
		assert.True(t, must(diff.Equal(x, copied))(t, ""))
		assert.NotEmpty(t, must(diff.Diff(x, object{"Left": 1}))(t, "").Changes)
		assert.NotEmpty(t, must(diff.Diff(x, []any{1}))(t, "").Changes)
	}
}

func TestALongChain(t *testing.T) {
	type link struct {
		n    int
		next *link
	}
	chain := func(length, last int) *link {
		first := &link{n: last}
		for range length {
			first = &link{next: first}
		}
		return first
	}
	assert.True(t, must(diff.Equal(chain(5000, 1), chain(5000, 1)))(t, ""))
	assert.Len(t, must(diff.Diff(chain(5000, 1), chain(5000, 2)))(t, "").Changes, 1)
	_, err := diff.Equal(chain(60_000, 1), chain(60_000, 1))
	assert.ErrorContains(t, err, "more than 50000 levels")
}

type client struct {
	mu    sync.Mutex
	probe error
}

func TestASharedPointerIsNotRead(t *testing.T) {
	type worker struct {
		name   string
		client *client
	}
	var reads int
	shared := &client{mu: sync.Mutex{}, probe: probe{&reads}}
	workers := func(names ...string) (all []worker) {
		for _, name := range names {
			all = append(all, worker{name, shared})
		}
		return all
	}
	for _, rule := range []normalize.Rule{{}, normalize.AnyOrder(), normalize.Ignore("**.nothing"), normalize.By(func(s string) any { return s })} {
		for _, other := range [][]worker{workers("a", "b", "c"), workers("c", "a", "b"), workers("a", "x", "b", "c"), workers("a", "b", "x")} {
			equal := must(diff.Equal(workers("a", "b", "c"), other, rule))(t, "")
			assert.Equal(t, equal, must(diff.Diff(workers("a", "b", "c"), other, rule))(t, "").Empty())
		}
	}
	assert.Equal(t, `[1]: added {"client": "(shared *diff_test.client)", "name": "b"}`, must(diff.Diff(workers("a"), workers("a", "b")))(t, "").String())
	assert.Zero(t, reads)

	copied := []worker{{"b", &client{probe: shared.probe}}, {"a", shared}}
	assert.True(t, must(diff.Equal(workers("a", "b"), copied, normalize.AnyOrder()))(t, ""), "a shared pointer is still equal to a copy")
}

func TestIgnoreUnexportedReadsNoUnexportedField(t *testing.T) {
	type state struct {
		Names []string
		probe error
	}
	var reads int
	for _, names := range [][]string{{"a"}, {"b"}} {
		must(diff.Diff(&state{[]string{"a"}, probe{&reads}}, &state{names, probe{&reads}}, normalize.IgnoreUnexported()))(t, "")
	}
	assert.Zero(t, reads)
}

// bisimilar is the slow twin of Equal under AnyOrder: it splits the nodes into classes until none splits further.
func bisimilar(a, b []*node) bool {
	all := slices.Concat(a, b)
	class := map[*node]int{}
	for range all {
		next, numbers := map[*node]int{}, map[string]int{}
		for _, n := range all {
			var kids []int
			for _, kid := range n.kids {
				kids = append(kids, class[kid])
			}
			slices.Sort(kids)
			key := fmt.Sprint(n.name, kids)
			if numbers[key] == 0 {
				numbers[key] = len(numbers) + 1
			}
			next[n] = numbers[key]
		}
		class = next
	}
	return class[a[0]] == class[b[0]]
}

func TestRandomGraphsInAnyOrder(t *testing.T) {
	var equal int
	const runs = 1500
	for seed := range uint64(runs) {
		build := func() []*node {
			r := rand.New(rand.NewPCG(seed, 1))
			nodes := make([]*node, 2+r.IntN(8))
			for i := range nodes {
				nodes[i] = &node{name: fmt.Sprint(r.IntN(2))}
			}
			for _, n := range nodes {
				for range r.IntN(4) {
					n.kids = append(n.kids, nodes[r.IntN(len(nodes))])
				}
			}
			return nodes
		}
		a, b, r := build(), build(), rand.New(rand.NewPCG(seed, 2))
		for _, n := range b {
			r.Shuffle(len(n.kids), func(i, j int) { n.kids[i], n.kids[j] = n.kids[j], n.kids[i] })
		}
		if n := b[r.IntN(len(b))]; len(n.kids) > 0 && seed%3 > 0 {
			n.kids[0] = slices.Concat(a, b)[r.IntN(2*len(b))] // which may make the two share a part
		}
		about, want := fmt.Sprint("seed ", seed), bisimilar(a, b)
		require.Equal(t, want, must(diff.Equal(a[0], b[0], normalize.AnyOrder()))(t, about), about)
		require.Equal(t, want, must(diff.Diff(a[0], b[0], normalize.AnyOrder()))(t, about).Empty(), about)
		if want {
			equal++
		}
	}
	assert.InDelta(t, runs/2, equal, runs/3, "both verdicts must be common")
}
