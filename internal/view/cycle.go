package view

import (
	"errors"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// cycleDepth is where a value that is read by its fields is searched for a cycle.
// Following one to [value.MaxDepth] would read all that lies beside it hundreds of times.
const cycleDepth = 16

var errCycle = errors.New("a cycle: Ignore the field that leads back")

// checkForCycle fails if n contains itself. It also notes a cycle that the rules may cut, as Ignore("**.parent") does.
func (v *View) checkForCycle(n *Node) {
	switch {
	case v.err != nil:
	case n.depth == 0 && (n.rules.Ahead(rule.Ignore) || v.options.IgnoreUnexported):
		v.cyclic = v.cyclic || !n.Written.Sound()
	case n.depth == cycleDepth && !v.sound(n.Written) && v.containsItself(*n):
		v.failAt(n, errCycle)
	}
}

// containsItself reports whether a walk from n meets one value twice on its way down, under the same rules.
func (v *View) containsItself(n Node) (found bool) {
	type stop struct {
		address value.Address
		rules   *rule.State
	}
	var way []stop
	v.Walk(n, "", func(part Node, _ path.Place) bool {
		address, ok := part.Value.Address()
		way = way[:min(len(way), int(part.depth-n.depth))]
		found = found || ok && slices.ContainsFunc(way, func(s stop) bool { return s.address == address && s.rules.Equal(part.rules) })
		way = append(way, stop{address, part.rules})
		return !found && !part.Written.Type().IsSound()
	})
	return found
}

// same is [value.Same], unless there may be a cycle. Same knows no rules, so from each child it would read the whole parent.
func (v *View) same(a, b value.Value) bool { return !v.cyclic && value.Same(a, b) }

// sound is the same for [value.Value.Sound].
func (v *View) sound(x value.Value) bool { return !v.cyclic && x.Sound() }
