package view

import (
	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Node is a value together with all that governs it.
type Node struct {
	Value   value.Value // what it means: null if absent or ignored, or else its default
	Written value.Value // what stands in the input
	Field   *schema.Field
	Type    *schema.Type

	goType *value.Type  // whose tags apply, even to a decoded value in its place
	goSlot *value.Field // the struct field that it is
	rules  *rule.State
	depth  int32
	traits traits
}

type traits uint32 // all bits are in use

const (
	secret       traits = 1 << iota
	locked              // by an Immutable rule
	exact               // null, [] and absent all differ
	verbatim            // inside Text: numbers keep their spelling and lists their order
	inResource          // apiVersion and kind below here are only data
	described           // by a built-in kind or a CRD, so that the schema is the server's
	heldInStruct        // live is a Go struct, which shows no false, 0 or "" that omitempty hides
	underExact          // at or below the path of an Exact rule, or what a CRD preserves
	builtIn             // the server holds it in a Go struct; set only where an Exact rule may apply
	schemaless          // within a value that a CRD allows but does not describe, so that its objects have no members
	byFields            // read by its Go fields
	keysCount           // a map's key may count whatever its value: see [mapEntry]
	inStruct            // below a struct that is read by its fields, where pointers may lead deeper than JSON goes
	final               // no By rule applies
	imported            // from a file, and already in the form of what it is compared with

	preserving // see [schema.Type.Preserves]
	ignored
	pruned      // ignored, since the CRD does not declare it
	explicit    // a null that is a value
	defaulted   // Value is the default
	parsed      // the root of a Text's tree
	nullCounts  // by an Exact rule, null differs from absence here
	emptyCounts // and so do [] and {}
	labeled     // the Go type that an interface holds it as counts
	mapEntry    // its key counts, whatever its value
	redacted    // secret only because its own marshaler hides it, so what that writes may be shown
	projected   // Written is what a By rule has returned
	leftOut     // and that was nil
	omitted     // a zero under an OmitZero rule

	oneText // the lowest of three bits that count the Texts around a node
	texts   = 7 * oneText

	inherited = secret | locked | exact | verbatim | inResource | described | heldInStruct | underExact | builtIn | schemaless |
		byFields | keysCount | inStruct | final | imported | texts
)

func (n *Node) is(t traits) bool { return n.traits&t != 0 }

// Kind returns the JSON type of what n means.
func (n *Node) Kind() value.Kind { return n.Value.ResolvedKind() }

// Absent reports whether n means nothing at all.
func (n *Node) Absent() bool { return n.Kind() == value.Null && !n.is(explicit) }

// Defaulted reports whether n means its default because nothing else is written.
func (n *Node) Defaulted() bool { return n.is(defaulted) }

// Ignored reports whether n takes no part in any comparison.
func (n *Node) Ignored() bool { return n.is(ignored) }

// Pruned reports whether the server drops n because its CRD does not declare it.
func (n *Node) Pruned() bool { return n.is(pruned) }

// Secret reports whether n must not be shown.
func (n *Node) Secret() bool { return n.is(secret) }

// Locked reports whether an Immutable rule covers n.
func (n *Node) Locked() bool { return n.is(locked) }

// Described reports whether n's schema is the server's, not a guess from a Go type.
func (n *Node) Described() bool { return n.is(described) && n.Type != nil }

// InDescribed reports whether the resource that n is in has the server's schema, whether or not that describes n.
func (n *Node) InDescribed() bool { return n.is(described) }

// Depth returns the number of steps from the root.
func (n *Node) Depth() int { return int(n.depth) }

// Rules returns the state of the rules at n.
func (n *Node) Rules() *rule.State { return n.rules }

// GoType returns the Go type whose tags apply to n, or nil.
func (n *Node) GoType() *value.Type { return n.goType }

// Holding returns a node that is governed like n, and holds x as it is.
func (n Node) Holding(x value.Value) Node {
	n.Written, n.Value = x, x.Resolve()
	n.traits &^= explicit | defaulted
	return n
}

// GovernedLike returns n with the Go type and the schema of other where it has none, and with its secrets.
func (n Node) GovernedLike(other Node) Node {
	if n.Kind() == other.Kind() && other.goType.IsStruct() && !n.goType.IsStruct() {
		n.goType = other.goType
	}
	if n.Type == nil && other.Type != nil {
		n.Type, n.traits = other.Type, n.traits|other.traits&(inResource|described)
		n.fit()
	}
	return n.MaskedLike(other)
}

// WithoutRules returns n as the server sees it.
func (n Node) WithoutRules() Node {
	n.rules = nil
	return n
}

// Alike reports whether equal children of a and b would be governed in the same way.
func Alike(a, b *Node) bool {
	return a.Type == b.Type && a.goType == b.goType && a.rules.Equal(b.rules) &&
		(a.traits^b.traits)&(exact|underExact|verbatim|inResource|byFields|keysCount|final|texts) == 0 &&
		(a.Kind() != value.List || a.goSlot == b.goSlot && a.Field == b.Field)
}

// Root returns the node for a whole value, which is read as JSON.
func (v *View) Root(x value.Value) Node { return v.root(x, Node{}) }

// root returns the node for x, with the Go type and schema of model if it has them.
func (v *View) root(x value.Value, model Node) Node {
	const reading = heldInStruct | byFields | keysCount | final | imported | projected
	n := Node{Written: x, rules: v.start, goType: model.goType, Type: model.Type, traits: model.traits & reading}
	if x.IsNilMap() && n.rules.Effect().Flags&rule.Exact == 0 {
		// Callers compare two label maps, one of them nil, and expect no difference.
		n.Written = x.WithMembers(nil)
	}
	v.interpret(&n, true)
	return n
}

// interpret works out what n means, from what is written and what governs it.
func (v *View) interpret(n *Node, present bool) {
	if n.rules != nil {
		n.note(n.rules.Effect().Flags)
	}
	if n.is(ignored) {
		return
	}
	if v.options.Projections != nil && !n.is(projected|final|verbatim) && !v.project(n) {
		return
	}
	if n.goType == nil {
		n.goType = n.Written.Type().Concrete()
	}
	n.Value = n.Written.Resolve()
	kind := n.Kind()
	switch {
	case n.depth > value.MaxDepth && (v.graph == nil || !n.is(byFields) || !n.is(inStruct)):
		v.failAt(n, value.ErrTooDeep)
	case n.depth > maxGraphDepth:
		v.failAt(n, errGraphTooDeep)
	case kind == value.Invalid:
		v.failAt(n, n.Value.Err())
	case kind == value.Object:
		if err := n.Value.Type().Check(v.options.IgnoreUnexported || v.readsFields); err != nil {
			v.failAt(n, err)
		}
	}
	if n.Type == nil && !n.is(verbatim) && (kind == value.Object || kube.IsGoType(n.goType)) {
		v.recognize(n)
	}
	if n.is(keysCount) && n.isObjectOfAPI() && !v.objectFields {
		v.readAsJSON(n, present)
		return
	}
	if n.rules != nil || n.is(underExact) {
		v.applyExact(n)
	}
	if n.is(keysCount) {
		v.interpretFields(n, present)
	}
	n.fold(present)
	n.fit()
	if !v.showsNothing && (n.rules != nil || n.Written.Type().MayMask()) && !n.is(secret) {
		v.mask(n)
	}
}

func (n *Node) note(flags rule.Flags) {
	if flags&rule.Ignore != 0 {
		n.traits |= ignored
	}
	if flags&rule.Secret != 0 {
		n.traits |= secret
	}
	if flags&rule.Immutable != 0 {
		n.traits |= locked
	}
}

// fold replaces the spellings of absence with null, and a null item or map value with its zero.
func (n *Node) fold(present bool) {
	switch n.Kind() {
	case value.Null:
		switch {
		case !present:
		case n.is(exact|nullCounts) || n.Field.Has(schema.KeepNull):
			n.traits |= explicit
		case n.Field.Has(schema.NullIsZero):
			n.Value = zeroOf(n.Field)
		}
	case value.List:
		if n.Value.Len() == 0 && !n.keepsEmptyList() {
			n.Value = value.Value{}
		}
	case value.Object:
	default:
		if n.Field.Has(schema.OmitZero) && isZeroOf(n.Type, n.Value) {
			n.Value = value.Value{}
		}
	}
}

func (n *Node) keepsEmptyList() bool {
	return n.is(exact|emptyCounts) || n.Field.Has(schema.KeepEmptyList)
}

// fit drops a schema that expects another JSON type, and takes on what the schema passes down.
func (n *Node) fit() {
	if n.Type == nil {
		return
	}
	if n.Type.Preserves {
		n.traits |= preserving
	}
	switch kind := n.Kind(); {
	case n.Type.Kind == schema.Unknown:
		if n.Type.Closed {
			n.traits |= schemaless
		}
		n.Type = nil
	case n.Type.Kind == schema.JSON:
		n.Type, n.traits = nil, n.traits|exact|inResource
	case kind == value.List && n.Type.Kind != schema.List, kind == value.Object && n.Type.Kind != schema.Object:
		n.Type = nil
	case n.Type.Resource != nil:
		if n.traits |= inResource; n.Type.Resource.Kind != "" {
			n.traits |= described
		}
	}
}

func zeroOf(f *schema.Field) value.Value {
	if f.Zero.Kind() != value.Null {
		return f.Zero
	}
	switch f.Type.Kind {
	case schema.String, schema.Bytes:
		return value.Of("")
	case schema.Number, schema.IntOrString, schema.Quantity, schema.Millis:
		return value.Of(int64(0))
	case schema.Bool:
		return value.Of(false)
	case schema.List:
		return value.EmptyList()
	case schema.Object:
		return value.EmptyObject()
	default:
		return value.Value{}
	}
}

// isZeroOf reports whether a scalar is the zero value of its Go type. One of another type is a mistake that must show.
func isZeroOf(t *schema.Type, x value.Value) bool {
	switch kind := x.Kind(); t.Kind {
	case schema.String, schema.Bytes, schema.Time:
		return kind == value.String && x.IsZero()
	case schema.Number:
		return kind == value.Number && x.IsZero()
	case schema.Bool:
		return kind == value.Bool && x.IsZero()
	case schema.IntOrString:
		return kind != value.Bool && x.IsZero()
	case schema.Quantity:
		q, ok := quantity.Of(x, quantity.Nano)
		return ok && q.Digits == ""
	default:
		return false
	}
}
