package predict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Request is a write that is to be predicted.
type Request struct {
	Desired, Live value.Value
	Previous      value.Value // what the writer wrote last; null if that is not known
	Manager       string
	Apply         bool
	Guess         bool // with no record of owners, nothing that only live has is the writer's
}

// Result is what a write would do. Its nodes are all governed like Live, and in their stored form.
type Result struct {
	Desired, Live, Previous view.Node

	After   view.Node // Live itself unless Changed
	Changed bool
	Notes   []schema.Note // in the order of their kinds

	owners *owner.Cursor
	sent   value.Value // desired as it is written
	// unsent names the members that desired has only as it is stored, such as the data of
	// a Secret that is written as stringData. Apply owns what it sent, and not these.
	unsent []string
	held   *value.Type // live's Go type, if that hides zeros: see [omitsZeros]

	asked, unowned bool // as in [predictor]
}

// Write predicts a write. The view must be for [view.Predicting]. An error within a value is left in the view.
func Write(v *view.View, r Request) (Result, error) {
	w, err := prepare(v, r)
	if err != nil {
		return Result{}, err
	}
	v.Validate(w.Desired)
	owners := owner.Root(v, w.Live, owner.Writer{Manager: r.Manager, Apply: r.Apply, Previous: w.Previous.Written, Guess: r.Guess})
	p := predictor{view: v, apply: r.Apply, custom: isCustom(w.Live.Type), unsent: w.unsent}
	p.seeksUnowned = r.Apply || !owners.HasEntries() // an update removes all that the writer has an entry for
	after, changed := p.root(w.Desired.Written, w.Live, owners, owners.Guessed())
	w.After, w.Changed, w.Notes = w.Live.Holding(after), changed, append(w.Notes, p.notes...)
	w.owners, w.asked, w.unowned = owners, p.asked, p.unowned

	for _, manager := range owners.OtherManagers() {
		w.note(schema.NoEntry, "", manager)
	}
	w.noteVersions(r.Apply)
	if changed && schema.HasTwoControllers(after) {
		w.note(schema.Refused, "metadata.ownerReferences", "the object would have two controllers")
	}
	slices.SortStableFunc(w.Notes, func(a, b schema.Note) int { return cmp.Compare(a.Kind, b.Kind) })
	return w, nil
}

// Close lets the next prediction reuse r's memory. Calling it is optional, and ends the use of r.
func (r *Result) Close() { r.owners.Close() }

func (r *Result) note(kind schema.NoteKind, place path.Place, detail string) {
	r.Notes = append(r.Notes, schema.Note{Kind: kind, Place: place, Detail: detail})
}

// noteVersions notes the entries of managedFields that were written through another API version than live's.
func (r *Result) noteVersions(apply bool) {
	if r.Live.Type == nil || r.Live.Type.Resource == nil {
		return
	}
	resource := r.Live.Type.Resource
	current := cmp.Or(resource.APIVersion, r.Live.Value.Get("apiVersion").Text())
	for version, mine := range r.owners.Versions() {
		if version == "" || current == "" || version == current {
			continue
		}
		if resource.Versions != nil && !slices.Contains(resource.Versions, version) {
			r.note(schema.RemovedVersion, "metadata.managedFields", version)
		}
		if apply && mine {
			r.note(schema.OtherVersion, "metadata.managedFields", version)
		}
	}
}

// Created returns After less what stays of earlier writes, such as the pull policy of an earlier
// image: what creating desired would give, beside others' fields. It is absent if nothing may stay.
func (r *Result) Created(v *view.View) view.Node {
	if !r.unowned {
		return view.Node{}
	}
	p := predictor{view: v, custom: isCustom(r.Live.Type)}
	created, _ := p.root(r.Desired.Written, r.After, r.owners.AssumeOwnsUnclaimed(), true)
	return r.Live.Holding(created)
}

// Guessed reports whether nothing records what the writer has written.
func (r *Result) Guessed() bool { return r.owners.Guessed() }

