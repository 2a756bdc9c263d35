package difftest

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// An itemIndex finds the items of got that have the scalars that an item of want states, so that not all need be tried.
// It is only a guess, since it knows nothing of defaults or of a Go value's other forms.
type itemIndex struct {
	want, got [][]fact // of each item
	all       group
}

// A fact is a scalar within an item, with its path. All items of a list have one path.
type fact struct {
	place  path.Place
	scalar string
}

// A group is the items of got that have some facts in common.
type group struct {
	items []int
	with  map[fact]*group // those that have one more; made on first use
}

func newItemIndex(v *view.View, want, got []view.Entry) *itemIndex {
	index := &itemIndex{want: make([][]fact, len(want)), got: make([][]fact, len(got))}
	stated := map[path.Place]bool{}
	for i, item := range want {
		index.want[i] = factsOf(v, item.Node, func(place path.Place) bool {
			stated[place] = true
			return true
		})
	}
	for j, item := range got {
		index.got[j] = factsOf(v, item.Node, func(place path.Place) bool { return stated[place] })
		index.all.items = append(index.all.items, j)
	}
	return index
}

// factsOf returns the scalars near the top of an item, at the places that are wanted.
func factsOf(v *view.View, item view.Node, wanted func(path.Place) bool) (facts []fact) {
	budget := 256 // of nodes, since a link to a parent leads to all other items
	var collect func(n view.Node, place path.Place)
	collect = func(n view.Node, place path.Place) {
		switch budget--; n.Kind() {
		case value.Null:
		case value.Object:
			o := v.OpenWritten(n)
			defer v.Release(&o)
			for _, m := range o.Members {
				if below := place.Member(m.Name); budget > 0 && !m.IsUnset() && wanted(below) {
					collect(v.Child(&o, view.Slot{Member: m, Present: true}), below)
				}
			}
		case value.List:
			for i := 0; i < n.Value.Len() && budget > 0 && !v.IsGraph(); i++ {
				collect(v.Item(&n, i), place.Index(0))
			}
		default:
			facts = append(facts, fact{place, v.Identity(n.Unlabeled(), nil)})
		}
	}
	collect(item, "")
	return facts
}

// likely returns the items of got that are most likely to contain want's i.
func (x *itemIndex) likely(i int) []int {
	g := &x.all
	for _, f := range x.want[i] {
		if len(g.items) <= 1 {
			break
		}
		if narrower := x.split(g)[f]; narrower != nil && len(narrower.items) < len(g.items) {
			g = narrower
		}
	}
	return g.items
}

func (x *itemIndex) split(g *group) map[fact]*group {
	if g.with != nil {
		return g.with
	}
	g.with = map[fact]*group{}
	for _, j := range g.items {
		for _, f := range x.got[j] {
			if g.with[f] == nil {
				g.with[f] = new(group)
			}
			if sub := g.with[f]; len(sub.items) == 0 || sub.items[len(sub.items)-1] != j {
				sub.items = append(sub.items, j)
			}
		}
	}
	return g.with
}
