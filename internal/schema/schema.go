// Package schema describes what is known about the fields of an API object, and
// reads such a description from a CustomResourceDefinition.
//
// A schema is never modified once it is in use. A nil *Type means that nothing is known.
package schema

import (
	"slices"

	"github.com/steady/steady/internal/path"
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
	Unique    string                      // another field that no two items may share
	Nameless  bool                        // any number of items may lack that field

	// Objects.
	Fields   map[string]*Field
	Closed   bool // the server prunes members that are not described
	Union    Union
	Needs    []string // the members without any one of which the object is invalid
	Resource *Resource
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
type Flags uint16

// The flags.
const (
	OmitZero      Flags = 1 << iota // not a pointer in Go: 0, "", false and {} mean absent
	NullIsZero                      // an item or map value: null means the zero value, not absent
	KeepNull                        // null is a value
	KeepEmptyList                   // [] is a value
	Atomic                          // owned and replaced whole
	Bookkeeping                     // the server's own record: never compared
	ReadOnly                        // compared, but an ordinary write leaves it alone
	Allocated                       // the server fills it in, and keeps it when a write leaves it out
	ServerSet                       // something other than the writer may fill it in
	Untracked                       // managedFields leave it out, and only the object's creator can set it
	Divisible                       // another manager can keep a part of its default, or of one within it, and so prevent the rest
	Telling                         // whether it is written decides another member's default, even if it has its own
	Secret
	Immutable // cannot change while it is set
)

// Field describes a place in an object or list.
type Field struct {
	Type  *Type
	Flags Flags
	Alias string // another name by which rules reach it

	// Default is what absence means. DefaultIf computes that from the other members.
	Default   value.Value
	DefaultIf func(siblings value.Members) value.Value
	// ValidIf is false when the other members forbid this one.
	ValidIf func(siblings value.Members) bool
	// ServerSetIf knows, by its look, a list item that something other than the writer has added.
	ServerSetIf func(value.Value) bool
}

// SetByServer reports whether something other than the writer may have put v in f.
func (f *Field) SetByServer(v value.Value) bool {
	return f.Has(ServerSet) || f != nil && f.ServerSetIf != nil && f.ServerSetIf(v)
}

// Declines reports whether v is None in an Allocated field, which the server keeps but never chooses.
func (f *Field) Declines(v value.Value) bool { return f.Has(Allocated) && v.Text() == "None" }

// Has reports whether f has any of flags.
func (f *Field) Has(flags Flags) bool { return f != nil && f.Flags&flags != 0 }

// Resource describes a top-level object.
type Resource struct {
	APIVersion, Kind string // empty if they are not known
	Cluster          bool   // has no namespace
	Custom           bool
	WritesStatus     bool // there is no status subresource
	Locks            []Lock
	// Convert is what the server makes of a written object's members before it stores them.
	Convert func(value.Members) value.Members
	// Complete gives desired what the server added to it on creation, and would
	// now refuse it without. It reports whether there is any such thing.
	Complete func(desired, live value.Value) (value.Value, bool)
	// Reinstate does the same for the result of a write, where such a thing has gone with the caller's own fields.
	Reinstate func(from, to value.Value) (value.Value, bool)
	// Retain gives the result of a write back what the server had derived in the object, and would derive again.
	Retain func(from, to value.Value) value.Value
	// Evict removes from the result of a write what desired does not have, and what would make it invalid.
	Evict func(desired, to value.Value) (value.Value, []path.Place)
	// Objection says why the server refuses a write that no new object should replace, or returns "".
	Objection func(from, to value.Value) string
	// Lapsed names the Allocated fields that the server does not keep in a write from one object to another.
	Lapsed func(from, to value.Value) []string
	// Contested names the Allocated fields that the server may choose anew when the writer
	// stops stating them, such as a node port that the result has elsewhere too. Retain gives back the others.
	Contested func(to value.Value) []string
}

// Lock says when the server refuses a change at or below a path.
type Lock struct {
	Path []string // member names; list items are passed over
	When func(Edit) bool
}

// Edit is one change to an object.
type Edit struct {
	Old, New value.Value // the whole object
	From, To value.Value // the part that changes

	// Verdicts, unless nil, is shared by the edits from Old to New, for [Once].
	Verdicts map[*func(Edit) bool]bool
}

// Once wraps a condition that reads a whole list of Old or New, and neither From
// nor To. Asking it again for each item that changes would be quadratic.
func Once(when func(Edit) bool) func(Edit) bool {
	return func(e Edit) bool {
		verdict, known := e.Verdicts[&when]
		if !known {
			verdict = when(e)
		}
		if e.Verdicts != nil {
			e.Verdicts[&when] = verdict
		}
		return verdict
	}
}

// Refuses reports whether the server refuses an edit at path. The longest lock that covers path decides.
func (r *Resource) Refuses(path []string, e Edit) bool {
	if slices.Equal(path, []string{"metadata", "name"}) || slices.Equal(path, []string{"metadata", "namespace"}) {
		return !e.From.IsZero() && !e.To.IsZero()
	}
	var best *Lock
	for i := range r.Locks {
		lock := &r.Locks[i]
		if covers(lock.Path, path) && (best == nil || len(lock.Path) > len(best.Path)) {
			best = lock
		}
	}
	return best != nil && best.When(e)
}

func covers(prefix, path []string) bool {
	return len(prefix) <= len(path) && slices.Equal(prefix, path[:len(prefix)])
}
