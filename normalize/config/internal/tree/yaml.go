package tree

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/internal/yamldoc"
	"github.com/steady/steady/normalize/config/internal/source"
)

const (
	maxAliased = 16 << 20  // bytes that aliases add to a text
	maxEntries = 1_000_000 // keys and items
)

// YAML returns the tree of a stream of documents. The members of the first keep their ordinary paths.
func YAML(text string) (any, error) {
	tree, err := yamlStream(strings.TrimPrefix(text, source.BOM))
	if err != nil {
		return nil, err
	}
	return root(withHeader(tree, header(text))), nil
}

func yamlStream(text string) (any, error) {
	if err := yamldoc.CheckEntries(text, maxEntries); err != nil {
		return nil, err
	}
	nodes, err := yamldoc.Parse(text, maxAliased)
	if err != nil { // the library's own limit on depth is not ours
		return nil, errors.New(strings.Replace(err.Error(), "exceeded max depth of 10000", source.TooDeep, 1))
	}
	if len(nodes) == 0 {
		return object{"!empty": true}, nil
	}
	if strings.Contains(text, "!") {
		(&cursor{text, 1, 1}).restoreBareTags(nodes)
	}
	documents, err := yamlValues(nodes, 0)
	if err != nil {
		return nil, err
	}
	var versions []string
	if strings.Contains(text, "%YAML") {
		for _, match := range versionDirective.FindAllStringSubmatch(text, -1) {
			versions = append(versions, match[1])
		}
	}
	if len(documents) == 1 && versions == nil {
		return documents[0], nil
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

func yamlValue(n *yaml.Node, depth int) (v any, err error) {
	switch n = yamldoc.Resolve(n); {
	case !utf8.ValidString(n.Tag): // by way of % escapes
		return nil, textpos.ErrorAt(n.Line, n.Column, "a tag is not UTF-8")
	case isAmbiguous(n):
		v = unquoted(n.Value)
	case n.Kind == yaml.ScalarNode:
		v = n.Value
	case depth == source.MaxDepth:
		return nil, textpos.ErrorAt(n.Line, n.Column, source.TooDeep)
	case n.Kind == yaml.SequenceNode:
		v, err = yamlValues(n.Content, depth+1)
	default:
		v, err = yamlMapping(n.Content, depth+1)
	}
	if tag := yamldoc.WrittenTag(n); tag != "" && err == nil {
		tagged := markable(v, "!value")
		tagged["!tag"] = tag
		return tagged, nil
	}
	return v, err
}

func yamlValues(nodes []*yaml.Node, depth int) ([]any, error) {
	values := make([]any, len(nodes))
	for i, n := range nodes {
		var err error
		if values[i], err = yamlValue(n, depth); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func yamlMapping(nodes []*yaml.Node, depth int) (object, error) {
	values, err := yamlValues(nodes, depth)
	if err != nil {
		return nil, err
	}
	members := make([]member, len(nodes)/2)
	for i := range members {
		m, key := &members[i], yamldoc.Resolve(nodes[2*i])
		if key.Kind == yaml.ScalarNode && yamldoc.WrittenTag(key) == "" {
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

func isAmbiguous(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0 && ambiguous(n.Value)
}
