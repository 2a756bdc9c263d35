package yamldoc

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/jsonscan"
)

const maxJSONDepth = 10_000 // the YAML library's limit too

// A jsonReader turns JSON into YAML nodes. The YAML library refuses some JSON, such as "\ud83d\ude00".
type jsonReader struct {
	jsonscan.Scanner
	data          []byte
	line, counted int // the line at that offset
	limits        Limits
	entries       int // of the current document
}

func (r *jsonReader) document() *yaml.Node {
	r.entries = 0
	return r.node(0)
}

func (r *jsonReader) node(depth int) *yaml.Node {
	c := r.Peek()
	r.line += bytes.Count(r.data[r.counted:r.Offset()], []byte("\n"))
	r.counted = r.Offset()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch r.entries++; {
	case depth > maxJSONDepth:
		r.Fail(fmt.Sprintf("nesting is deeper than the limit of %d", maxJSONDepth))
	case r.limits.Document > 0 && r.entries > r.limits.Document:
		r.Fail(r.limits.documentTooLarge())
	case r.Accept('['):
		for n.Kind = yaml.SequenceNode; r.More(n.Content == nil, ']'); {
			n.Content = append(n.Content, r.node(depth+1))
		}
	case r.Accept('{'):
		for n.Kind = yaml.MappingNode; r.More(n.Content == nil, '}'); {
			name, _ := r.Key()
			n.Content = append(n.Content, r.quoted(name), r.node(depth+1))
		}
	case c == '"':
		text, _ := r.Text()
		return r.quoted(text)
	default:
		if r.Literal(); c == '-' || '0' <= c && c <= '9' {
			n.Tag = "!!float" // left to YAML, 1e999 would be a string
		}
		n.Value = string(r.data[r.counted:r.Offset()])
	}
	return n
}

func (r *jsonReader) quoted(text string) *yaml.Node {
	text = strings.ToValidUTF8(text, "\ufffd") // half a surrogate pair, as encoding/json reads it
	return &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Style: yaml.DoubleQuotedStyle, Value: text}
}
