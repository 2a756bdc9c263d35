package compare

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/transition"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// guard is a value on whose changes a CRD has rules.
type guard struct {
	rules    []transition.Rule
	from, to view.Node
	depth    int // how many names lead to it from the resource
}

func transitionsAt(n *view.Node) []transition.Rule {
	switch {
	case n.Type != nil && n.Type.Resource != nil:
		return n.Type.Resource.Transitions
	case n.Field != nil:
		return n.Field.Transitions
	}
	return nil
}

// isStored reports whether the server holds a value other than null. That may be one that means nothing, such as [].
func isStored(n *view.Node) bool {
	return n.Written.Kind() != value.Null || n.Defaulted() && n.Field != nil && n.Field.Default.Kind() != value.Null ||
		n.Field.Has(schema.NullIsZero) && !n.Absent()
}

// refuses reports whether a rule forbids the change from a to b, to which names lead from the resource.
func (g guard) refuses(v *view.View, names []string, a, b *view.Node) bool {
	// Two lists differ as a whole only in their order, and to CEL a set or a keyed list has none.
	if a.Kind() == value.List && b.Kind() == value.List && a.Described() && !a.Field.Has(schema.Atomic) {
		return false
	}
	has := func(root view.Node) func(path []string) bool {
		return func(path []string) bool {
			n := root
			for _, name := range path {
				if n.Kind() != value.Object {
					return false
				}
				n = v.Member(n, name)
			}
			return isStored(&n)
		}
	}
	edit := transition.Edit{Path: names[g.depth:], OldHas: has(g.from), NewHas: has(g.to)}
	return slices.ContainsFunc(g.rules, func(r transition.Rule) bool { return r.Refuses(edit) })
}
