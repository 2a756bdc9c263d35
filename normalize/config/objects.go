package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/internal/yamldoc"
)

// Together these limits keep the costliest file within 4 GB: see TestObjectsFitInMemory.
const (
	maxManifestBytes   = 64 << 20
	maxFileEntries     = 5_000_000
	maxDocumentEntries = 1_000_000
	maxMappings        = 2_250_000 // a Go map of one key takes 336 bytes
)

type object = map[string]any

// Objects reads manifests as kubectl does: YAML or JSON, with any number of documents. A List or an array gives its
// items, and an empty document nothing. The data is UTF-8, or UTF-16 with a byte order mark.
//
// YAML means what it does to kubectl: an unquoted on is true, 0644 is 420, the last of a repeated key wins, and <<
// replaces the keys above it. Each object has an apiVersion and a kind, shares nothing with another, and fits an
// unstructured.Unstructured: whole numbers are int64 and others float64. An integer too large for that is an
// [encoding/json.Number], where kubectl would round it.
//
// It reads one document at a time, and needs less than 4 GB for any file. A file may have 64 MiB, 5,000,000 keys and
// items, and 2,250,000 mappings, and its aliases may add 64 MiB. One document, such as a List, may have 1,000,000 keys,
// items and comments. Keys and items are counted by their punctuation, in strings too. Past a limit the result is an error.
func Objects(data []byte) ([]map[string]any, error) {
	objects, err := readObjects(data)
	if err != nil {
		return nil, fmt.Errorf("config: manifest: %w", err)
	}
	return objects, nil
}

func readObjects(data []byte) ([]map[string]any, error) {
	if len(data) > maxManifestBytes {
		return nil, fmt.Errorf("the file is longer than the limit of %d MiB", maxManifestBytes>>20)
	}
	var objects []object
	mappings := 0
	limits := yamldoc.Limits{File: maxFileEntries, Document: maxDocumentEntries}
	err := yamldoc.Documents(data, limits, func(document *yaml.Node) error {
		if mappings += countMappings(document); mappings > maxMappings {
			return fmt.Errorf("line %d: the file passes the limit of %d mappings; split it", document.Line, maxMappings)
		}
		content, err := yamldoc.Value(document)
		if err != nil {
			return err
		}
		if objects, err = appendObjects(objects, content, document); err != nil {
			// After such a colon the line is plain text, which is valid YAML.
			if i := bytes.Index(data, []byte(":\u00a0")); i >= 0 {
				err = fmt.Errorf("%w (%w)", err, textpos.Error(string(data), i, "a no-break space follows this colon"))
			}
		}
		return err
	})
	return objects, err
}

func countMappings(n *yaml.Node) (count int) {
	if n = yamldoc.Resolve(n); n.Kind == yaml.MappingNode {
		count++
	}
	for _, child := range n.Content {
		count += countMappings(child)
	}
	return count
}

// appendObjects adds the objects in content. The node that it was read from gives errors their line.
func appendObjects(objects []object, content any, n *yaml.Node) (_ []object, err error) {
	switch content := content.(type) {
	case nil:
		return objects, nil
	case []any:
		for i := 0; i < len(content) && err == nil; i++ {
			objects, err = appendObjects(objects, content[i], itemNode(n, i))
		}
		return objects, err
	case object:
		if items, ok := listItems(content); ok {
			return appendObjects(objects, items, n)
		}
		if err := checkIdentity(content); err != nil {
			return nil, fmt.Errorf("line %d: %w", n.Line, err)
		}
		return append(objects, content), nil
	}
	return nil, fmt.Errorf("line %d: want a Kubernetes object, but found plain text; save it with -o yaml or -o json", n.Line)
}

// itemNode returns item i of a sequence or a List. Behind an alias or a merge, the nearest line must do.
func itemNode(n *yaml.Node, i int) *yaml.Node {
	if n.Kind == yaml.MappingNode {
		for entry := range slices.Chunk(n.Content, 2) {
			if entry[0].Value == "items" {
				n = entry[1]
			}
		}
	}
	if n.Kind != yaml.SequenceNode || i >= len(n.Content) {
		return &yaml.Node{Line: n.Line}
	}
	return n.Content[i]
}

// listItems returns the items of a List. In the server's own lists, such as a PodList, they have no kind, and get it here.
func listItems(list object) (items []any, ok bool) {
	kind, _ := list["kind"].(string)
	itemKind, isList := strings.CutSuffix(kind, "List")
	items, hasItems := list["items"].([]any)
	if !isList || !hasItems && list["items"] != nil {
		return nil, false
	}
	// A custom kind such as AllowList is one object, and its items are data.
	metadata, _ := list["metadata"].(object)
	isNamed := metadata["name"] != nil || metadata["generateName"] != nil
	if isNamed && itemKind != "" && !slices.ContainsFunc(items, hasMetadata) {
		return nil, false
	}
	for _, item := range items {
		if o, ok := item.(object); ok && itemKind != "" && o["kind"] == nil {
			o["apiVersion"], o["kind"] = list["apiVersion"], itemKind
		}
	}
	return items, true
}

func hasMetadata(item any) bool {
	o, _ := item.(object)
	return o["metadata"] != nil
}

func checkIdentity(o object) error {
	for _, name := range []string{"apiVersion", "kind"} {
		if text, _ := o[name].(string); text == "" {
			return fmt.Errorf("the object has no %s", name)
		}
	}
	metadata, ok := o["metadata"].(object)
	if !ok && o["metadata"] != nil {
		return errors.New("metadata is not a mapping")
	}
	for _, name := range []string{"name", "namespace"} {
		if _, ok := metadata[name].(string); !ok && metadata[name] != nil {
			return fmt.Errorf("metadata.%s is not a string; put it in quotes", name)
		}
	}
	return nil
}
