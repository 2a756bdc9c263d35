// Package nginx makes nginx configuration canonical.
package nginx

import (
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

// A directive is a statement, with its block if it has one.
type directive struct {
	order.Place
	line  string // the name and the arguments in canonical spelling
	block *block
}

type block struct {
	directives []*directive
	lua        string // the body and its closing brace, if this is a *_by_lua_block
}

func (d *directive) name() string {
	name, _ := cutWord(d.line)
	return name
}

// children returns the directives in d's block, if any.
func (d *directive) children() []*directive {
	if d.block == nil {
		return nil
	}
	return d.block.directives
}

// Canonical returns the canonical text of a whole file or a fragment.
func Canonical(text string) (string, error) {
	if err := source.RefuseBOM(text); err != nil {
		return "", err
	}
	p := parser{scanner: scanner{text: text}}
	directives, err := p.directives(0, 0)
	if err != nil {
		return "", err
	}
	a := arranger{variables: p.variables}
	a.context(directives)

	var out strings.Builder
	out.Grow(p.size + p.size/64) // respelling may add a little
	write(&out, directives, "")
	return out.String(), nil
}

var indentation = strings.Repeat(source.Indent, source.MaxDepth+1)

func write(out *strings.Builder, directives []*directive, indent string) {
	for _, d := range directives {
		out.WriteString(indent)
		out.WriteString(d.line)
		switch {
		case d.block == nil:
			out.WriteString(";\n")
		case d.block.lua != "":
			out.WriteString(" {")
			out.WriteString(d.block.lua)
			out.WriteByte('\n')
		default:
			out.WriteString(" {\n")
			write(out, d.block.directives, indentation[:len(indent)+len(source.Indent)])
			out.WriteString(indent)
			out.WriteString("}\n")
		}
	}
}
