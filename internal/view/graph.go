package view

import (
	"fmt"
	"slices"

	"github.com/steady/steady/internal/value"
)

// maxGraphDepth is how deep Go values are followed once cycles are known to be cut. Each level takes about 2 kB of stack.
const maxGraphDepth = 50_000

var errGraphTooDeep = fmt.Errorf("more than %d levels of nesting", maxGraphDepth)

// A graph is the state of an operation on Go values that are no trees: they have cycles or share pointers.
//
// Each pair of places is compared once. While that lasts it counts as equal, so a link back to it ends the walk.
type graph struct {
	shared  map[value.Address]bool // never read, unless it faces another value
	tangled bool                   // see [value.Survey]

	equal Verdicts
	pins  map[value.Address]int // the pair that a value is being compared in, by its number
	pairs int

	normalized visits
	encoder
}

// Survey looks for cycles and shared pointers in one or two roots. [View.Equal] does so itself, if it must.
func (v *View) Survey(a, b Node) {
	if v.surveyed || (a.traits|b.traits)&byFields == 0 {
		return
	}
	found := value.SurveyOf(a.surveyed(), b.surveyed(), v.options.IgnoreUnexported)
	v.surveyed, v.sound = true, found.Sound
	if found.Tangled || found.Shared != nil {
		v.graph = &graph{shared: found.Shared, tangled: found.Tangled, pins: map[value.Address]int{}}
	}
}

func (n *Node) surveyed() value.Value {
	if !n.is(byFields) {
		return value.Value{}
	}
	return n.Written
}

// IsGraph reports whether the values have cycles or share pointers.
func (v *View) IsGraph() bool { return v.graph != nil }

func (g *graph) isTangled() bool { return g != nil && g.tangled }

// address returns where an object or a list is, if it is read by its fields.
func (n *Node) address() (value.Address, bool) {
	if kind := n.Kind(); !n.is(byFields) || n.is(defaulted) || kind != value.Object && kind != value.List {
		return value.Address{}, false
	}
	return n.Written.Address()
}

// isShared reports whether n is a struct that both values point to. What has a schema is data, and may face another form of itself.
func (g *graph) isShared(n *Node, address value.Address) bool {
	return g.shared[address] && n.Type == nil
}

// mayRecur returns the addresses of two nodes, if a walk from them could come back to them.
func mayRecur(a, b *Node) (pair [2]value.Address, ok bool) {
	x, okA := a.address()
	y, okB := b.address()
	return [2]value.Address{x, y}, okA && okB && !a.Written.Type().IsSound() && !b.Written.Type().IsSound()
}

func (v *View) equalInGraph(a, b *Node) bool {
	if a.Label() != b.Label() {
		return false
	}
	if x, ok := a.address(); ok && v.err == nil {
		if y, _ := b.address(); x == y && Alike(a, b) {
			return true
		}
	}
	return v.graph.equal.Decide(a, b, func() (equal bool) {
		v.graph.pinned(a, b, func() { equal = v.equalAsRead(a, b) })
		return equal
	})
}

// pinned calls do while a link back to a is encoded as a link back to b is.
func (g *graph) pinned(a, b *Node, do func()) {
	pair, ok := mayRecur(a, b)
	if !ok {
		do()
		return
	}
	before := [2]int{g.pins[pair[0]], g.pins[pair[1]]}
	g.pairs++
	g.pins[pair[0]], g.pins[pair[1]] = g.pairs, g.pairs
	do()
	g.pins[pair[1]], g.pins[pair[0]] = before[1], before[0]
}

// Explain calls explain, which reports how a and b differ. From then on they count as
// equal wherever a graph leads to them again, so that each difference is reported once.
func (v *View) Explain(a, b *Node, explain func()) {
	if v.graph == nil {
		explain()
		return
	}
	v.graph.equal.settle(a, b, func() { v.graph.pinned(a, b, explain) })
}

// Verdicts remembers a relation between the places of two graphs, such as equality. The zero value is ready.
type Verdicts struct {
	pairs map[[2]value.Address]*pairVerdicts
	trail []*verdict // those that hold, in case one that they relied on turns out not to
}

type pairVerdicts struct {
	active   bool // it is being decided
	verdicts []*verdict
}

// A verdict is about a pair under the rules of its nodes.
type verdict struct {
	a, b           Node
	holds, revoked bool
}

func (m *Verdicts) of(a, b *Node) *pairVerdicts {
	pair, ok := mayRecur(a, b)
	if !ok {
		return nil
	}
	if m.pairs[pair] == nil {
		if m.pairs == nil {
			m.pairs = map[[2]value.Address]*pairVerdicts{}
		}
		m.pairs[pair] = new(pairVerdicts)
	}
	return m.pairs[pair]
}

// Decide returns what decide does, which it calls once for each pair. A pair that is being decided holds meanwhile.
func (m *Verdicts) Decide(a, b *Node, decide func() bool) bool {
	p := m.of(a, b)
	switch {
	case p == nil:
		return decide()
	case p.active:
		return true
	}
	p.verdicts = slices.DeleteFunc(p.verdicts, func(known *verdict) bool { return known.revoked })
	for _, known := range slices.Backward(p.verdicts) {
		if Alike(&known.a, a) && Alike(&known.b, b) {
			return known.holds
		}
	}
	mark := len(m.trail)
	p.active = true
	found := &verdict{a: *a, b: *b, holds: decide()}
	p.active, p.verdicts = false, append(p.verdicts, found)
	if found.holds {
		m.trail = append(m.trail, found)
		return true
	}
	for _, relied := range m.trail[mark:] {
		relied.revoked = true
	}
	m.trail = m.trail[:mark]
	return false
}

// settle makes a pair hold during do and ever after.
func (m *Verdicts) settle(a, b *Node, do func()) {
	p := m.of(a, b)
	if p == nil {
		do()
		return
	}
	p.active = true
	do()
	p.active, p.verdicts = false, append(p.verdicts, &verdict{a: *a, b: *b, holds: true})
}

// visits keeps one walk of a graph from passing a place twice under the same rules.
type visits map[value.Address][]Node

// again records a visit, and reports whether there has been one like it.
func (seen visits) again(n *Node, address value.Address) bool {
	if slices.ContainsFunc(seen[address], func(known Node) bool { return Alike(&known, n) }) {
		return true
	}
	seen[address] = append(seen[address], *n)
	return false
}
