// Package transition reads the CEL rules by which a CRD compares a value with the one before a write.
//
// It knows what such rules say about fields that may not change, come or go:
//
//	self == oldSelf
//	self.name == oldSelf.name && self.?zone == oldSelf.?zone
//	has(self.class) == has(oldSelf.class)
//	!has(oldSelf.class) || self.class == oldSelf.class
//
// Any other part of a rule, such as self.size >= oldSelf.size, may be true or false, and so refuses nothing.
package transition

import "slices"

// Rule is one condition that a write must meet. The server runs it only if neither self nor oldSelf is absent or null.
type Rule struct {
	condition condition
	paths     [][]string // the fields that it reads
}

// Edit is one change to a value. Its paths start at that value, and pass over the items of lists.
type Edit struct {
	Path           []string
	OldHas, NewHas func(path []string) bool // false for null too
}

// Refuses reports whether an edit is sure to break the rule.
func (r Rule) Refuses(e Edit) bool {
	if !slices.ContainsFunc(r.paths, e.touches) {
		return false
	}
	result := r.condition(e)
	return result == no || result == broken
}

func (e Edit) touches(path []string) bool {
	n := min(len(path), len(e.Path))
	return slices.Equal(path[:n], e.Path[:n])
}

// truth is the result of a condition. Of the two sides of ||, the greater wins.
type truth uint8

const (
	no     truth = iota
	broken       // an error, such as "no such key", for which the server refuses the write
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

type condition func(Edit) truth

func constant(t truth) condition { return func(Edit) truth { return t } }

func not(c condition) condition {
	return func(e Edit) truth { return [...]truth{no: yes, broken: broken, unknown: unknown, yes: no}[c(e)] }
}

func anyOf(conditions []condition) condition {
	return func(e Edit) (result truth) {
		for _, c := range conditions {
			result = max(result, c(e))
		}
		return result
	}
}

func choose(test, then, otherwise condition) condition {
	return func(e Edit) truth {
		return [...]condition{no: otherwise, broken: constant(broken), unknown: constant(unknown), yes: then}[test(e)](e)
	}
}

// field is a selection such as oldSelf.a.?b.
type field struct {
	old      bool
	path     []string
	required int // how many names come before the first .?, and are an error if they are missing
}

func (f field) has(e Edit, names int) bool {
	if f.old {
		return e.OldHas(f.path[:names])
	}
	return e.NewHas(f.path[:names])
}

// exists is has(f).
func exists(f field) condition {
	return func(e Edit) truth {
		if !f.has(e, min(f.required, len(f.path)-1)) {
			return broken
		}
		return truthOf(f.has(e, len(f.path)))
	}
}

// unchanged is a == b, for one field of self and of oldSelf.
func unchanged(a, b field) condition {
	return func(e Edit) truth {
		switch inA, inB := a.has(e, len(a.path)), b.has(e, len(b.path)); {
		case !a.has(e, a.required) || !b.has(e, b.required):
			return broken
		case inA && inB:
			return truthOf(!e.touches(a.path))
		default:
			return truthOf(inA == inB)
		}
	}
}
