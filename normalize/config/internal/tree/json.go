package tree

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/steady/steady/internal/jsonscan"
	"github.com/steady/steady/normalize/config/internal/source"
)

// JSON returns the tree of one JSON value.
func JSON(text string) (any, error) {
	if err := source.RefuseBOM(text); err != nil {
		return nil, err
	}
	s := jsonscan.New([]byte(text))
	return root(jsonValue(&s, 0)), s.End()
}

func jsonValue(s *jsonscan.Scanner, depth int) any {
	switch c := s.Peek(); {
	case c == '"':
		return jsonString(s.Text())
	case depth == source.MaxDepth && (c == '[' || c == '{'):
		s.Fail(source.TooDeep)
		return nil
	case s.Accept('['):
		items := []any{}
		for s.More(len(items) == 0, ']') {
			items = append(items, jsonValue(s, depth+1))
		}
		return items
	case s.Accept('{'):
		var members []member
		for s.More(len(members) == 0, '}') {
			members = append(members, newMember(jsonString(s.Key()), jsonValue(s, depth+1)))
		}
		return mapping(members)
	}
	return s.Literal()
}

func newMember(key, value any) member {
	if name, ok := key.(string); ok {
		return member{name: name, value: value}
	}
	return member{key: key, value: value}
}

// jsonString returns a string, or a marker if it is not Unicode. That holds it as written, with stray bytes as \xNN.
func jsonString(text string, written []byte) any {
	if utf8.ValidString(text) {
		return text
	}
	var spelling []byte
	for char := range bytes.SplitSeq(written, nil) {
		if utf8.Valid(char) {
			spelling = append(spelling, char...)
		} else {
			spelling = fmt.Appendf(spelling, `\x%02x`, char)
		}
	}
	return object{"!escaped": string(spelling)}
}
