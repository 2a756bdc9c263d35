package schema

import (
	"slices"

	"github.com/steady/steady/internal/transition"
	"github.com/steady/steady/internal/value"
)

// Resource describes a top-level object.
type Resource struct {
	APIVersion, Kind string // empty if they are not known
	Cluster          bool   // has no namespace
	Custom           bool
	Transitions      []transition.Rule // a CRD's rules on the whole object
	WritesStatus     bool              // there is no status subresource
	Locks            []Lock
	Versions         []string // every apiVersion that a CRD has
	Strategy
	Lifecycle
}

// Lifecycle says what writing or replacing an object does beyond the object.
type Lifecycle struct {
	Holds       string // what deleting it loses for good, such as "its data"
	HasPods     bool   // they end when it is deleted
	AdoptsPods  bool   // deleted with orphan propagation and created again, it takes its pods back
	PodTemplate []string
	// Rolls reports whether a change to the pod template replaces the pods of an object.
	Rolls func(object value.Value) bool
}

// CRD is what a CustomResourceDefinition says about its objects.
type CRD struct {
	Group, Kind string
	Versions    map[string]*Type
	Storage     string // the version for an object that names none
	First       *CRD   // what the first release read in it, for hashes
}

// Lock says when the server refuses a change at or below a path.
type Lock struct {
	Path []string // member names; list items are passed over
	When func(Edit) bool
}

// Edit is one change to an object.
type Edit struct {
	Old, New value.Value // the whole object
	From, To value.Value // the part that changes

	// Verdicts, unless nil, is shared by the edits from Old to New, for [Once].
	Verdicts map[*func(Edit) bool]bool
}

// Once wraps a condition that reads a whole list of Old or New, and neither From
// nor To. Asking it again for each item that changes would be quadratic.
func Once(when func(Edit) bool) func(Edit) bool {
	return func(e Edit) bool {
		verdict, known := e.Verdicts[&when]
		if !known {
			verdict = when(e)
		}
		if e.Verdicts != nil {
			e.Verdicts[&when] = verdict
		}
		return verdict
	}
}

// Refuses reports whether the server refuses an edit at path. The longest lock that covers path decides.
func (r *Resource) Refuses(path []string, e Edit) bool {
	if slices.Equal(path, []string{"metadata", "name"}) || slices.Equal(path, []string{"metadata", "namespace"}) {
		return !e.From.IsZero() && !e.To.IsZero()
	}
	var best *Lock
	for i := range r.Locks {
		lock := &r.Locks[i]
		if covers(lock.Path, path) && (best == nil || len(lock.Path) > len(best.Path)) {
			best = lock
		}
	}
	return best != nil && best.When(e)
}

func covers(prefix, path []string) bool {
	return len(prefix) <= len(path) && slices.Equal(prefix, path[:len(prefix)])
}
