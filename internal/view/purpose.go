package view

import "github.com/steady/steady/internal/rule"

// Purpose says what a view is for.
type Purpose uint8

// The purposes.
const (
	Comparing  Purpose = iota // Equal and Diff
	Inspecting                // like Comparing, but it also reads the fields of Kubernetes objects
	Encoding                  // canonical JSON
	Hashing
	Predicting
)

// A mode is what a purpose and the rules decide about a whole operation.
type mode struct {
	// frozen leaves out the later knowledge that makes more values equal.
	frozen bool
	// asServer reads values as the server does: defaults depend on ignored members too, and it stores only some nulls.
	asServer bool

	fields       bool // [View.RootOf] reads Go values by their fields
	objectFields bool // also within a Kubernetes object
	// strict counts a null or empty key in decoded JSON too, and the type in an interface even beside decoded JSON.
	strict bool
}

var modes = [...]mode{
	Comparing:  {fields: true},
	Inspecting: {fields: true, objectFields: true},
	Encoding:   {},
	Hashing:    {frozen: true},
	Predicting: {asServer: true},
}

func modeOf(purpose Purpose, options *rule.Options) mode {
	switch m := modes[purpose]; {
	case m.frozen || m.asServer:
		return m
	case options.GoFields:
		return mode{fields: true, objectFields: true, strict: true}
	case options.AsJSON:
		return mode{}
	default:
		return m
	}
}
