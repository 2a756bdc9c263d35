package children

import "github.com/steady/steady/diff"

// Plan is what to do, in order: CRDs and namespaces, accounts and roles, configuration, Services,
// workloads, the rest, and webhooks. Deletions come last, in reverse. The order of the input does not matter.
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
// The packages fmt, encoding/json and log/slog leave out Body, as do loggers that build on them.
type Step struct {
	Action                            Action
	APIVersion, Kind, Namespace, Name string
	Body                              []byte      `json:"-" yaml:"-"` // the JSON to send, with real secrets
	UID, ResourceVersion              string      // of the live object, if there is one: the preconditions of a Delete
	Orphan                            bool        // a Delete's propagation; otherwise background
	Report                            diff.Report // the drift that the step answers
	Why                               string      // one line for people

	inPlace *Step
}

// InPlace returns, for a Delete that replaces an object, the write that the server is expected to refuse.
// Try it by dry run, and send it instead if it is accepted: a newer server may allow more.
// There is none for any other step, or if a normalize.Immutable rule asks for the replacement.
func (s Step) InPlace() (write Step, ok bool) {
	if s.inPlace == nil {
		return Step{}, false
	}
	return *s.inPlace, true
}

func (s Step) writes() bool {
	return s.Action == Create || s.Action == Update || s.Action == Apply || s.Action == Patch || s.Action == Delete
}

// restarts asks the report only if the step acts on it.
func (s Step) restarts() bool { return s.writes() && s.Report.Restarts() }

func (s Step) object() string {
	return identity{groupKind{kind: s.Kind}, s.Namespace, s.Name}.String()
}
