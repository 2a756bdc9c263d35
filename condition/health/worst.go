package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/internal/printable"
)

var severity = map[State]int{Ready: 0, Suspended: 1, Unknown: 2, Progressing: 3, Terminating: 4, Failed: 5}

// worse prefers a if both are in one state.
func worse(a, b Verdict) Verdict {
	if severity[b.State] > severity[a.State] {
		return b
	}
	return a
}

// maxNamed is how many objects a message names.
const maxNamed = 3

// Worst sums up verdicts by those in the worst state: Failed, Terminating, Progressing, Unknown, Suspended and then
// Ready. Worst of nothing is Ready, and the order of the verdicts does not matter.
//
// If one verdict is in that state, it is the result. If several are, Object is empty, and Message groups those with
// equal messages, names three objects and counts the rest:
//
//	Pod shop/a, Pod shop/b and 5 more: container "web" keeps crashing; Pod shop/z: The node was low on memory.
//
// Reason is then the one that they share, or else the state.
func Worst(verdicts ...Verdict) Verdict {
	worst := inWorstState(verdicts)
	switch {
	case len(worst) == 1:
		return worst[0]
	case len(worst) == 0 || worst[0].State == Ready:
		return ready
	}
	sum := Verdict{State: worst[0].State, Reason: worst[0].Reason, Message: describe(groupByText(worst))}
	if slices.ContainsFunc(worst, func(v Verdict) bool { return v.Reason != sum.Reason }) {
		sum.Reason = string(sum.State)
	}
	return sum
}

// inWorstState returns the distinct verdicts in the worst state, sorted.
func inWorstState(verdicts []Verdict) (worst []Verdict) {
	state := Ready
	for _, v := range verdicts {
		if v.State = v.state(); severity[v.State] > severity[state] {
			state, worst = v.State, worst[:0]
		}
		if v.State == state {
			worst = append(worst, v)
		}
	}
	slices.SortFunc(worst, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(worst)
}

// A group is the objects of which the same is said.
type group struct {
	text    string
	objects []string
}

func groupByText(verdicts []Verdict) (groups []group) {
	index := map[string]int{}
	for _, v := range verdicts {
		i, seen := index[v.text()]
		if !seen {
			i, groups = len(groups), append(groups, group{text: v.text()})
			index[v.text()] = i
		}
		if v.Object != "" {
			groups[i].objects = append(groups[i].objects, v.Object)
		}
	}
	return groups
}

// describe gives each of the first groups one name before it gives any a second, so that many pods with one fault do
// not hide another fault.
func describe(groups []group) string {
	shown := groups[:min(len(groups), maxNamed)]
	spare := maxNamed - len(shown)
	parts := make([]string, len(shown))
	for i, g := range shown {
		named := min(len(g.objects), 1+spare)
		spare -= max(0, named-1)
		parts[i] = about(printable.List(len(g.objects), named, func(j int) string { return g.objects[j] }), g.text)
	}
	text, hidden := strings.Join(parts, "; "), 0
	for _, g := range groups[len(shown):] {
		hidden += max(1, len(g.objects))
	}
	if hidden > 0 {
		text += ";" + printable.AndMore(hidden)
	}
	return text
}
