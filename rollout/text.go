package rollout

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// These keep an explanation short, whatever the targets report and however many are responsible.
const (
	maxName    = 253 // the longest that Kubernetes allows
	maxMessage = 200
	maxListed  = 3
	maxSummary = 256
)

func showName(s string) string    { return show(s, maxName) }
func showMessage(s string) string { return show(strings.TrimSpace(s), maxMessage) }
func showTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// show makes untrusted text safe for one line of a log or terminal, in at most limit bytes.
func show(s string, limit int) string {
	var out strings.Builder
	for s != "" && out.Len() <= limit {
		r, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		if !strconv.IsPrint(r) || r == utf8.RuneError {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		out.WriteString(char)
		s = s[size:]
	}
	return clip(out.String(), limit)
}

// clip cuts s to at most limit bytes, between characters.
func clip(s string, limit int) string {
	const mark = "..."
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len(mark)], "") + mark
}

// prefixed returns prefix+s, or nothing if s is empty.
func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

// abridge joins the first few of n items and counts the others.
func abridge(n int, item func(i int) string) string {
	shown := make([]string, min(n, maxListed))
	for i := range shown {
		shown[i] = item(i)
	}
	text := strings.Join(shown, ", ")
	if n > len(shown) {
		text += fmt.Sprintf(" and %d more", n-len(shown))
	}
	return text
}

// list names members with their standing. Those in trouble come first, so that abridging does not hide them.
func list(members []*member) string {
	var troubled, others []*member
	for _, m := range members {
		group := &others
		if m.message != "" || !m.standing.in(underway|1<<outdated) {
			group = &troubled
		}
		if len(*group) < maxListed {
			*group = append(*group, m)
		}
	}
	troubled = append(troubled, others...)
	return abridge(len(members), func(i int) string { return troubled[i].describe() })
}

func (m *member) describe() string {
	label := standingTable[m.standing].label
	if m.standing == updating && m.message != "" {
		label = standingTable[broken].label
	}
	return fmt.Sprintf("%s (%s%s)", showName(m.name), label, prefixed(": ", showMessage(m.message)))
}
