package view

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// NullCounts reports whether an Exact rule makes a null in n's place differ from its absence.
func (n *Node) NullCounts() bool { return n.is(nullCounts) }

// EmptyCounts reports the same of [] and {}.
func (n *Node) EmptyCounts() bool { return n.is(emptyCounts) }

// applyExact decides which spellings of absence an Exact rule tells apart at n. For
// a write, those are the ones that live can show: wanting another would be drift for ever.
func (v *View) applyExact(n *Node) {
	if v.asServer && v.isStoredAsStruct(n) {
		n.traits |= builtIn
	} else if n.is(exact) {
		n.traits &^= builtIn // free-form JSON within a built-in kind, such as a ControllerRevision's data
	}
	if n.rules.Effect().Flags&rule.Exact != 0 {
		n.traits |= underExact
	}
	switch {
	case !n.is(underExact) || n.is(builtIn):
	case !v.asServer:
		n.traits |= nullCounts | emptyCounts
	default:
		// The server prunes a null that a CRD does not allow, and a Go field reads null as absent.
		if (n.Field == nil || n.Field.Has(schema.Nullable)) && n.goSlot == nil {
			n.traits |= nullCounts
		}
		if !n.goSlot.OmitsEmpty() {
			n.traits |= emptyCounts
		}
	}
}

// isStoredAsStruct reports whether the server decodes n into a Go type: a built-in kind, or the metadata of any.
func (v *View) isStoredAsStruct(n *Node) bool {
	switch {
	case n.Type == nil:
		return false
	case n.depth == 0:
		return n.Type.Resource != nil && !n.Type.Resource.Custom
	}
	return n.Field == v.table().Metadata(&schema.Resource{}) || n.Field == v.table().Metadata(&schema.Resource{Cluster: true})
}

// exactDefault returns fallback, a schema's default for n, unless it is {} or [] and that differs from absence.
// For a write it does not, since the server fills the default in.
func (v *View) exactDefault(n *Node, fallback value.Value) value.Value {
	if !n.is(emptyCounts) || v.asServer {
		return fallback
	}
	if kind := fallback.Kind(); kind == value.List && fallback.Len() == 0 || kind == value.Object && len(fallback.Members(nil)) == 0 {
		return value.Value{}
	}
	return fallback
}
