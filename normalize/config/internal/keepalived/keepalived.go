// Package keepalived makes keepalived configuration canonical.
package keepalived

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

// A statement is a setting or a list entry, with its block if it has one.
type statement struct {
	order.Place
	line     string
	opaque   bool // its meaning depends on other lines, as in "priority $P" or "@host1 state MASTER"
	isBlock  bool
	brace    int // the offset at which the block opens
	children []*statement
}

// word returns the i'th word, or "".
func (s *statement) word(i int) string {
	for word := range strings.SplitSeq(s.line, " ") {
		if i == 0 {
			return word
		}
		i--
	}
	return ""
}

// isPlain reports whether s is one line that means what it says.
func (s *statement) isPlain() bool { return !s.opaque && !s.isBlock }

// holdsOpaque reports whether s or anything in it is opaque.
func (s *statement) holdsOpaque() bool {
	return s.opaque || slices.ContainsFunc(s.children, (*statement).holdsOpaque)
}

// Canonical returns the canonical text of a whole file or a fragment.
func Canonical(text string) (string, error) {
	if err := cmp.Or(source.RefuseBOM(text), source.RefuseNUL(text)); err != nil {
		return "", err
	}
	lines, err := readLines(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	tokens, structured := tokenize(lines)
	if !structured {
		for _, l := range lines {
			out.WriteString(l.text + "\n")
		}
		return out.String(), nil
	}
	root, err := parse(text, tokens)
	if err != nil {
		return "", err
	}
	arrange(root)
	placeDefinitions(root.children)
	order.Sort(root.children)
	write(&out, root.children, "")
	return out.String(), nil
}

func write(out *strings.Builder, statements []*statement, indent string) {
	for _, s := range statements {
		out.WriteString(indent + s.line)
		if s.isBlock {
			out.WriteString(" {\n")
			write(out, s.children, indent+source.Indent)
			out.WriteString(indent + "}")
		}
		out.WriteByte('\n')
	}
}
