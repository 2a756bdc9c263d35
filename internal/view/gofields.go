package view

import (
	"github.com/steady/steady/internal/value"
)

// Reading returns what v sees of Go values.
func (v *View) Reading() value.Reading { return v.options.Reading }

// RootOf returns the node for a whole Go value.
func (v *View) RootOf(x any) Node { return v.Root(v.Reading().Of(x).Unlabeled()) }

// RootsOf returns the nodes for two whole Go values that are to be compared. They keep their
// labels if their types differ, unless they are Kubernetes objects, which have several Go forms.
func (v *View) RootsOf(a, b any) (x, y Node) {
	first, second := v.Reading().Of(a), v.Reading().Of(b)
	x, y = v.Root(first.Unlabeled()), v.Root(second.Unlabeled())
	if (x.Type == nil || y.Type == nil) && value.TypesDiffer(first, second) {
		return v.Root(first), v.Root(second)
	}
	return x, y
}

// Label returns the Go type that an interface holds n as, if that counts.
func (n *Node) Label() string {
	if !n.is(labeled) {
		return ""
	}
	return n.Written.Label()
}

// Unlabeled returns n as if its Go type did not count.
func (n Node) Unlabeled() Node {
	n.traits &^= labeled
	return n
}

// governMember notes what a reading by fields adds to a member of o.
func (v *View) governMember(n *Node, o *Object, x value.Value) {
	if v.withholds(&o.Node, x) {
		n.traits |= secret
	}
	if v.options.IgnoreUnexported && n.goSlot != nil && n.goSlot.Unexported {
		n.traits |= ignored
	}
	t := o.Value.Type() // a marshaler's, for what a file has in the place of raw JSON
	isMap := (t.IsMap() || t.IsMarshaler()) && !o.goType.IsStruct()
	if isMap && o.Type == nil && v.Reading() == value.GoFields {
		n.traits |= mapEntry
	}
}

// interpretFields does what a reading by fields adds to [View.interpret]. A map's key
// and an interface's type are data, so they count even where the value is nil or empty.
func (v *View) interpretFields(n *Node, present bool) {
	if n.Field == nil && n.Written.Label() != "" {
		n.traits |= labeled
	}
	if present && n.is(labeled|mapEntry) && !n.is(underExact|verbatim) {
		n.traits |= nullCounts | emptyCounts
		n.Value = n.Value.EmptyIfNil()
	}
	v.checkForCycle(n)
}

// ruledDefault returns the value of the Default rule at o's child n.
func (v *View) ruledDefault(o *Object, n *Node) value.Value {
	effect := n.rules.Effect()
	if v.Reading() == value.JSON || effect.GoDefault == nil || n.is(verbatim) {
		return effect.Default
	}
	fallback := v.Reading().Of(effect.GoDefault)
	if o.holdsTyped(n.goSlot) {
		return fallback.Unlabeled()
	}
	return fallback
}

// encodeLabeled writes a value that an interface holds. No name in the input is encoded with this escape.
func (v *View) encodeLabeled(n Node) {
	v.buf = append(appendString(append(v.buf, `{"\u0024type":`...), n.Label()), `,"value":`...)
	n.traits &^= labeled
	v.encode(&n)
	v.buf = append(v.buf, '}')
}
