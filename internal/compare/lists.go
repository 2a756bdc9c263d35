package compare

import (
	"cmp"
	"slices"

	"github.com/steady/steady/internal/view"
)

// lists reports the differences between two lists, of which one may be absent.
func (w *walker) lists(a, b view.Node, at position) {
	p := pairing{walker: w, a: w.view.Entries(&a), b: w.view.Entries(&b), at: at, listA: a, listB: b, blankA: a.BlankItem(), blankB: b.BlankItem()}
	keepsOrder := func(inB, inA []int) bool { return w.view.KeepsOrder(&a, p.a, inB) && w.view.KeepsOrder(&b, p.b, inA) }
	allOrdered := func(n *view.Node) bool { return !n.Absent() && !w.view.Unordered(n) && !n.PartlyOrdered() }
	if p.keys = a.Keys(); p.keys == nil {
		p.keys = b.Keys()
	}
	var inOrder bool
	switch {
	case a.IsCommandLine() && b.IsCommandLine():
		inOrder = p.byFlag()
	case p.keys != nil:
		inOrder = keepsOrder(p.byKey())
	default:
		inOrder = keepsOrder(p.byValue(allOrdered(&a) || allOrdered(&b)))
	}
	if !inOrder {
		w.add(Reordered, a, b, at)
		w.hintAtRule(w.view, &a, &b)
	}
}

// pairing decides which item of one list became which of another. It treats both alike, so that Diff is symmetric.
type pairing struct {
	*walker
	a, b []view.Entry
	keys []string
	at   position

	listA, listB   view.Node
	blankA, blankB view.Node // stand in for an item that a list lacks
}

// report compares items i of a and j of b, either of which may be -1 for none.
func (p *pairing) report(i, j int, keys []string) {
	from, to := view.Entry{Node: p.blankA}, view.Entry{Node: p.blankB}
	if i >= 0 {
		from = p.a[i]
	}
	if j >= 0 {
		to = p.b[j]
	}
	if i >= 0 && j >= 0 && p.view.Equal(from.Node, to.Node) {
		return
	}
	named := from
	if i < 0 || j >= 0 && to.Index < from.Index {
		named = to
	}
	named.Node = named.MaskedLike(from.Node).MaskedLike(to.Node)
	at, before := p.at.item(p.view, &named, keys), len(p.Changes)
	switch {
	case i < 0:
		p.add(Added, from.Node, to.Node, at)
	case j < 0:
		p.add(Removed, from.Node, to.Node, at)
	default:
		p.compare(from.Node, to.Node, at)
	}
	if i >= 0 {
		markSecret(p.Changes[before:], SecretPlaces(p.listA.Value, from.Index, at.place))
	}
	if j >= 0 {
		markSecret(p.Changes[before:], SecretPlaces(p.listB.Value, to.Index, at.place))
	}
}

// byValue reports on items that have no keys. It returns how it paired them, unless it aligned them.
func (p *pairing) byValue(ordered bool) (inB, inA []int) {
	x, y := p.view.Identities(p.a, nil), p.view.Identities(p.b, nil)
	inB, inA = view.Pair(x, y)
	if !slices.Contains(inB, -1) && !slices.Contains(inA, -1) {
		return inB, inA
	}
	if !ordered {
		p.reportPairs(inB, inA, func(int, int) []string { return nil }, x, y)
		return inB, inA
	}
	p.aligned(x, y)
	return nil, nil
}

// byKey reports on items that have keys, and returns how it paired them.
func (p *pairing) byKey() (inB, inA []int) {
	x, y := p.view.Identities(p.a, p.keys), p.view.Identities(p.b, p.keys)
	repeated := view.Repeated(x, y)
	inB, inA = view.Pair(x, y)
	if len(repeated) > 0 {
		inB, inA = pairInTwoRounds(p.refine(p.a, x, repeated), p.refine(p.b, y, repeated), x, y)
	}
	p.reportPairs(inB, inA, func(i, j int) []string {
		if i >= 0 && repeated[x[i]] || j >= 0 && repeated[y[j]] {
			return nil // the keys would name several items
		}
		return p.keys
	}, x, y)
	return inB, inA
}

// refine adds its whole value to the identity of each item whose key is repeated.
func (p *pairing) refine(entries []view.Entry, identities []string, repeated map[string]bool) []string {
	refined := slices.Clone(identities)
	for i, identity := range identities {
		if repeated[identity] {
			refined[i] += p.view.Identity(entries[i].Node, nil)
		}
	}
	return refined
}

// pairInTwoRounds pairs items by a fine identity where it can, and the rest by a coarse one. It modifies the fine ones.
func pairInTwoRounds(fineA, fineB, coarseA, coarseB []string) (inB, inA []int) {
	coarsen := func(fine, coarse []string, partners []int) []string {
		for i, partner := range partners {
			if partner < 0 {
				fine[i] = coarse[i]
			}
		}
		return fine
	}
	inB, inA = view.Pair(fineA, fineB)
	return view.Pair(coarsen(fineA, coarseA, inB), coarsen(fineB, coarseB, inA))
}

// reportPairs reports on every item, in the order of the identities x and y.
func (p *pairing) reportPairs(inB, inA []int, keysOf func(i, j int) []string, x, y []string) {
	type pair struct {
		identity string
		i, j     int
	}
	var pairs []pair
	for i, j := range inB {
		if j < 0 || p.keys != nil && !p.view.Equal(p.a[i].Node, p.b[j].Node) {
			pairs = append(pairs, pair{x[i], i, j})
		}
	}
	for j, i := range inA {
		if i < 0 {
			pairs = append(pairs, pair{y[j], i, j})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.identity, b.identity) })
	for _, each := range pairs {
		p.report(each.i, each.j, keysOf(each.i, each.j))
	}
}
