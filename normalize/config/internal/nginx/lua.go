package nginx

import (
	"regexp"
	"strings"

	"github.com/steady/steady/normalize/config/internal/source"
)

// holdsCode reports whether a directive's block is a program, as that of content_by_lua_block is.
// Modules for other languages follow that naming, and their quotes and comments are not nginx's either.
func holdsCode(name string) bool {
	return strings.HasSuffix(name, "_block") && strings.Contains(name, "_by_")
}

// lua reads the body of a Lua block, whose opening brace is at open, up to and with its closing brace.
// As in the Lua module, braces in strings, long brackets and comments do not count.
func (s *scanner) lua(open int) (string, error) {
	text, depth := s.text, 1
	var unclosed [2]int // by kind of quote: no string starts before this offset
	for i := s.pos; i < len(text); i++ {
		switch c := text[i]; c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				body := text[s.pos : i+1]
				s.pos = i + 1
				return body, nil
			}
		case '"', '\'':
			// The module passes over a quote that its line does not close.
			if until := &unclosed[strings.IndexByte(`"'`, c)]; i >= *until {
				if end, ok := luaString(text, i); ok {
					i = end
				} else {
					*until = end
				}
			}
		case '-':
			if !strings.HasPrefix(text[i:], "--") {
				continue
			}
			if longBracket(text[i+2:]) == "" {
				i = source.LineEnd(text, i)
			}
		case '[':
			closer := longBracket(text[i:])
			if closer == "" {
				continue
			}
			n := strings.Index(text[i+len(closer):], closer)
			if n < 0 {
				return "", s.errorAt(i, "a Lua long bracket is never closed")
			}
			i += n + 2*len(closer) - 1
		}
	}
	return "", s.errorAt(open, "a Lua block is never closed")
}

// luaString returns the offset of the quote that closes the string at start, or else of the line's end.
func luaString(text string, start int) (end int, closed bool) {
	for end = start + 1; end < len(text) && text[end] != '\n'; end++ {
		if text[end] == text[start] {
			return end, true
		}
		if text[end] == '\\' && !strings.HasPrefix(text[end+1:], "\n") {
			end++
		}
	}
	return end, false
}

var longOpener = regexp.MustCompile(`^\[=*\[`)

// longBracket returns what closes the long bracket, such as [==[, at the start of s; or "" if there is none.
func longBracket(s string) string {
	return strings.ReplaceAll(longOpener.FindString(s), "[", "]")
}
