package selector

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Selector is an immutable label selector. The zero value matches nothing.
type Selector struct {
	terms []term // all must hold
	set   bool   // false only in the zero value
}

// Everything returns the selector without requirements, which matches all labels.
func Everything() Selector { return Selector{set: true} }

// Matches reports whether l meets every requirement, as Kubernetes would judge it.
func (s Selector) Matches(l Labels) bool {
	for i := range s.terms {
		t := &s.terms[i]
		if value, present := l[t.key]; !t.matches(value, present) {
			return false
		}
	}
	return s.set
}

// String returns text that [Parse] and Kubernetes read as an equal selector, with requirements and values sorted.
// [Everything] is the empty string. The zero value, for which the syntax has no word, is "nothing,!nothing".
//
// Equal selectors may print differently: compare them with [Selector.Equal].
func (s Selector) String() string {
	if !s.set {
		return "nothing,!nothing"
	}
	terms := slices.Clone(s.terms)
	slices.SortFunc(terms, func(a, b term) int {
		return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.op, b.op), slices.Compare(a.values, b.values))
	})
	texts := make([]string, len(terms))
	for i := range terms {
		texts[i] = terms[i].String()
	}
	return strings.Join(slices.Compact(texts), ",")
}

type operator uint8

const (
	opExists operator = iota
	opAbsent
	opIn
	opNotIn
	opGreater
	opLess
)

// A term is one valid requirement.
type term struct {
	key    string
	op     operator
	values []string // sorted and distinct; a single integer for opGreater and opLess
}

func (t *term) matches(value string, present bool) bool {
	switch t.op {
	case opExists:
		return present
	case opAbsent:
		return !present
	case opIn:
		return present && has(t.values, value)
	case opNotIn:
		return !present || !has(t.values, value)
	case opGreater:
		n, ok := integer(value)
		return ok && n > t.bound()
	default:
		n, ok := integer(value)
		return ok && n < t.bound()
	}
}

func (t *term) bound() int64 {
	n, _ := integer(t.values[0])
	return n
}

func (t *term) String() string {
	values := strings.Join(t.values, ",")
	switch {
	case t.op == opExists:
		return t.key
	case t.op == opAbsent:
		return "!" + t.key
	case t.op == opGreater:
		return t.key + ">" + values
	case t.op == opLess:
		return t.key + "<" + values
	case t.op == opIn && len(t.values) == 1:
		return t.key + "=" + values
	case t.op == opIn:
		return t.key + " in (" + values + ")"
	case len(t.values) == 1:
		return t.key + "!=" + values
	default:
		return t.key + " notin (" + values + ")"
	}
}

func integer(s string) (int64, bool) {
	n, err := strconv.ParseInt(s, 10, 64)
	return n, err == nil
}

// sortedSet sorts values in place and drops repeats.
func sortedSet(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}

func has(sorted []string, value string) bool {
	if len(sorted) <= 8 { // testing for equality is much cheaper than ordering
		return slices.Contains(sorted, value)
	}
	_, found := slices.BinarySearch(sorted, value)
	return found
}
