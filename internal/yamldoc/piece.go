package yamldoc

import (
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A piece is a part of a text that can be parsed alone, usually one document. The YAML library holds on to every
// comment and anchor of a stream, so it is given one piece at a time.
type piece struct {
	text          string
	offset, lines int // of the text above it
}

// pieces cuts a text before each "---", unless a directive such as %YAML belongs to that.
func pieces(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var start, end piece
		hasDirective := false
		for line := range strings.Lines(text) {
			if startsDocument(line) {
				if !hasDirective && end.offset > 0 {
					if start.text = text[start.offset:end.offset]; !yield(start) {
						return
					}
					start = end
				}
				hasDirective = false
			}
			hasDirective = hasDirective || line[0] == '%'
			end.offset, end.lines = end.offset+len(line), end.lines+1
		}
		start.text = text[start.offset:]
		yield(start)
	}
}

func startsDocument(line string) bool {
	rest, ok := strings.CutPrefix(line, "---")
	return ok && (rest == "" || rest[0] <= ' ')
}

// parse returns the roots of up to n documents. Their lines, and that of an error, count from the start of the whole text.
func (p piece) parse(n int) ([]*yaml.Node, error) {
	roots, err := parse(strings.NewReader(p.text), n)
	if err != nil {
		return nil, p.locate(err)
	}
	if p.lines > 0 {
		visit(roots, func(n *yaml.Node) { n.Line += p.lines })
	}
	return roots, nil
}

func visit(nodes []*yaml.Node, f func(*yaml.Node)) {
	for _, n := range nodes {
		f(n)
		visit(n.Content, f)
	}
}
