package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// draft is an object that is being predicted.
type draft struct {
	live    view.Object
	members value.Members
	changed []string // the members that are not live's own
	kept    []kept   // the members that only live has, and that stay
	chosen  []string // the members of a union that desired sets
	waiting []string // the members that only live has, and whose default depends on the others, as targetPort does on port
	at      site

	mayEmpty bool // it matters whether any member stays, even one that means nothing
}

type kept struct {
	name   string
	at     site
	owners owner.Owners
	partly bool // the caller's parts of it have gone
}

func (p *predictor) object(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	want, have := p.view.OpenWritten(live.Holding(desired)), p.view.OpenWritten(live)
	defer p.view.Release(&want)
	d := draft{live: have, at: at}
	start, nulls := len(p.notes), p.nulls
	d.mayEmpty = p.apply && p.custom && len(want.Members) == 0
	for zip := (view.Zip{A: want.Members, B: have.Members}); !p.view.Failed(); {
		w, h, ok := zip.Next()
		if !ok {
			break
		}
		if live.Type != nil && slices.Contains(live.Type.Union.Members, w.Name) && isChosen(live.Type.Field(w.Name), w.Value) {
			d.chosen = append(d.chosen, w.Name)
		}
		if p.view.Identical(&have, &w, &h) || !w.Present && !d.mayEmpty && p.view.SpellsDefault(&have, &h) {
			d.keep(h.Member)
		} else {
			p.member(&d, w, h)
		}
	}
	p.pruneWaiting(&d)
	if len(d.members) == 0 && len(have.Members) > 0 && p.nulls == nulls {
		p.recordEmptied(&live, at)
	}
	p.evict(&d, start)
	p.recordKept(&d)
	p.restore(&d)
	if len(d.changed) == 0 {
		return live.Written, false
	}
	p.addIgnoredChoice(&d, want.Members)
	return live.Written.WithMembers(d.members).MaskedLike(desired), true
}

// keep adds live's next member. Until something changes, the draft's members are live's own, and no copy.
func (d *draft) keep(m value.Member) {
	if len(d.changed) == 0 {
		d.members = d.live.Members[:len(d.members)+1]
	} else {
		d.members = append(d.members, m)
	}
}

// change records that a member is not live's own. From then on the draft's members may be modified.
func (d *draft) change(name string) {
	if len(d.changed) == 0 {
		d.members = append(make(value.Members, 0, len(d.live.Members)+1), d.members...)
	}
	d.changed = append(d.changed, name)
}

func (p *predictor) pruneMember(d *draft, name string, live view.Node, how absence) (rest value.Value, changed bool) {
	isMapEntry := d.live.Described() && d.live.Type.Fields[name] == nil
	if how == noMember && p.custom && isMapEntry && !d.at.owner.InMetadata() {
		how = noItem // to the server, an entry of a map is like an item of a list
	}
	if p.apply && live.MayHoldPinned() && p.pinnedParts(&d.live, d.live.Slot(name), d.members).Kind() != value.Null {
		how = nullMember // the body has its pinned parts, so the writer goes on owning it
	}
	at := d.site(name, live)
	f := p.prune(live, at, how, nil)
	if !f.removed() {
		d.kept = append(d.kept, kept{name, at, f.owners, f.changed})
	}
	return f.value, f.changed
}

func dependsOnSiblings(object *schema.Type, f *schema.Field) bool {
	isStructField := f != nil && object != nil && object.Elem == nil
	return isStructField && !f.Has(schema.PresenceMatters) && (f.DefaultIf != nil || object.Rewrite != nil)
}

// pruneWaiting prunes the waiting members. The new object usually
// means the same without them, and then managedFields need not be read.
func (p *predictor) pruneWaiting(d *draft) {
	if len(d.waiting) == 0 || p.meansTheSameWithout(d, d.waiting) {
		return
	}
	for _, name := range d.waiting {
		rest, changed := p.pruneMember(d, name, p.view.Child(&d.live, d.live.Slot(name)), noMember)
		if !changed {
			continue
		}
		if rest.Kind() == value.Null {
			rest = p.pinnedParts(&d.live, d.live.Slot(name), d.members)
		}
		d.change(name)
		d.members = d.members.Delete(name)
		if rest.Kind() != value.Null {
			d.members = d.members.Set(name, rest)
		}
	}
}

