package yamldoc

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/jsonscan"
	"github.com/steady/steady/internal/textfile"
)

const (
	maxJSONDepth = 10_000   // the YAML library's limit too
	maxAliased   = 64 << 20 // bytes that aliases may add to a file
)

// Read returns the root of each document in a file of YAML, or of JSON values as jq prints them.
// The file is UTF-8, or UTF-16 with a byte order mark.
func Read(data []byte) ([]*yaml.Node, error) {
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n")) // files that were joined keep their marks
	r := jsonReader{Scanner: jsonscan.New(data), data: data, line: 1}
	if c := r.Peek(); c != '{' && c != '[' || !utf8.Valid(data) {
		// kubectl ends the last line, so a block there has its line end whether or not the editor saved one.
		return readYAML(strings.TrimSuffix(string(data), "\n") + "\n")
	}
	var roots []*yaml.Node
	for r.Peek() != 0 {
		roots = append(roots, r.node(0))
	}
	// Like kubectl, try YAML next: {kind: Pod} is no JSON. But YAML would take a /* comment */ for part of a key.
	if err = r.End(); err != nil && !r.FailedAt("//") && !r.FailedAt("/*") {
		if roots, yamlErr := readYAML(string(data)); yamlErr == nil {
			return roots, nil
		}
	}
	return roots, err
}

// A ConfigMap may hold a Windows file with its byte order mark, which the YAML library cannot be given safely.
// So a noncharacter stands in for it, unless the text has that one too.
const standIn = "\ufdd0"

var spellsStandIn = regexp.MustCompile(standIn + `|(?i)\\u0*fdd0`)

func restoreMarks(nodes []*yaml.Node) {
	for _, n := range nodes {
		n.Value = strings.ReplaceAll(n.Value, standIn, "\ufeff")
		restoreMarks(n.Content)
	}
}

// readYAML is [Parse], but like kubectl it allows a byte order mark in a value, and no alias into an earlier document.
func readYAML(text string) ([]*yaml.Node, error) {
	if strings.Contains(text, "\ufeff") && !spellsStandIn.MatchString(text) {
		roots, err := readYAML(strings.ReplaceAll(text, "\ufeff", standIn))
		restoreMarks(roots)
		return roots, err
	}
	roots, err := Parse(text, maxAliased)
	for i := 1; i < len(roots) && err == nil; i++ {
		if checkAliases(roots[i:i+1], maxAliased) != nil {
			err = fmt.Errorf("line %d: this document has an alias whose anchor is in another", roots[i].Line)
		}
	}
	return roots, err
}

// A jsonReader turns JSON into YAML nodes. The YAML library refuses some JSON, such as "\ud83d\ude00".
type jsonReader struct {
	jsonscan.Scanner
	data          []byte
	line, counted int // the line at that offset
}

func (r *jsonReader) node(depth int) *yaml.Node {
	c := r.Peek()
	r.line += bytes.Count(r.data[r.counted:r.Offset()], []byte("\n"))
	r.counted = r.Offset()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch {
	case depth > maxJSONDepth:
		r.Fail(fmt.Sprintf("nesting is deeper than the limit of %d", maxJSONDepth))
	case r.Accept('['):
		for n.Kind = yaml.SequenceNode; r.More(n.Content == nil, ']'); {
			n.Content = append(n.Content, r.node(depth+1))
		}
	case r.Accept('{'):
		for n.Kind = yaml.MappingNode; r.More(n.Content == nil, '}'); {
			name, _ := r.Key()
			n.Content = append(n.Content, r.quoted(name), r.node(depth+1))
		}
	case c == '"':
		text, _ := r.Text()
		return r.quoted(text)
	default:
		if r.Literal(); c == '-' || '0' <= c && c <= '9' {
			n.Tag = "!!float" // left to YAML, 1e999 would be a string
		}
		n.Value = string(r.data[r.counted:r.Offset()])
	}
	return n
}

func (r *jsonReader) quoted(text string) *yaml.Node {
	text = strings.ToValidUTF8(text, "\ufffd") // half a surrogate pair, as encoding/json reads it
	return &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Style: yaml.DoubleQuotedStyle, Value: text}
}
