package predict

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// A value is pinned if it is ignored, or initial and set. A report names no change to it, so a write must make none.
// It goes only with something that the report does name, such as its container.

// isItemized reports whether a report names the parts of a member that comes or goes, and not the member:
// a list, or an object that stands for {} when absent, such as annotations.
func (p *predictor) isItemized(o *view.Object, name string, kind value.Kind) bool {
	absent := p.view.Child(o, view.Slot{Member: value.Member{Name: name}})
	return kind == value.List || kind == value.Object && absent.Defaulted()
}

// isRestored reports whether an object's Rewrite adds a member that the new object lacks, as it does a DaemonSet's rollingUpdate.
// A report names the parts of that one too.
func isRestored(object *schema.Type, name string, next value.Members) bool {
	return object != nil && object.Rewrite != nil && object.Rewrite(slices.Clone(next).Delete(name)).Get(name).Kind() == value.Object
}

// pinnedParts returns what must stay of a member of live's that goes, or null. Next has the members of the new object.
func (p *predictor) pinnedParts(o *view.Object, s view.Slot, next value.Members) value.Value {
	live := p.view.Child(o, s)
	switch {
	case live.Pinned():
		return s.Value
	case !live.MayHoldPinned() || !p.isItemized(o, s.Name, live.Kind()) && !isRestored(o.Type, s.Name, next):
		return value.Value{}
	case live.Kind() == value.List:
		var items []value.Value
		for i := range live.Value.Len() {
			if item := p.view.Item(&live, i); item.Pinned() {
				items = append(items, item.Written)
			}
		}
		return nonEmpty(live.Written.WithItems(items))
	}
	parts := view.Object{Node: live, Members: live.Written.Members(nil)}
	kept := slices.Clone(parts.Members)
	for i, m := range kept {
		kept[i].Value = p.pinnedParts(&parts, view.Slot{Member: m, Present: true}, nil)
	}
	return nonEmpty(live.Written.WithMembers(slices.DeleteFunc(kept, func(m value.Member) bool { return m.Value.Kind() == value.Null })))
}

// mayAddIgnored reports whether adding a member whole could add a part that the report would leave out.
func (p *predictor) mayAddIgnored(d *draft, want view.Slot, live *view.Node) bool {
	return live.MayHoldPinned() && !isEmpty(want.Value) && p.isItemized(&d.live, want.Name, want.Value.Kind())
}

// mergeIntoNothing returns what a member that live lacks becomes: desired's, less its ignored parts.
func (p *predictor) mergeIntoNothing(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	if desired.Kind() == value.List {
		result, changed = p.list(desired, live.Holding(value.EmptyList()), at)
	} else {
		result, changed = p.object(desired, live.Holding(value.EmptyObject()), at)
	}
	if !changed {
		return value.Value{}, false
	}
	return result, true
}

// addIgnoredChoice adds desired's member of a union although it is ignored, where the write removes the only other one.
func (p *predictor) addIgnoredChoice(d *draft, want value.Members) {
	t := d.live.Type
	isKept := func(name string) bool { return isChosen(t.Field(name), d.members.Get(name)) }
	if len(d.chosen) == 1 && t.Union.Required && !slices.ContainsFunc(t.Union.Members, isKept) {
		name := d.chosen[0]
		d.members = d.members.Set(name, p.copyOf(want.Get(name)))
		p.note(schema.Advice, d.at.place.Member(name), "comes too: the server requires it once the field that it replaces is removed, although it is ignored")
	}
}

// noteMoved notes that ignored values change places. A report shows no such move, since it compares items without keys by position.
func (p *predictor) noteMoved(m *merging) {
	if m.keys != nil || !m.live.MayHoldPinned() {
		return
	}
	partners := m.inHave
	for j := len(m.have) - 1; len(partners) > 0 && j >= 0 && partners[len(partners)-1] == j; j-- {
		partners = partners[:len(partners)-1] // a report leaves out the common end
	}
	moves := false
	for i, j := range partners {
		moves = moves || j >= 0 && j != i
	}
	if moves && slices.ContainsFunc(m.have, func(e view.Entry) bool { return !e.Ignored() && p.view.HoldsIgnored(e.Node) }) {
		p.note(schema.Advice, m.at.place, "ignored values move with their items")
	}
}

func nonEmpty(x value.Value) value.Value {
	if isEmpty(x) {
		return value.Value{}
	}
	return x
}
