package health

import (
	"cmp"
	"errors"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/internal/offer"
)

// State says in a word how an object is doing. Any value but the constants, the empty one too, counts as Unknown.
type State string

// The states, from worst to best.
const (
	Failed      State = "Failed"      // its controller has given up, or keeps failing
	Terminating State = "Terminating" // it is being deleted
	Progressing State = "Progressing" // it is not what its spec asks for yet
	Unknown     State = "Unknown"     // its status does not tell
	Suspended   State = "Suspended"   // it is paused on purpose
	Ready       State = "Ready"       // it is what its spec asks for
)

// A Verdict is the health of one object, or from [Worst] of several. The zero Verdict is Unknown.
type Verdict struct {
	// Object is the kind and the name, as in "Deployment shop/web". It is empty in a verdict on several objects.
	Object string
	State  State
	// Reason is a word such as "ProgressDeadlineExceeded", and Message one line for people. Both are empty if the
	// object is Ready. [Of] puts no time in them, nor a counter that runs while nothing changes, such as of restarts.
	Reason, Message string
}

// Err returns v as a result for [condition.Machine.Report]: nil if it is Ready, [condition.Unsure] if it is Unknown,
// and otherwise a failure. The failure's reason is the state, such as "Progressing", if the condition lists that among
// its Reasons, and else the check's name.
func (v Verdict) Err() error {
	switch state := v.state(); state {
	case Ready:
		return nil
	case Unknown:
		return condition.Unsure(errors.New(about(v.Object, v.text())))
	default:
		return &offer.Error{Reason: string(state), Message: about(v.Object, v.text())}
	}
}

func (v Verdict) state() State {
	if _, valid := severity[v.State]; !valid {
		return Unknown
	}
	return v.State
}

// text is the message, or the next best thing in a Verdict that the caller made.
func (v Verdict) text() string { return cmp.Or(v.Message, v.Reason, string(v.state())) }

func about(object, text string) string {
	if object == "" {
		return text
	}
	return object + ": " + text
}

var ready = Verdict{State: Ready}

func progressing(reason, message string) Verdict {
	return Verdict{State: Progressing, Reason: reason, Message: message}
}
