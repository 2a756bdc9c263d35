// Package path parses and prints paths such as spec.containers[name=app].env.
// What it prints, it parses back to a path that matches the same place.
package path

import (
	"slices"
	"strconv"
	"strings"
)

// Kind says what a step selects.
type Kind uint8

// The kinds of step.
const (
	Member   Kind = iota // .name or ["name"]
	Index                // [0]
	AnyItem              // [*]
	Match                // [name=app,port=80]
	AnyDepth             // **
)

// Step is one element of a path.
type Step struct {
	Kind  Kind
	Name  Glob
	Index int
	Keys  []Key
}

// SelectsItem reports whether s leads to a list's item at index. meets tells whether the item meets a condition.
func (s *Step) SelectsItem(index int, meets func(Key) bool) bool {
	if s.Kind == Match {
		return !slices.ContainsFunc(s.Keys, func(k Key) bool { return !meets(k) })
	}
	return s.Kind == AnyItem || s.Kind == AnyDepth || s.Kind == Index && s.Index == index
}

// Key is one condition of a [Match] step.
type Key struct {
	Field string
	Value Glob
}

// Glob is text with wildcards, held as the literal parts between them.
type Glob []string

// Matches reports whether s fits the glob.
func (g Glob) Matches(s string) bool {
	if len(g) == 1 {
		return g[0] == s
	}
	s, ok := strings.CutPrefix(s, g[0])
	for i := 1; ok && i < len(g)-1; i++ {
		_, s, ok = strings.Cut(s, g[i])
	}
	return ok && strings.HasSuffix(s, g[len(g)-1])
}

// Place is the printed path of one value. The zero Place is the root.
type Place string

func (p Place) String() string {
	if p == "" {
		return "."
	}
	return string(p)
}

// Encloses reports whether q lies below p, which must not be the root.
func (p Place) Encloses(q Place) bool {
	rest, ok := strings.CutPrefix(string(q), string(p))
	return ok && rest != "" && (rest[0] == '.' || rest[0] == '[')
}

// Within reports whether p is outer or lies below it.
func (p Place) Within(outer Place) bool { return outer == "" || p == outer || outer.Encloses(p) }

// Member returns the place of a member of p.
func (p Place) Member(name string) Place {
	switch {
	case !isPlain(name, "_-"):
		return p + "[" + Place(quote(name)) + "]"
	case p == "":
		return Place(name)
	}
	return p + "." + Place(name)
}

// Index returns the place of an item of p.
func (p Place) Index(i int) Place { return p + "[" + Place(strconv.Itoa(i)) + "]" }

// Match returns the place of the item of p whose fields have these values.
func (p Place) Match(fields, values []string) Place {
	conditions := make([]string, len(fields))
	for i := range fields {
		conditions[i] = word(fields[i]) + "=" + word(values[i])
	}
	return p + "[" + Place(strings.Join(conditions, ",")) + "]"
}

// Join returns the place that q names when p is its root.
func (p Place) Join(q Place) Place {
	if p == "" || q == "" || q[0] == '[' {
		return p + q
	}
	return p + "." + q
}

func word(s string) string {
	if isPlain(s, "_-./:") {
		return s
	}
	return quote(s)
}

func isPlain(s, punctuation string) bool {
	for _, c := range []byte(s) {
		alphanumeric := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
		if !alphanumeric && strings.IndexByte(punctuation, c) < 0 {
			return false
		}
	}
	return s != ""
}

func quote(s string) string { return strings.ReplaceAll(strconv.Quote(s), "*", `\*`) }
