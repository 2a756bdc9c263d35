// Package flat makes canonical the formats that are lists of entries: INI, properties, env, PEM, plain lines
// and joined lists.
package flat

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// movable is the one group of entries that are not pinned.
const movable order.Group = 1

// An entry is a piece of canonical text, with its line end.
type entry struct {
	order.Place
	text string
}

// render sorts entries and joins them.
func render(entries []*entry) string {
	order.Sort(entries)
	var out strings.Builder
	for _, e := range entries {
		out.WriteString(e.text)
	}
	return out.String()
}

// pin makes entries keep their order.
func pin(entries []*entry) {
	for _, e := range entries {
		e.Group = order.Pinned
	}
}

// Lines sorts the lines of a text. Everything but the last line end is data.
func Lines(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	if ends := strings.Count(text, "\n"); ends > 0 && !strings.HasSuffix(text, "\n") && ends == strings.Count(text, "\r\n") {
		text += "\r"
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n", nil
}
