package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/normalize/config/internal/source"
)

// parseYAML returns the root node of each document.
func parseYAML(text string) (roots []*yaml.Node, err error) {
	if err := cmp.Or(checkCharacters(text), checkEntries(text), checkTagDirectives(text)); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	defer func() {
		if recover() != nil { // the library panics on states that it holds impossible
			roots, err = nil, yamlError(decoder, "the YAML parser failed")
		}
	}()
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, yamlError(decoder, err.Error())
		}
		roots = append(roots, document.Content...)
	}
}

// checkCharacters finds the faults for which the library gives no position.
func checkCharacters(text string) error {
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			return source.Error(text, i, "the text is not UTF-8")
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r >= 0x7f && r < 0xa0 && r != 0x85, r == 0xfffe, r == 0xffff:
			return source.Error(text, i, "a control character is not allowed")
		case r == 0xfeff: // the library then loses count of its input, and may skip other characters
			return source.Error(text, i, "a byte order mark is allowed only at the start")
		}
	}
	return nil
}

// maxEntries limits the keys and items of a text. Two bytes can make one, on which the library spends a kilobyte.
const maxEntries = 1_000_000

// checkEntries counts the punctuation that may start an entry, wherever it stands, since the library cannot be stopped.
func checkEntries(text string) error {
	entries := 0
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{':
			entries++
		case '-', ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= utf8.RuneSelf {
				entries++
			}
		}
		if entries > maxEntries {
			return source.Error(text, i, fmt.Sprintf("keys and items pass the limit of %d", maxEntries))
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
		if end := strings.IndexAny(line, lineBreaks); end >= 0 {
			_, size := utf8.DecodeRuneInString(line[end:])
			line = line[:end+size]
		}
		if strings.HasPrefix(line, "%TAG") {
			if total += len(line); total > maxTagDirectives {
				return source.Error(text, offset, fmt.Sprintf("%%TAG lines pass the limit of %d bytes", maxTagDirectives))
			}
		}
		offset += len(line)
	}
	return nil
}

var messagePrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// yamlError gives a message of the library its position. The message itself has no column and often the wrong line,
// so the position is read from the decoder's state. Should that change its shape, the fault is put at the start.
func yamlError(decoder *yaml.Decoder, message string) error {
	cause, mark := messagePrefix.ReplaceAllString(message, ""), "parser.parser.problem_mark"
	switch {
	case strings.HasPrefix(cause, "unknown anchor"): // the one message that quotes the text
		cause, mark = "an alias has no anchor", "parser.event.start_mark"
	case strings.HasPrefix(cause, "exceeded max depth"):
		cause = source.TooDeep
	case cause == "found unexpected end of stream":
		cause, mark = "a quote is never closed", "parser.parser.context_mark"
	case cause == "could not find expected ':'":
		mark = "parser.parser.context_mark"
	}
	return source.ErrorAt(intField(decoder, mark+".line")+1, intField(decoder, mark+".column")+1, cause)
}

// intField returns the integer at a path of field names, or 0.
func intField(root any, path string) int {
	v := reflect.ValueOf(root)
	for name := range strings.SplitSeq(path, ".") {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return 0
		}
		v = v.FieldByName(name)
	}
	if !v.CanInt() {
		return 0
	}
	return int(v.Int())
}
