// Package predict works out what an object would be after a write, without a server.
//
// It merges the values as they are written, and only then asks what they mean:
// a zero that is folded away first would lose its claim. Whatever keeps its
// meaning keeps live's own data, so the result is built only along what changes.
package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// maxDepth is how deep values are merged; below it desired's is taken whole.
// Each level compares what is below it, so this keeps the work linear.
const maxDepth = 128

// Result is what a write would do.
type Result struct {
	Object  value.Value // live itself unless Changed
	Changed bool

	Unowned    bool         // live keeps something that desired lacks and no other manager claims
	Additions  []Addition   // what live keeps of other managers', outside metadata
	Evicted    []path.Place // what has to go, although it is not the caller's, for the object to be valid
	Emptied    []path.Place // what apply would leave null in a custom resource, where that is refused
	Reinstated bool         // the write would remove what the server generated, and is refused without
	Objection  string       // why the server refuses the write however it is sent, if it does
}

// Addition is a value that another manager has added.
type Addition struct {
	Manager string
	Place   path.Place
}

// Write predicts writing desired over live, which must come from [view.View.SharedRoot].
// Unsent names the members that desired has only as it is stored: see [Unsent].
func Write(v *view.View, desired value.Value, live view.Node, root *owner.Place, apply bool, unsent ...string) Result {
	p := predictor{view: v, apply: apply, unsent: unsent, custom: live.Type != nil && live.Type.Resource != nil && live.Type.Resource.Custom}
	at := site{owner: root}
	if live.Kind() == value.Object && desired.Kind() == value.Object {
		p.Object, p.Changed = p.object(desired, live, at)
		if live.Type != nil && live.Type.Resource != nil {
			p.settle(desired, live, at)
		}
	} else if p.Object, p.Changed = p.merge(desired, live, at); p.Changed {
		p.Changed = !v.Equal(live, live.Holding(p.Object))
	}
	return p.Result
}

// settle corrects a resource where what the server keeps depends on the result, such as a Service's new type.
func (p *predictor) settle(desired value.Value, live view.Node, at site) {
	r := live.Type.Resource
	if r.Lapsed != nil {
		p.lapsed = r.Lapsed(live.Value, p.Object)
	}
	// Only a record tells a value that the writer has stated from one that the server chose.
	if r.Contested != nil && at.owner.Recorded() {
		p.lapsed = append(p.lapsed, r.Contested(p.Object)...)
	}
	if len(p.lapsed) > 0 {
		p.Result = Result{}
		p.Object, p.Changed = p.object(desired, live, at)
	}
	if !p.Changed {
		return
	}
	if r.Reinstate != nil {
		p.Object, p.Reinstated = r.Reinstate(live.Value, p.Object)
	}
	if r.Retain != nil {
		p.Object = r.Retain(live.Value, p.Object)
	}
	if r.Evict != nil {
		rest, places := r.Evict(desired, p.Object)
		p.Object, p.Evicted = rest, append(p.Evicted, places...)
	}
	if r.Objection != nil {
		p.Objection = r.Objection(live.Value, p.Object)
	}
}

// Stored returns an object as the server would store it, which for a Secret is not as it is written.
func Stored(x value.Value, t *schema.Type) value.Value {
	if t == nil || t.Resource == nil || t.Resource.Convert == nil || x.Kind() != value.Object {
		return x
	}
	return x.WithMembers(t.Resource.Convert(x.Members(nil)))
}

// Unsent names the members that [Stored] adds to an object. An apply does not claim them.
func Unsent(x value.Value, t *schema.Type) (names []string) {
	if t == nil || t.Resource == nil || t.Resource.Convert == nil {
		return nil
	}
	sent := x.Members(nil)
	for _, m := range Stored(x, t).Members(nil) {
		if _, found := sent.Find(m.Name); !found {
			names = append(names, m.Name)
		}
	}
	return names
}

// Completed returns desired with what the server added to it when it created live, and reports whether it added anything.
func Completed(desired, live value.Value, t *schema.Type) (value.Value, bool) {
	if t == nil || t.Resource == nil || t.Resource.Complete == nil {
		return desired, false
	}
	return t.Resource.Complete(desired, live)
}

type predictor struct {
	Result
	view   *view.View
	apply  bool
	custom bool
	lapsed []string // see [schema.Resource]
	unsent []string
	nulls  int // how many values apply has left null so far
}

// site is where a value stands in live.
type site struct {
	owner *owner.Place
	place path.Place
}

// whole returns the site within an atomic value, where all is the caller's.
func (s site) whole() site { return site{place: s.place} }

// merge returns what a value becomes when desired has one for it. Changed may be true of one that means the same.
func (p *predictor) merge(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	kind := desired.Kind()
	if live = live.Holding(live.Written); kind != live.Kind() || kind != value.Object && kind != value.List || live.Depth() > maxDepth {
		return p.copyOf(desired), true
	}
	if !live.Field.Has(schema.Divisible) && p.view.Equal(live.Holding(desired), live) {
		return live.Written, false
	}
	if kind == value.List {
		return p.list(desired, live, at)
	}
	if isAtomic(desired, &live, at) {
		at = at.whole()
	}
	return p.object(desired, live, at)
}

