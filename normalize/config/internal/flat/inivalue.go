package flat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isBlankOrComment(line string) bool {
	line = strings.TrimLeft(line, blanks)
	return line == "" || line[0] == '#' || line[0] == ';'
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, blanks)) }

// hasOddIndent reports whether a line starts with what only some readers take for indentation, such as a no-break space.
func hasOddIndent(line string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, blanks))
	return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f'
}

// needsIndent reports whether an indented entry goes on in a line that Python would read as an entry of its own,
// and as more of the value if the first line moved left.
func needsIndent(entry []string) bool {
	indent := indentOf(entry[0])
	return indent > 0 && slices.ContainsFunc(entry[1:], func(line string) bool {
		return !isBlankOrComment(line) && indentOf(line) <= indent
	})
}

func continues(line string) bool { return strings.HasSuffix(strings.TrimRight(line, blanks), `\`) }

// extent returns how many lines the entry at the start of lines takes, and whether it ends before the text does.
// An entry goes on inside quotes, after a backslash (systemd), and on lines that are indented further (Python).
func extent(lines []string) (n int, finished bool) {
	quote, joined := openQuote(lines[0]), continues(lines[0])
	n = 1
	for i := 1; i < len(lines); i++ {
		line := lines[i]
		switch {
		case quote != "":
			if strings.Contains(line, quote) {
				quote = ""
			}
		case joined && isBlankOrComment(line) && indentOf(line) < len(line):
			n = i + 1
			continue // systemd passes over a comment and goes on
		case joined:
		case isBlankOrComment(line):
			continue
		case indentOf(line) <= indentOf(lines[0]):
			return n, true
		default:
			quote = openQuote(line)
		}
		n, joined = i+1, continues(line)
	}
	return n, quote == "" && !joined
}

// openQuote returns the quote with which a value starts, if its line does not close it.
func openQuote(line string) string {
	value := strings.TrimLeft(line[strings.IndexAny(line, "=:")+1:], blanks)
	for _, quote := range []string{`"""`, `'''`, `"`, `'`, "`"} {
		if rest, ok := strings.CutPrefix(value, quote); ok {
			if strings.Contains(rest, quote) {
				break
			}
			return quote
		}
	}
	return ""
}
