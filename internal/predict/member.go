package predict

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// fate is what a write does with one member of an object.
type fate uint8

const (
	outOfReach   fate = iota // no write changes it: a rule pins it, or it is the server's
	nulled                   // desired states a null that counts
	addedInPart              // live lacks it, and gets all but its ignored parts
	asDesired                // live's means what desired's does
	merged                   // desired's is merged into live's
	bareMetadata             // desired has no metadata, which is like having an empty one
	inert                    // desired lacks it, and removing it would change nothing
	prunedInside             // desired applies a null, which keeps it but none of the writer's parts
	prunedLast               // desired lacks it, and what its absence means depends on the other members
	prunedIfOurs             // desired lacks it
)

// fateOf takes the first fate that applies.
func (p *predictor) fateOf(d *draft, want, have view.Slot, live *view.Node) fate {
	if live.Pinned() || live.Field.Has(schema.ReadOnly) || isUnwritable(&d.live, want, live.Field) || p.isAllocated(want, live) {
		return outOfReach
	}
	if p.states(want, live) {
		switch {
		case want.Value.Kind() == value.Null:
			return nulled
		case have.Value.Kind() == value.Null && p.mayAddIgnored(d, want, live):
			return addedInPart
		case p.keeps(want.Value, live):
			return asDesired
		}
		return merged
	}
	switch {
	case d.live.Depth() == 0 && d.live.Type.IsMetadata(want.Name, d.live.Value):
		return bareMetadata
	case !have.Present || !d.mayEmpty && p.isInert(d, have, live):
		return inert
	case want.Present && p.apply:
		return prunedInside
	case dependsOnSiblings(d.live.Type, live.Field):
		return prunedLast
	}
	return prunedIfOurs
}

// member predicts one member, which desired or live may lack.
func (p *predictor) member(d *draft, want, have view.Slot) {
	live := p.view.Child(&d.live, have)
	result, changed := have.Value, false
	switch p.fateOf(d, want, have, &live) {
	case outOfReach, asDesired, inert: // live's stays
	case nulled:
		result, changed = value.Value{}, true
		if storesNull(&live) {
			d.change(want.Name)
			d.members = append(d.members, value.Member{Name: want.Name})
			return
		}
	case addedInPart:
		result, changed = p.mergeIntoNothing(want.Value, live, d.site(want.Name, live))
	case merged:
		result, changed = p.mergeDiffering(want.Value, live, p.statedSite(d, want.Name, live))
	case bareMetadata:
		result, changed = p.merge(value.EmptyObject(), live, d.site(want.Name, live))
	case prunedInside:
		result, changed = p.pruneMember(d, have.Name, live, nullMember)
	case prunedLast:
		d.waiting = append(d.waiting, have.Name)
	case prunedIfOurs:
		result, changed = p.pruneMember(d, have.Name, live, noMember)
	}
	if changed && result.Kind() == value.Null && live.MayHoldPinned() {
		result = p.pinnedParts(&d.live, have, d.members)
	}
	switch {
	case changed:
		if d.change(want.Name); result.Kind() != value.Null {
			d.members = append(d.members, value.Member{Name: want.Name, Value: result})
		}
	case have.Present:
		d.keep(have.Member)
	}
}

// states reports whether desired says what a member is to be. Null says nothing, except
// in a map of strings, where it is "", and under apply, where it clears what has no parts to merge.
func (p *predictor) states(want view.Slot, live *view.Node) bool {
	switch {
	case live.Kind() == value.List && want.Value.IsZero() && slices.Contains(p.reallocated, want.Name):
		return false // it leaves the choice to the server
	case !want.Present || want.Value.Kind() != value.Null:
		return want.Present
	case storesNull(live):
		return true
	case live.Kind() == value.List || live.Kind() == value.Object:
		isEmptyObject := live.Described() && live.Written.Kind() == value.Object && isEmpty(live.Written)
		return p.apply && (live.Field.Has(schema.Atomic) || isEmptyObject)
	}
	return p.apply && live.Field != nil
}

// storesNull reports whether a null that is written in n's place is a value.
func storesNull(n *view.Node) bool {
	return n.Field.Has(schema.NullIsZero|schema.KeepNull) || n.NullCounts()
}

// isUnwritable reports whether a write does not change a member.
func isUnwritable(object *view.Object, want view.Slot, f *schema.Field) bool {
	switch object.Depth() {
	case 0:
		return object.Type.IgnoresWriteOf(want.Member, object.Members)
	case 1:
		return f.Has(schema.FromRequest) && want.Value.IsZero()
	}
	return false
}

// isAllocated reports whether the server keeps a value that it chose.
func (p *predictor) isAllocated(want view.Slot, live *view.Node) bool {
	if !live.Field.Has(schema.Allocated) || !want.Value.IsZero() || live.Field.IsNeverAllocated(live.Value) {
		return false
	}
	// An applied [] owns what the server fills in, so owning it is no sign of having stated it.
	return !slices.Contains(p.reallocated, want.Name) || p.apply && want.Present && live.Kind() == value.List
}

// isInert reports whether it makes no difference whose a member is, since removing it would change nothing.
func (p *predictor) isInert(d *draft, have view.Slot, live *view.Node) bool {
	if live.Field != nil && live.Field.DefaultIf != nil {
		return false // the default may be about to change
	}
	if live.Field.Has(schema.PresenceMatters | schema.DefaultedAsWhole) {
		return false
	}
	if p.view.IsDefault(&d.live, have) {
		return true
	}
	// A Go field that JSON always writes cannot be removed further than to its zero.
	if have.Field == nil || !have.Value.IsGoZero() || have.Field.CanVanish() {
		return false
	}
	absent := p.view.Child(&d.live, view.Slot{Member: value.Member{Name: have.Name}})
	return !absent.Defaulted()
}
