package tree

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/yamldoc"
)

// A cursor moves forward through a text, counting lines and columns as the library does.
type cursor struct {
	rest         string
	line, column int
}

// restoreBareTags puts back the tag "!", which the library drops. It makes ! 12 a string, and to PyYAML ! "12" a number.
func (c *cursor) restoreBareTags(nodes []*yaml.Node) {
	for _, n := range nodes {
		tagWouldMatter := n.Kind == yaml.ScalarNode && yamldoc.WrittenTag(n) == "" && ambiguous(n.Value)
		if tagWouldMatter && c.seek(n) && startsWithTag(c.rest, n.Anchor) {
			n.Style, n.Tag = n.Style|yaml.TaggedStyle, "!"
		}
		c.restoreBareTags(n.Content)
	}
}

// seek moves to the start of a node's properties, and reports whether it got there.
func (c *cursor) seek(n *yaml.Node) bool {
	for c.rest != "" && (c.line < n.Line || c.line == n.Line && c.column < n.Column) {
		r, size := utf8.DecodeRuneInString(c.rest)
		if strings.ContainsRune(yamldoc.LineBreaks, r) && !strings.HasPrefix(c.rest, "\r\n") {
			c.line, c.column = c.line+1, 0
		}
		c.rest, c.column = c.rest[size:], c.column+1
	}
	return c.line == n.Line && c.column == n.Column
}

// tagAfterComments matches up to a tag that may stand lines below its anchor.
var tagAfterComments = regexp.MustCompile(strings.ReplaceAll(`^(?:[ \t¶]|#[^¶]*[¶])*!`, "¶", yamldoc.LineBreaks))

func startsWithTag(s, anchor string) bool {
	if rest, ok := strings.CutPrefix(s, "&"+anchor); ok && anchor != "" {
		return tagAfterComments.MatchString(rest)
	}
	return strings.HasPrefix(s, "!")
}
