package haproxy

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

const spaces = " \t\v\f"

// A scanner splits a line into words by the same rules as HAProxy.
type scanner struct {
	text string // up to the end of the line
	pos  int
}

func scanLine(text string, start, end int) (*line, error) {
	s, l := scanner{text[:end], start}, new(line)
	for {
		s.pos = end - len(strings.TrimLeft(s.text[s.pos:], spaces))
		if s.pos == end || s.text[s.pos] == '#' {
			return l, nil
		}
		word, expands, err := s.word()
		if err != nil {
			return nil, err
		}
		if expands {
			l.expands = append(l.expands, len(l.words))
		}
		l.words = append(l.words, word)
	}
}

// word reads a word and returns its canonical spelling. One that holds a variable stays as it is written.
func (s *scanner) word() (word string, expands bool, err error) {
	var (
		start  = s.pos
		value  = make([]byte, 0, 64)
		quote  byte
		opened int
	)
	for ; s.pos < len(s.text); s.pos++ {
		c := s.text[s.pos]
		if quote == 0 && (c == '#' || strings.IndexByte(spaces, c) >= 0) {
			break
		}
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, opened = c, s.pos
		case c == '\\' && quote != '\'':
			c, err = s.escape(quote)
			value = append(value, c)
		case c == '$' && quote == '"':
			expands, err = true, s.variable()
		default:
			value = append(value, c)
		}
		if err != nil {
			return "", false, err
		}
	}
	if quote != 0 {
		return "", false, textpos.Error(s.text, opened, "a quote is not closed on its line")
	}
	raw := s.text[start:s.pos]
	if expands && (len(raw)-len(strings.TrimRight(raw, `\`)))%2 == 1 {
		raw += `\` // or it would escape the space that is printed after it
	}
	if expands || raw == string(value) && isBare(raw) {
		return raw, expands, nil
	}
	return spell(string(value)), false, nil
}

// escape returns the byte for which the backslash at pos stands, and moves to the last byte of the escape.
func (s *scanner) escape(quote byte) (byte, error) {
	const escapes, escaped = ` \#'"trn$`, " \\#'\"\t\r\n$"
	rest := s.text[s.pos+1:]
	if rest == "" || rest[0] == '$' && quote == 0 {
		return '\\', nil
	}
	if i := strings.IndexByte(escapes, rest[0]); i >= 0 {
		s.pos++
		return escaped[i], nil
	}
	if rest[0] != 'x' {
		return '\\', nil
	}
	if len(rest) >= 3 {
		if c, err := strconv.ParseUint(rest[1:3], 16, 8); err == nil {
			s.pos += 3
			return byte(c), nil
		}
	}
	return 0, textpos.Error(s.text, s.pos, `two hexadecimal digits must follow \x`)
}

// variable checks the variable at pos. If it is in braces, where a default may hold quotes, it moves to their end.
func (s *scanner) variable() error {
	rest, braced := strings.CutPrefix(s.text[s.pos+1:], "{")
	if name := source.Identifier(strings.TrimPrefix(rest, ".")); name == "" || name[0] <= '9' {
		return textpos.Error(s.text, s.pos, "a variable in double quotes has no name")
	}
	if braced {
		n := strings.IndexByte(s.text[s.pos:], '}')
		if n < 0 {
			return textpos.Error(s.text, s.pos+1, "the brace of a variable is not closed")
		}
		s.pos += n
	}
	return nil
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func isBare(value string) bool {
	return value != "" && !strings.ContainsAny(value, ` #"'\`) && !strings.ContainsFunc(value, isControl)
}

// spell returns the one spelling of a value.
func spell(value string) string {
	if isBare(value) {
		return value
	}
	if strings.ContainsAny(value, `"\$`) && !strings.Contains(value, "'") && !strings.ContainsFunc(value, isControl) {
		return "'" + value + "'"
	}
	out := []byte{'"'}
	for _, c := range []byte(value) {
		if i := strings.IndexByte("\"\\$\t\r\n", c); i >= 0 {
			out = append(out, '\\', `"\$trn`[i])
		} else if isControl(rune(c)) {
			out = fmt.Appendf(out, `\x%02x`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
