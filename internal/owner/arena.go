package owner

import "sync"

// arena holds the first places of one live object. They are most of what a pass with no change would allocate.
type arena struct {
	cursors           [32]Cursor
	claims            [96]fieldSet
	nCursors, nClaims int
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) cursor() *Cursor {
	if a.nCursors == len(a.cursors) {
		return new(Cursor)
	}
	a.nCursors++
	return &a.cursors[a.nCursors-1]
}

// room returns an empty list with room for n claims.
func (a *arena) room(n int) []fieldSet {
	start := a.nClaims
	if start+n > len(a.claims) {
		return make([]fieldSet, 0, n)
	}
	a.nClaims += n
	return a.claims[start:start:a.nClaims]
}

// Close lets another object reuse the memory of the root p. No place that came from p may be used afterwards.
func (p *Cursor) Close() {
	if a := p.arena; a != nil {
		clear(a.cursors[:a.nCursors])
		clear(a.claims[:a.nClaims])
		a.nCursors, a.nClaims, p.arena = 0, 0, nil
		arenas.Put(a)
	}
}
