package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

func (p *predictor) note(kind schema.NoteKind, place path.Place, detail string) {
	p.notes = append(p.notes, schema.Note{Kind: kind, Place: place, Detail: detail})
}

// forget takes back some of the notes that were made since there were start of them.
func (p *predictor) forget(start int, matches func(schema.Note) bool) {
	p.notes = p.notes[:start+len(slices.DeleteFunc(p.notes[start:], matches))]
}

// recordEvicted records that a value goes whole, and takes back what was recorded of its parts since start.
func (p *predictor) recordEvicted(place path.Place, start int) {
	p.forget(start, func(n schema.Note) bool { return n.Kind != schema.Emptied && place.Encloses(n.Place) })
	p.note(schema.Evicted, place, "")
}

// record notes whose value it is that live keeps.
func (p *predictor) record(owners owner.Owners, live *view.Node, at site) {
	p.unowned = p.unowned || p.seeksUnowned && p.mayHoldUnowned(owners, live, at)
	if !at.owner.InMetadata() {
		for _, manager := range owners.Managers {
			p.note(schema.Added, at.place, manager)
		}
	}
}

// mayHoldUnowned reports whether a kept value may be, or hold, a leftover of the writer's earlier writes.
func (p *predictor) mayHoldUnowned(owners owner.Owners, live *view.Node, at site) bool {
	othersOwn := len(owners.Managers) > 0
	switch {
	case live.Field.SetByServer(live.Value):
		return false
	case at.owner.InMetadata():
		return owners.Theirs && !othersOwn // owned under the writer's own name, by an update
	case !othersOwn || live.Depth() > maxDepth:
		return true
	case live.Kind() == value.List:
		return p.mayHoldUnownedItem(live, at)
	case live.Kind() != value.Object || isAtomic(live.Value, live, at):
		return false
	}
	// An injected sidecar is usually all the injector's, but for its defaults.
	o := p.view.OpenWritten(*live)
	defer p.view.Release(&o)
	return slices.ContainsFunc(o.Members, func(m value.Member) bool {
		slot := view.Slot{Member: m, Present: true}
		if p.view.SpellsDefault(&o, &slot) {
			return false
		}
		part := p.view.Child(&o, slot)
		below := site{owner: at.owner.Member(m.Name, part)}
		if !p.mayHoldUnowned(below.owner.Owners(), &part, below) {
			return false
		}
		return part.Field.Has(schema.PresenceMatters|schema.DefaultedAsWhole) || !p.view.IsDefault(&o, slot)
	})
}

func (p *predictor) mayHoldUnownedItem(list *view.Node, at site) bool {
	shape := listShape(list, at)
	return shape.Granular && slices.ContainsFunc(p.view.Entries(list), func(item view.Entry) bool {
		below := site{owner: at.owner.Item(item.Node, shape.Keys)}
		return p.mayHoldUnowned(below.owner.Owners(), &item.Node, below)
	})
}

// recordKept records the kept members that make the object differ from desired.
func (p *predictor) recordKept(d *draft) {
	d.kept = slices.DeleteFunc(d.kept, func(k kept) bool { return k.partly }) // its parts have been recorded
	next := view.Object{Node: d.live.Node, Members: d.members}
	if t := d.live.Type; len(d.kept) > 1 && t != nil && t.Rewrite != nil && t.Elem == nil {
		// Two of them may be each other's default, so none has a say.
		next.Members = slices.Clone(d.members)
		for _, k := range d.kept {
			next.Members = next.Members.Delete(k.name)
		}
	}
	for _, k := range d.kept {
		if slot := d.live.Slot(k.name); !p.view.IsDefault(&next, slot) {
			live := p.view.Child(&next, slot)
			p.record(k.owners, &live, k.at)
		}
	}
}

// recordEmptied records a list or object that loses all its parts, if apply removes them one by one.
func (p *predictor) recordEmptied(live *view.Node, at site) {
	refusesNull := p.custom && !at.owner.InMetadata() && !live.Field.Has(schema.KeepNull)
	if p.apply && refusesNull && at.owner.Shape().Granular {
		p.note(schema.Emptied, at.place, "")
	}
}

// recordCollapsed records a value that desired has empty, and that apply removes with the writer's last part of it.
// That matters for an object such as overhead: {}, and for a list with an item that nobody owns, such as a PVC's finalizer.
func (p *predictor) recordCollapsed(live *view.Node, result value.Value, at site) {
	f := live.Field
	if f == nil || p.custom && !at.owner.InMetadata() || !at.owner.Shape().Granular {
		return
	}
	losesItem := result.Len() > 0 && !at.owner.Owners().Theirs
	losesObject := result.Kind() == value.Object && isEmpty(result) && !f.Has(schema.OmitZero) && f.Default.Kind() == value.Null
	if losesItem || losesObject {
		p.note(schema.Collapsed, at.place, "")
	}
}
