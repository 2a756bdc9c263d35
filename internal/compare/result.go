// Package compare finds the differences between two views. Package diff prints
// them, and package judge adds what they mean for a write.
package compare

import (
	"fmt"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
)

// Result lists differences in a deterministic order. It shares no memory with what was compared.
type Result struct {
	Changes    []Change
	Notes      []Note
	Undeclared []path.Place // fields of a built-in kind that the table lacks, among the changes

	// Digests that [Result.Identify] sets.
	Version uint64 // of the old object's resourceVersion; 0 if it has none
	Edit    uint64 // of the wanted value, whatever its order
}

// Empty reports whether there are no changes.
func (r Result) Empty() bool { return len(r.Changes) == 0 }

// Immutable reports whether some change needs a new object.
func (r Result) Immutable() bool { return slices.ContainsFunc(r.Changes, Change.Immutable) }

// Kind says what happened at a place.
type Kind string

// The kinds of change, spelled as in package diff.
const (
	Added     Kind = "Added"
	Removed   Kind = "Removed"
	Modified  Kind = "Modified"
	Reordered Kind = "Reordered"
)

// Change is one difference.
type Change struct {
	Place    path.Place
	Named    path.Path // Place up to its first index, since an index may name another item in another value
	Kind     Kind
	From, To any // as in diff.Change
	Lock     Lock

	Masked    bool   // From or To hides a secret
	Canonical bool   // From and To are a format's text, whose line numbers mean nothing
	Hint      string // a line to print below the change
	Digests   Digests

	Secrecy redact.Context // for masking From and To when they are printed
}

// Immutable reports whether the change needs a new object.
func (c Change) Immutable() bool { return c.Lock != Unlocked }

// Lock says why a change needs a new object.
type Lock uint8

// The locks.
const (
	Unlocked Lock = iota
	ByServer      // the server would refuse it
	ByRule        // the caller's Immutable rule says so, whatever the server would do
)

// Note is worth knowing, but no reason to write.
type Note struct {
	Topic Topic
	Place path.Place
	Text  string
}

// Topic says what a note is about.
type Topic uint8

// The topics.
const (
	Remark   Topic = iota // anything else; it may quote values
	Reason                // why the remedy is what it is; it quotes no value
	SendBody              // desired itself must not be applied, which only a caller of Drift might do
)

// Note adds a note.
func (r *Result) Note(topic Topic, place path.Place, format string, args ...any) {
	r.Notes = append(r.Notes, Note{topic, place, fmt.Sprintf(format, args...)})
}
