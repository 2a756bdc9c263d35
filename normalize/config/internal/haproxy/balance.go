package haproxy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// firstOption is the index of a server's first option, after the keyword, the name and the address.
const firstOption = 3

// balancing is how a proxy chooses among its servers.
type balancing struct {
	method     method
	consistent bool
	ranked     bool // some setting may make the first of several servers win, as default-server backup does
}

// with returns b as the lines of a section leave it.
func (b balancing) with(lines []*line) balancing {
	for _, l := range lines {
		switch l.words[0] {
		case "balance":
			name, _, _ := strings.Cut(l.word(1), "(")
			b.method = methods[name]
		case "hash-type":
			b.consistent = l.word(1) == "consistent"
		case "default-server":
			b.ranked = b.ranked || len(l.expands) > 0 ||
				slices.Contains(l.words, "backup") || slices.Contains(l.words, "cookie")
		}
		if slices.Contains(l.words, "hash-key") { // servers may then share a point on the ring
			b.ranked = true
		}
	}
	return b
}

// ignoresOrder reports whether the servers among lines get the same traffic in any order.
func (b balancing) ignoresOrder(lines []*line) bool {
	if b.ranked || b.method == never || b.method == byConsistent && !b.consistent {
		return false
	}
	return b.method == always || !slices.ContainsFunc(lines, hasAutomaticID)
}

func hasAutomaticID(l *line) bool {
	if l.words[0] != "server" {
		return l.words[0] == "server-template"
	}
	i := slices.Index(l.words[min(firstOption, len(l.words)):], "id")
	_, err := strconv.Atoi(l.word(firstOption + i + 1))
	return i < 0 || err != nil
}

// placeServer keeps the order of servers where the first one wins: backups, and those of one name or cookie.
func placeServer(l *line, links *order.Links) {
	const address = 2
	if slices.ContainsFunc(l.expands, func(i int) bool { return i != address }) {
		return
	}
	keys := []string{l.word(1)}
	for i := firstOption; i < len(l.words); i++ {
		// The leading byte sorts these after names, so that a server with a cookie is still placed by its name.
		switch l.words[i] {
		case "backup":
			keys = append(keys, "\xffbackup")
		case "cookie":
			keys = append(keys, "\xffcookie "+l.word(i+1))
		}
	}
	links.Add(l, kindServer, keys...)
}
