package view

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// Projected reports whether n is what a By rule has returned.
func (n *Node) Projected() bool { return n.is(projected) }

// LeftOut reports whether a By rule has returned nil for n.
func (n *Node) LeftOut() bool { return n.is(leftOut) }

// project replaces what is written at n with what the By rules make of it, and reports whether anything is left.
// Of the rules that fit, the latest goes first. The earlier ones then apply to its result.
func (v *View) project(n *Node) bool {
	for _, p := range slices.Backward(v.options.Projections) {
		x, fits := n.Written.As(p.Type)
		if !fits {
			continue
		}
		original := n.Written
		if original.Type().HoldsSecret() {
			n.traits |= secret // the result has no tags
		}
		result, err := apply(p, x)
		if err != nil {
			v.failAt(n, err)
			return false
		}
		if result == nil {
			n.Written, n.traits = value.Value{}, n.traits|leftOut|projected
			return false
		}
		n.Written, n.goType, n.traits = v.Reading().Of(result), nil, n.traits|projected|v.rootTraits
		if original.Type().Redacts() && !v.showsNothing && !original.Disclose().Shows(n.Written) {
			n.traits |= secret
		}
		if p.Type.Kind() != reflect.Interface && original.HasLabel() {
			n.Written = n.Written.WithLabel(original.Label())
		} else if n.Written.Type() == original.Type() && !original.HasLabel() {
			n.Written = n.Written.Unlabeled()
		}
		if kind := original.Kind(); kind != value.Object && kind != value.List {
			n.traits |= final // or splitting a string into strings would never end
		}
	}
	return true
}

func apply(p rule.Projection, x any) (result any, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("the function of By[%v] panicked: %w", p.Type, r)
		default: // its words may quote a secret
			err = fmt.Errorf("the function of By[%v] called panic with a %T", p.Type, r)
		}
	}()
	return p.Apply(x), nil
}

// addProjectedZeros gives the By rules the fields of a struct that are nil pointers, or that omitempty leaves out.
func (v *View) addProjectedZeros(o *Object) {
	t := o.Value.Type()
	if !t.IsStruct() || o.is(final) {
		return
	}
	members := v.members[o.mark:]
	for i := range t.Fields() {
		f := &t.Fields()[i]
		at, found := members.Find(f.Name)
		isProjected := func(p rule.Projection) bool { return p.Type == f.Type.Go() && p.Type.Kind() != reflect.Interface }
		switch {
		case found && members[at].Value.Type() != nil, !slices.ContainsFunc(v.options.Projections, isProjected):
		case found:
			members[at].Value = f.Zero()
		default:
			members = slices.Insert(members, at, value.Member{Name: f.Name, Value: f.Zero(), Field: f})
		}
	}
	v.members = append(v.members[:o.mark], members...)
}
