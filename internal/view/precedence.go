package view

import (
	"slices"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// PartlyOrdered reports whether only some items of the list n must keep their order, as a
// variable must follow the one that it refers to. Ask it of a list that is not [View.Unordered].
func (n *Node) PartlyOrdered() bool {
	return n.Type != nil && n.Type.Follows != nil && n.rules.Effect().Order == schema.Unstated && !n.IsCommandLine()
}

// follows returns, for each of the entries of a partly ordered list, the earlier entries that it must follow.
func (v *View) follows(list *Node, entries []Entry) [][]int {
	items := make([]value.Value, len(entries))
	for i := range entries {
		items[i] = entries[i].Value
		if e := &entries[i]; e.Kind() == value.Object && e.rules.Ahead(rule.Ignore) {
			items[i] = e.Value.WithMembers(v.siblings(&Object{Node: e.Node, Members: e.Value.Members(nil)}))
		}
	}
	return list.Type.Follows(items)
}

// ranks returns, for each item of a partly ordered list, the length of the longest chain that it must follow.
// All orders of one meaning give an item the same rank, so sorting by rank first makes them alike.
func (v *View) ranks(list *Node) []int {
	entries, ranks := v.Entries(list), make([]int, list.Value.Len())
	for i, earlier := range v.follows(list, entries) {
		rank := &ranks[entries[i].Index]
		for _, j := range earlier {
			*rank = max(*rank, ranks[entries[j].Index]+1)
		}
	}
	return ranks
}

// KeepsOrder reports whether the entries of a list have, in another list, every order that means
// something in this one. Positions says where each entry is in the other, or -1.
func (v *View) KeepsOrder(list *Node, entries []Entry, positions []int) bool {
	switch {
	case len(positions) == 0 || v.Unordered(list):
		return true
	case !list.PartlyOrdered():
		return slices.IsSorted(slices.DeleteFunc(slices.Clone(positions), func(j int) bool { return j < 0 }))
	}
	for i, earlier := range v.follows(list, entries) {
		if positions[i] >= 0 && slices.ContainsFunc(earlier, func(j int) bool { return positions[j] > positions[i] }) {
			return false
		}
	}
	return true
}

// ArrangeNear returns the entries of a partly ordered list in another list's order, as far as that means the
// same. Positions says where each entry is in the other, or -1: such an entry keeps its place if it can.
func (v *View) ArrangeNear(list *Node, entries []Entry, positions []int) []Entry {
	var shared []int
	for i, position := range positions {
		if position >= 0 {
			shared = append(shared, i)
		}
	}
	slices.SortFunc(shared, func(i, j int) int { return positions[i] - positions[j] })

	follows, placed := v.follows(list, entries), make([]bool, len(entries))
	arranged := make([]Entry, 0, len(entries))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		for _, j := range follows[i] {
			place(j)
		}
		arranged, placed[i] = append(arranged, entries[i]), true
	}
	for i, position := range positions {
		if position >= 0 {
			place(shared[0])
			shared = shared[1:]
		} else if !slices.ContainsFunc(follows[i], func(j int) bool { return !placed[j] }) {
			place(i)
		}
	}
	for i := range entries {
		place(i)
	}
	return arranged
}
