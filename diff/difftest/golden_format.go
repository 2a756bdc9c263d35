package difftest

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textfile"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/yamldoc"
)

// A goldenFormat reads and writes golden files.
type goldenFormat struct {
	decode func(data []byte) (goldenFile, error)
	encode func(file goldenFile) ([]byte, error)
}

var goldenFormats = map[string]goldenFormat{
	".json": {decodeMarkedJSON, encodeMarkedJSON},
	".yaml": {decodeMarkedYAML, encodeMarkedYAML},
	".yml":  {decodeMarkedYAML, encodeMarkedYAML},
}

// The mark of a file is a stored format.
const markStart, markKey = "difftest: every field counts", "$comment"

var markPattern = regexp.MustCompile(`(?m)^(?:# *)?` + markStart + `(?: in (\S+))?\s*$`)

func (f *goldenFile) mark() string {
	if f.typeName == "" {
		return markStart
	}
	return markStart + " in " + f.typeName
}

func (f *goldenFile) findMark(text string) {
	if match := markPattern.FindStringSubmatch(text); match != nil {
		f.marked, f.typeName = true, match[1]
	}
}

func decodeMarkedJSON(data []byte) (file goldenFile, err error) {
	file.tree, err = decodeJSON(data)
	object, _ := file.tree.(map[string]any)
	comment, _ := object[markKey].(string)
	if file.findMark(comment); file.marked {
		delete(object, markKey)
		if wrapped, ok := object[valueKey]; ok && len(object) == 1 {
			file.tree = wrapped
		}
	}
	return file, err
}

// encodeMarkedJSON wraps a value that has no room for the mark.
func encodeMarkedJSON(file goldenFile) ([]byte, error) {
	if !file.marked {
		return encodeJSON(file.tree)
	}
	object, isObject := file.tree.(map[string]any)
	_, hasMarkKey := object[markKey]
	if _, hasValueKey := object[valueKey]; !isObject || hasMarkKey || hasValueKey {
		object = map[string]any{valueKey: file.tree}
	}
	object[markKey] = file.mark()
	return encodeJSON(object)
}

func decodeMarkedYAML(data []byte) (file goldenFile, err error) {
	if file.tree, err = decodeYAML(data); err != nil {
		return file, err
	}
	text, err := textfile.Decode(data)
	file.findMark(string(text))
	return file, err
}

func encodeMarkedYAML(file goldenFile) ([]byte, error) {
	data, err := encodeYAML(file.tree)
	if file.marked {
		data = append([]byte("# "+file.mark()+"\n"), data...)
	}
	return data, err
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
