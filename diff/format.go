package diff

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/linediff"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/redact"
)

const (
	maxNote    = 600
	maxSummary = 256
	maxLogged  = 20 // changes, and notes, in a log record
)

// String returns a line for each change and note, and a unified diff for text of
// several lines. It says when pods restart, and what to do unless that is a plain write.
// Long values are cut, control characters are escaped, and what looks like a secret is masked.
func (r Report) String() string {
	var lines []string
	for _, c := range r.Changes {
		lines = append(lines, r.describe(c))
		for _, line := range r.explain(c) {
			lines = append(lines, "    "+line)
		}
	}
	if r.Empty() {
		lines = append(lines, "no changes")
	}
	if r.restarts {
		lines = append(lines, "this restarts pods")
	}
	if what := r.remedy.advice(); what != "" {
		lines = append(lines, "remedy: "+what)
	}
	for _, n := range r.Notes {
		lines = append(lines, "note: "+describeNote(n))
	}
	return strings.Join(lines, "\n")
}

func (r Remedy) advice() string {
	return map[Remedy]string{
		RemedyWrite:   "apply once, even if no change is listed",
		RemedyUpdate:  "apply cannot make this change: call Merge with Writer.Apply false, and send its result as an update",
		RemedyReread:  "read the object from the API server, with its managedFields, before you write",
		RemedyWait:    "write nothing yet, and try again later",
		RemedyReplace: "delete the object and create it again",
		RemedyOrphan:  "delete the object with orphan propagation, which leaves its pods, and create it again",
		RemedyManual:  "write nothing: a person must decide",
	}[r]
}

// Summary returns one line of at most 256 bytes, for an event.
func (r Report) Summary() string {
	switch len(r.Changes) {
	case 0:
		return "no changes"
	case 1:
		if line := r.describe(r.Changes[0]); len(line) <= maxSummary {
			return line
		}
	}
	line := "1 change"
	if len(r.Changes) > 1 {
		line = fmt.Sprintf("%d changes", len(r.Changes))
	}
	if r.Immutable() {
		line += " (immutable)"
	}
	separator := ": "
	for i, c := range r.Changes {
		next, rest := separator+showPath(c.Path), printable.AndMore(len(r.Changes)-i-1)
		if room := maxSummary - len(line) - len(rest); len(next) > room {
			if i == 0 {
				return line + printable.Cut(next, room, "…") + rest
			}
			return line + printable.AndMore(len(r.Changes)-i)
		}
		line, separator = line+next, ", "
	}
	return line
}

// LogValue returns a group with the number of changes, whether one is
// immutable, whether pods restart, the remedy unless it is a plain write or none,
// and a line for each of the first twenty changes and notes.
func (r Report) LogValue() slog.Value {
	attrs := []slog.Attr{slog.Int("count", len(r.Changes))}
	if r.Immutable() {
		attrs = append(attrs, slog.Bool("immutable", true))
	}
	if r.restarts {
		attrs = append(attrs, slog.Bool("restarts", true))
	}
	if r.remedy != "" {
		attrs = append(attrs, slog.String("remedy", string(r.remedy)))
	}
	if len(r.Changes) > 0 {
		attrs = append(attrs, slog.Any("changes", firstLines(r.Changes, r.describe)))
	}
	if len(r.Notes) > 0 {
		attrs = append(attrs, slog.Any("notes", firstLines(r.Notes, describeNote)))
	}
	return slog.GroupValue(attrs...)
}

func firstLines[T any](items []T, line func(T) string) []string {
	lines := make([]string, min(len(items), maxLogged))
	for i := range lines {
		lines[i] = line(items[i])
	}
	return lines
}

func describeNote(n Note) string {
	n = n.masked()
	return printable.Escape(n.Path + ": " + printable.Cut(n.Text, maxNote, "…"))
}

// describe returns a change as one line.
func (r Report) describe(c Change) string {
	what := strings.ToLower(string(c.Kind)) + " text"
	if _, _, multiline := texts(c); !multiline {
		what = describeValues(r.masked(c))
	}
	if c.Immutable {
		what += " (immutable)"
	}
	return showPath(c.Path) + ": " + what
}

func showPath(path string) string { return printable.Escape(redact.Inline(path)) }

func describeValues(c Change) string {
	from, to := compare.ShowPair(compare.Kind(c.Kind), c.From, c.To)
	switch c.Kind {
	case Added:
		return "added " + to
	case Removed:
		return "removed " + from
	case Reordered:
		return "reordered " + from + " → " + to
	default:
		return from + " → " + to
	}
}

// texts returns the two sides of a change to text of several lines.
func texts(c Change) (from, to string, ok bool) {
	from, fromIsText := c.From.(string)
	to, toIsText := c.To.(string)
	hasLines := func(s string) bool { return strings.Contains(strings.TrimSuffix(s, "\n"), "\n") }
	onlyText := (fromIsText || c.Kind == Added) && (toIsText || c.Kind == Removed)
	return from, to, onlyText && from != to && (hasLines(from) || hasLines(to))
}

// explain returns the lines that stand below a change.
func (r Report) explain(c Change) []string {
	if from, to, multiline := texts(c); multiline {
		at := redact.At(c.Path, r.details[c.Path].secrecy)
		return linediff.Unified(from, to, at.Lines, !r.details[c.Path].canonical)
	}
	if hint := r.hints[hintKey(c)]; hint != "" {
		return []string{redact.Inline(hint)}
	}
	return nil
}

// hintKey tells changes apart. Two words that have traded places may be reported at one path.
func hintKey(c Change) string { return string(compare.AppendValue([]byte(c.Path), c.From)) }
