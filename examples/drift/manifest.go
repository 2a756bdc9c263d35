package main

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// manifest is an object, and where it was read.
type manifest struct {
	identity
	namespace string
	object    map[string]any
	origin    string // file and line
}

// identity names an object, but for its namespace, which a manifest may omit.
type identity struct{ group, kind, name string }

func (m manifest) String() string {
	text := m.kind + " " + strings.TrimPrefix(m.namespace+"/"+m.name, "/")
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func (m manifest) hasManagedFields() bool {
	metadata, _ := m.object["metadata"].(map[string]any)
	return metadata["managedFields"] != nil
}

func fileName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// load returns the objects in a file, those inside lists included.
func load(open opener, name string) ([]manifest, error) {
	data, err := open(name)
	if err != nil {
		return nil, err
	}
	c := collector{file: fileName(name)}
	if err := c.addFile(data); err != nil {
		return nil, fmt.Errorf("%s: %w", c.file, err)
	}
	return c.manifests, nil
}

type collector struct {
	file      string
	manifests []manifest
}

func (c *collector) addFile(data []byte) error {
	documents, err := parse(data)
	if err != nil {
		return err
	}
	for _, document := range documents {
		content, err := decode(document)
		if err != nil {
			return err
		}
		if err := c.add(content, document); err != nil {
			return err
		}
	}
	return nil
}

// add collects the objects in content, which was decoded from node.
func (c *collector) add(content any, node *yaml.Node) error {
	switch content := content.(type) {
	case nil:
		return nil
	case []any:
		for i, item := range content {
			if err := c.add(item, child(node, i)); err != nil {
				return err
			}
		}
		return nil
	case map[string]any:
		if items, ok := listItems(content); ok {
			return c.add(items, member(node, "items"))
		}
		m, err := identify(content)
		if err != nil {
			return fmt.Errorf("line %d: %w", node.Line, err)
		}
		m.origin = fmt.Sprintf("%s: line %d", c.file, node.Line)
		c.manifests = append(c.manifests, m)
		return nil
	}
	return fmt.Errorf("line %d: want a Kubernetes object, but found plain text; save it with -o yaml or -o json", node.Line)
}

// listItems returns the items of a List. In the server's own lists, such as a PodList, they have no kind, and get it here.
func listItems(list map[string]any) (items []any, ok bool) {
	kind, _ := list["kind"].(string)
	kind, isList := strings.CutSuffix(kind, "List")
	metadata, _ := list["metadata"].(map[string]any)
	items, hasItems := list["items"].([]any)
	if !isList || metadata["name"] != nil || !hasItems && list["items"] != nil {
		return nil, false
	}
	for _, item := range items {
		if object, ok := item.(map[string]any); ok && kind != "" && object["kind"] == nil {
			object["apiVersion"], object["kind"] = list["apiVersion"], kind
		}
	}
	return items, true
}

func identify(object map[string]any) (manifest, error) {
	m := manifest{object: object}
	metadata, _ := object["metadata"].(map[string]any)
	var apiVersion string
	for _, field := range []struct {
		path     string
		content  any
		into     *string
		optional bool
	}{
		{"apiVersion", object["apiVersion"], &apiVersion, false},
		{"kind", object["kind"], &m.kind, false},
		{"metadata.name", metadata["name"], &m.name, false},
		{"metadata.namespace", metadata["namespace"], &m.namespace, true},
	} {
		text, isText := field.content.(string)
		switch {
		case !isText && field.content != nil:
			return m, fmt.Errorf("%s is not a string; put it in quotes", field.path)
		case text == "" && !field.optional:
			return m, fmt.Errorf("the object has no %s", field.path)
		}
		*field.into = text
	}
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		m.group = group
	}
	return m, nil
}

// child returns item i of a sequence. Behind an alias or a merge, the nearest line must do.
func child(node *yaml.Node, i int) *yaml.Node {
	if node.Kind != yaml.SequenceNode || i >= len(node.Content) {
		return &yaml.Node{Line: node.Line}
	}
	return node.Content[i]
}

// member is like child, for a mapping.
func member(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return &yaml.Node{Line: node.Line}
}
