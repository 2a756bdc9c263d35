package tree

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/normalize/config/internal/source"
)

// What aliases may add to a text, in all. Each value counts as its length and valueCost more.
const (
	maxExpansion = 16 << 20
	valueCost    = 16
)

// YAML returns the tree of a stream of documents. The members of the first keep their ordinary paths.
func YAML(text string) (any, error) {
	text = strings.TrimPrefix(text, source.BOM)
	nodes, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return object{"!empty": true}, nil
	}
	if strings.Contains(text, "!") {
		(&cursor{text, 1, 1}).restoreBareTags(nodes)
	}
	var r yamlReader
	documents := make([]any, len(nodes))
	for i, n := range nodes {
		if documents[i], err = r.value(n, 0); err != nil {
			return nil, err
		}
	}
	var versions []string
	if strings.Contains(text, "%YAML") {
		for _, match := range versionDirective.FindAllStringSubmatch(text, -1) {
			versions = append(versions, match[1])
		}
	}
	if len(documents) == 1 && versions == nil {
		return root(documents[0]), nil
	}
	out := markable(documents[0], numbered("!document", 0))
	for i := 1; i < len(documents); i++ {
		out[numbered("!document", i)] = documents[i]
	}
	if versions != nil {
		out["!version"] = strings.Join(versions, ", ")
	}
	return out, nil
}

// versionDirective matches what the library drops, although it decides how other readers take yes and 010.
var versionDirective = regexp.MustCompile(`(?m)^%YAML[ \t]+([\d.]+)`)

type yamlReader struct {
	alias    *yaml.Node // the outermost alias being expanded
	expanded int
}

func (r *yamlReader) errorAt(n *yaml.Node, cause string) error {
	if r.alias != nil {
		n = r.alias
	}
	return source.ErrorAt(n.Line, n.Column, cause)
}

func (r *yamlReader) value(n *yaml.Node, depth int) (v any, err error) {
	if r.alias != nil {
		if r.expanded += valueCost + len(n.Value) + len(writtenTag(n)); r.expanded > maxExpansion {
			return nil, r.errorAt(n, fmt.Sprintf("aliases expand past the limit of %d MiB", maxExpansion>>20))
		}
	}
	switch {
	case n.Kind == yaml.AliasNode:
		if r.alias == nil {
			r.alias = n
			defer func() { r.alias = nil }()
		}
		return r.value(n.Alias, depth)
	case !utf8.ValidString(n.Tag): // by way of % escapes
		return nil, r.errorAt(n, "a tag is not UTF-8")
	case isAmbiguous(n):
		v = unquoted(n.Value)
	case n.Kind == yaml.ScalarNode:
		v = n.Value
	case depth == source.MaxDepth: // also ends an alias that contains itself
		return nil, r.errorAt(n, source.TooDeep)
	case n.Kind == yaml.SequenceNode:
		v, err = r.values(n.Content, depth+1)
	default:
		v, err = r.mapping(n.Content, depth+1)
	}
	if tag := writtenTag(n); tag != "" && err == nil {
		tagged := markable(v, "!value")
		tagged["!tag"] = tag
		return tagged, nil
	}
	return v, err
}

func (r *yamlReader) values(nodes []*yaml.Node, depth int) ([]any, error) {
	values := make([]any, len(nodes))
	for i, n := range nodes {
		var err error
		if values[i], err = r.value(n, depth); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (r *yamlReader) mapping(nodes []*yaml.Node, depth int) (object, error) {
	values, err := r.values(nodes, depth)
	if err != nil {
		return nil, err
	}
	members := make([]member, len(nodes)/2)
	for i := range members {
		m, key := &members[i], nodes[2*i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind == yaml.ScalarNode && writtenTag(key) == "" {
			m.name, m.unquoted = key.Value, isAmbiguous(key)
		} else {
			m.key = values[2*i]
		}
		m.value = values[2*i+1]
		if list, ok := m.value.([]any); ok && m.isMerge() && len(list) > 0 {
			m.value = sequence("!merge", list)
		}
	}
	return mapping(members), nil
}

// writtenTag returns a node's tag, unless the library inferred it.
func writtenTag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}

func isAmbiguous(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0 && ambiguous(n.Value)
}
