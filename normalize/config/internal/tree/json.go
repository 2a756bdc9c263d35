package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/steady/steady/normalize/config/internal/source"
)

// JSON returns the tree of one JSON value.
func JSON(text string) (any, error) {
	if err := source.RefuseBOM(text); err != nil {
		return nil, err
	}
	if data := []byte(text); !json.Valid(data) {
		return nil, jsonError(text, data)
	}
	r := jsonReader{text, json.NewDecoder(strings.NewReader(text))}
	r.decoder.UseNumber()
	v, err := r.value(0)
	return root(v), err
}

// jsonError words the fault anew, since the library's message quotes the text.
func jsonError(text string, data []byte) error {
	// With a space added, a fault past the end of the text means that it stops too soon.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(append(data, ' '), new(json.RawMessage)); !errors.As(err, &syntax) || syntax.Offset > int64(len(text)) {
		return source.Error(text, len(text), "the text ends before its value does")
	}
	cause := "unexpected character"
	for _, where := range jsonFaults {
		if strings.Contains(syntax.Error(), where) {
			cause += " " + where
			break
		}
	}
	if strings.Contains(syntax.Error(), "max depth") {
		cause = source.TooDeep
	}
	return source.Error(text, max(int(syntax.Offset)-1, 0), cause)
}

// jsonFaults are the parts of the library's messages that are safe to repeat.
var jsonFaults = []string{
	"looking for beginning of value", "looking for beginning of object key string", "after object key:value pair",
	"after object key", "after array element", "after top-level value", "in string literal", "in string escape code",
	"in numeric literal",
}

// A jsonReader reads valid JSON token by token, because decoding it whole would lose repeated keys.
type jsonReader struct {
	text    string
	decoder *json.Decoder
}

func (r *jsonReader) errorHere(cause string) error {
	return source.Error(r.text, max(int(r.decoder.InputOffset())-1, 0), cause)
}

func (r *jsonReader) value(depth int) (any, error) {
	start := r.decoder.InputOffset()
	token, err := r.decoder.Token()
	if err != nil {
		return nil, r.errorHere("unexpected character")
	}
	switch token := token.(type) {
	case string:
		if strings.ContainsRune(token, utf8.RuneError) {
			if spelling, lossy := respell(r.text[start:r.decoder.InputOffset()]); lossy {
				return object{"!escaped": spelling}, nil
			}
		}
	case json.Delim:
		if depth == source.MaxDepth {
			return nil, r.errorHere(source.TooDeep)
		}
		return r.collection(token, depth+1)
	}
	return token, nil
}

func (r *jsonReader) collection(opener json.Delim, depth int) (any, error) {
	items := []any{}
	for r.decoder.More() {
		item, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := r.decoder.Token(); err != nil {
		return nil, r.errorHere("unexpected character")
	}
	if opener == '[' {
		return items, nil
	}
	members := make([]member, len(items)/2)
	for i := range members {
		m := &members[i]
		if name, ok := items[2*i].(string); ok {
			m.name = name
		} else {
			m.key = items[2*i]
		}
		m.value = items[2*i+1]
	}
	return mapping(members), nil
}

// respell returns the inside of the string literal that ends s, with bytes that are not UTF-8 as \xNN.
// It reports whether the literal has such a byte or half a surrogate pair, both of which decode as U+FFFD.
func respell(s string) (spelling string, lossy bool) {
	s = s[strings.IndexByte(s, '"')+1 : len(s)-1]
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, `\x%02x`, s[0])
			s, lossy = s[1:], true
			continue
		}
		if r == '\\' {
			size = len(`\n`)
			if high := escapedUnit(s); utf16.IsSurrogate(high) {
				if utf16.DecodeRune(high, escapedUnit(s[unitLen:])) == utf8.RuneError {
					lossy = true
				} else {
					size = 2 * unitLen
				}
			}
		}
		out.WriteString(s[:size])
		s = s[size:]
	}
	return out.String(), lossy
}

const unitLen = len(`\u0000`)

// escapedUnit returns the value of the \u escape at the start of s, or 0.
func escapedUnit(s string) rune {
	if !strings.HasPrefix(s, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(s[2:unitLen], 16, 16) // the text is valid
	return rune(unit)
}
