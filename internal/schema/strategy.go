package schema

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// Strategy is what the server does with a write of one kind, beyond merging it.
// Any hook may be nil.
type Strategy struct {
	// ToStorage converts written members to stored ones: a Secret's stringData becomes data.
	ToStorage func(value.Members) value.Members
	// ToRequest is the reverse, for the body of an apply: what desired has as stringData is sent as that.
	ToRequest func(body, desired value.Value) value.Value
	// PrepareDesired gives desired what the server added to it on creation, such as the label in
	// a Job's selector. It reports whether the server would refuse an apply of desired without that.
	PrepareDesired func(desired, live value.Value) (value.Value, bool)
	// Reallocated names the Allocated fields that this update does not carry over, such as
	// nodePort when a Service becomes a ClusterIP. The merge is then done again without them.
	Reallocated func(*Update) []string
	// PrepareForUpdate corrects the merged object, and notes what the server would refuse.
	PrepareForUpdate func(*Update)
}

// Update is a write as a [Strategy] sees it.
type Update struct {
	Desired, Old, New value.Value
	Apply             bool
	Guessed           bool // nothing records which of Old's values are the writer's
	Notes             []Note
}

// Note adds a note.
func (u *Update) Note(kind NoteKind, place path.Place, detail string) {
	u.Notes = append(u.Notes, Note{kind, place, detail})
}

// Note is something about a write that its changes do not show.
type Note struct {
	Kind   NoteKind
	Place  path.Place
	Detail string // see the kinds
}

// NoteKind says what a [Note] is about.
type NoteKind uint8

// The kinds of note, in the order in which a report shows them.
const (
	Evicted        NoteKind = iota // not the writer's, but invalid beside desired: httpGet beside exec in a probe
	Emptied                        // apply would leave null here in a custom resource, which may be refused
	Collapsed                      // apply would remove this with the writer's last part of it, although desired has it
	Completed                      // apply would undo what the server added on creation, which is refused
	Refused                        // however it is sent; Detail says why
	Postponed                      // refused now, and accepted later; Detail says when
	Unlocked                       // a change here, if there is one, is immutable before the release in Detail
	Irreplaceable                  // a new object would not do; Detail says why
	Dropped                        // the server removes it as a consequence; Detail says of what
	Advice                         // Detail is the whole text
	RemovedVersion                 // an entry of managedFields has the apiVersion in Detail, which the CRD no longer has
	OtherVersion                   // the writer's entry has the apiVersion in Detail, and live another
	NoEntry                        // managedFields lack the writer; Detail is one manager that they have
	Added                          // by the manager in Detail, outside metadata, and kept
)
