package view

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"strconv"

	"github.com/steady/steady/internal/value"
)

// An encoder writes the parts of a [graph] in time and space that follow its size. Where a walk
// would repeat itself it writes a mark:
//
//	^2  a link back to the value two levels of references up
//	=7  a link back to a value that is being compared in pair 7
//	@3  a value that is known by its address: it is shared, or is in a cycle and has been written before
//
// So nodes with one encoding are equal. Equal nodes may have two, if their cycles have other shapes.
type encoder struct {
	stack   map[value.Address]int // the level of each value that is being written
	lowest  int                   // the lowest level that the value being written has linked back to
	closed  map[value.Address][]encoding
	open    map[value.Address]int // the round in which a value was written that links out of itself
	round   int
	serials map[value.Address]int
}

// An encoding is that of a value that links to nothing outside itself, and so reads the same wherever it is met.
type encoding struct {
	of    Node
	blind bool
	text  string
}

// beginEncoding starts a round, within which a value in a cycle is written once.
func (g *graph) beginEncoding() {
	if g == nil || len(g.stack) > 0 {
		return
	}
	if g.round++; g.stack == nil {
		g.stack, g.open, g.serials = map[value.Address]int{}, map[value.Address]int{}, map[value.Address]int{}
		g.closed = map[value.Address][]encoding{}
	}
}

// encodeInGraph encodes an object or a list.
func (v *View) encodeInGraph(n *Node) {
	g, start := v.graph, len(v.buf)
	if g.stack == nil {
		g.beginEncoding()
	}
	address, ok := n.address()
	if ok && v.appendKnown(n, address) {
		return
	}
	if !ok || n.Written.Type().IsSound() {
		v.encodeParts(n)
		v.shorten(start)
		return
	}
	level, outer := len(g.stack)+1, g.lowest
	g.stack[address], g.lowest = level, math.MaxInt
	v.encodeParts(n)
	v.shorten(start)
	delete(g.stack, address)
	if g.lowest >= level {
		g.closed[address] = append(g.closed[address], encoding{*n, v.blind, string(v.buf[start:])})
	} else {
		g.open[address] = g.round
	}
	g.lowest = min(outer, g.lowest)
}

// appendKnown writes a mark or an earlier encoding, if there is one for n.
func (v *View) appendKnown(n *Node, address value.Address) bool {
	g := v.graph
	mark := func(sign byte, number int) bool {
		v.buf = strconv.AppendInt(append(v.buf, sign), int64(number), 10)
		return true
	}
	switch level := g.stack[address]; {
	case g.isShared(n, address):
		return mark('@', g.serial(address))
	case level > 0:
		g.lowest = min(g.lowest, level)
		return mark('^', len(g.stack)-level)
	case g.pins[address] > 0 && len(g.stack) > 0: // the outermost value may be the very one that is being compared
		g.lowest = 0
		return mark('=', g.pins[address])
	case g.open[address] == g.round:
		g.lowest = 0
		return mark('@', g.serial(address))
	}
	for _, known := range g.closed[address] {
		if known.blind == v.blind && Alike(&known.of, n) {
			v.buf = append(v.buf, known.text...)
			return true
		}
	}
	return false
}

func (g *graph) serial(address value.Address) int {
	if g.serials[address] == 0 {
		g.serials[address] = len(g.serials) + 1
	}
	return g.serials[address]
}

// shorten replaces the tail of a long encoding with its digest. The head stays, since it decides the order of most lists.
func (v *View) shorten(start int) {
	const head, longest = 256, 512
	if len(v.buf)-start > longest {
		digest := sha256.Sum256(v.buf[start:])
		v.buf = hex.AppendEncode(append(v.buf[:start+head], '#'), digest[:])
	}
}
