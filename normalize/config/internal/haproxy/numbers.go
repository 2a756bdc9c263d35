package haproxy

import (
	"regexp"
	"slices"
	"strings"
)

// namingKeywords lists the words that the name of a proxy follows.
var namingKeywords = []string{"default_backend", "track", "use_backend"}

// numberedArgument matches a fetch such as nbsrv(#2), nbsrv("#2") or srv_conn(#2/one).
var numberedArgument = regexp.MustCompile(`[(,][\\"']*#\d+[\\"']*[/,)]`)

// usesNumbers reports whether a line depends on the numbers that proxies and servers get from their positions:
// by reading one, or by giving one in place of a proxy's name, as in default_backend '#2'.
func usesNumbers(l *line) bool {
	for i, word := range l.words {
		if !strings.Contains(word, "#") {
			continue
		}
		isName := i > 0 && slices.Contains(namingKeywords, l.words[i-1])
		if isName && strings.HasPrefix(word[1:], "#") || numberedArgument.MatchString(word) { // such a word is in quotes
			return true
		}
	}
	return slices.ContainsFunc(idFetches, l.mentions) || l.mentions("table_server_id")
}
