// Package shortlist finds the partitions that a target might be in, so that a partition for each site or each target
// costs the other targets nothing.
package shortlist

import (
	"maps"
	"slices"

	"github.com/steady/steady/selector"
)

// Criteria are what a partition asks of its members, in part. The zero value asks nothing.
type Criteria struct {
	Names    []string // distinct
	Selector *selector.Spec
}

// An Index lists each partition once: under its names, or else under one of its matchLabels, or else for everyone.
// Each list holds positions, in ascending order.
type Index struct {
	byName   map[string][]int
	byLabel  map[label][]int
	keys     []string // those in byLabel
	everyone []int
}

type label struct{ key, value string }

// New indexes the partitions, each of which is known by its position.
func New(partitions []Criteria) *Index {
	wanted := map[label]int{}
	for _, c := range partitions {
		for _, l := range c.labels() {
			wanted[l]++
		}
	}
	x := &Index{byName: map[string][]int{}, byLabel: map[label][]int{}}
	for i, c := range partitions {
		switch labels := c.labels(); {
		case len(c.Names) > 0:
			for _, name := range c.Names {
				x.byName[name] = append(x.byName[name], i)
			}
		case len(labels) > 0:
			rarest := slices.MinFunc(labels, func(a, b label) int { return wanted[a] - wanted[b] })
			x.byLabel[rarest] = append(x.byLabel[rarest], i)
			x.keys = append(x.keys, rarest.key)
		default:
			x.everyone = append(x.everyone, i)
		}
	}
	slices.Sort(x.keys)
	x.keys = slices.Compact(x.keys)
	return x
}

func (c Criteria) labels() (labels []label) {
	if c.Selector != nil {
		for _, key := range slices.Sorted(maps.Keys(c.Selector.MatchLabels)) {
			labels = append(labels, label{key, c.Selector.MatchLabels[key]})
		}
	}
	return labels
}

// Named returns the partitions that list the name.
func (x *Index) Named(name string) []int { return x.byName[name] }

// Append adds to lists those that hold every partition whose criteria a target may meet. They come in any order, and
// the caller still has to try each partition's selector.
func (x *Index) Append(lists [][]int, name string, labels selector.Labels) [][]int {
	lists = append(lists, x.byName[name], x.everyone)
	if len(x.keys) > len(labels) {
		for key, value := range labels {
			lists = append(lists, x.byLabel[label{key, value}])
		}
		return lists
	}
	for _, key := range x.keys {
		if value, ok := labels[key]; ok {
			lists = append(lists, x.byLabel[label{key, value}])
		}
	}
	return lists
}
