package children

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/steady/steady/internal/printable"
)

const (
	maxSummary = 256
	maxLogged  = 20 // steps in a log record
)

// String returns one line: the action, the object, why, what changes, and whether pods restart.
func (s Step) String() string {
	line := s.heading()
	if !s.Report.Empty() {
		line += " (" + s.Report.Summary() + ")"
	}
	if s.restarts() {
		line += "; this restarts pods"
	} else if s.restartsLater() {
		line += "; once it is written, this restarts pods"
	}
	return line
}

func (s Step) heading() string {
	line := printable.Name(string(s.Action)) + " " + s.Ref().String()
	if s.Why != "" {
		line += ": " + printable.Escape(s.Why)
	}
	return line
}

// Format prints [Step.String] under every verb, so that not even %#v shows Body.
func (s Step) Format(f fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), s.String())
}

// LogValue returns [Step.String].
func (s Step) LogValue() slog.Value { return slog.StringValue(s.String()) }

// isQuiet holds for a step that there is nothing to say about.
func (s Step) isQuiet() bool { return s.Action == Keep && s.Why == "" }

// String returns a line for each step but a plain Keep. Below a write it
// shows the report, which says what changes and whether pods restart.
func (p Plan) String() string {
	var lines []string
	for _, s := range p.Steps {
		switch {
		case s.isQuiet():
		case s.writes() && !s.Report.Empty():
			lines = append(lines, s.heading(), "    "+strings.ReplaceAll(s.Report.String(), "\n", "\n    "))
		default:
			lines = append(lines, s.String())
		}
	}
	if len(lines) == 0 {
		return "no changes"
	}
	return strings.Join(lines, "\n")
}

// Summary returns one line of at most 256 bytes, for an event. It counts
// the actions, and names the first objects that restart and that are deleted.
func (p Plan) Summary() string {
	t := p.tally()
	var counts []string
	for _, action := range notable {
		if n := t.counts[action]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, action))
		}
	}
	if len(counts) == 0 {
		return "no changes"
	}
	line := strings.Join(counts, ", ")
	harms := t.harms()
	room := (maxSummary - len(line)) / max(len(harms), 2) // so that long names in one list do not push out another
	for _, list := range harms {
		names := printable.List(len(list.objects), 2, func(i int) string { return list.objects[i] })
		line += printable.Cut("; "+list.name+" "+names, room, "…")
	}
	return line
}

// LogValue returns a group with the summary, the first twenty objects that restart and
// that are deleted, and a line for each of the first twenty steps other than a plain Keep.
func (p Plan) LogValue() slog.Value {
	attrs := []slog.Attr{slog.String("summary", p.Summary())}
	for _, list := range p.tally().harms() {
		attrs = append(attrs, slog.Any(list.name, list.objects[:min(len(list.objects), maxLogged)]))
	}
	var lines []string
	for _, s := range p.Steps {
		if !s.isQuiet() && len(lines) < maxLogged {
			lines = append(lines, s.String())
		}
	}
	if len(lines) > 0 {
		attrs = append(attrs, slog.Any("steps", lines))
	}
	return slog.GroupValue(attrs...)
}

var notable = []Action{Create, Update, Apply, Patch, Delete, Reread, Wait, Refuse}

type tally struct {
	counts                   map[Action]int
	restarts, later, deletes []string
}

func (p Plan) tally() tally {
	t := tally{counts: map[Action]int{}}
	for _, s := range p.Steps {
		t.counts[s.Action]++
		if s.restarts() {
			t.restarts = append(t.restarts, s.Ref().String())
		}
		if s.restartsLater() {
			t.later = append(t.later, s.Ref().String())
		}
		if s.Action == Delete {
			t.deletes = append(t.deletes, s.Ref().String())
		}
	}
	return t
}

type harm struct {
	name    string
	objects []string
}

// harms returns the lists that are not empty.
func (t tally) harms() []harm {
	all := []harm{{"restarts", t.restarts}, {"later restarts", t.later}, {"deletes", t.deletes}}
	return slices.DeleteFunc(all, func(h harm) bool { return len(h.objects) == 0 })
}
