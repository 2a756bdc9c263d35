package nginx

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

type parser struct {
	scanner
	vars  *variables
	out   []byte
	count int // of directives

	mentions  []mention
	keepOrder bool // of directives; servers of an upstream and keys of a map still move

	open    []directive // the directives of all unfinished blocks
	sorted  []*directive
	scratch []byte
}

func convert(text string, vars *variables, keepOrder bool) (*parser, error) {
	p := &parser{scanner: scanner{text: text}, vars: vars, keepOrder: keepOrder}
	p.out = make([]byte, 0, len(text)+len(text)/8)
	if err := p.directives(scopeDirectives, 0, 0); err != nil {
		return nil, err
	}
	p.endBlock(scopeDirectives, 0)
	return p, nil
}

// directives reads to the end of the block whose brace is at open, or at depth 0 to the end of the text.
func (p *parser) directives(in scope, depth, open int) error {
	for {
		more := p.skipBlank()
		switch closed := more && p.text[p.pos] == '}'; {
		case !more && depth > 0:
			return p.errorAt(open, "a block is never closed")
		case closed && depth == 0:
			return p.errorAt(p.pos, "a closing brace has no block to close")
		case closed || !more:
			p.pos++
			return nil
		}
		if err := p.directive(in, depth); err != nil {
			return err
		}
	}
}

func (p *parser) directive(in scope, depth int) error {
	if p.count++; len(p.out) > source.MaxBytes || p.count > source.MaxLines {
		return p.errorAt(p.pos, source.TooLong)
	}
	line, err := p.words()
	if err != nil {
		return err
	}
	d := directive{start: len(p.out)}
	d.name, d.args = cutWord(line)
	p.vars.note(d.name, line)
	if in == scopeDirectives {
		d.Group = kinds[d.name]
		if d.Group == kindUpstream || d.Group == kindHandler {
			p.mentions = append(p.mentions, mention{d.Group == kindUpstream, d.args})
		}
		if args := respell(&d); args != d.args {
			d.args, line = args, d.name+" "+args
		}
	}
	if in == scopeMap {
		p.vars.noteMap(d.name, d.args)
	} else if d.Group == kindMap {
		input, _ := cutWord(d.args)
		p.vars.noteMap("", input)
	}
	p.indent(depth)
	p.out = append(p.out, line...)
	if p.pos++; p.text[p.pos-1] == ';' {
		p.out = append(p.out, ";\n"...)
	} else if err := p.block(&d, in, depth); err != nil {
		return err
	}
	d.end = len(p.out)
	if len(p.open) == cap(p.open) {
		p.open = slices.Grow(p.open, len(p.open)) // append alone would copy a long list five times over
	}
	p.open = append(p.open, d)
	return nil
}

// block reads the block of d, whose opening brace was just passed.
func (p *parser) block(d *directive, in scope, depth int) error {
	open := p.pos - 1
	if depth == source.MaxDepth {
		return p.errorAt(open, source.TooDeep)
	}
	if holdsCode(d.name) {
		body, err := p.lua(open)
		p.out = append(append(append(p.out, " {"...), body...), '\n')
		return err
	}
	inner, first := scopeUnknown, len(p.open)
	if in == scopeDirectives {
		inner = scopes[d.name]
	}
	p.out = append(p.out, " {\n"...)
	if err := p.directives(inner, depth+1, open); err != nil {
		return err
	}
	if d.Group == kindServer {
		d.site = readSite(p.open[first:])
	}
	p.endBlock(inner, first)
	p.indent(depth)
	p.out = append(p.out, "}\n"...)
	return nil
}

// endBlock takes the directives from first on off the open ones, and puts their output in canonical order.
func (p *parser) endBlock(in scope, first int) {
	block := p.open[first:]
	p.open = p.open[:first]
	if len(block) < 2 || in == scopeDirectives && p.keepOrder {
		return
	}
	p.sorted = slices.Grow(p.sorted[:0], len(block))
	for i := range block {
		p.sorted = append(p.sorted, &block[i])
	}
	switch in {
	case scopeUnknown:
		return
	case scopeDirectives:
		placeDirectives(p.sorted, p.vars)
	case scopeUpstream:
		placeUpstreamMembers(p.sorted)
	case scopeMap:
		placeMapEntries(p.sorted)
	}
	order.Sort(p.sorted)

	for i, d := range p.sorted {
		if d == &block[i] {
			continue
		}
		start := block[i].start
		p.scratch, p.out = append(p.scratch[:0], p.out[start:]...), p.out[:start]
		for _, d := range p.sorted[i:] {
			p.out = append(p.out, p.scratch[d.start-start:d.end-start]...)
		}
		return
	}
}

func (p *parser) indent(depth int) {
	p.out = append(p.out, strings.Repeat(source.Indent, depth)...)
}

// words reads a directive's name and arguments as a canonical line. It stops before the ";" or "{".
func (p *parser) words() (string, error) {
	if line, ok := p.plainWords(); ok {
		return line, nil
	}
	start, line := p.pos, p.scratch[:0]
	for p.skipBlank() && p.text[p.pos] != '}' {
		if c := p.text[p.pos]; c == ';' || c == '{' {
			if len(line) == 0 {
				return "", p.errorAt(p.pos, "a directive has no name")
			}
			p.scratch = line
			return string(line[1:]), nil
		}
		value, err := p.word()
		if err != nil {
			return "", err
		}
		line = appendWord(append(line, ' '), value)
	}
	return "", p.errorAt(start, "a directive lacks its semicolon")
}
