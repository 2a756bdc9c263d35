package difftest

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textfile"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/yamldoc"
)

// A goldenFormat reads and writes plain JSON values.
type goldenFormat struct {
	decode func(data []byte) (any, error)
	encode func(tree any) ([]byte, error)
}

var goldenFormats = map[string]goldenFormat{
	".json": {decodeJSON, encodeJSON},
	".yaml": {decodeYAML, encodeYAML},
	".yml":  {decodeYAML, encodeYAML},
}

func decodeJSON(data []byte) (any, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return value.Decode(text)
}

func encodeJSON(tree any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(tree)
	return out.Bytes(), err
}

// decodeYAML reads several documents as a list, and passes over empty ones.
func decodeYAML(data []byte) (any, error) {
	nodes, err := yamldoc.Read(data)
	if err != nil {
		return nil, err
	}
	var documents []any
	for _, n := range nodes {
		document, err := yamldoc.Value(n)
		if err != nil {
			return nil, err
		}
		if document != nil {
			documents = append(documents, document)
		}
	}
	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return documents[0], nil
	}
	return documents, nil
}

func encodeYAML(tree any) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(yamlNode(tree))
	return out.Bytes(), err
}

// yamlNode spells a plain value so that it reads back as it is. The library's own encoding makes a string of a json.Number.
func yamlNode(tree any) *yaml.Node {
	switch tree := tree.(type) {
	case map[string]any:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			n.Content = append(n.Content, yamlNode(name), yamlNode(tree[name]))
		}
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range tree {
			n.Content = append(n.Content, yamlNode(item))
		}
		return n
	case string:
		return yamlString(tree)
	}
	text, _ := json.Marshal(tree) // null, a boolean or a number
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(text)}
}

// yamlString leaves the style to the library, unless that would not read back: yes is a boolean to kubectl, and a block loses a leading tab.
func yamlString(text string) *yaml.Node {
	// YAML has no other bytes, and Golden finds the place where the file then differs.
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	data, err := yaml.Marshal([]*yaml.Node{n})
	if err == nil {
		back, _ := decodeYAML(data)
		readsBack := value.Same(value.Of(back), value.Of([]any{text})) && text != "<<"
		// Editors add and remove blank lines at the end of a file.
		spaceCounts := strings.TrimLeftFunc(text, unicode.IsSpace) != text || strings.HasSuffix(text, "\n\n")
		if readsBack && !spaceCounts {
			return n
		}
	}
	n.Style = yaml.DoubleQuotedStyle
	return n
}
