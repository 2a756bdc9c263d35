package path

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Parse reads a path. "." is the root and has no steps.
func Parse(text string) ([]Step, error) {
	if text == "." {
		return nil, nil
	}
	if text == "" {
		return nil, fmt.Errorf(`path %q is empty; the root is "."`, text)
	}
	p := parser{text: text, rest: text}
	var steps []Step
	for p.rest != "" && p.err == nil {
		dotted := p.accept(".")
		switch {
		case p.accept("["):
			steps = append(steps, p.bracket())
		case !dotted && len(steps) > 0:
			p.fail(`expected "." or "["`)
		default:
			step := p.member()
			if repeats := step.Kind == AnyDepth && len(steps) > 0 && steps[len(steps)-1].Kind == AnyDepth; !repeats {
				steps = append(steps, step)
			}
		}
	}
	return steps, p.err
}

type parser struct {
	text, rest string
	err        error
}

func (p *parser) fail(cause string) {
	if p.err == nil {
		column := utf8.RuneCountInString(p.text[:len(p.text)-len(p.rest)]) + 1
		p.err = fmt.Errorf("path %q, column %d: %s", p.text, column, cause)
	}
}

func (p *parser) accept(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// bare reads up to a delimiter.
func (p *parser) bare(delimiters string) string {
	end := strings.IndexAny(p.rest, delimiters+"[]\"'=, \t\r\n")
	if end < 0 {
		end = len(p.rest)
	}
	if end == 0 {
		p.fail(`expected a name; write an unusual one in double quotes, as in ["a name"]`)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *parser) member() Step {
	name := p.bare(".")
	if name == "**" {
		return Step{Kind: AnyDepth}
	}
	return Step{Kind: Member, Name: strings.Split(name, "*")}
}

// bracket reads what follows "[".
func (p *parser) bracket() Step {
	if p.accept("*]") {
		return Step{Kind: AnyItem}
	}
	quoted := strings.HasPrefix(p.rest, `"`)
	first := p.glob()
	var step Step
	switch {
	case strings.HasPrefix(p.rest, "="):
		step = Step{Kind: Match, Keys: []Key{p.key(first)}}
		for p.accept(",") {
			p.accept(" ")
			step.Keys = append(step.Keys, p.key(p.glob()))
		}
	case quoted:
		step = Step{Kind: Member, Name: first}
	default:
		n, err := strconv.ParseUint(strings.Join(first, "*"), 10, 31)
		if err != nil {
			p.fail(`expected [0], [*], [field=value] or ["name"]`)
		}
		step = Step{Kind: Index, Index: int(n)}
	}
	if !p.accept("]") {
		p.fail(`expected "]"`)
	}
	return step
}

func (p *parser) key(field Glob) Key {
	if len(field) != 1 {
		p.fail("a key's field cannot hold a wildcard")
	}
	if !p.accept("=") {
		p.fail(`expected "="`)
	}
	return Key{Field: field[0], Value: p.glob()}
}

// glob reads a bare word, or a Go string in which \* is a literal star.
func (p *parser) glob() Glob {
	if !p.accept(`"`) {
		return strings.Split(p.bare(""), "*")
	}
	var glob Glob
	var part []byte
	for !p.accept(`"`) {
		switch {
		case p.accept("*"):
			glob, part = append(glob, string(part)), nil
		case p.accept(`\*`):
			part = append(part, '*')
		default:
			r, multibyte, rest, err := strconv.UnquoteChar(p.rest, '"')
			if err != nil {
				p.fail("an unclosed quote, or a bad escape")
				return Glob{""}
			}
			if p.rest = rest; multibyte {
				part = utf8.AppendRune(part, r)
			} else {
				part = append(part, byte(r))
			}
		}
	}
	return append(glob, string(part))
}
