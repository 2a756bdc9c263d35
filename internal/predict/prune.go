package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// pruneResult is what becomes of a value of live's that desired does not have.
type pruneResult struct {
	value   value.Value // null if it goes
	changed bool
	owners  owner.Owners
}

func (r pruneResult) removed() bool { return r.changed && r.value.Kind() == value.Null }

// absence is a way in which desired does not have a value.
type absence uint8

const (
	noMember absence = iota
	noItem
	nullMember // under apply, where the writer then owns a list or object, but none of its parts
)

// prune removes the writer's part of a value that desired does not have. An item has keys, which must stay if it does.
func (p *predictor) prune(live view.Node, at site, how absence, keys []string) pruneResult {
	owners := at.owner.Owners()
	p.asked = p.asked || at.owner != nil
	stays, goes := pruneResult{live.Written, false, owners}, pruneResult{changed: true}
	live = live.Holding(live.Written)
	if !owners.Mine {
		return stays
	}
	if p.prunesWhole(&live, at, how, owners) {
		return goes
	}

	start, nulls := len(p.notes), p.nulls
	rest, changed, hasParts := p.pruneParts(live, at, keys)
	emptiedByPrune := isEmpty(rest) && p.nulls == nulls && !p.othersKeepEmpty(&live, owners, changed)
	switch {
	case !hasParts && owners.Theirs:
		return stays
	case !hasParts:
		return goes
	case emptiedByPrune && owners.Theirs && p.apply:
		p.nulls++ // another manager owns this field, so apply leaves null and the parent object stays
		return goes
	case emptiedByPrune, changed && !owners.TheirsItself && holdsOnlyEmptyLists(&live, rest):
		p.forget(start, func(n schema.Note) bool { return n.Kind == schema.Emptied })
		return goes
	case changed && isIncomplete(live.Type, rest):
		p.recordEvicted(at.place, start)
		return goes
	case rest.Len() == 0 && len(rest.Members(nil)) <= len(keys) && (keys != nil || !live.Field.Has(schema.OmitZero)):
		p.record(owners, &live, at) // no part is left to say that it is theirs
	}
	return pruneResult{value: rest, changed: changed}
}

// prunesWhole reports whether a value that the writer has a part in goes with all that it holds.
func (p *predictor) prunesWhole(live *view.Node, at site, how absence, owners owner.Owners) bool {
	switch {
	case at.owner == nil: // within an atomic value
		return true
	case how == noItem && !owners.TheirsItself: // our container goes with the variable that they added to it
		return true
	case how == nullMember || owners.Theirs:
		return false
	case p.apply && !at.owner.Guessed(): // the server removes what nobody owns in it too
		return true
	}
	return !keepsUnowned(live)
}

// pruneParts prunes each member or item of a value, if it is one whose parts have owners of their own.
func (p *predictor) pruneParts(live view.Node, at site, keys []string) (rest value.Value, changed, hasParts bool) {
	switch kind := live.Kind(); {
	case live.Depth() > maxDepth:
	case kind == value.Object && !isAtomic(live.Value, &live, at):
		rest, changed = p.object(only(live.Value, keys), live, at)
		return rest, changed, true
	case kind == value.List && listShape(&live, at).Granular:
		rest, changed = p.list(value.EmptyList(), live, at)
		return rest, changed, true
	}
	return value.Value{}, false, false
}

// othersKeepEmpty reports whether a value with no parts left stays because another manager owns it, as with emptyDir: {}.
func (p *predictor) othersKeepEmpty(live *view.Node, owners owner.Owners, changed bool) bool {
	if !owners.Theirs {
		return false
	}
	return !changed || owners.TheirsItself && !p.losesEmpty(live)
}

func isEmpty(x value.Value) bool { return x.Len() == 0 && len(x.Members(nil)) == 0 }

// holdsOnlyEmptyLists holds if all that is left of an object is empty lists that merge by item. The server sees no field in those.
func holdsOnlyEmptyLists(live *view.Node, rest value.Value) bool {
	members := rest.Members(nil)
	return len(members) > 0 && !slices.ContainsFunc(members, func(m value.Member) bool { return !hasNoField(live, m) })
}

func hasNoField(object *view.Node, m value.Member) bool {
	f := object.Type.Field(m.Name)
	return f != nil && !f.Has(schema.Atomic) && m.Value.Kind() == value.List && m.Value.Len() == 0
}

// losesEmpty reports whether a value that has lost all its parts goes, although another manager owns the whole.
// Apply leaves null there, which a built-in kind reads as absent; and such a kind stores no empty map or list.
func (p *predictor) losesEmpty(live *view.Node) bool {
	collection := live.Described() && live.Type != nil && live.Type.Elem != nil
	return !p.custom && (p.apply || collection) || revertsToDefault(live)
}

// revertsToDefault holds for a list with a default. Owning such a list, but none of its items, does not keep it empty.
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
