package nginx

import "strings"

// After a backslash, each byte of escapes stands for the byte of escaped at the same index.
// Before any other byte, a backslash stands for itself.
const (
	escapes = `"'\trn`
	escaped = "\"'\\\t\r\n"
)

// maxWord is the longest spelling that surely fits the 4096 bytes in which nginx reads a word.
const maxWord = 4090

func unescape(raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw
	}
	value := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		c := raw[i]
		if c == '\\' && i+1 < len(raw) {
			if k := strings.IndexByte(escapes, raw[i+1]); k >= 0 {
				c = escaped[k]
				i++
			}
		}
		value = append(value, c)
	}
	return string(value)
}

// appendWord appends the one spelling of a value: bare if it can be, else in the quotes that it holds fewer of.
func appendWord(out []byte, value string) []byte {
	if isBare(value) {
		return append(out, value...)
	}
	quote := byte('"')
	if strings.Count(value, `"`) > strings.Count(value, "'") {
		quote = '\''
	}
	if spelled := appendQuoted(out, value, quote, true); len(spelled)-len(out) <= maxWord {
		return spelled
	}
	return appendQuoted(out, value, quote, false)
}

func appendQuoted(out []byte, value string, quote byte, oneLine bool) []byte {
	out = append(out, quote)
	for i := range len(value) {
		switch c := value[i]; {
		case c == quote, c == '\\' && !standsAlone(value, i):
			out = append(out, '\\', c)
		case oneLine && c != ' ' && isSpace(c):
			out = append(out, '\\', escapes[strings.IndexByte(escaped, c)])
		default:
			out = append(out, c)
		}
	}
	return append(out, quote)
}

func isBare(value string) bool {
	for i := range len(value) {
		if c := value[i]; !ordinary[c] && (c != '\\' || !standsAlone(value, i)) {
			return false
		}
	}
	return value != ""
}

// standsAlone reports whether the backslash at i can be written as it is.
func standsAlone(value string, i int) bool {
	return i+1 < len(value) && strings.IndexByte(escapes+escaped, value[i+1]) < 0
}

// join spells values as a canonical line.
func join(values ...string) string {
	var out []byte
	for i, value := range values {
		if i > 0 {
			out = append(out, ' ')
		}
		out = appendWord(out, value)
	}
	return string(out)
}

// cutWord returns the first value of a canonical line, and the rest of the line.
func cutWord(line string) (value, rest string) {
	if line != "" && (line[0] == '"' || line[0] == '\'') {
		end := closingQuote(line, 0)
		return unescape(line[1:end]), strings.TrimPrefix(line[end+1:], " ")
	}
	value, rest, _ = strings.Cut(line, " ")
	return value, rest
}

// split returns the values of a canonical line.
func split(line string) []string {
	values := make([]string, 0, strings.Count(line, " ")+1)
	for line != "" {
		var value string
		value, line = cutWord(line)
		values = append(values, value)
	}
	return values
}
