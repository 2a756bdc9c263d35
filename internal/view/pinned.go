package view

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Initial reports whether an Initial rule matches n.
func (n *Node) Initial() bool { return n.rules.Effect().Flags&rule.Initial != 0 }

// Pinned reports whether a write must leave a value of live's as it is: it is ignored, or initial and set.
func (n *Node) Pinned() bool {
	if n.is(ignored) {
		return true
	}
	if !n.Initial() || n.Absent() || n.Defaulted() {
		return false
	}
	return n.Kind() != value.Object || len(n.Value.Members(nil)) > 0 || n.isOptionalStruct()
}

// isOptionalStruct reports whether n is a pointer in a built-in kind, where {} is a choice: a selector that matches all.
// Elsewhere a Go type or a default stores {} for none.
func (n *Node) isOptionalStruct() bool {
	isBuiltInStruct := n.Type != nil && n.Type.Fields != nil && !n.Type.Closed && !n.Type.Preserves
	return isBuiltInStruct && n.Field != nil && !n.Field.Has(schema.OmitZero) && n.Field.Default.Kind() == value.Null
}

// MayHoldPinned reports whether a rule or a struct tag may pin a part of n.
func (n *Node) MayHoldPinned() bool {
	return n.rules.Ahead(rule.Ignore|rule.Initial) || n.goType.HasTags()
}

// IgnoringInitial returns n with its parts under an Initial rule ignored.
func (n Node) IgnoringInitial() Node {
	n.rules = n.rules.Ignoring(rule.Initial)
	return n
}

// Unpinned returns what n means to the server, which knows no rules.
func (v *View) Unpinned(n Node) Node {
	n.rules, n.traits = nil, n.traits&inherited
	v.interpret(&n, true)
	return n
}

// DefaultedByRule reports whether n's default is the caller's word, which the server does not fill in.
func (n *Node) DefaultedByRule() bool { return n.rules.Effect().Flags&rule.Default != 0 }
