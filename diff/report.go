package diff

import (
	"hash/maphash"
	"slices"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/redact"
)

// Kind says what happened at a path.
type Kind string

// The kinds of change.
const (
	Added     Kind = "Added"
	Removed   Kind = "Removed"
	Modified  Kind = "Modified"
	Reordered Kind = "Reordered" // same items, other order
)

// Change is one difference.
type Change struct {
	// Path can be pasted into a rule.
	Path string
	Kind Kind
	// From and To are plain JSON values: nil, bool, string, int64, float64, []any
	// and map[string]any, and json.Number for a number that those cannot hold. An
	// absent value is nil, or its default. Under a Text rule they are parts of the
	// parsed text, unless one side does not parse. A secret is "***".
	// Go values read as Go prints them: a duration or an enum is its name, and a
	// []byte is text, or else hexadecimal. A value in an interface is wrapped in
	// the name of its type, as in {"lb.roundRobin": {}}.
	From, To any
	// Immutable is set if the server would refuse the change. [Report.Remedy] says what is safe then.
	Immutable bool
}

// Note explains a remedy, or tells something else about a path. A note is no reason to write.
type Note struct{ Path, Text string }

// Report lists differences in a deterministic order. The zero Report is empty.
// It shares no memory with what was compared.
//
// Wherever a Report is printed, logged or encoded, it masks what looks like a secret: the value of a variable, a flag
// or a key of a text whose name ends in a word such as password, secret, token or apiKey, the password in a URL or in a
// directive such as auth_pass, and a private key. It does not mask an object's own fields, and Changes has the real
// values. To mask those too, use [normalize.Secret].
type Report struct {
	Changes []Change
	Notes   []Note

	remedy   Remedy // unless the changes tell
	restarts bool

	hints map[string]string // lines for String, by [hintKey]

	// Digests by which a Watchdog tells reports apart, masked values too.
	details map[string]detail // by path
	version uint64            // of the old object; 0 if it has none
	edit    uint64            // of the wanted value, whatever its order
}

// detail is what a Change has no room for.
type detail struct {
	to, toBlind uint64 // the new value, with and without regard to order
	canonical   bool   // From and To are a format's text, whose line numbers mean nothing
	secrecy     redact.Context
}

// Empty reports whether there are no changes. An empty report may still have notes, and a [Remedy] other than None.
func (r Report) Empty() bool { return len(r.Changes) == 0 }

// Immutable reports whether the server would refuse some change. That does not mean
// that it is safe to delete the object: see [Report.Remedy].
func (r Report) Immutable() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Immutable })
}

// seed is random, so that a digest that is printed by accident gives no secret away.
var seed = maphash.MakeSeed()

func init() { judge.Report = func(f judge.Findings) any { return newReport(f) } }

// newReport returns the printed form of what a comparison or a judgement has found.
func newReport(f judge.Findings) Report {
	r := Report{remedy: Remedy(f.Remedy), restarts: f.Restarts, version: f.Version, edit: f.Edit}
	for _, n := range f.Notes {
		r.Notes = append(r.Notes, Note{n.Place.String(), n.Text})
	}
	if f.Empty() {
		return r
	}
	r.Changes, r.details = make([]Change, len(f.Changes)), make(map[string]detail, len(f.Changes))
	for i, found := range f.Changes {
		c := Change{Path: found.Place.String(), Kind: Kind(found.Kind), From: found.From, To: found.To, Immutable: found.Immutable()}
		d := r.details[c.Path]
		r.Changes[i], r.details[c.Path] = c, detail{d.to + found.Digests.To, d.toBlind + found.Digests.ToBlind, found.Canonical, d.secrecy.Or(found.Secrecy)}
		if found.Hint != "" {
			if r.hints == nil {
				r.hints = map[string]string{}
			}
			r.hints[hintKey(c)] = found.Hint
		}
	}
	return r
}
