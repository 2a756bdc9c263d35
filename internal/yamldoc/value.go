package yamldoc

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/jsonscan"
)

// Value returns the JSON value that kubectl would send for a node of [Documents], in maps and slices of its own. A number
// is an int64 if it is whole, and otherwise a float64. An integer too large for that is a [json.Number].
//
// The library's own decoder differs in merges and booleans, is quadratic in the keys of a mapping, and quotes values,
// which may be secret, in its errors.
func Value(n *yaml.Node) (any, error) {
	switch n = Resolve(n); n.Kind {
	case yaml.MappingNode:
		members := make(map[string]any, len(n.Content)/2)
		return members, addMembers(members, n)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			var err error
			if items[i], err = Value(item); err != nil {
				return nil, err
			}
		}
		return items, nil
	default:
		return scalar(n)
	}
}

// addMembers lets the last of a repeated key win. As in kubectl, a merge also replaces the keys above it.
func addMembers(members map[string]any, n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: << needs a mapping, or a list of them", n.Line)
	}
	for entry := range slices.Chunk(n.Content, 2) {
		sources, isMerge := Merged(entry[0], entry[1])
		for _, source := range sources {
			if err := addMembers(members, source); err != nil {
				return err
			}
		}
		if isMerge {
			continue
		}
		name, err := keyName(entry[0])
		if err != nil {
			return err
		}
		if members[name], err = Value(entry[1]); err != nil {
			return err
		}
	}
	return nil
}

// Merged returns what an entry merges, if its key is <<. The weakest comes first: b and then a, for <<: [*a, *b].
func Merged(key, value *yaml.Node) (sources []*yaml.Node, isMerge bool) {
	if key.ShortTag() != "!!merge" {
		return nil, false
	}
	if value = Resolve(value); value.Kind != yaml.SequenceNode {
		return []*yaml.Node{value}, true
	}
	for _, source := range slices.Backward(value.Content) {
		sources = append(sources, Resolve(source))
	}
	return sources, true
}

func keyName(key *yaml.Node) (string, error) {
	if key.Style == 0 && strings.HasPrefix(key.Value, "\u00a0") { // valid, but the key lands in the wrong block
		return "", fmt.Errorf("line %d: a key is indented with a no-break space", key.Line)
	}
	content, err := Value(key)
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

var booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
	"true": true, "True": true, "TRUE": true, "false": false, "False": false, "FALSE": false,
}

// Boolean returns what an unquoted word is in YAML 1.1, which kubectl and Fleet read, if it is a boolean.
func Boolean(word string) (truth, ok bool) {
	truth, ok = booleans[word]
	return truth, ok
}

func scalar(n *yaml.Node) (content any, err error) {
	if truth, ok := Boolean(n.Value); ok && n.Style == 0 {
		return truth, nil
	}
	if n.Style == 0 && jsonscan.IsNumber(n.Value) && !strings.ContainsAny(n.Value, ".eE") {
		if i, err := strconv.ParseInt(n.Value, 10, 64); err == nil {
			return i, nil
		}
		return json.Number(n.Value), nil
	}
	if tag := n.ShortTag(); tag == "!!str" || tag == "!!timestamp" {
		return n.Value, nil
	}
	if n.Decode(&content) != nil {
		return nil, fmt.Errorf("line %d: a value is out of range, or does not fit its tag", n.Line)
	}
	switch number := content.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return json.Number(strconv.FormatUint(number, 10)), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, fmt.Errorf("line %d: JSON has no infinity or NaN; put the value in quotes", n.Line)
		}
		if number == math.Trunc(number) && math.Abs(number) <= 1<<53 {
			return int64(number), nil
		}
	}
	return content, nil
}
