package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decode returns the JSON value that kubectl would send for a document.
func decode(document *yaml.Node) (any, error) {
	if err := retag(document); err != nil {
		return nil, err
	}
	var content any
	var located *yaml.TypeError
	if err := document.Decode(&content); errors.As(err, &located) {
		return nil, errors.New(located.Errors[0])
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %s", document.Line, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return content, nil
}

// booleans are the words that kubectl, which reads YAML 1.1, does not take for strings.
var booleans = map[string]string{
	"y": "true", "Y": "true", "yes": "true", "Yes": "true", "YES": "true", "on": "true", "On": "true", "ON": "true",
	"n": "false", "N": "false", "no": "false", "No": "false", "NO": "false", "off": "false", "Off": "false", "OFF": "false",
}

// retag makes the scalars below n mean what they mean to kubectl, and every key a string.
func retag(n *yaml.Node) error {
	for _, child := range n.Content {
		if err := retag(child); err != nil {
			return err
		}
	}
	switch truth, isBool := booleans[n.Value]; {
	case n.Kind == yaml.MappingNode:
		for entry := range slices.Chunk(n.Content, 2) {
			key, err := stringKey(entry[0])
			if err != nil {
				return err
			}
			entry[0] = key
		}
	case n.Kind != yaml.ScalarNode:
	case isBool && n.Style == 0:
		n.Tag, n.Value = "!!bool", truth
	case n.ShortTag() == "!!timestamp":
		n.Tag = "!!str"
	}
	return nil
}

func stringKey(key *yaml.Node) (*yaml.Node, error) {
	scalar := key
	if key.Kind == yaml.AliasNode {
		scalar = key.Alias
	}
	if tag := key.ShortTag(); key.Kind == yaml.ScalarNode && (tag == "!!str" || tag == "!!merge") {
		return key, nil
	}
	var content any
	if scalar.Kind != yaml.ScalarNode || scalar.Decode(&content) != nil || content == nil {
		return nil, fmt.Errorf("line %d: a key is not a string; if this is a template, render it first", key.Line)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: fmt.Sprint(content), Line: key.Line}, nil
}
