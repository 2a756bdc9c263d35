// Package haproxy makes HAProxy configuration canonical.
package haproxy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

// A line is the words of one line, in canonical spelling.
type line struct {
	order.Place
	words   []string
	expands []int // the indexes of the words that hold environment variables
}

// word returns the i'th word, or "".
func (l *line) word(i int) string {
	if i < len(l.words) {
		return l.words[i]
	}
	return ""
}

// mentions reports whether a word contains s.
func (l *line) mentions(s string) bool {
	return slices.ContainsFunc(l.words, func(word string) bool { return strings.Contains(word, s) })
}

// A section is a header and the lines under it. The first section has an empty header.
type section struct {
	order.Place
	header *line
	lines  []*line
}

// Canonical returns the canonical text of a whole file or a fragment.
func Canonical(text string) (string, error) {
	if err := cmp.Or(source.RefuseBOM(text), source.RefuseNUL(text), source.RefuseLoneCR(text)); err != nil {
		return "", err
	}
	sections, movable := []*section{{header: new(line)}}, true
	for offset, raw := range source.Lines(text) {
		l, err := scanLine(text, offset, offset+len(raw))
		if err != nil {
			return "", err
		}
		switch last := sections[len(sections)-1]; {
		case len(l.words) == 0:
			continue
		case len(l.expands) > 0 && l.mentions(".LINE"): // even a comment changes its value
			return text, nil
		case slices.Contains(sectionKeywords, l.words[0]):
			sections = append(sections, &section{header: l})
		default:
			last.lines = append(last.lines, l)
		}
		movable = movable && !pinsFile(l)
	}
	if movable {
		arrange(sections)
	}
	canonical := write(sections)
	if !strings.HasSuffix(text, "\n") {
		// HAProxy refuses such a file as truncated, so mending it is a change.
		canonical = strings.TrimSuffix(canonical, "\n")
	}
	return canonical, nil
}

func write(sections []*section) string {
	var out strings.Builder
	for _, s := range sections {
		indent := ""
		if len(s.header.words) > 0 {
			out.WriteString(strings.Join(s.header.words, " ") + "\n")
			indent = source.Indent
		}
		for _, l := range s.lines {
			out.WriteString(indent + strings.Join(l.words, " ") + "\n")
		}
	}
	return out.String()
}
