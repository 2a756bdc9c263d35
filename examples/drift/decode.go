package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// maxAliased is how many bytes the aliases of a document may stand for.
const maxAliased = 64 << 20

// decoder turns syntax into the JSON value that kubectl would send. The YAML
// library's own differs in merges and booleans, is quadratic in the keys of a
// mapping, and quotes values, which may be secret, in errors that have no line.
type decoder struct {
	anchors       map[*yaml.Node]anchor
	size, aliased int // about so many bytes have been read, and of them through aliases
}

type anchor struct {
	content any
	size    int
}

func decode(document *yaml.Node) (any, error) {
	d := decoder{anchors: map[*yaml.Node]anchor{}}
	return d.node(document)
}

func (d *decoder) node(n *yaml.Node) (content any, err error) {
	const overhead = 16
	start := d.size
	d.size += overhead + len(n.Value)
	switch n.Kind {
	case yaml.AliasNode:
		content, err = d.alias(n)
	case yaml.MappingNode:
		content, err = d.mapping(n)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = d.node(n.Content[i])
		}
		content = items
	default:
		content, err = scalar(n)
	}
	if n.Anchor != "" {
		d.anchors[n] = anchor{content, d.size - start}
	}
	return content, err
}

func (d *decoder) alias(n *yaml.Node) (any, error) {
	known, ok := d.anchors[n.Alias]
	if !ok {
		return nil, fmt.Errorf("line %d: an alias stands inside its own anchor, or in another document", n.Line)
	}
	if d.size, d.aliased = d.size+known.size, d.aliased+known.size; d.aliased > maxAliased {
		return nil, fmt.Errorf("line %d: the aliases stand for more than %d MiB", n.Line, maxAliased>>20)
	}
	return known.content, nil
}

func (d *decoder) mapping(n *yaml.Node) (map[string]any, error) {
	members, lines := map[string]any{}, map[string]int{}
	for entry := range slices.Chunk(n.Content, 2) {
		key := entry[0]
		name, err := d.name(key)
		if err != nil {
			return nil, err
		}
		content, err := d.node(entry[1])
		switch line, repeated := lines[name]; {
		case err != nil:
			return nil, err
		case key.ShortTag() == "!!merge":
			if !merge(members, content) {
				return nil, fmt.Errorf("line %d: << needs a mapping, or a list of them", key.Line)
			}
		case repeated:
			return nil, fmt.Errorf("line %d: mapping key %q already defined at line %d", key.Line, name, line)
		default:
			members[name], lines[name] = content, key.Line
		}
	}
	return members, nil
}

// merge reports whether content can be merged. As in kubectl, it replaces even
// the keys that are written above it, and of a list the first mapping wins.
func merge(into map[string]any, content any) bool {
	sources, isList := content.([]any)
	if !isList {
		sources = []any{content}
	}
	for _, source := range slices.Backward(sources) {
		members, ok := source.(map[string]any)
		if !ok {
			return false
		}
		maps.Copy(into, members)
	}
	return true
}

func (d *decoder) name(key *yaml.Node) (string, error) {
	content, err := d.node(key)
	if err != nil {
		return "", err
	}
	switch content := content.(type) {
	case nil, []any, map[string]any:
		return "", fmt.Errorf("line %d: a key is not a string; if this is a template, render it first", key.Line)
	case float64:
		return strconv.FormatFloat(content, 'g', -1, 32), nil // as kubectl rounds it
	default:
		return fmt.Sprint(content), nil
	}
}

// booleans are the words that kubectl, which reads YAML 1.1, does not take for strings.
var booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func scalar(n *yaml.Node) (content any, err error) {
	if truth, ok := booleans[n.Value]; ok && n.Style == 0 {
		return truth, nil
	}
	if tag := n.ShortTag(); tag == "!!str" || tag == "!!timestamp" {
		return n.Value, nil
	}
	if n.Decode(&content) != nil {
		return nil, fmt.Errorf("line %d: a value does not fit its tag", n.Line)
	}
	return content, nil
}
