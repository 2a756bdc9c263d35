package jsonscan

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text reads a string. It also returns it as written, without quotes.
// The text is invalid UTF-8 if the string is, or if it escapes half a surrogate pair.
func (s *Scanner) Text() (text string, written []byte) {
	if !s.Accept('"') {
		s.expected("a string")
	}
	var out []byte
	start, copied := s.pos, s.pos
	for s.pos < len(s.data) && s.data[s.pos] >= ' ' {
		switch s.data[s.pos] {
		case '"':
			written = s.data[start:s.pos]
			s.pos++
			if out == nil {
				return string(written), written
			}
			return string(append(out, s.data[copied:s.pos-1]...)), written
		case '\\':
			out = s.escape(append(slices.Grow(out, 32), s.data[copied:s.pos]...))
			copied = s.pos
		default:
			s.pos++
		}
	}
	if s.pos < len(s.data) {
		s.Fail("a string holds a line break, a tab or another control character")
	}
	s.expected("a closing quote")
	return "", nil
}

func (s *Scanner) escape(out []byte) []byte {
	if s.pos+1 < len(s.data) {
		if i := strings.IndexByte(`"\/bfnrt`, s.data[s.pos+1]); i >= 0 {
			s.pos += 2
			return append(out, "\"\\/\b\f\n\r\t"[i])
		}
	}
	r, ok := s.codeUnit()
	if !ok {
		s.Fail(`an escape is invalid; write each backslash as \\`)
		return out
	}
	s.pos += len(`\u0000`)
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(out, r)
	}
	low, _ := s.codeUnit()
	if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
		s.pos += len(`\u0000`)
		return utf8.AppendRune(out, pair)
	}
	// Half a pair gets the three bytes that UTF-8 would give it, if it allowed them.
	return append(out, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

func (s *Scanner) codeUnit() (rune, bool) {
	hex, ok := bytes.CutPrefix(s.data[s.pos:], []byte(`\u`))
	if !ok || len(hex) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(string(hex[:4]), 16, 16)
	return rune(n), err == nil
}
