package nginx

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/source"
)

type parser struct {
	scanner
	variables   variables
	size, lines int // of the canonical text so far

	open     []*directive // the directives of all unfinished blocks
	slab     []directive  // allocated ahead
	spelling []byte
}

// directives reads to the end of the block whose brace is at open, or at depth 0 to the end of the text.
func (p *parser) directives(depth, open int) ([]*directive, error) {
	first := len(p.open)
	for {
		more := p.skipBlank()
		switch closed := more && p.text[p.pos] == '}'; {
		case !more && depth > 0:
			return nil, p.errorAt(open, "a block is never closed")
		case closed && depth == 0:
			return nil, p.errorAt(p.pos, "a closing brace has no block to close")
		case closed || !more:
			p.pos++
			directives := slices.Clone(p.open[first:])
			p.open = p.open[:first]
			return directives, nil
		}
		d, err := p.directive(depth)
		if err != nil {
			return nil, err
		}
		p.open = append(p.open, d)
	}
}

func (p *parser) directive(depth int) (*directive, error) {
	start := p.pos
	line, err := p.words()
	if err != nil {
		return nil, err
	}
	p.variables.note(line)
	indent := depth * len(source.Indent)
	p.size += indent + len(line) + len(";\n")
	if p.lines++; p.size > source.MaxBytes || p.lines > source.MaxLines {
		return nil, p.errorAt(start, source.TooLong)
	}

	if len(p.slab) == 0 {
		p.slab = make([]directive, min(8+p.lines, 1024))
	}
	d := &p.slab[0]
	d.line, p.slab = line, p.slab[1:]

	end := p.pos
	p.pos++
	if p.text[end] == ';' {
		return d, nil
	}
	d.block = new(block)
	switch {
	case depth == source.MaxDepth:
		err = p.errorAt(end, source.TooDeep)
	case strings.HasSuffix(d.name(), "_by_lua_block"):
		d.block.lua, err = p.lua(end)
		p.size += len(" ") + len(d.block.lua)
	default:
		p.size += len(" ") + indent + len("}\n")
		p.lines++
		d.block.directives, err = p.directives(depth+1, end)
	}
	return d, err
}

// words reads a directive's name and arguments as a canonical line. It stops before the ";" or "{".
func (p *parser) words() (string, error) {
	if line, ok := p.plainWords(); ok {
		return line, nil
	}
	start, line := p.pos, p.spelling[:0]
	for p.skipBlank() && p.text[p.pos] != '}' {
		if c := p.text[p.pos]; c == ';' || c == '{' {
			if len(line) == 0 {
				return "", p.errorAt(p.pos, "a directive has no name")
			}
			p.spelling = line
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
