package flat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

const blanks = " \t"

// An iniSection is a header and its entries. The first section has no header.
type iniSection struct {
	header  string
	name    string   // as written
	keys    []string // link it to other sections
	pinned  bool
	entries []*entry
	links   order.Links
}

// INI returns the canonical text of an INI file or a systemd unit. Readers differ on where a value ends, so lines
// that any of them would join stay together, exactly as they are written. If they would still disagree once the
// indentation is gone, the whole text is its own canonical text. A text that shows signs of another language
// keeps its order.
func INI(text string) (string, error) {
	if err := cmp.Or(source.RefuseNUL(text), source.RefuseLoneCR(text)); err != nil {
		return "", err
	}
	body := strings.TrimPrefix(text, source.BOM)
	var lines []string
	for _, line := range source.Lines(body) {
		lines = append(lines, line)
	}
	if slices.ContainsFunc(lines, hasOddIndent) {
		return text, nil
	}
	sections, foreign := []*iniSection{{pinned: true}}, false
	var opened, closed bool // a bracket, in different entries. Either alone is no sign: password={x9 is INI
	for i := 0; i < len(lines); i++ {
		switch line := strings.TrimLeft(lines[i], blanks); {
		case isBlankOrComment(line):
		case strings.HasPrefix(line, source.BOM):
			return "", textpos.ErrorAt(i+1, indentOf(lines[i])+1, "a byte order mark is allowed only at the start")
		case line[0] == '[':
			if !strings.Contains(line, "]") {
				return "", textpos.ErrorAt(i+1, indentOf(lines[i])+1, "a section header lacks its closing bracket")
			}
			sections = append(sections, newINISection(line))
			foreign = foreign || isForeignHeader(line)
		default:
			n, finished := extent(lines[i:])
			if needsIndent(lines[i : i+n]) {
				return text, nil
			}
			sections[len(sections)-1].add(line, lines[i+1:i+n], finished)
			foreign = foreign || isForeignEntry(line, len(sections) > 1)
			opened, closed = opened || leavesBracketOpen(lines[i:i+n]), closed || openBrackets(lines[i:i+n]) < 0
			i += n - 1
		}
	}
	return text[:len(text)-len(body)] + renderSections(sections, foreign || opened && closed), nil
}

func renderSections(sections []*iniSection, keepOrder bool) string {
	names := make(map[string]bool, len(sections))
	for _, s := range sections {
		names[strings.ToLower(s.name)] = true
	}
	var links order.Links
	blocks := make([]*entry, len(sections))
	for i, s := range sections {
		if s.links.Resolve(); keepOrder {
			pin(s.entries)
		}
		blocks[i] = &entry{text: s.header + render(s.entries)}
		if s.pinned || keepOrder {
			continue
		}
		// [DHCP] sets the same things as [DHCPv4] and [DHCPv6], which are independent without it.
		if old := unversioned.Replace(s.keys[0]); old != "" && names[old] {
			s.keys = append(s.keys, old)
		}
		if row, ok := renamed[s.name]; ok {
			s.keys = append(s.keys, row)
		}
		links.Add(blocks[i], movable, s.keys...)
	}
	links.Resolve()
	return render(blocks)
}

func newINISection(header string) *iniSection {
	name := strings.Trim(header[1:strings.IndexByte(header, ']')], blanks)
	return &iniSection{
		header: trimEnd(header) + "\n",
		name:   name,
		keys:   []string{strings.ToLower(name)},
		pinned: isINIBarrier(strings.ToLower(name)) || continues(header),
	}
}

// add adds the entry that starts with line and goes on for the lines of more.
func (s *iniSection) add(line string, more []string, finished bool) {
	e := &entry{text: spellINI(line, len(more) > 0)}
	if len(more) > 0 {
		e.text += strings.Join(more, "\n") + "\n"
	}
	s.entries = append(s.entries, e)

	keys := iniKeys(line)
	isMovable := keys != nil && !isINIBarrier(keys[0])
	if keys != nil && slices.Contains(unitWideFamilies, keys[0]) {
		s.keys = append(s.keys, "\xff"+keys[0]) // \xff sorts last, so the section is still ordered by its name
	}
	// An unfinished entry would swallow a section that is put after it.
	pinsSection := !finished || isInclude(line)
	for _, l := range more { // another reader takes these for lines of their own
		l = strings.TrimLeft(l, blanks)
		keys = append(keys, iniKeys(l)...)
		pinsSection = pinsSection || strings.HasPrefix(l, "[") || isInclude(l)
	}
	for name := range source.Variables(strings.ReplaceAll(e.text, "%(", "$")) {
		name = strings.ToLower(name) // of a key or of a section
		keys, s.keys = append(keys, name), append(s.keys, name)
	}
	aliases, row := aliasLinks(s.name, line)
	if keys = append(keys, aliases...); row != "" {
		s.keys = append(s.keys, row)
	}
	s.pinned = s.pinned || pinsSection
	if isMovable && !pinsSection {
		s.links.Add(e, movable, keys...)
	}
}

// spellINI drops the spaces around the first "=" and at the end of the line.
func spellINI(line string, multiline bool) string {
	if !multiline {
		line = trimEnd(line)
	}
	if i := strings.IndexAny(line, "=:"); i > 0 && line[i] == '=' && !strings.ContainsAny(line[:i], "\"'`\\#;") {
		value := strings.TrimLeft(line[i+1:], blanks)
		if value != "" && isBlankOrComment(value) && len(value) < len(line[i+1:]) {
			value = " " + value // for some readers the space makes it a comment
		}
		line = strings.TrimRight(line[:i], blanks) + "=" + value
	}
	return line + "\n"
}

// trimEnd drops trailing blanks, unless that would leave a backslash last.
func trimEnd(line string) string {
	if continues(line) {
		return line
	}
	return strings.TrimRight(line, blanks)
}