// copyOf frees a part of desired from its Go type, which live's need not know.
func (p *predictor) copyOf(desired value.Value) value.Value {
	plain, err := desired.Plain()
	if err != nil {
		p.view.Fail(err)
	}
	return value.Of(plain)
}

func isAtomic(desired value.Value, live *view.Node, at site) bool {
	if live.Described() || at.owner.InMetadata() {
		return live.Field.Has(schema.Atomic)
	}
	// A claim on the whole may also be a claim on {} that the server has filled.
	shape := at.owner.Shape()
	if !shape.Known || len(desired.Members(nil)) == 0 {
		return live.Field.Has(schema.Atomic)
	}
	return !shape.Granular
}

// fate is what becomes of a value of live's that desired does not have.
type fate struct {
	value   value.Value // null if it goes
	changed bool
	owners  owner.Owners
}

// absence is a way in which desired does not have a value.
type absence uint8

const (
	noMember absence = iota
	noItem
	nullMember // under apply, where it is a claim on a list or object, though on none of its parts
)

// release decides the fate of a value that desired does not have. An item has keys, which must stay if it does.
func (p *predictor) release(live view.Node, at site, how absence, keys []string) fate {
	owners := at.owner.Owners()
	stays, goes := fate{live.Written, false, owners}, fate{changed: true}
	live = live.Holding(live.Written)
	switch {
	case !owners.Mine:
		return stays
	case how == noItem && !owners.TheirsItself:
		return goes
	case how == nullMember && at.owner != nil:
	case !owners.Theirs && (at.owner == nil || p.apply && !at.owner.Guessed() || !keepsUnowned(&live)):
		return goes
	}

	start, nulls := p.mark(), p.nulls
	var rest value.Value
	var changed bool
	switch kind := live.Kind(); {
	case kind == value.Object && live.Depth() <= maxDepth && !isAtomic(live.Value, &live, at):
		rest, changed = p.object(only(live.Value, keys), live, at)
	case kind == value.List && live.Depth() <= maxDepth && listShape(&live, at).Granular:
		rest, changed = p.list(value.EmptyList(), live, at)
	case owners.Theirs:
		return stays
	default:
		return goes
	}
	hollow := isEmpty(rest) && p.nulls == nulls && (!owners.Theirs || changed && (!owners.TheirsItself || p.losesEmpty(&live)))
	if hollow && owners.Theirs && p.apply {
		p.nulls++ // their claim keeps the null in place, and so the object around it
		return goes
	}
	if hollow || changed && !owners.TheirsItself && holdsOnlyEmptyLists(&live, rest) {
		p.Emptied = p.Emptied[:start.emptied]
		return goes
	}
	if changed && isIncomplete(live.Type, rest) {
		p.recordEvicted(at.place, start)
		return goes
	}
	return fate{value: rest, changed: changed}
}

func isEmpty(x value.Value) bool { return x.Len() == 0 && len(x.Members(nil)) == 0 }

// holdsOnlyEmptyLists holds if all that is left of an object is empty lists that merge by item. The server sees no field in those.
func holdsOnlyEmptyLists(live *view.Node, rest value.Value) bool {
	members := rest.Members(nil)
	return len(members) > 0 && !slices.ContainsFunc(members, func(m value.Member) bool {
		f := live.Type.Field(m.Name)
		return f == nil || f.Has(schema.Atomic) || m.Value.Kind() != value.List || m.Value.Len() > 0
	})
}

// losesEmpty reports whether a value that has lost all its parts goes, although another manager claims the whole.
// Apply leaves null there, which a built-in kind reads as absent; and such a kind stores no empty map or list.
func (p *predictor) losesEmpty(live *view.Node) bool {
	collection := live.Described() && live.Type != nil && live.Type.Elem != nil
	return !p.custom && (p.apply || collection) || revertsToDefault(live)
}

// revertsToDefault holds for a list with a default. A claim on such a list, but on none of its items, does not keep it empty.
func revertsToDefault(live *view.Node) bool {
	return live.Kind() == value.List && live.Field != nil && live.Field.Default.Len() > 0 && !live.Field.Has(schema.KeepNull)
}

// keepsUnowned reports whether an update that no longer sets a value still carries what nobody owns in it.
func keepsUnowned(live *view.Node) bool {
	if live.Kind() == value.List {
		return true
	}
	return live.Type != nil && (live.Type.Elem != nil || live.Field.Has(schema.OmitZero))
}

// only returns the members of an object that have one of these names.
func only(object value.Value, names []string) value.Value {
	return value.Value{}.WithMembers(slices.DeleteFunc(object.Members(nil), func(m value.Member) bool {
		return !slices.Contains(names, m.Name)
	}))
}

// isIncomplete reports whether what is left of an object lacks a member that made it valid.
func isIncomplete(t *schema.Type, rest value.Value) bool {
	if t == nil {
		return false
	}
	has := func(name string) bool { return !rest.Get(name).IsZero() }
	lacks := func(name string) bool { return !has(name) }
	return slices.ContainsFunc(t.Needs, lacks) || t.Union.Required && !slices.ContainsFunc(t.Union.Members, has)
}
