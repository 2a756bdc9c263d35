package flat

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

var (
	// envStart matches up to the value of an entry. A name alone is a variable to Docker and a command to a shell.
	envStart = regexp.MustCompile(`^\x{feff}?(?:export[ \t]+)?([\pL\pN_.-]+)[ \t]*(?:(\+?=|:)|\r?$)`)

	// envInner matches the names that a shell, or a reader without quotes, may find set inside an entry.
	envInner = regexp.MustCompile(`[\s;&]([\pL\pN_.-]+)[ \t]*(?:\+?=|:\s)`)

	// envComputed matches what may read or set any variable: commands, and expansions beyond ${NAME}.
	envComputed = regexp.MustCompile("`|\\$[(\\[]|\\$\\{\\w*[^\\w}]|\\\\\n")
)

// An envEntry is an entry and the names that it may set. One without names is pinned.
type envEntry struct {
	entry
	names []string
}

// Env returns the canonical text of a file of environment variables. Shells, Docker and dotenv libraries read
// values differently, so each entry stays exactly as it is written.
func Env(text string) (string, error) {
	if err := cmp.Or(source.RefuseNUL(text), source.RefuseLoneCR(text)); err != nil {
		return "", err
	}
	var parsed []*envEntry
	defined := map[string]bool{}
	swallower := "" // the line before, if it is a comment that ends in a backslash
	for pos := 0; pos < len(text); {
		e, end, err := readEnvEntry(text, pos)
		if err != nil {
			return "", err
		}
		line, above := text[pos:end], swallower
		if pos, swallower = end+1, ""; e == nil {
			if strings.HasSuffix(line, `\`) {
				swallower = strings.TrimLeft(line, blanks) + "\n"
			}
			continue
		}
		parsed = append(parsed, e)
		for _, name := range e.names {
			defined[name] = true
		}
		if above != "" { // systemd before version 254 takes the entry for more of the comment
			e.text, e.names = above+e.text, nil
		}
	}

	var links order.Links
	entries := make([]*entry, len(parsed))
	for i, e := range parsed {
		entries[i] = &e.entry
		if e.names != nil && !strings.HasPrefix(e.text, source.BOM) && !refersTo(e.text, defined) {
			links.Add(e, movable, e.names...)
		}
	}
	links.Resolve()
	return render(entries), nil
}

// readEnvEntry returns the entry whose first line is at pos, or nil for a comment, and the end of its last line.
func readEnvEntry(text string, pos int) (e *envEntry, end int, err error) {
	end = source.LineEnd(text, pos)
	line := strings.TrimLeft(text[pos:end], blanks)
	start := end - len(line)
	if code, marked := strings.CutPrefix(line, source.BOM); strings.Trim(code, "\r") == "" || code[0] == '#' {
		if marked {
			e = &envEntry{entry: entry{text: source.BOM + "\n"}}
		}
		return e, end, nil
	}
	match := envStart.FindStringSubmatch(line)
	if match == nil {
		return nil, 0, textpos.Error(text, start, "expected NAME=value")
	}
	name, operator, value := match[1], match[2], start+len(match[0])
	end, sure, err := envValueEnd(text, value)
	if !sure { // the rest is kept as it is
		return &envEntry{entry: entry{text: text[start:]}}, len(text), err
	}
	e = &envEntry{entry: entry{text: text[start:end] + "\n"}}
	if operator != "" {
		e.names = []string{name}
		for _, inner := range envInner.FindAllStringSubmatch(text[value:end], -1) {
			e.names = append(e.names, inner[1])
		}
	}
	return e, end, nil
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
		case c == '\n':
			return i, true, nil
		case c == '#' && strings.IndexByte(blanks, text[i-1]) >= 0 && text[i-2] != '\\':
			end = source.LineEnd(text, i)
			return end, text[end-1] != '\\', nil // systemd sees no comment here, and joins the next line
		}
	}
	if quote != 0 && strings.Trim(text[start:opened], blanks) == "" {
		return 0, false, textpos.Error(text, opened, "a quote is never closed")
	}
	return len(text), quote == 0, nil
}
