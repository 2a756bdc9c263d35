// Package source holds what every parser needs of its input: limits, lines, and the characters that it refuses.
package source

import (
	"fmt"
	"iter"
	"strings"

	"github.com/steady/steady/internal/textpos"
)

// Limits on a text. They apply to canonical text too, so that it can always be read again.
const (
	MaxBytes = 128 << 20
	MaxLines = 4_000_000
	MaxDepth = 200
)

// Causes that several parsers report.
var (
	TooDeep = fmt.Sprintf("nesting is deeper than the limit of %d", MaxDepth)
	TooLong = fmt.Sprintf("canonical text would pass the limit of %d MiB or %d lines", MaxBytes>>20, MaxLines)
)

// BOM is the byte order mark that some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// Indent is one level of indentation in canonical text.
const Indent = "    "

// CheckSize refuses a text of more than maxBytes or MaxLines.
func CheckSize(text string, maxBytes int) error {
	if len(text) > maxBytes {
		return textpos.Error(text, maxBytes, fmt.Sprintf("text is longer than the limit of %d MiB", maxBytes>>20))
	}
	if strings.Count(text, "\n") > MaxLines {
		return textpos.ErrorAt(MaxLines+1, 1, fmt.Sprintf("text is longer than the limit of %d lines", MaxLines))
	}
	return nil
}

// RefuseBOM is for programs that take a byte order mark as part of the first word, and fail.
func RefuseBOM(text string) error {
	if strings.HasPrefix(text, BOM) {
		return textpos.ErrorAt(1, 1, "a byte order mark is not allowed")
	}
	return nil
}

// RefuseNUL is for formats whose readers disagree on a NUL byte. It also catches UTF-16.
func RefuseNUL(text string) error {
	if i := strings.IndexByte(text, 0); i >= 0 {
		return textpos.Error(text, i, "a NUL byte is not allowed")
	}
	return nil
}

// RefuseLoneCR is for formats whose readers disagree on whether a carriage return ends a line.
func RefuseLoneCR(text string) error {
	for offset, line := range Lines(text) {
		if i := strings.IndexByte(line, '\r'); i >= 0 {
			return textpos.Error(text, offset+i, "a carriage return stands inside a line")
		}
	}
	return nil
}

// Lines yields each line's offset, and the line without its line feed and any carriage returns before that.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			if !yield(offset, strings.TrimRight(line, "\r\n")) {
				return
			}
			offset += len(line)
		}
	}
}

// LineEnd returns the offset of the next line feed at or after from, or else the end of the text.
func LineEnd(text string, from int) int {
	if i := strings.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(text)
}

// Identifier returns the ASCII letters, digits and underscores at the start of s.
func Identifier(s string) string {
	for i := range len(s) {
		c := s[i]
		isDigit, isLetter := '0' <= c && c <= '9', 'a' <= c|0x20 && c|0x20 <= 'z'
		if !isDigit && !isLetter && c != '_' {
			return s[:i]
		}
	}
	return s
}

// Variables yields the name in each $name and ${name of s.
func Variables(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(s, "$")
			if !found {
				return
			}
			s = rest
			if name := Identifier(strings.TrimPrefix(s, "{")); name != "" && !yield(name) {
				return
			}
		}
	}
}
