package yamldoc

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/jsonscan"
	"github.com/steady/steady/internal/textfile"
)

// maxAliased limits the bytes that aliases add to a file.
const maxAliased = 64 << 20

// Read returns all the roots that [Documents] finds, without limits.
func Read(data []byte) (roots []*yaml.Node, err error) {
	err = Documents(data, Limits{}, func(root *yaml.Node) error {
		roots = append(roots, root)
		return nil
	})
	return roots, err
}

// Documents calls use with the root of each document in a file of YAML, or of JSON values as jq prints them, and
// keeps none. It may skip an empty one, and stops at the first error.
// The file is UTF-8, or UTF-16 with a byte order mark.
func Documents(data []byte, limits Limits, use func(root *yaml.Node) error) error {
	data, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	data = bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n")) // files that were joined keep their marks
	r := jsonReader{Scanner: jsonscan.New(data), data: data, line: 1, limits: limits}
	if c := r.Peek(); c != '{' && c != '[' || !utf8.Valid(data) {
		// kubectl ends the last line, so a block there has its line end whether or not the editor saved one.
		return readYAML(strings.TrimSuffix(string(data), "\n")+"\n", limits, use)
	}
	if err := limits.checkFile(string(data)); err != nil {
		return err
	}
	return readJSON(&r, use)
}

// readJSON reads a file that starts as JSON does. Like kubectl it tries YAML if one of the first two values is no JSON,
// as with {kind: Pod}, or with --- between the values.
func readJSON(r *jsonReader, use func(*yaml.Node) error) error {
	var held []*yaml.Node
	isJSON := false
	for r.Peek() != 0 {
		if isJSON = isJSON || len(held) == 2; isJSON {
			if err := useAll(held, use); err != nil {
				return err
			}
			held = nil
		}
		held = append(held, r.document())
	}
	jsonErr := r.End()
	switch {
	case jsonErr == nil:
		return useAll(held, use)
	case isJSON, r.FailedAt("//"), r.FailedAt("/*"): // YAML would take a /* comment */ for part of a key
		return jsonErr
	}
	isYAML := false
	err := readYAML(string(r.data), r.limits, func(root *yaml.Node) error {
		isYAML = true
		return use(root)
	})
	if !isYAML {
		return jsonErr
	}
	return err
}

func useAll(roots []*yaml.Node, use func(*yaml.Node) error) error {
	for _, root := range roots {
		if err := use(root); err != nil {
			return err
		}
	}
	return nil
}

// A ConfigMap may hold a Windows file with its byte order mark, which the YAML library cannot be given safely.
// So a noncharacter stands in for it, unless the text has that one too.
const standIn = "\ufdd0"

var spellsStandIn = regexp.MustCompile(standIn + `|(?i)\\u0*fdd0`)

func restoreMark(n *yaml.Node) { n.Value = strings.ReplaceAll(n.Value, standIn, "\ufeff") }

// readYAML is like [Parse], but as kubectl does it allows a byte order mark in a value, and no alias into an earlier document.
func readYAML(text string, limits Limits, use func(*yaml.Node) error) error {
	hasMarks := strings.Contains(text, "\ufeff") && !spellsStandIn.MatchString(text)
	if hasMarks {
		text = strings.ReplaceAll(text, "\ufeff", standIn)
	}
	if err := cmp.Or(checkCharacters(text), checkTagDirectives(text), limits.check(text)); err != nil {
		return err
	}
	aliases := meter{limit: maxAliased}
	for p := range pieces(text) {
		if strings.TrimSpace(p.text) == "---" { // not worth a parser
			continue
		}
		roots, err := p.parse(math.MaxInt)
		for i := 0; i < len(roots) && err == nil; i++ {
			err = aliases.check(roots[i])
		}
		if err != nil {
			return err
		}
		if hasMarks {
			visit(roots, restoreMark)
		}
		if err := useAll(roots, use); err != nil {
			return err
		}
	}
	return nil
}
