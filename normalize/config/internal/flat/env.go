package flat

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

var (
	// envStart matches up to the value of an entry. A name alone passes a variable through.
	envStart = regexp.MustCompile(`^\x{feff}?(?:export[ \t]+)?([\pL\pN_.-]+)[ \t]*(?:\+?=|:|\r?$)`)

	// envInner matches the names that a shell, or a reader without quotes, may find set inside an entry.
	envInner = regexp.MustCompile(`[\s;&]([\pL\pN_.-]+)[ \t]*(?:\+?=|:\s)`)

	// envComputed matches what may read or set any variable: commands, and expansions beyond ${NAME}.
	envComputed = regexp.MustCompile("`|\\$[(\\[]|\\$\\{\\w*[^\\w}]|\\\\\n")
)

// Env returns the canonical text of a file of environment variables. Shells, Docker and dotenv libraries read
// values differently, so each entry stays exactly as it is written.
func Env(text string) (string, error) {
	if err := cmp.Or(source.RefuseNUL(text), source.RefuseLoneCR(text)); err != nil {
		return "", err
	}
	var (
		entries []*entry
		names   [][]string
		defined = map[string]bool{}
	)
	for pos := 0; pos < len(text); pos++ {
		end := source.LineEnd(text, pos)
		line := strings.TrimLeft(text[pos:end], blanks)
		start := end - len(line)
		pos = end
		if code := strings.TrimPrefix(line, source.BOM); strings.Trim(code, "\r") == "" || code[0] == '#' {
			if code != line { // the mark is kept, the comment is not
				entries, names = append(entries, &entry{text: source.BOM + "\n"}), append(names, nil)
			}
			continue
		}
		match := envStart.FindStringSubmatch(line)
		if match == nil {
			return "", source.Error(text, start, "expected NAME=value")
		}
		end, sure, err := envValueEnd(text, start+len(match[0]))
		if err != nil {
			return "", err
		}
		if !sure { // the rest is kept as it is
			entries, names = append(entries, &entry{text: text[start:]}), append(names, nil)
			break
		}
		e, set := &entry{text: text[start:end] + "\n"}, []string{match[1]}
		for _, inner := range envInner.FindAllStringSubmatch(text[start+len(match[0]):end], -1) {
			set = append(set, inner[1])
		}
		for _, name := range set {
			defined[name] = true
		}
		entries, names, pos = append(entries, e), append(names, set), end
	}

	var links order.Links
	for i, e := range entries {
		if names[i] != nil && !strings.HasPrefix(e.text, source.BOM) && !refersTo(e.text, defined) {
			links.Add(e, movable, names[i]...)
		}
	}
	links.Resolve()
	return render(entries), nil
}

// refersTo reports whether an entry may read one of the names. Quotes do not count, as not every reader knows them.
func refersTo(entry string, names map[string]bool) bool {
	for name := range source.Variables(entry) {
		if names[name] {
			return true
		}
	}
	return names["HOME"] && strings.Contains(entry, "~") || strings.ContainsAny(entry, "$`") && envComputed.MatchString(entry)
}

// envValueEnd returns the end of the line on which the value at start ends. It is not sure if readers disagree.
func envValueEnd(text string, start int) (end int, sure bool, err error) {
	var quote byte
	opened := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote == '\'':
			if strings.HasPrefix(text[i+1:], "'") { // an escape to dotenv, but not to a shell
				return 0, false, nil
			}
		case c == '\\':
			if i++; quote == 0 && (text[i:] == "" || text[i:] == "\n") { // it would swallow a line put after it
				return 0, false, nil
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote, opened = c, i
		case c == '\n', c == '#' && strings.IndexByte(blanks, text[i-1]) >= 0 && text[i-2] != '\\':
			return source.LineEnd(text, i), true, nil
		}
	}
	if quote != 0 && strings.Trim(text[start:opened], blanks) == "" {
		return 0, false, source.Error(text, opened, "a quote is never closed")
	}
	return len(text), quote == 0, nil
}
