package flat

import (
	"regexp"
	"strings"
)

// isForeignHeader reports whether a header goes on after its bracket, as in TOML's [[servers]] or Asterisk's
// [phone](template). Such a section belongs to, or inherits from, one above it.
func isForeignHeader(header string) bool {
	_, rest, _ := strings.Cut(header, "]")
	return !isBlankOrComment(rest)
}

// colonSetting matches name:value, but not fe80::1, http://a or root:x:0.
var colonSetting = regexp.MustCompile(`^[\pL_][^ \t:]*[ \t]*:([^:/][^:]*)?$`)

// hostWithVariables matches a line of an inventory, such as web1 http_port=80 or web.test port=80. Keys of several
// words, such as Samba's read only=yes, have no underscores or dots.
var hostWithVariables = regexp.MustCompile(`^(?:[^\s=]*[^\s=:](?:\s+\w+=\S*)*\s+[a-z\d]+_\w*|[\w-]+\.[\w.-]+\s+\w+)=`)

// isForeignEntry reports whether an entry only looks like a setting, and is a line of another language.
func isForeignEntry(line string, inSection bool) bool {
	line = strings.Trim(line, blanks)
	i := strings.IndexAny(line, "=:")
	if i <= 0 {
		return false // it keeps its place anyway
	}
	key, value := line[:i], line[i+1:]
	hasWords := strings.ContainsAny(strings.TrimRight(key, blanks), blanks)
	switch {
	case hostWithVariables.MatchString(line):
		return true
	case line[i] == '=':
		// local all bob peer map=admins; but Samba, which has sections, writes read only=yes.
		return hasWords && !inSection && strings.TrimRight(key, blanks) == key
	case inSection:
		// allow from ::1; but Python writes my key: value, and Samba idmap config DOM:range = 1-9.
		return hasWords && strings.TrimLeft(value, blanks) == value && value != "" && !strings.Contains(value, "=")
	}
	// host all bob ::1/128 reject
	return hasWords || strings.TrimLeft(value, blanks) == value && !colonSetting.MatchString(line)
}

// leavesBracketOpen reports whether a value, such as "[" or "/a {", may go on in lines that would be read as entries.
func leavesBracketOpen(entry []string) bool {
	i := strings.IndexAny(entry[0], "=:")
	value := strings.Trim(entry[0][i+1:], blanks)
	opens := strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") || strings.HasSuffix(value, "{")
	return i > 0 && opens && openBrackets(entry) > 0
}

// openBrackets returns how many more brackets an entry opens than it closes.
func openBrackets(entry []string) int {
	text := strings.Join(entry, "")
	return strings.Count(text, "[") + strings.Count(text, "{") - strings.Count(text, "]") - strings.Count(text, "}")
}
