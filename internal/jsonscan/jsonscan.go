// Package jsonscan reads JSON piece by piece. Unlike encoding/json it shows repeated keys and keeps invalid UTF-8, so
// that different texts stay different, and its errors name a line and never quote the text.
package jsonscan

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/steady/steady/internal/textpos"
)

// A Scanner moves through a text. Its first error takes it to the end, so callers need to check only [Scanner.End].
type Scanner struct {
	data []byte
	pos  int
	err  error
	rest []byte // what was left at the error
}

// New returns a Scanner at the start of data.
func New(data []byte) Scanner { return Scanner{data: data} }

// Offset returns how many bytes have been read.
func (s *Scanner) Offset() int { return s.pos }

// Peek skips white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// Accept reads c if it is next.
func (s *Scanner) Accept(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.pos++
	return true
}

// More reads the comma before an item and returns true, or reads the closing bracket and returns false.
func (s *Scanner) More(first bool, closing byte) bool {
	if s.Accept(closing) {
		return false
	}
	if !first && !s.Accept(',') {
		s.expected("a comma or " + string(closing))
	} else if s.Peek() == closing {
		s.Fail("JSON allows no comma after the last item")
	}
	return s.err == nil
}

// Key reads the name of a member and its colon. It also returns the name as written, without quotes.
func (s *Scanner) Key() (name string, written []byte) {
	name, written = s.Text()
	if !s.Accept(':') {
		s.expected("a colon")
	}
	return name, written
}

// Literal reads null, a boolean or a [json.Number].
func (s *Scanner) Literal() any {
	s.Peek()
	start := s.pos
	for s.pos < len(s.data) && strings.IndexByte(",]} \n\t\r", s.data[s.pos]) < 0 {
		s.pos++
	}
	switch word := string(s.data[start:s.pos]); {
	case word == "null":
		return nil
	case word == "true" || word == "false":
		return word == "true"
	case IsNumber(word):
		return json.Number(word)
	default:
		s.pos = start
		s.expected("a value")
		return nil
	}
}

// IsNumber reports whether s is a number by JSON's grammar.
func IsNumber(s string) bool {
	whole, s := CutDigits(strings.TrimPrefix(s, "-"))
	if whole == "" || whole[0] == '0' && len(whole) > 1 {
		return false
	}
	digits := whole
	if strings.HasPrefix(s, ".") {
		digits, s = CutDigits(s[1:])
	}
	if digits != "" && s != "" && (s[0] == 'e' || s[0] == 'E') {
		if s = s[1:]; s != "" && (s[0] == '-' || s[0] == '+') {
			s = s[1:]
		}
		digits, s = CutDigits(s)
	}
	return digits != "" && s == ""
}

// CutDigits splits s after its leading decimal digits.
func CutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

// Raw returns the next value as it is written.
func (s *Scanner) Raw() (raw json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(s.data[s.pos:]))
	if decoder.Decode(&raw) != nil {
		s.Fail("a value is malformed")
		return nil
	}
	s.pos += int(decoder.InputOffset())
	return raw
}

// End requires that only white space is left, and returns the first error.
func (s *Scanner) End() error {
	if s.Peek(); s.pos < len(s.data) {
		s.expected("the end of the text")
	}
	return s.err
}

// Fail stops the Scanner with an error at its position.
func (s *Scanner) Fail(cause string) {
	if s.err == nil {
		s.err, s.rest = textpos.Error(string(s.data), s.pos, cause), s.data[s.pos:]
	}
	s.pos = len(s.data)
}

// FailedAt reports whether the text goes on with prefix at the place of the first error.
func (s *Scanner) FailedAt(prefix string) bool { return strings.HasPrefix(string(s.rest), prefix) }

// expected fails, and names the cause if it is a common slip.
func (s *Scanner) expected(what string) {
	switch c, size := utf8.DecodeRune(s.data[s.pos:]); {
	case size == 0:
		s.Fail("the text ends before its value does")
	case c == '/' || c == '#':
		s.Fail("JSON has no comments")
	case strings.ContainsRune("'‘’“”„", c):
		s.Fail(`JSON needs straight double quotes (")`)
	case c == '\u00a0':
		s.Fail("expected " + what + ", found a no-break space (U+00A0)")
	case !unicode.IsPrint(c):
		s.Fail("expected " + what + ", found an invisible character")
	default:
		s.Fail("expected " + what)
	}
}
