package rollout

import (
	"fmt"
	"strings"
	"time"

	"github.com/steady/steady/internal/printable"
)

// These keep an explanation short, whatever the targets report and however many are responsible.
const (
	maxMessage = 200
	maxListed  = 3
	maxSummary = 256
)

func showName(s string) string    { return printable.Name(s) }
func showMessage(s string) string { return printable.Line(strings.TrimSpace(s), maxMessage) }
func showTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// afterColon returns ": "+s, or nothing if s is empty.
func afterColon(s string) string {
	if s == "" {
		return ""
	}
	return ": " + s
}

// abridge joins the first few of n items and counts the others.
func abridge(n int, item func(i int) string) string {
	return printable.List(n, maxListed, item)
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
	return fmt.Sprintf("%s (%s%s)", showName(m.name), label, afterColon(showMessage(m.message)))
}