func (p *predictor) meansTheSameWithout(d *draft, names []string) bool {
	if len(names) == 1 && d.live.Type.Rewrite == nil { // as for a container's imagePullPolicy
		next := view.Object{Node: d.live.Node, Members: d.members}
		return p.view.IsDefault(&next, next.Slot(names[0]))
	}
	return p.view.Equal(d.holding(d.members), d.holding(overlay(d.members, nil, names)))
}

func (d *draft) site(name string, live view.Node) site {
	return site{d.at.owner.Member(name, live), d.at.place.Member(name)}
}

// statedSite returns the site of a member that desired has. One that is not sent, and
// that only the caller owns, is removed whole by apply before the server fills it anew.
func (p *predictor) statedSite(d *draft, name string, live view.Node) site {
	at := d.site(name, live)
	if d.live.Depth() == 0 && slices.Contains(p.unsent, name) {
		p.asked = true
		if owners := at.owner.Owners(); owners.Mine && !owners.Theirs {
			return at.whole()
		}
	}
	return at
}

// isChosen reports whether the server takes a member of a union for set. Behind a pointer, zero is.
func isChosen(f *schema.Field, x value.Value) bool {
	return !x.IsZero() || x.Kind() != value.Null && x.Kind() != value.List && !f.Has(schema.OmitZero)
}

// evict removes kept members that would make the object invalid beside desired's.
func (p *predictor) evict(d *draft, start int) {
	t := d.live.Type
	if t == nil || len(d.changed) == 0 {
		return
	}
	d.kept = slices.DeleteFunc(d.kept, func(k kept) bool {
		f := t.Field(k.name)
		displaced := len(d.chosen) > 0 && slices.Contains(t.Union.Members, k.name)
		if !displaced && (f == nil || f.ValidIf == nil || f.ValidIf(d.members)) {
			return false
		}
		d.members, d.changed = d.members.Delete(k.name), append(d.changed, k.name)
		p.recordEvicted(d.at.place.Member(k.name), start)
		return true
	})
}

// restore gives live's own data back to each changed member that means the same in the new object.
func (p *predictor) restore(d *draft) {
	rewrites := d.live.Type != nil && d.live.Type.Rewrite != nil
	var same []string
	d.changed = slices.DeleteFunc(d.changed, func(name string) bool {
		old := d.live.Slot(name)
		if !rewrites {
			next := view.Object{Node: d.live.Node, Members: d.members}
			if !p.view.Equal(p.view.Child(&next, next.Slot(name)), p.view.Child(&next, old)) {
				return false
			}
			same = append(same, name)
			return true
		}
		// A Rewrite relates members to each other, so only the whole object can tell.
		restored := overlay(d.members, d.live.Members, []string{name})
		if !p.view.Equal(d.holding(d.members), d.holding(restored)) {
			return false
		}
		d.members = restored
		return true
	})
	if len(same) > 0 && len(d.changed) > 0 {
		slices.Sort(same)
		d.members = overlay(d.members, d.live.Members, same)
	}
}

func (d *draft) holding(members value.Members) view.Node {
	return d.live.Holding(d.live.Written.WithMembers(members))
}

// overlay returns base with the sorted names as they are in source, present or not.
func overlay(base, source value.Members, names []string) value.Members {
	out := make(value.Members, 0, len(base)+len(names))
	for zip := (view.Zip{A: base, B: source}); ; {
		s, t, ok := zip.Next()
		if !ok {
			return out
		}
		if _, named := slices.BinarySearch(names, s.Name); named {
			s = t
		}
		if s.Present {
			out = append(out, s.Member)
		}
	}
}
