package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// locate adds the line and column to a syntax error, and its likely cause if
// that is a common one.
func locate(data []byte, err error) error {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return err
	}
	at := min(max(int(syntax.Offset)-1, 0), len(data)-1)
	c, _ := utf8.DecodeRune(data[at:])
	before := bytes.TrimSpace(data[:at])

	var hint string
	switch {
	case strings.Contains(err.Error(), "escape"):
		hint = `; write each backslash as \\`
	case c == '/' || c == '#':
		hint = "; JSON has no comments"
	case (c == '}' || c == ']') && bytes.HasSuffix(before, []byte(",")):
		hint = "; JSON allows no comma after the last item"
	case strings.ContainsRune("'‘’“”„", c):
		hint = `; JSON needs straight double quotes (")`
	case c >= utf8.RuneSelf:
		hint = fmt.Sprintf("; it is part of %U", c)
	}
	return fmt.Errorf("%s: %w%s", position(data, at), err, hint)
}

func position(data []byte, offset int) string {
	before := data[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// describe names a valid JSON value briefly, and safely for a terminal.
func describe(raw json.RawMessage) string {
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		var s string
		_ = json.Unmarshal(raw, &s) // It is a valid string.
		return fmt.Sprintf("the string %.80q", s)
	}
	return fmt.Sprintf("%.80s", raw)
}
