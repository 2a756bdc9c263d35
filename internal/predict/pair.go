package predict

import (
	"slices"
	"strconv"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// identitiesInOrder returns new identities for the items of an ordered list without keys. Where an Initial
// rule names a position of an atomic list, as in args[1] or args[*], that is the identity, whatever the values.
func (p *predictor) identitiesInOrder(m *merging) (want, have []string) {
	want, have = p.view.Identities(m.want, nil), slices.Clone(m.identities)
	if m.at.owner != nil || m.live.IsCommandLine() {
		return want, have
	}
	for i, e := range m.want {
		if j := e.Index - m.common; j < len(have) && have[j] != "" && m.have[j].Pinned() {
			if position := p.view.ItemHolding(&m.live, e.Index, value.Value{}); position.Initial() {
				want[i] = "\x00" + strconv.Itoa(j)
				have[j] = want[i]
			}
		}
	}
	return want, have
}

// pairEndsFirst is [view.Pair], but pairs the common end of two lists as a report does. That decides which of
// several items stays, where they differ only in what is ignored. An empty identity in have takes no part.
// It modifies both lists.
func pairEndsFirst(want, have []string) (inHave, inWant []int) {
	var counted []int
	for j, identity := range have {
		if identity != "" {
			counted = append(counted, j)
		}
	}
	start := 0
	for start < min(len(want), len(counted)) && want[start] == have[counted[start]] {
		start++
	}
	for i, k := len(want)-1, len(counted)-1; start <= min(i, k) && want[i] == have[counted[k]]; i, k = i-1, k-1 {
		want[i] += "\x00" + strconv.Itoa(i)
		have[counted[k]] = want[i]
	}
	return view.Pair(want, have)
}

// pairByStatedKeys pairs the items that leave a key to its default with the writer's own, by their other keys.
// Without the CRD that default is unknown, and an update would replace such an item, with all that others have added to it.
func (p *predictor) pairByStatedKeys(m *merging) {
	var wanted, had []int
	stated := slices.Clone(m.keys)
	for i, j := range m.inHave {
		lacks := func(key string) bool { return m.want[i].Value.Get(key).Kind() == value.Null }
		if j < 0 && slices.ContainsFunc(m.keys, lacks) {
			wanted, stated = append(wanted, i), slices.DeleteFunc(stated, lacks)
		}
	}
	if len(wanted) == 0 || len(stated) == 0 {
		return
	}
	for j, i := range m.inWant {
		if i < 0 && !m.have[j].Ignored() && p.itemSite(m, j).owner.Owners().Mine {
			had = append(had, j)
		}
	}
	identities := func(entries []view.Entry, positions []int) (all []string) {
		for _, i := range positions {
			all = append(all, p.view.Identity(entries[i].Node, stated))
		}
		return all
	}
	partners, _ := view.Pair(identities(m.want, wanted), identities(m.have, had))
	for k, partner := range partners {
		if partner >= 0 {
			m.inHave[wanted[k]], m.inWant[had[partner]] = had[partner], wanted[k]
		}
	}
}

// pairEdited pairs the items without keys that differ, where they are one item all the same.
func (p *predictor) pairEdited(m *merging) {
	if m.keys != nil {
		return
	}
	if m.live.MayHoldPinned() {
		p.pairLeftovers(m, func(item view.Node) string { return p.view.Identity(item.IgnoringInitial(), nil) })
	}
	if m.inLiveOrder || m.at.owner != nil {
		return
	}
	// A report compares the items of an ordered list by position.
	i := 0
	for j := 0; j < len(m.have) && i < len(m.want); j++ {
		if m.have[j].Ignored() {
			continue
		}
		if m.inWant[j] < 0 && m.inHave[i] < 0 {
			m.inWant[j], m.inHave[i], m.edited = i, j, append(m.edited, i)
		}
		i++
	}
}

// pairLeftovers pairs the items that are not paired yet, by another identity.
func (p *predictor) pairLeftovers(m *merging, identity func(view.Node) string) {
	leftovers := func(entries []view.Entry, partners []int) (positions []int, identities []string) {
		for i, partner := range partners {
			if partner < 0 && !entries[i].Ignored() {
				positions, identities = append(positions, i), append(identities, identity(entries[i].Node))
			}
		}
		return positions, identities
	}
	wanted, x := leftovers(m.want, m.inHave)
	had, y := leftovers(m.have, m.inWant)
	partners, _ := view.Pair(x, y)
	for k, partner := range partners {
		if partner >= 0 {
			i, j := wanted[k], had[partner]
			m.inHave[i], m.inWant[j], m.edited = j, i, append(m.edited, i)
		}
	}
}

// editedItem returns desired's item, unless that would change more of live's than a report says.
func (p *predictor) editedItem(desired value.Value, live view.Node, place path.Place) (result value.Value, changed bool) {
	start := len(p.notes)
	result, changed = p.merge(desired, live, site{place: place})
	p.forget(start, func(n schema.Note) bool { return n.Kind != schema.Advice }) // nobody owns a part of such an item
	f := finder{predictor: predictor{view: p.view, custom: p.custom}, pinnedOnlyToo: true}
	if f.compare(desired, live.Holding(result), spot{}); changed && len(f.found) == 0 {
		return p.copyOf(desired), true
	}
	return result, changed
}

// pairAll pairs all items of a list with those of its prediction, the ignored ones too.
func (p *predictor) pairAll(list, after view.Node) merging {
	return p.pairAllBy(list, after, after.Keys())
}

func (p *predictor) pairAllBy(list, after view.Node, keys []string) merging {
	read := func(list *view.Node) (entries []view.Entry, identities []string) {
		for i := range list.Value.Len() {
			item := p.view.Item(list, i)
			entries = append(entries, view.Entry{Node: item, Index: i})
			if item.Ignored() || keys != nil && item.MayHoldPinned() {
				item = p.view.Unpinned(item)
			}
			identities = append(identities, p.view.Identity(item.IgnoringInitial(), keys))
		}
		return entries, identities
	}
	m := merging{keys: keys}
	var wanted []string
	m.want, wanted = read(&list)
	m.have, m.identities = read(&after)
	m.inHave, m.inWant = view.Pair(wanted, m.identities)
	return m
}
