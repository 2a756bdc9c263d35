package predict

import (
	"slices"

	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// listShape returns how the server merges a list: by its schema if that is the
// server's, else as managedFields show, else as well as a Go type or a rule can tell.
func listShape(live *view.Node, at site) owner.Shape {
	known := live.Field != nil && live.Type != nil
	if !live.Described() && !at.owner.InMetadata() {
		if shape := at.owner.Shape(); shape.Known {
			return shape
		}
	}
	if known && !live.Field.Has(schema.Atomic) {
		return owner.Shape{Granular: true, Keys: live.Type.Keys}
	}
	return owner.Shape{Granular: !known && live.Keys() != nil, Keys: live.Keys()}
}

// merging is a list that is being predicted.
type merging struct {
	live         view.Node
	common       int          // how many items both lists start with, to the letter
	want, have   []view.Entry // the items after those
	inHave       []int        // for each of want, its position in have or -1
	inWant       []int
	keys         []string
	inLiveOrder  bool // desired has an order to state, and it means nothing
	at           site
	edited       []int           // those of want that have no key, and differ from their partner
	identities   []string        // of have
	repeated     map[string]bool // those that several share, once that has been asked
	uniqueWanted map[string]bool // desired's values of the list's Unique field
}

func (p *predictor) list(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	shape := listShape(&live, at)
	if !shape.Granular {
		at, shape.Keys = at.whole(), live.Keys()
	}
	wanted := live.Holding(desired)
	m := p.pair(wanted, live, shape.Keys, at)
	start := len(p.notes)
	p.pairEdited(&m)
	slices.Sort(m.edited)
	items, changed := p.arrange(&m, m.inLiveOrder)
	if changed && m.inLiveOrder {
		// Order may come to matter only once the caller's items meet another manager's.
		if merged := live.Holding(live.Written.WithItems(items)); !p.view.Unordered(&merged) {
			p.notes = p.notes[:start]
			items, changed = p.arrange(&m, false)
		}
	}
	if len(items) == 0 && live.Value.Len() > 0 {
		p.recordEmptied(&live, at)
	}
	if !changed {
		return live.Written, false
	}
	if !m.inLiveOrder {
		p.noteMoved(&m)
	}
	return live.Written.WithItems(items), true
}

// arrange returns the new items. Desired's fill their slots in desired's order, unless they are to keep live's.
func (p *predictor) arrange(m *merging, inLiveOrder bool) (items []value.Value, changed bool) {
	items = make([]value.Value, m.common, m.common+max(len(m.want), len(m.have)))
	for j := range items {
		items[j] = m.live.Value.Index(j)
	}
	next := 0
	place := func(i int) {
		item, differs := p.item(m, i)
		items, changed = append(items, item), changed || differs
	}
	for j := range m.have {
		switch i := m.inWant[j]; {
		case i < 0:
			f := p.pruneItem(m, j)
			if changed = changed || f.changed; !f.removed() {
				items = append(items, f.value)
			} else if inLiveOrder && m.keys == nil {
				// An item without a key that is edited keeps its place, by which the server may know it.
				for next < len(m.want) && m.inHave[next] >= 0 {
					next++
				}
				if next < len(m.want) {
					place(next)
					next++
				}
			}
		case inLiveOrder:
			place(i)
		default:
			for ; m.inHave[next] < 0; next++ {
				place(next)
			}
			changed = changed || next != i
			place(next)
			next++
		}
	}
	for ; next < len(m.want); next++ {
		if m.inHave[next] < 0 {
			place(next)
		}
	}
	return items, changed
}

func (p *predictor) pair(wanted, live view.Node, keys []string, at site) merging {
	m := merging{live: live, keys: keys, at: at}
	if live.IsCommandLine() {
		m.want = view.ArrangeLike(p.view.Entries(&wanted), p.view.Entries(&live))
	} else {
		m.common = p.view.IdenticalItems(&wanted, &live)
		m.want = p.view.EntriesFrom(&wanted, m.common)
	}
	// Live's ignored items stay, so they take part. No identity is empty, so none is paired.
	m.have, m.identities = make([]view.Entry, live.Value.Len()-m.common), make([]string, live.Value.Len()-m.common)
	for j := range m.have {
		if m.have[j] = (view.Entry{Node: p.view.Item(&live, m.common+j), Index: m.common + j}); !m.have[j].Ignored() {
			m.identities[j] = p.view.Identity(m.have[j].Node, keys)
		}
	}
	p.pairInOrder(&m, wanted)
	if len(keys) > 1 && p.custom && !p.apply && !live.Described() {
		p.pairByStatedKeys(&m)
	}
	if live.Type != nil && live.Type.Unique != "" {
		m.uniqueWanted = map[string]bool{}
		for _, e := range p.view.Entries(&wanted) {
			m.uniqueWanted[e.Value.Get(live.Type.Unique).Text()] = true
		}
		if live.Type.Nameless {
			delete(m.uniqueWanted, "")
		}
	}
	return m
}

// pairInOrder pairs the items by their identities, and finds out whether the result may keep live's order.
func (p *predictor) pairInOrder(m *merging, wanted view.Node) {
	byIdentity := func() { m.inHave, m.inWant = view.Pair(p.view.Identities(m.want, m.keys), m.identities) }
	byIdentity()
	if len(m.want) == 0 || m.keys != nil && m.inHave[0] >= 0 && slices.IsSorted(m.inHave) {
		return // live has all of desired's items, in desired's order, so there is no order to choose
	}
	switch m.inLiveOrder = p.view.Unordered(&m.live) && p.view.Unordered(&wanted); {
	case m.inLiveOrder: // the pairs stand
	case !m.live.PartlyOrdered() && m.keys == nil && m.live.MayHoldPinned():
		m.inHave, m.inWant = pairEndsFirst(p.identitiesInOrder(m))
	case m.live.PartlyOrdered() && len(m.want) > 1:
		m.want = p.view.ArrangeNear(&wanted, m.want, m.inHave)
		byIdentity()
	}
}

func (p *predictor) itemSite(m *merging, j int) site {
	shown := m.keys
	if m.repeated == nil {
		m.repeated = view.Repeated(m.identities)
	}
	if m.repeated[m.identities[j]] {
		shown = nil
	}
	return site{m.at.owner.Item(m.have[j].Node, m.keys), p.view.Place(m.at.place, &m.have[j], shown)}
}

// item returns what desired's item i becomes.
func (p *predictor) item(m *merging, i int) (result value.Value, changed bool) {
	want, j := m.want[i], m.inHave[i]
	_, edited := slices.BinarySearch(m.edited, i)
	switch {
	case j < 0:
		return p.copyOf(want.Written), true
	case m.have[j].Pinned():
		return m.have[j].Written, false
	case edited:
		return p.editedItem(want.Written, m.have[j].Node, p.itemSite(m, j).place)
	case m.keys == nil || value.Same(want.Written, m.have[j].Written) || p.keeps(want.Written, &m.have[j].Node):
		return m.have[j].Written, false
	}
	return p.mergeDiffering(want.Written, m.have[j].Node, p.itemSite(m, j))
}

// pruneItem prunes live's item j, which desired does not have.
func (p *predictor) pruneItem(m *merging, j int) pruneResult {
	live := &m.have[j].Node
	if live.Pinned() {
		return pruneResult{value: live.Written}
	}
	at := p.itemSite(m, j)
	f := p.prune(*live, at, noItem, m.keys)
	switch {
	case f.removed():
	case m.uniqueWanted != nil && m.uniqueWanted[f.value.Get(m.live.Type.Unique).Text()]:
		p.note(schema.Evicted, at.place, "")
		return pruneResult{changed: true}
	case !f.changed:
		p.record(f.owners, live, at)
	}
	return f
}
