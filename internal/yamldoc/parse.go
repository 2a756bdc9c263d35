// Package yamldoc reads YAML documents: their syntax, with errors that name the right line and never quote the text,
// and their values as kubectl reads them. To read a file of YAML or JSON, call [Documents], and [Value] on each.
package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/textpos"
)

// LineBreaks are the characters that end a line of YAML.
const LineBreaks = "\n\r\u0085\u2028\u2029"

// Parse returns the root of each document in a text that has no byte order mark.
// Its aliases form no cycle and add at most aliasLimit bytes, so a walk can simply follow them.
func Parse(text string, aliasLimit int) ([]*yaml.Node, error) {
	if err := cmp.Or(checkCharacters(text), checkTagDirectives(text)); err != nil {
		return nil, err
	}
	roots, err := ParseFirst(text, math.MaxInt)
	if err != nil {
		return nil, err
	}
	aliases := meter{limit: aliasLimit}
	return roots, aliases.check(roots...)
}

// ParseFirst returns the roots of up to n documents, with no check but the YAML library's.
// A walk that follows their aliases needs a limit of its own.
func ParseFirst(text string, n int) ([]*yaml.Node, error) {
	return piece{text: text}.parse(n)
}

func parse(r io.Reader, n int) (roots []*yaml.Node, err error) {
	defer func() {
		if recover() != nil { // the library panics on states that it holds impossible
			roots, err = nil, errors.New("the YAML parser failed")
		}
	}()
	for decoder := yaml.NewDecoder(r); len(roots) < n; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
	return roots, nil
}

func checkCharacters(text string) error {
	for i, r := range text {
		isC0 := r < ' ' && r != '\t' && r != '\n' && r != '\r'
		isC1 := r >= 0x7f && r < 0xa0 && r != 0x85
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			return textpos.Error(text, i, "the text is not UTF-8")
		case isC0, isC1, r == 0xfffe, r == 0xffff:
			return textpos.Error(text, i, "a control character is not allowed")
		case r == 0xfeff: // the library then loses count of its input, and may skip other characters
			return textpos.Error(text, i, "a byte order mark is allowed only at the start")
		}
	}
	return nil
}

// maxTagDirectives limits the bytes of all %TAG lines. The library copies a prefix into every tag that uses it.
const maxTagDirectives = 256

func checkTagDirectives(text string) error {
	if !strings.Contains(text, "%TAG") {
		return nil
	}
	total := 0
	for offset := 0; offset < len(text); {
		line := text[offset:]
		if end := strings.IndexAny(line, LineBreaks); end >= 0 {
			_, size := utf8.DecodeRuneInString(line[end:])
			line = line[:end+size]
		}
		if strings.HasPrefix(line, "%TAG") {
			if total += len(line); total > maxTagDirectives {
				return textpos.Error(text, offset, fmt.Sprintf("%%TAG lines pass the limit of %d bytes", maxTagDirectives))
			}
		}
		offset += len(line)
	}
	return nil
}
