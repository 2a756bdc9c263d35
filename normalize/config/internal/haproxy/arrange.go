package haproxy

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// pinsFile reports whether a line makes the order of the whole file matter, or hides which lines are in effect.
func pinsFile(l *line) bool {
	isConditional := l.words[0][0] == '.' // .if, .else and so on
	// A variable may stand for a keyword, for several words as in "${A[*]}", or for the name of a defaults section.
	hidesWords := len(l.expands) > 0 && (l.expands[0] == 0 || l.mentions("[*]") || l.words[0] == "defaults")
	return isConditional || hidesWords || usesNumbers(l)
}

func arrange(sections []*section) {
	var latest balancing
	named := map[string]balancing{}
	for _, s := range sections {
		keyword, name := s.header.word(0), s.header.word(1)
		inherited := latest
		if keyword == "defaults" {
			inherited = balancing{}
		}
		if i := slices.Index(s.header.words, "from"); i > 0 && i+1 < len(s.header.words) {
			inherited = named[s.header.words[len(s.header.words)-1]]
		}
		b := inherited.with(s.lines)

		switch keyword {
		case "defaults":
			latest, named[name] = b, b
			continue
		case "backend":
			s.Group, s.Lane = kindBackend, name
		case "frontend", "listen":
			s.Group = kindFrontend
		case "": // a fragment of some proxy
		default:
			continue
		}
		if len(s.header.expands) > 0 {
			s.Group = order.Pinned
		}
		placeLines(s.lines, b.ignoresOrder(s.lines))
		order.Sort(s.lines)
	}
	order.Sort(sections)
}

func placeLines(lines []*line, freeServers bool) {
	var servers order.Links
	used := map[string]bool{} // every word of the rules so far
	for _, l := range lines {
		switch keyword := l.words[0]; {
		case keyword == "server" && freeServers:
			placeServer(l, &servers)
		case keyword == "acl":
			// The acl() fetch refers to the lines before it.
			if name := l.word(1); !used[name] && !slices.Contains(l.expands, 1) && !l.mentions("acl(") {
				l.Group, l.Lane = kindACL, name
			}
		case slices.Contains(ruleKeywords, keyword) && len(l.expands) == 0 && !l.mentions("acl("):
			l.Group = kindRule
			for _, word := range l.words[1:] {
				used[strings.TrimLeft(word, "!")] = true
			}
		}
	}
	servers.Resolve()
}
