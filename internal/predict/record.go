package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// mark is how much had been recorded when the walk entered a value.
type mark struct{ additions, evicted, emptied int }

func (p *predictor) mark() mark { return mark{len(p.Additions), len(p.Evicted), len(p.Emptied)} }

// recordEvicted records that a value goes whole, and takes back what was recorded of its parts since start.
func (p *predictor) recordEvicted(place path.Place, start mark) {
	additions := slices.DeleteFunc(p.Additions[start.additions:], func(a Addition) bool { return place.Encloses(a.Place) })
	evicted := slices.DeleteFunc(p.Evicted[start.evicted:], place.Encloses)
	p.Additions = p.Additions[:start.additions+len(additions)]
	p.Evicted = append(p.Evicted[:start.evicted+len(evicted)], place)
}

// record notes whose value it is that live keeps.
func (p *predictor) record(owners owner.Owners, live *view.Node, at site) {
	if len(owners.Managers) == 0 || live.Kind() == value.Object || live.Kind() == value.List {
		p.Unowned = p.Unowned || !live.Field.SetByServer(live.Value) && (!at.owner.InMetadata() || owners.Theirs && len(owners.Managers) == 0)
	}
	if !at.owner.InMetadata() {
		for _, manager := range owners.Managers {
			p.Additions = append(p.Additions, Addition{manager, at.place})
		}
	}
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
			p.record(k.owners, &live, d.site(k.name, live))
		}
	}
}

// recordEmptied records a list or object that loses all its parts, if apply removes them one by one.
func (p *predictor) recordEmptied(live *view.Node, at site) {
	if p.apply && p.custom && !at.owner.InMetadata() && at.owner.Shape().Granular && !live.Field.Has(schema.KeepNull) {
		p.Emptied = append(p.Emptied, at.place)
	}
}
