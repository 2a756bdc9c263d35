// Package schema describes what is known about the fields of an API object.
//
// A schema is never modified once it is in use. A nil *Type means that nothing is known.
package schema

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/transition"
	"github.com/steady/steady/internal/value"
)

// Kind says how a value is read.
type Kind uint8

// The kinds of type.
const (
	Unknown Kind = iota
	Bool
	Number
	String
	IntOrString
	Bytes
	Quantity
	Millis // a quantity that the server rounds up to 1m
	Duration
	Time
	JSON // arbitrary JSON, in which null and [] are values
	List
	Object
	WordyDuration // a CRD's duration, which may also be "1d" or "2 weeks"
)

// Order says whether the order of a list means anything.
type Order uint8

// The orders. A list of unstated order is ordered, unless the caller says AnyOrder.
const (
	Unstated Order = iota
	Ordered
	Unordered
)

// Type describes a value.
type Type struct {
	Kind Kind
	Elem *Field // a list's items, or an object's members that Fields does not name

	// Lists.
	Keys      []string // the fields that identify an item
	Order     Order
	OrderedIf func(list value.Value) bool // makes an exception to Unordered
	// Follows narrows that exception. For each item it returns the earlier ones that must stay ahead of it.
	Follows  func(items []value.Value) [][]int
	Unique   string // another field that no two items may share
	Nameless bool   // any number of items may lack that field

	// Objects.
	Fields    map[string]*Field
	Closed    bool // the server prunes members that are not described; in a value of no stated Kind, at any depth
	Preserves bool // it stores them as they are written, null and [] too
	Union     Union
	Needs     []string // the members without any one of which the object is invalid
	Resource  *Resource
	// Rewrite makes members canonical where that takes more than a default.
	// It may modify the slice, but not the values.
	Rewrite func(value.Members) value.Members
}

// Union is a group of members of which at most one may be set.
type Union struct {
	Members  []string
	Required bool // with none of them, the object is invalid
}

// Field returns the description of the member called name, or nil.
func (t *Type) Field(name string) *Field {
	if t == nil {
		return nil
	}
	if f := t.Fields[name]; f != nil {
		return f
	}
	return t.Elem
}

// Flags are facts about a field.
type Flags uint32

// The flags.
const (
	OmitZero         Flags = 1 << iota // not a pointer in Go: 0, "", false and {} mean absent
	NullIsZero                         // an item or map value: null means the zero value, not absent
	KeepNull                           // null is a value
	Nullable                           // a CRD allows null, so the server does not prune it
	KeepEmptyList                      // [] is a value
	Atomic                             // owned and replaced whole
	Bookkeeping                        // the server's own record: never compared
	ReadOnly                           // compared, but an ordinary write leaves it alone
	Allocated                          // the server fills it in, and keeps it when a write leaves it out
	ServerSet                          // something other than the writer may fill it in
	Untracked                          // managedFields leave it out, and only the object's creator can set it
	FromRequest                        // in an object's own metadata: the URL supplies it, as it does the name
	Inherited                          // copied from elsewhere if absent, as a Job's labels are from its template
	DefaultedAsWhole                   // a default of {a: 1, b: 2}, here or below, gives no b once another manager keeps a
	PresenceMatters                    // a StatefulSet gets rollingUpdate only if updateStrategy.type is omitted
	Secret
	Shared // other managers usually add to it, so a prediction goes to its members without comparing it whole
)

// Field describes a place in an object or list.
type Field struct {
	Type  *Type
	Flags Flags
	Alias string // another name by which rules reach it

	// Default is what absence means. DefaultIf computes that from the other members.
	Default   value.Value
	DefaultIf func(siblings value.Members) value.Value
	// Zero, unless null, is what NullIsZero makes of a null: the default of a CRD's items.
	Zero value.Value
	// Transitions are a CRD's rules on how the value may change.
	Transitions []transition.Rule
	// ValidIf is false when the other members forbid this one.
	ValidIf func(siblings value.Members) bool
	// ServerSetIf knows, by its look, a list item that something other than the writer has added.
	ServerSetIf func(value.Value) bool
	// NeverAllocated is a value of an Allocated field that only a writer sets, such as clusterIP: None.
	NeverAllocated string
}

// SetByServer reports whether something other than the writer may have put v in f.
func (f *Field) SetByServer(v value.Value) bool {
	return f.Has(ServerSet) || f != nil && f.ServerSetIf != nil && f.ServerSetIf(v)
}

// IsNeverAllocated reports whether v is f's [Field.NeverAllocated].
func (f *Field) IsNeverAllocated(v value.Value) bool {
	return f != nil && f.NeverAllocated != "" && v.Text() == f.NeverAllocated
}

// Has reports whether f has any of flags.
func (f *Field) Has(flags Flags) bool { return f != nil && f.Flags&flags != 0 }

// Declared returns x without the members that t does not declare, and calls found, unless nil, with the place of each.
// X must have no cycle.
func (t *Type) Declared(x value.Value, at path.Place, found func(path.Place)) value.Value {
	switch x = x.Resolve(); {
	case t == nil:
		return x
	case t.Kind == List && x.Kind() == value.List:
		items := x.Items()
		for i := range items {
			items[i] = t.Elem.Type.Declared(items[i], at.Index(i), found)
		}
		return x.WithItems(items)
	case t.Kind != Object || x.Kind() != value.Object:
		return x
	}
	var kept value.Members
	for _, m := range x.Members(nil) {
		if f := t.Field(m.Name); f != nil {
			m.Value = f.Type.Declared(m.Value, at.Member(m.Name), found)
			kept = append(kept, m)
		} else if found != nil {
			found(at.Member(m.Name))
		}
	}
	return x.WithMembers(kept)
}
