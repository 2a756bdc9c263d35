package keepalived

import (
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

const blanks = " \t"

// A line is a line without its comment, joined with those that it continues on.
type line struct {
	text   string
	offset int
}

// readLines drops comments and blank lines.
func readLines(text string) ([]line, error) {
	var (
		lines []line
		parts []string // of the line being read
		start int
	)
	flush := func() {
		if len(parts) > 0 {
			lines = append(lines, line{strings.Join(parts, "\n"), start})
			parts = parts[:0]
		}
	}
	for offset, raw := range source.Lines(text) {
		code := strings.TrimLeft(raw, blanks)
		offset += len(raw) - len(code)
		code, quote := cutComment(code)
		if quote >= 0 {
			return nil, textpos.Error(text, offset+quote, "a quote is not closed on its line")
		}
		if i := strings.IndexAny(code, "\r\f\v"); i >= 0 {
			// keepalived takes these for spaces in some places and not in others.
			return nil, textpos.Error(text, offset+i, "a control character stands inside a line")
		}
		if len(parts) == 0 {
			start = offset
		}
		// A continued line goes on past comments, but an empty line ends it.
		if code != "" || raw == "" && len(parts) > 0 {
			parts = append(parts, code)
			if !strings.HasSuffix(code, `\`) {
				flush()
			}
		}
	}
	flush()
	return lines, nil
}

// cutComment returns a line without its comment, and the offset of a quote that is left open, or -1.
func cutComment(s string) (code string, quote int) {
	quote, end, continued := -1, len(s), false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
			continued = i == len(s)
		case i > end:
		case c == '"' && quote < 0:
			quote = i
		case c == '"':
			quote = -1
		case quote < 0 && (c == '#' || c == '!'):
			end = i
		}
	}
	if continued && end < len(s) { // even a comment passes on its last backslash
		return s[:end] + `\`, quote
	}
	return strings.TrimRight(s[:end], blanks), quote
}

// A token is a brace, or the text between braces and line ends.
type token struct {
	line
	whole bool // the preprocessor takes the text as it stands, braces and all
}

// maxTokens is more than any text has whose canonical text is within the limit on lines.
const maxTokens = 2*source.MaxLines + 1

// tokenize splits lines at braces, up to maxTokens. It reports false if the blocks depend on conditions or definitions.
func tokenize(lines []line) (tokens []token, structured bool) {
	for _, l := range lines {
		whole := strings.Contains(l.text, `\`)
		for l.text != "" && len(tokens) < maxTokens {
			if whole || isDirective(l.text) {
				if !balanced(l.text) {
					return nil, false
				}
				tokens = append(tokens, token{l, true})
				break
			}
			end := max(nextBrace(l.text), 1)
			if l.text[0] == '{' && len(tokens) > 0 && tokens[len(tokens)-1].whole {
				return nil, false
			}
			tokens = append(tokens, token{line: line{strings.TrimRight(l.text[:end], blanks), l.offset}})
			rest := strings.TrimLeft(l.text[end:], blanks)
			l = line{rest, l.offset + len(l.text) - len(rest)}
		}
	}
	return tokens, true
}

// isDirective reports whether s is for the preprocessor: a condition, a loop, a definition or an include.
func isDirective(s string) bool {
	if name, ok := strings.CutPrefix(s, "$"); ok {
		return strings.HasPrefix(strings.TrimLeft(name[len(source.Identifier(name)):], blanks), "=")
	}
	return s[0] == '@' || s[0] == '~' || strings.HasPrefix(s, "include")
}

// nextBrace returns the offset of the first brace outside quotes and ${name}, or else the length of s.
func nextBrace(s string) int {
	quoted, substituting := false, false
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' && i > 0 && s[i-1] == '$':
			substituting = true
		case c == '}' && substituting:
			substituting = false
		case c == '{' || c == '}':
			return i
		}
	}
	return len(s)
}

// balanced reports whether s closes exactly the blocks that it opens.
func balanced(s string) bool {
	depth := 0
	for i := nextBrace(s); i < len(s) && depth >= 0; i = nextBrace(s) {
		if s[i] == '{' {
			depth++
		} else {
			depth--
		}
		s = s[i+1:]
	}
	return depth == 0
}