// HasManagedFields reports whether live says who its other writers are.
func (r *Result) HasManagedFields() bool { return r.owners.HasEntries() }

// DependsOnOwners reports whether live has something that desired lacks, and it matters whose that is.
func (r *Result) DependsOnOwners(v *view.View, apply bool) bool {
	if !r.asked {
		return false
	}
	with := func(owners *owner.Cursor) (after view.Node, isRefused bool) {
		p := predictor{view: v, apply: apply, custom: isCustom(r.Live.Type)}
		result, _ := p.root(r.Desired.Written, r.Live, owners, true)
		return r.Live.Holding(result), apply && slices.ContainsFunc(p.notes, func(n schema.Note) bool { return n.Kind == schema.Evicted })
	}
	ours, _ := with(nil)
	theirs, isRefused := with(r.owners.AssumeOwnsNothing())
	return isRefused || !v.Equal(ours, theirs)
}

// Object returns After as live's Go type must hold it.
func (r *Result) Object() value.Value {
	if r.held != nil {
		return withDefaults(r.After.Written, r.Live.Type, r.held)
	}
	return r.After.Written
}

func prepare(v *view.View, r Request) (w Result, err error) {
	desired, live, previous := r.Desired.ResolveMasked(), r.Live, r.Previous.Resolve()
	root, err := sharedRoot(v, desired, live, previous)
	if err != nil {
		return Result{}, err
	}
	desired, previous = v.WithoutZeros(root.Holding(desired)), v.WithoutZeros(root.Holding(previous))
	s := strategyOf(root.Type)
	w.sent = desired
	if r.Apply {
		w.unsent = addedByStorage(s, desired)
	} else {
		previous = toStorage(s, previous)
	}
	if s.PrepareDesired != nil {
		var completed bool
		if desired, completed = s.PrepareDesired(desired, live); completed {
			w.note(schema.Completed, "", "")
		}
	}
	if omitsZeros(live, root.Type) {
		w.held = live.Type()
		live = withZeros(live, root.Type, w.held)
	}
	w.Desired, w.Live, w.Previous = root.Holding(toStorage(s, desired)), root.Holding(toStorage(s, live)), root.Holding(previous)
	return w, nil
}

// sharedRoot checks that the values can be one object, and returns live's node.
func sharedRoot(v *view.View, desired, live, previous value.Value) (view.Node, error) {
	if desired.Kind() == value.Null {
		return view.Node{}, errors.New("desired is nil")
	}
	if live.Kind() == value.Null {
		return view.Node{}, errors.New("live is nil: an object that does not exist yet has no drift, and must be created")
	}
	root, err := v.SharedRoot(desired, live)
	if err != nil {
		return view.Node{}, err
	}
	if desired.Kind() != root.Kind() && !v.Failed() && root.Kind() == value.Object {
		return view.Node{}, fmt.Errorf("desired is %v, but live is %v", desired.Kind(), root.Kind())
	}
	if previous.Kind() != value.Null {
		if _, err := v.SharedRoot(previous, live); err != nil {
			return view.Node{}, fmt.Errorf("Writer.Previous: %w", err)
		}
	}
	return root, nil
}

func strategyOf(t *schema.Type) schema.Strategy {
	if t == nil || t.Resource == nil {
		return schema.Strategy{}
	}
	return t.Resource.Strategy
}

func isCustom(t *schema.Type) bool { return t != nil && t.Resource != nil && t.Resource.Custom }

func toStorage(s schema.Strategy, x value.Value) value.Value {
	if s.ToStorage == nil || x.Kind() != value.Object {
		return x
	}
	return x.WithMembers(s.ToStorage(x.Members(nil)))
}

func addedByStorage(s schema.Strategy, x value.Value) (names []string) {
	if s.ToStorage == nil {
		return nil
	}
	sent := x.Members(nil)
	for _, m := range toStorage(s, x).Members(nil) {
		if _, found := sent.Find(m.Name); !found {
			names = append(names, m.Name)
		}
	}
	return names
}
