package yamldoc

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textpos"
)

// valueCost is what a value that an alias adds counts for, beside its length.
const valueCost = 16

const noAnchor = "an alias has no anchor in its document"

// A meter measures what aliases stand for, without expanding them.
type meter struct {
	anchors         map[*yaml.Node]int // the size of each, or 0 until it has been read to its end
	expanded, limit int
	err             error
}

// check refuses an alias that leads out of roots or forms a cycle. The limit is for all calls together.
func (m *meter) check(roots ...*yaml.Node) error {
	m.anchors = map[*yaml.Node]int{}
	for _, root := range roots {
		m.size(root)
	}
	return m.err
}

func (m *meter) size(n *yaml.Node) int {
	size := valueCost + len(n.Value) + len(WrittenTag(n))
	if n.Kind == yaml.AliasNode && m.err == nil {
		aliased, known := m.anchors[n.Alias]
		size, m.expanded = size+aliased, m.expanded+aliased
		switch {
		case !known:
			m.err = textpos.ErrorAt(n.Line, n.Column, noAnchor)
		case aliased == 0:
			m.err = textpos.ErrorAt(n.Line, n.Column, "an alias stands inside its own anchor, so they form a cycle")
		case m.expanded > m.limit:
			m.err = textpos.ErrorAt(n.Line, n.Column, fmt.Sprintf("aliases expand past the limit of %d MiB", m.limit>>20))
		}
	}
	if n.Anchor != "" {
		m.anchors[n] = 0
	}
	for _, child := range n.Content {
		size += m.size(child)
	}
	if n.Anchor != "" {
		m.anchors[n] = size
	}
	return size
}

// Resolve returns what an alias stands for, and any other node as it is.
func Resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// WrittenTag returns a node's tag, unless the library inferred it.
func WrittenTag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}
