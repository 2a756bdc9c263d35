package compare

import (
	"slices"

	"github.com/steady/steady/internal/align"
	"github.com/steady/steady/internal/view"
)

// aligned reports on two ordered lists without keys, whose items have the identities x and y.
//
// Alignment is for the reader, and must not decide whether a write needs a new object. But it could: if only a member
// of each item is immutable, moving the items down changes it in all of them. So where the verdict
// by position is another, the changes are reported by position.
func (p *pairing) aligned(x, y []string) {
	plain := align.ByPosition(x, y)
	if p.byPosition {
		p.reportEach(plain)
		return
	}
	pairs := align.Edits(x, y)
	// A graph is never written, and its parts can be explained only once.
	if slices.Equal(pairs, plain) || p.view.IsGraph() || !p.at.lock.mayRefuse(p.view, &p.listA, &p.listB) {
		p.reportEach(pairs)
		return
	}
	found, byPosition := p.apart(pairs, false), p.apart(plain, true)
	if found.locks() != byPosition.locks() {
		found = byPosition
	}
	p.Changes, p.Undeclared = append(p.Changes, found.Changes...), append(p.Undeclared, found.Undeclared...)
	p.excused += found.excused
}

func (p *pairing) reportEach(pairs []align.Pair) {
	for _, pair := range pairs {
		p.report(pair.A, pair.B, nil)
	}
}

// apart reports on pairs to a walker of their own.
func (p *pairing) apart(pairs []align.Pair, byPosition bool) *walker {
	trial := *p
	trial.walker = &walker{view: p.view, byPosition: byPosition}
	trial.reportEach(pairs)
	return trial.walker
}

// mayRefuse reports whether any change within two nodes could be immutable.
func (l lock) mayRefuse(v *view.View, a, b *view.Node) bool {
	return l.resource != nil || len(l.guards) > 0 || holdsLocked(v, *a) || holdsLocked(v, *b)
}

// locks returns the kinds of lock among the changes, as a set of bits.
func (r Result) locks() (set uint) {
	for _, c := range r.Changes {
		if c.Immutable() {
			set |= 1 << c.Lock
		}
	}
	return set
}
