package condition

import "time"

// Status says whether a condition holds.
type Status string

// The statuses that Kubernetes accepts.
const (
	True    Status = "True"
	False   Status = "False"
	Unknown Status = "Unknown"
)

func (s Status) valid() bool { return s == True || s == False || s == Unknown }

// Condition is one aspect of an object's state. Those that a [Machine] gives
// marshal to the same bytes as a metav1.Condition, which is the type to declare
// in a CRD.
type Condition struct {
	Type   string `json:"type"`
	Status Status `json:"status"`
	// ObservedGeneration is the metadata.generation described; zero if not stated.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// LastTransitionTime is when Status last changed, in UTC and whole seconds.
	LastTransitionTime time.Time `json:"lastTransitionTime"`
	Reason             string    `json:"reason"`
	Message            string    `json:"message"`
}

// Transition is a change of a condition's status, reason or message. For a
// condition that an object did not have, From is Unknown with no reason or time.
type Transition struct{ From, To Condition }

// appendTransition adds the step from one condition to the next, if it is one.
func appendTransition(transitions []Transition, from, to Condition) []Transition {
	if from.Status == to.Status && from.Reason == to.Reason && from.Message == to.Message {
		return transitions
	}
	return append(transitions, Transition{From: from, To: to})
}
