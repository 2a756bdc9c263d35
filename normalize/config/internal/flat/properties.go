package flat

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

const propertyBlanks = " \t\f"

// Properties returns the canonical text of a file that java.util.Properties reads.
func Properties(text string) (string, error) {
	var entries []*entry
	s := propertyScanner{text: text}
	for {
		if gap, separates := spellGap(s.gap()); separates {
			entries = append(entries, &entry{text: gap})
		}
		start := s.pos
		if start == len(text) {
			return render(entries), nil
		}
		if len(entries) >= source.MaxLines { // lines that end in a carriage return have not been counted
			return "", textpos.Error(text, start, source.TooLong)
		}
		if s.peek(); s.pos != start { // an empty key, a comment or nothing, by the version of Java
			return "", textpos.Error(text, start, "a line holds nothing but a backslash")
		}
		key, err := s.spell(true)
		if err != nil {
			return "", err
		}
		s.skip(propertyBlanks)
		if c, ok := s.peek(); ok && (c == '=' || c == ':') {
			s.pos++
			s.skip(propertyBlanks)
		}
		value, err := s.spell(false)
		if err != nil {
			return "", err
		}
		e := &entry{text: key + "=" + value + "\n"}
		switch {
		case strings.HasPrefix(key, source.BOM): // pinned: some readers drop the mark, if it comes first
		case strings.EqualFold(key, "include"), strings.EqualFold(key, "includeOptional"): // pinned: Commons Configuration pastes a file here
		case strings.Contains(key, `\u`) || strings.ContainsFunc(key, func(r rune) bool { return r >= utf8.RuneSelf }):
			e.Group, e.Lane = movable, "\xff" // which of these are one key depends on the reader's encoding
		default:
			e.Group, e.Lane = movable, key
		}
		entries = append(entries, e)
		s.pos = len(text) - len(cutLineEnd(text[s.pos:]))
	}
}

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// spellGap returns the canonical text of comments, and whether they hold the line at which Spring Boot may start a
// new document. The comments around that line decide whether it counts.
func spellGap(gap string) (text string, separates bool) {
	var out strings.Builder
	for line := range strings.Lines(lineFeeds.Replace(strings.TrimRight(gap, propertyBlanks+"\r\n"))) {
		line = strings.TrimRight(line, propertyBlanks+"\n")
		separates = separates || line == "#---" || line == "!---"
		out.WriteString(line + "\n")
	}
	return out.String(), separates
}

// cutLineEnd returns s without the line end at its start.
func cutLineEnd(s string) string { return strings.TrimPrefix(strings.TrimPrefix(s, "\r"), "\n") }

type propertyScanner struct {
	text string
	pos  int
}

// gap passes over blank lines and comments, and returns them.
func (s *propertyScanner) gap() string {
	start := s.pos
	for s.pos < len(s.text) {
		rest := strings.TrimLeft(s.text[s.pos:], propertyBlanks+"\r\n")
		s.pos = len(s.text) - len(rest)
		if rest == "" || rest[0] != '#' && rest[0] != '!' {
			break
		}
		n := strings.IndexAny(rest, "\r\n")
		if n < 0 {
			n = len(rest)
		}
		s.pos += n
	}
	return s.text[start:s.pos]
}

// peek returns the next byte of the entry, passing over continuations. It fails at the entry's end.
func (s *propertyScanner) peek() (byte, bool) {
	for s.pos < len(s.text) {
		c, rest := s.text[s.pos], s.text[s.pos+1:]
		if c != '\\' || rest != "" && rest[0] != '\r' && rest[0] != '\n' {
			return c, c != '\r' && c != '\n'
		}
		s.pos = len(s.text) - len(strings.TrimLeft(cutLineEnd(rest), propertyBlanks))
	}
	return 0, false
}

func (s *propertyScanner) skip(set string) {
	for c, ok := s.peek(); ok && strings.IndexByte(set, c) >= 0; c, ok = s.peek() {
		s.pos++
	}
}

// spell reads a key or a value and returns its canonical spelling. Beyond ASCII, an escape stays an escape and a
// byte stays a byte: they are the same only to a reader that is told the file's encoding.
func (s *propertyScanner) spell(isKey bool) (string, error) {
	var out []byte
	for c, ok := s.peek(); ok; c, ok = s.peek() {
		if isKey && strings.IndexByte(propertyBlanks+"=:", c) >= 0 {
			break
		}
		s.pos++
		if c == '\\' {
			unit, isByte, err := s.escape()
			if err != nil {
				return "", err
			}
			if !isByte && unit >= utf8.RuneSelf {
				out = fmt.Appendf(out, `\u%04x`, unit)
				continue
			}
			c = byte(unit)
		}
		switch i := strings.IndexByte("\\\t\n\r\f", c); {
		case i >= 0:
			out = append(out, '\\', `\tnrf`[i])
		case c < ' ' || c == 0x7f:
			out = fmt.Appendf(out, `\u%04x`, c)
		case isKey && strings.IndexByte(" =:#!", c) >= 0, c == ' ' && len(out) == 0:
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	return string(out), nil
}

// escape reads what follows a backslash: a byte, or else a UTF-16 unit.
func (s *propertyScanner) escape() (unit uint64, isByte bool, err error) {
	start, c := s.pos-1, s.text[s.pos]
	s.pos++
	if i := strings.IndexByte("tnrf", c); i >= 0 {
		c = "\t\n\r\f"[i]
	} else if c == 'u' {
		var digits [4]byte
		for i := range digits {
			var ok bool
			if digits[i], ok = s.peek(); ok {
				s.pos++
			}
		}
		if unit, err = strconv.ParseUint(string(digits[:]), 16, 16); err != nil {
			return 0, false, textpos.Error(s.text, start, `four hexadecimal digits must follow \u`)
		}
		return unit, false, nil
	}
	return uint64(c), true, nil
}
