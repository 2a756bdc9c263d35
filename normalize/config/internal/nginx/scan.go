package nginx

import (
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

// A scanner splits text into words by the same rules as nginx.
type scanner struct {
	text string
	pos  int
}

// ordinary marks the bytes that mean nothing wherever they stand in a word.
var ordinary = func() (table [256]bool) {
	for c := range table {
		table[c] = !strings.ContainsRune(" \t\r\n;{}#\"'\\", rune(c))
	}
	return table
}()

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func endsWord(c byte) bool { return isSpace(c) || c == ';' || c == '{' }

func (s *scanner) errorAt(offset int, cause string) error {
	return textpos.Error(s.text, offset, cause)
}

// skipBlank passes over white space and comments, and reports whether any text is left.
func (s *scanner) skipBlank() bool {
	text, i := s.text, s.pos
	for ; i < len(text); i++ {
		if c := text[i]; c == '#' {
			i = source.LineEnd(text, i)
		} else if !isSpace(c) {
			s.pos = i
			return true
		}
	}
	s.pos = len(text)
	return false
}

// plainWords reads a directive's words if they are spelled canonically already, as most are.
// Such a line is shared with the input. It stops before the ";" or "{".
func (s *scanner) plainWords() (line string, ok bool) {
	text := s.text
	for start := s.pos; ; {
		end := start
		for end < len(text) && ordinary[text[end]] {
			end++
		}
		if end == start {
			end = plainQuoteEnd(text, start)
		}
		switch {
		case end == start || end+1 >= len(text):
			return "", false
		case text[end] == ';':
			line, s.pos = text[s.pos:end], end
			return line, true
		case text[end] != ' ':
			return "", false
		case text[end+1] == '{':
			line, s.pos = text[s.pos:end], end+1
			return line, true
		}
		start = end + 1
	}
}

// plainQuoteEnd returns the end of a word at start that needs its double quotes only for being empty or holding
// spaces. For any other word it returns start.
func plainQuoteEnd(text string, start int) int {
	if text[start] != '"' {
		return start
	}
	end, spaced := start+1, false
	for ; end < len(text) && (ordinary[text[end]] || text[end] == ' '); end++ {
		spaced = spaced || text[end] == ' '
	}
	if end < len(text) && text[end] == '"' && (spaced || end == start+1) {
		return end + 1
	}
	return start
}

// word reads one word and returns its value.
func (s *scanner) word() (string, error) {
	text, start := s.text, s.pos
	if quote := text[start]; quote == '"' || quote == '\'' {
		end := closingQuote(text, start)
		if end < 0 {
			return "", s.errorAt(start, "a quote is never closed")
		}
		s.pos = end + 1
		if s.pos < len(text) && !endsWord(text[s.pos]) && text[s.pos] != ')' {
			return "", s.errorAt(s.pos, "a space must follow a closing quote")
		}
		return unescape(text[start+1 : end]), nil
	}
	i, afterDollar := start, false
	for ; i < len(text); i++ {
		c := text[i]
		if c == '{' && afterDollar {
			continue
		}
		if endsWord(c) {
			break
		}
		if c == '\\' {
			i++
		}
		afterDollar = c == '$'
	}
	s.pos = min(i, len(text))
	return unescape(text[start:s.pos]), nil
}

// closingQuote returns the offset of the quote that matches the one at start, or -1.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case text[start]:
			return i
		case '\\':
			i++
		}
	}
	return -1
}
