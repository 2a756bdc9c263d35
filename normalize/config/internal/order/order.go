// Package order puts the statements of a block into one canonical order without changing their meaning.
//
// A format gives each statement a [Place]: in nginx, add_header Vary has the group of headers and the lane "vary",
// so it may pass add_header Expires but not another Vary.
//
// Statements with equal places keep their order, statements with
// different places are sorted, and nothing passes a statement that was given no place.
package order

import (
	"cmp"
	"slices"
	"strings"
)

// A Group is a kind of statement. Groups are printed in rising order.
type Group int32

// Pinned is the group of a statement that stays where it is, and that no other passes.
const Pinned Group = 0

// A Place says where a statement may move. The zero Place is pinned. Embed it in the statement.
type Place struct {
	Group Group
	Run   int32  // divides a group into parts that do not mix
	Lane  string // the statements of one lane depend on each other

	position int // before sorting
}

func (p *Place) place() *Place { return p }

// A Statement is a pointer to a struct that embeds a Place.
type Statement interface{ place() *Place }

// Sort reorders statements as far as their places allow. It never drops one.
func Sort[S Statement](statements []S) {
	byPlace := func(a, b S) int { return compare(a.place(), b.place()) }
	start := 0
	for i, s := range statements {
		if s.place().position = i; s.place().Group == Pinned {
			slices.SortFunc(statements[start:i], byPlace)
			start = i + 1
		}
	}
	slices.SortFunc(statements[start:], byPlace)
}

// compare breaks ties by position, which on long lists is faster than a stable sort.
func compare(a, b *Place) int {
	switch {
	case a.Group != b.Group:
		return cmp.Compare(a.Group, b.Group)
	case a.Run != b.Run:
		return cmp.Compare(a.Run, b.Run)
	case a.Lane != b.Lane:
		return strings.Compare(a.Lane, b.Lane)
	}
	return a.position - b.position
}
