package selector

import (
	"fmt"
	"strings"

	"github.com/steady/steady/internal/qualified"
)

// maxText bounds what Parse allocates, which it does before it knows that the text is valid.
const maxText = 8 << 20

// Parse reads the syntax of kubectl's --selector flag: requirements joined by commas, each one of
//
//	key   !key   key=value   key==value   key!=value   key in (a,b)   key notin (a,b)   key>1   key<1
//
// The operators != and notin also match where the key is absent, and "key=" and "key in ()" mean the empty value.
// Blank text is [Everything]. Parse accepts what Kubernetes accepts, except for text with a NUL byte, which
// Kubernetes silently cuts short, and text of more than 8 MiB. An error gives the column, counted in bytes from 1.
func Parse(s string) (Selector, error) {
	if len(s) > maxText {
		return Selector{}, fmt.Errorf("selector: the text has %d bytes, over the limit of %d", len(s), maxText)
	}
	p := parser{text: s}
	if p.skipSpace(); p.done() {
		return Everything(), nil
	}
	// Every term and every value but the last is followed by a comma, so two allocations hold them all.
	most := strings.Count(s, ",") + 1
	terms := make([]term, most)
	p.spare = make([]string, most)
	for i := 0; ; i++ {
		if err := p.term(&terms[i]); err != nil {
			return Selector{}, err
		}
		if p.done() {
			return Selector{terms: terms[:i+1], set: true}, nil
		}
		if !p.accept(',') {
			return Selector{}, p.expected("',' or the end")
		}
	}
}

// A parser rests at the start of a token: each step skips the space after what it has read.
type parser struct {
	text  string
	pos   int
	spare []string // room for the values still to come
}

func (p *parser) term(t *term) error {
	negated := p.accept('!')
	start := p.pos
	key := p.word()
	if key.Text == "" {
		return p.expected("a key")
	}
	if err := key.CheckKey(); err != nil {
		return errorAt(start, "key %s %w", quote(key.Text), err)
	}
	t.key = key.Text

	switch {
	case negated:
		t.op = opAbsent
		return nil
	case p.done() || p.text[p.pos] == ',':
		t.op = opExists
		return nil
	case p.acceptPair('=', '=') || p.accept('='):
		t.op = opIn
		return p.single(t)
	case p.acceptPair('!', '='):
		t.op = opNotIn
		return p.single(t)
	case p.accept('>'):
		t.op = opGreater
		return p.number(t)
	case p.accept('<'):
		t.op = opLess
		return p.number(t)
	}

	start = p.pos
	switch p.word().Text {
	case "in":
		t.op = opIn
	case "notin":
		t.op = opNotIn
	default:
		p.pos = start
		return p.expected("=, ==, !=, in, notin, >, < or ','")
	}
	return p.list(t)
}

func (p *parser) single(t *term) error {
	err := p.value(0)
	t.values = p.take(1)
	return err
}

func (p *parser) number(t *term) error {
	start := p.pos
	if err := p.single(t); err != nil {
		return err
	}
	if _, ok := integer(t.values[0]); !ok {
		p.pos = start
		return p.expected("an integer of at most 63 bits")
	}
	return nil
}

// list reads values in parentheses. A value may be empty, so "()" holds one.
func (p *parser) list(t *term) error {
	if !p.accept('(') {
		return p.expected("'('")
	}
	for i := 0; ; i++ {
		if err := p.value(i); err != nil {
			return err
		}
		if p.accept(')') {
			t.values = sortedSet(p.take(i + 1))
			return nil
		}
		if !p.accept(',') {
			return p.expected("',' or ')'")
		}
	}
}

// value reads the i'th value of the current term.
func (p *parser) value(i int) error {
	start := p.pos
	w := p.word()
	if err := w.CheckValue(); err != nil {
		return errorAt(start, "value %s %w", quote(w.Text), err)
	}
	p.spare[i] = w.Text
	return nil
}

// take returns the n values just read.
func (p *parser) take(n int) []string {
	values := p.spare[:n:n]
	p.spare = p.spare[n:]
	return values
}

// word reads up to the next space or symbol, which may be nothing.
func (p *parser) word() qualified.Word {
	rest := p.text[p.pos:]
	var holds qualified.Class
	n := 0
	for ; n < len(rest) && qualified.ClassOf[rest[n]]&(qualified.Space|qualified.Symbol) == 0; n++ {
		holds |= qualified.ClassOf[rest[n]]
	}
	p.advance(n)
	return qualified.Word{Text: rest[:n], Holds: holds}
}

func (p *parser) accept(b byte) bool {
	if p.done() || p.text[p.pos] != b {
		return false
	}
	p.advance(1)
	return true
}

func (p *parser) acceptPair(a, b byte) bool {
	if rest := p.text[p.pos:]; len(rest) < 2 || rest[0] != a || rest[1] != b {
		return false
	}
	p.advance(2)
	return true
}

func (p *parser) advance(n int) {
	p.pos += n
	p.skipSpace()
}

func (p *parser) skipSpace() {
	for p.pos < len(p.text) && qualified.ClassOf[p.text[p.pos]] == qualified.Space {
		p.pos++
	}
}

func (p *parser) done() bool { return p.pos == len(p.text) }

func (p *parser) expected(what string) error {
	found := "the end"
	if !p.done() {
		found = quote(p.text[p.pos:])
	}
	return errorAt(p.pos, "expected %s, found %s", what, found)
}

func errorAt(pos int, format string, args ...any) error {
	return fmt.Errorf("selector: column %d: %w", pos+1, fmt.Errorf(format, args...))
}
