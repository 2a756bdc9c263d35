package view

import (
	"slices"
	"strconv"

	"github.com/steady/steady/internal/value"
)

// Reading returns what [View.RootOf] sees of Go values.
func (v *View) Reading() value.Reading {
	if v.fields {
		return value.GoFields
	}
	return value.JSON
}

// KeepMapKeys makes the keys of typed maps count whatever their values, even where v reads JSON.
func (v *View) KeepMapKeys() { v.rootTraits |= keysCount }

// Imported is a whole value from a file, which has been given the form of the value that it is compared with.
type Imported struct{ value.Value }

// RootOf returns the node for a whole Go value.
func (v *View) RootOf(x any) Node {
	if file, ok := x.(Imported); ok {
		return v.rootOf(file.Unlabeled(), final|imported)
	}
	return v.rootOf(v.Reading().Of(x).Unlabeled(), 0)
}

func (v *View) rootOf(x value.Value, more traits) Node {
	v.readsFields = v.fields
	return v.root(x, Node{traits: v.rootTraits | more})
}

// RootsOf returns the nodes for two whole Go values that are to be compared. They keep their labels if their types differ.
func (v *View) RootsOf(a, b any) (x, y Node) {
	if _, ok := a.(Imported); ok {
		return v.RootOf(a), v.RootOf(b)
	}
	first, second := v.Reading().Of(a), v.Reading().Of(b)
	if isNil := func(x value.Value) bool { return x.Type() == nil || x.Type().IsBytes() && x.IsGoZero() }; isNil(first) && isNil(second) {
		second = first // elsewhere a nil []byte reads as an empty one, which is text
	}
	x, y = v.rootOf(first.Unlabeled(), 0), v.rootOf(second.Unlabeled(), 0)
	switch {
	case first.Type() == second.Type():
		return x, y
	case value.TypesDiffer(first, second) && (x.Type == nil || x.Type != y.Type || x.Type.Resource != nil):
		x, y = v.rootOf(first, 0), v.rootOf(second, 0)
	}
	return v.Face(x, y)
}

// Label returns the Go type that an interface holds n as, if that counts.
func (n *Node) Label() value.Label {
	if !n.is(labeled) {
		return value.Label{}
	}
	return n.Written.Label()
}

// Unlabeled returns n as if its Go type did not count.
func (n Node) Unlabeled() Node {
	n.traits &^= labeled
	return n
}

// OnlyKey reports whether n is null or an empty list, which counts only because a map has a key for it.
func (n *Node) OnlyKey() bool {
	return n.is(mapEntry) && !n.is(underExact|exact|labeled) && (n.Kind() == value.Null || n.Kind() == value.List && n.Value.Len() == 0)
}

// governMember notes what a reading by fields adds to a member of o.
func (v *View) governMember(n *Node, o *Object, x value.Value) {
	if o.is(byFields) && v.withholds(&o.Node, x) {
		n.traits |= secret
	}
	if v.options.IgnoreUnexported && n.goSlot != nil && n.goSlot.Unexported {
		n.traits |= ignored
	}
	if n.goSlot != nil {
		n.traits |= inStruct
	}
	if o.Type != nil || n.goSlot != nil {
		return
	}
	t := o.Value.Type() // a marshaler's, for what a file has in the place of raw JSON
	if t.IsMap() && !t.IsTree() || v.strict && (t.IsMap() || t.IsMarshaler()) {
		n.traits |= mapEntry
	}
}

// interpretFields does what a reading by fields adds to [View.interpret]. A map's key
// and an interface's type are data, so they count even where the value is nil or empty.
func (v *View) interpretFields(n *Node, present bool) {
	if n.Field == nil && n.Written.HasLabel() && !n.namesItsKind() {
		n.traits |= labeled
	}
	if n.Written.Type().IsError() && n.Kind() == value.Object {
		n.goType = n.Value.Type().Concrete() // for the tags of its fields
	}
	if present && n.is(labeled|mapEntry) && !n.is(underExact|verbatim) {
		n.traits |= nullCounts | emptyCounts
		if n.is(byFields) {
			n.Value = n.Value.EmptyIfNil()
		}
	}
}

// isObjectOfAPI reports whether n is what a server could store, and not just a struct with an apiVersion and a kind.
func (n *Node) isObjectOfAPI() bool {
	isResource := n.Type != nil && n.Type.Resource != nil
	return hasObjectMeta(n.goType) || n.Written.Type().IsUnstructured() || isResource && (n.Type.Resource.Kind != "" || n.Value.Get("metadata").Kind() == value.Object)
}

// namesItsKind reports whether n is a Kubernetes object whose kind is known, so that its Go type is only one of its forms.
func (n *Node) namesItsKind() bool {
	return n.isObjectOfAPI() && (n.Type != nil && n.Type.Resource != nil && n.Type.Resource.Kind != "" || n.Value.Get("kind").Text() != "")
}

// ruledDefault returns the value of the Default rule at o's child n.
func (v *View) ruledDefault(o *Object, n *Node) value.Value {
	effect := n.rules.Effect()
	if !n.is(byFields) || effect.GoDefault == nil {
		return effect.Default
	}
	fallback := value.GoFields.Of(effect.GoDefault)
	if o.holdsTyped(n.goSlot) {
		return fallback.Unlabeled()
	}
	return fallback
}

// encodeLabeled writes a value that an interface holds. No name in the input is encoded with this escape.
func (v *View) encodeLabeled(n Node) {
	label := n.Label()
	v.buf = appendString(append(v.buf, `{"\u0024type":`...), label.Name)
	v.buf = appendString(append(v.buf, `,"package":`...), label.Package)
	if number := v.namesakeNumber(label); number > 0 {
		v.buf = strconv.AppendInt(append(v.buf, `,"number":`...), int64(number), 10)
	}
	v.buf = append(v.buf, `,"value":`...)
	n.traits &^= labeled
	v.encode(&n)
	v.buf = append(v.buf, '}')
}

// namesakeNumber tells apart, within this operation, the types of one name that two functions of a package declare.
func (v *View) namesakeNumber(label value.Label) int {
	name := [2]string{label.Package, label.Name}
	if i := slices.Index(v.namesakes[name], label); i >= 0 {
		return i
	}
	if v.namesakes == nil {
		v.namesakes = map[[2]string][]value.Label{}
	}
	v.namesakes[name] = append(v.namesakes[name], label)
	return len(v.namesakes[name]) - 1
}
