package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textfile"
	"github.com/steady/steady/normalize/config"
)

// parse returns the syntax tree of each document in a YAML or JSON file.
func parse(data []byte) ([]*yaml.Node, error) {
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(data), "\n\ufeff", "\n") // files that were joined keep their marks
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return nil, fmt.Errorf("line %d: the text is not UTF-8; save it as UTF-8", i+1)
		}
	}
	if first := strings.TrimSpace(text); !strings.HasPrefix(first, "{") && !strings.HasPrefix(first, "[") {
		return parseYAML(text)
	}
	// Not all JSON is YAML, and not all that starts like JSON is JSON.
	documents, err := parseJSON([]byte(text))
	if err != nil {
		if documents, yamlErr := parseYAML(text); yamlErr == nil {
			return documents, nil
		}
	}
	return documents, err
}

func parseYAML(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, locate(text, err)
		}
		documents = append(documents, document.Content...)
	}
}

// locate prefers package config's account of a syntax error, since the YAML library often names the wrong line.
func locate(text string, err error) error {
	const largest = 8 << 20 // that config.YAML reads
	if len(text) <= largest {
		if _, located := config.YAML(text); located != nil {
			return errors.New(strings.TrimPrefix(located.Error(), "config: yaml: "))
		}
	}
	return err
}

// parseJSON reads a stream of values, as jq prints them.
func parseJSON(data []byte) ([]*yaml.Node, error) {
	r := jsonReader{tokens: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	r.tokens.UseNumber()
	var documents []*yaml.Node
	// One decoder checks each value, and its depth, before the other takes it apart.
	for checker := json.NewDecoder(bytes.NewReader(data)); ; {
		var syntax *json.SyntaxError
		switch err := checker.Decode(new(json.RawMessage)); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case errors.As(err, &syntax):
			return nil, fmt.Errorf("line %d: %w", r.lineAt(int(syntax.Offset)-1), err)
		case err != nil:
			return nil, fmt.Errorf("line %d: the JSON is cut short", r.lineAt(len(bytes.TrimRight(data, " \t\r\n"))))
		}
		documents = append(documents, r.node())
	}
}

// jsonReader turns valid JSON into YAML nodes, which have lines.
type jsonReader struct {
	tokens       *json.Decoder
	data         []byte
	offset, line int // counted so far
}

func (r *jsonReader) lineAt(offset int) int {
	if offset > r.offset {
		r.line += bytes.Count(r.data[r.offset:offset], []byte("\n"))
		r.offset = offset
	}
	return r.line
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.tokens.Token()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.lineAt(int(r.tokens.InputOffset()))}
	switch token := token.(type) {
	case json.Delim:
		if n.Kind = yaml.SequenceNode; token == '{' {
			n.Kind = yaml.MappingNode
		}
		for r.tokens.More() {
			n.Content = append(n.Content, r.node())
		}
		_, _ = r.tokens.Token() // the closing one
	case string:
		n.Tag, n.Style, n.Value = "!!str", yaml.DoubleQuotedStyle, token
	case nil:
		n.Value = "null"
	default:
		n.Value = fmt.Sprint(token)
	}
	return n
}
