package view

import (
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Item returns the node for item i of a list.
func (v *View) Item(list *Node, i int) Node { return v.ItemHolding(list, i, list.Value.Index(i)) }

// ItemHolding returns the node that x would be as item i of a list.
func (v *View) ItemHolding(list *Node, i int, x value.Value) Node {
	var n Node
	v.item(&n, list, i, x)
	return n
}

// item makes the zero node n the one that x would be as item i of a list.
func (v *View) item(n, list *Node, i int, x value.Value) {
	n.Written, n.goType, n.depth, n.traits = x, list.goType.Elem(), list.depth+1, list.traits&inherited
	if list.Type != nil && list.Type.Kind == schema.List {
		n.Field = list.Type.Elem
		n.Type = n.Field.Type
	} else if list.is(preserving) {
		n.traits |= underExact
	}
	if list.is(byFields) && v.withholds(list, x) {
		n.traits |= secret
	}
	if list.rules.Waiting() {
		n.rules = v.itemRules(*n, list.rules, i)
	}
	if v.interpret(n, true); n.is(leftOut) {
		n.traits |= ignored
	}
}

// itemRules returns the rules at an item that is not interpreted yet. A condition
// such as [port=80] is met by what the field is, or by what it means under the
// rules that need no condition: its default, or its one spelling.
func (v *View) itemRules(item Node, rules *rule.State, i int) *rule.State {
	if rules.Ahead(rule.Secret) {
		item.traits |= secret // for errors, since it is not known yet which parts are
	}
	ruled, interpreted := item, false
	return rules.Item(i, func(k path.Key) bool {
		if !interpreted {
			interpreted = true
			if rules.Ahead(rule.Default | rule.Scalar) {
				ruled.rules = rules.Item(i, func(path.Key) bool { return false })
				v.interpret(&ruled, true)
			}
			v.interpret(&item, true)
		}
		key := v.keyField(item, k.Field)
		if text, ok := key.Value.KeyText(); ok && k.Value.Matches(text) {
			return true
		}
		if ruled.Kind() == value.Object {
			key = v.keyField(ruled, k.Field)
		}
		text, ok := keyText(&key)
		return ok && k.Value.Matches(text)
	})
}

// keyField returns an item's member of that name, or else the one at that dotted path.
func (v *View) keyField(item Node, field string) Node {
	key := v.Member(item, field)
	if first, rest, dotted := strings.Cut(field, "."); dotted && key.Absent() {
		return v.keyField(v.Member(item, first), rest)
	}
	return key
}

// keyText spells a scalar as a path does, alike for all that mean the same.
func keyText(key *Node) (string, bool) {
	if key.reading() != schema.Unknown {
		if text, ok := key.appendRespelled(nil); ok {
			return string(text), true
		}
	}
	return key.Value.KeyText()
}

// Keys returns the fields that identify the items of the list n, if it has any.
func (n *Node) Keys() []string {
	switch {
	case n.rules.Effect().Keys != nil:
		return n.rules.Effect().Keys
	case n.goSlot != nil && n.goSlot.Tag.Keys != nil:
		return n.goSlot.Tag.Keys
	case n.Type != nil:
		return n.Type.Keys
	}
	return nil
}

// Unordered reports whether the order of the list n means nothing. A rule
// outranks a tag, a tag the schema, and the schema AnyOrder.
func (v *View) Unordered(n *Node) bool {
	switch order := n.rules.Effect().Order; {
	case v.blind:
		return true
	case order != schema.Unstated:
		return order == schema.Unordered
	case n.goSlot != nil && n.goSlot.Tag.Unordered:
		return true
	case n.Type != nil && n.Type.Order != schema.Unstated:
		return n.Type.Order == schema.Unordered && (n.Type.OrderedIf == nil || !n.Type.OrderedIf(n.Value))
	}
	return v.options.AnyOrder && !n.is(verbatim)
}

// Entry is an item and its position in the list as written.
type Entry struct {
	Node
	Index int
}

// Entries returns the items of a list that are not ignored.
func (v *View) Entries(list *Node) []Entry { return v.EntriesFrom(list, 0) }

// EntriesFrom is like [View.Entries], from a position on.
func (v *View) EntriesFrom(list *Node, start int) []Entry {
	entries := make([]Entry, 0, list.Value.Len()-start)
	for i := start; i < start+cap(entries) && v.err == nil; i++ {
		if item := v.Item(list, i); !item.is(ignored) {
			entries = append(entries, Entry{item, i})
		}
	}
	return entries
}

// Identity returns a string that two items share if their keys are equal or, with no keys, if they are.
//
// In a [graph], equal items may have different identities. Unequal items never share one.
func (v *View) Identity(item Node, keys []string) string {
	v.graph.beginEncoding()
	return v.identity(item, keys)
}

func (v *View) identity(item Node, keys []string) string {
	start := len(v.buf)
	if keys == nil {
		v.encode(&item)
	} else {
		v.encodeKeys(&item, keys)
	}
	identity := string(v.buf[start:])
	v.buf = v.buf[:start]
	return identity
}

// Identities returns the [View.Identity] of each entry.
func (v *View) Identities(entries []Entry, keys []string) []string {
	identities := make([]string, len(entries))
	v.graph.beginEncoding()
	for i := range entries {
		identities[i] = v.identity(entries[i].Node, keys)
	}
	return identities
}

// Pair matches equal identities, repeats by occurrence. It returns for each of
// a its position in b, and the reverse; -1 where there is none.
func Pair(a, b []string) (inB, inA []int) {
	inB, inA = make([]int, len(a)), make([]int, len(b))
	// Each identity heads a chain of its positions in b, which inA holds until they are taken.
	next := make(map[string]int, len(b))
	for j := len(b) - 1; j >= 0; j-- {
		inA[j], next[b[j]] = next[b[j]]-1, j+1
	}
	taken := make([]bool, len(b))
	for i, identity := range a {
		j := next[identity] - 1
		if inB[i] = j; j >= 0 {
			next[identity], inA[j], taken[j] = inA[j]+1, i, true
		}
	}
	for j := range inA {
		if !taken[j] {
			inA[j] = -1
		}
	}
	return inB, inA
}

// Repeated returns the identities that occur twice in one of the lists.
func Repeated(lists ...[]string) map[string]bool {
	repeated := map[string]bool{}
	for _, list := range lists {
		seen := make(map[string]bool, len(list))
		for _, identity := range list {
			if seen[identity] {
				repeated[identity] = true
			}
			seen[identity] = true
		}
	}
	return repeated
}

// Place returns the path of an entry: by its keys if they can be shown, or else by its index.
func (v *View) Place(list path.Place, e *Entry, keys []string) path.Place {
	if texts, ok := v.KeyTexts(e, keys); ok {
		return list.Match(keys, texts)
	}
	return list.Index(e.Index)
}

// KeyTexts returns the values of an item's keys, if a path can name the item by them.
func (v *View) KeyTexts(e *Entry, keys []string) (texts []string, ok bool) {
	texts = make([]string, len(keys))
	for i, field := range keys {
		key := v.keyField(e.Node, field)
		if texts[i], ok = keyText(&key); !ok || key.Secret() || key.format() != nil {
			return nil, false
		}
	}
	return texts, keys != nil
}
