package children

import (
	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/judge"
)

// Plan is what to do, in order: CRDs and namespaces, accounts and roles, configuration, Services, workloads, the rest,
// and webhooks, except that what a child needs comes before it. Deletions come last, in reverse.
// The order of the input does not matter.
//
// Printing or logging a plan shows no secret.
type Plan struct{ Steps []Step }

// Action is what a step does.
type Action string

// The actions. Send each write as Policy.Manager.
const (
	Keep   Action = "Keep"   // nothing is to be done
	Create Action = "Create" // create Body
	Update Action = "Update" // update with Body
	Apply  Action = "Apply"  // apply Body, with force; this also creates
	Patch  Action = "Patch"  // send Body as a JSON Patch, and decide again
	Delete Action = "Delete" // delete, with UID and ResourceVersion as preconditions
	Reread Action = "Reread" // read it with its managedFields, and decide again; if it has none, with Policy.Guess
	Wait   Action = "Wait"   // do nothing yet
	Refuse Action = "Refuse" // do nothing: a person must decide
)

// Step is what to do with one object. Every write fails, as a conflict or because the
// object exists, if the server holds anything else than what the step was decided on.
//
// Before a Delete, or a step that Adopts, read the owner past any cache. Go on only if it has the
// UID and the generation that desired was built from, and is not being deleted.
//
// The packages fmt, encoding/json and log/slog leave out Body, as do loggers that build on them.
type Step struct {
	Action                            Action
	APIVersion, Kind, Namespace, Name string
	Body                              []byte      `json:"-" yaml:"-"` // the JSON to send, with real secrets
	UID, ResourceVersion              string      // of the live object, if there is one: the preconditions of a Delete
	Orphan, Foreground                bool        // a Delete's propagation; otherwise background
	Report                            diff.Report // the drift that the step answers, or that waits
	Why                               string      // one line for people; it shows no value of the object

	Adopts    bool    `json:",omitempty"` // the write changes whose the object is
	Poll      bool    `json:",omitempty"` // a watch on what the owner controls will not show that this Wait has ended
	Temporary bool    `json:",omitempty"` // this Refuse may end without anybody's help
	Unless    []Query `json:",omitempty"` // if none of these finds an object, this Wait ends in [Step.Pending]
	// Wanted is a digest of the desired value that a write is for. It means nothing to another process.
	Wanted uint64 `json:"-" yaml:"-"`

	inPlace, successor, pending *Step
	found                       *judge.Findings // what Report prints
	carried                     carried         // by the object that this step creates
}

// Query asks whether there is any object of a kind. An empty Namespace means all, and an empty LabelSelector any labels.
type Query struct{ APIVersion, Kind, Namespace, LabelSelector string }

// Ref names the step's object.
func (s Step) Ref() Ref { return Ref{groupOf(s.APIVersion), s.Kind, s.Namespace, s.Name} }

// InPlace returns, for a Delete or a Refuse that an immutable change has caused, the write that the server is expected
// to refuse. Try it by dry run, and send it instead if it is accepted: a newer server may allow more.
// There is none for any other step, or if a normalize.Immutable rule asks for a new object.
func (s Step) InPlace() (write Step, ok bool) { return follow(s.inPlace) }

// Successor returns, for a Delete that replaces an object, the step that will create the new one.
// Try it by dry run before the deletion.
func (s Step) Successor() (create Step, ok bool) { return follow(s.successor) }

// Pending returns the write that a Wait holds back, if that is known.
func (s Step) Pending() (write Step, ok bool) { return follow(s.pending) }

func follow(s *Step) (Step, bool) {
	if s == nil {
		return Step{}, false
	}
	return *s, true
}

// reporting returns s with the report of some findings.
func (s Step) reporting(f judge.Findings) Step {
	s.Report, _ = judge.Report(f).(diff.Report)
	s.found = &f
	return s
}

// heldBack returns a Wait that shows what s would change.
func (s Step) heldBack(why string, poll bool) Step {
	wait := Step{
		Action: Wait, APIVersion: s.APIVersion, Kind: s.Kind, Namespace: s.Namespace, Name: s.Name,
		UID: s.UID, ResourceVersion: s.ResourceVersion, Report: s.Report, Why: why, Poll: poll,
	}
	if s.writes() {
		wait.pending = &s
	}
	return wait
}

func (s Step) writes() bool {
	return s.Action == Create || s.Action == Update || s.Action == Apply || s.Action == Patch || s.Action == Delete
}

// restarts asks the report only if the step acts on it.
func (s Step) restarts() bool { return s.writes() && s.Report.Restarts() }

func (s Step) restartsLater() bool { return s.Action == Wait && s.Report.Restarts() }
