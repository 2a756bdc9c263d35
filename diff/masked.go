package diff

import (
	"encoding/json"
	"fmt"

	"github.com/steady/steady/internal/redact"
)

// masked returns a change as it may be printed.
func (r Report) masked(c Change) Change {
	at := redact.At(c.Path, r.details[c.Path].secrecy)
	c.Path, c.From, c.To = redact.Inline(c.Path), at.Value(c.From), at.Value(c.To)
	return c
}

func (n Note) masked() Note { return Note{redact.Inline(n.Path), redact.Inline(n.Text)} }

// encoded is the exported fields of a Report, without its methods.
type encoded struct {
	Changes []Change
	Notes   []Note
}

func (r Report) encoded() (e encoded) {
	for _, c := range r.Changes {
		e.Changes = append(e.Changes, r.masked(c))
	}
	for _, n := range r.Notes {
		e.Notes = append(e.Notes, n.masked())
	}
	return e
}

// Format prints [Report.String] under every verb, so that not even %#v shows what that masks.
func (r Report) Format(f fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), r.String())
}

// MarshalJSON writes Changes and Notes, masked as [Report.String] masks them, since loggers encode values as JSON.
// For the real values, marshal Changes itself.
func (r Report) MarshalJSON() ([]byte, error) { return json.Marshal(r.encoded()) }

// MarshalYAML is [Report.MarshalJSON] for the YAML libraries that do not go through JSON.
func (r Report) MarshalYAML() (any, error) { return r.encoded(), nil }
