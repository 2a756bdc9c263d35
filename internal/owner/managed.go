package owner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// entry is one element of managedFields.
type entry struct {
	index                           int
	manager, operation, subresource string
	apiVersion                      string
	mine                            bool
	earlier                         bool // the caller's own, by update, from before it used apply
	fields                          value.Value
}

func (e *entry) String() string {
	return fmt.Sprintf("%q (%s)", e.manager, cmp.Or(e.subresource, e.operation))
}

func readEntries(live value.Value, w Writer) []entry {
	list := live.Get("metadata", "managedFields")
	entries := make([]entry, list.Len())
	for i := range entries {
		item := list.Index(i)
		e := entry{
			index:       i,
			manager:     item.Get("manager").Text(),
			operation:   item.Get("operation").Text(),
			subresource: item.Get("subresource").Text(),
			apiVersion:  item.Get("apiVersion").Text(),
			fields:      item.Get("fieldsV1"),
		}
		own := e.manager == w.Manager && e.subresource == ""
		e.mine = own && (!w.Apply || e.operation == "Apply")
		e.earlier = own && !e.mine
		entries[i] = e
	}
	return entries
}

// fieldSet is the part of an entry's field set that lies at one place. Its members
// are "f:name", "k:{keys}", "v:value" and, for the place itself, ".".
type fieldSet struct {
	*entry
	set value.Value
}

func (c fieldSet) claimsItself() bool {
	return c.set.Get(".").Kind() != value.Null || c.set.IsEmptyObject()
}

func (p *Cursor) malformed(e *entry, cause error) {
	p.view.Fail(fmt.Errorf("live at metadata.managedFields[%d].fieldsV1: %w", e.index, cause))
}

func (p *Cursor) addClaim(e *entry, set value.Value) {
	switch set = parsed.resolve(set); set.Kind() {
	case value.Null:
	case value.Object:
		p.claims = append(p.claims, fieldSet{e, set})
	case value.Invalid:
		p.malformed(e, set.Err())
	default:
		p.malformed(e, fmt.Errorf("it holds %v where an object belongs", set.Kind()))
	}
}

// element returns the keys or the value by which a member of a field set names a list item.
func (p *Cursor) element(e *entry, name string) (item value.Value, keyed, ok bool) {
	keyed = strings.HasPrefix(name, "k:")
	if !keyed && !strings.HasPrefix(name, "v:") {
		return item, false, false
	}
	x, err := value.Decode([]byte(name[2:]))
	if err != nil {
		p.malformed(e, fmt.Errorf("the key of a list item: %w", err))
	}
	return value.Of(x), keyed, err == nil
}

// itemLookup finds a list's items, by identity, in its claims and in Previous.
type itemLookup struct {
	bare     view.Node // the list as the server sees it, without the caller's rules
	asked    int
	claims   map[string][]fieldSet // nil until several items have been asked about
	previous map[string]int
}

func (p *Cursor) resolveItem() {
	list := p.parent
	if list.items == nil {
		list.items = &itemLookup{bare: list.live.WithoutRules()}
		for i, item := range list.previous.Value.Items() {
			if list.items.previous == nil {
				list.items.previous = map[string]int{}
			}
			list.items.previous[p.identity(item)] = i
		}
	}
	id := p.identity(p.live.Written)
	if i, ok := list.items.previous[id]; ok {
		previous := p.view.Item(list.previous, i)
		p.previous = &previous
	}

	// Most lists are asked about one item, which another manager has added. Reading all keys for it would be wasted.
	const few = 4
	if list.items.asked++; list.items.asked <= few {
		telltale := p.telltale()
		p.eachItemClaim(telltale, func(name string, e *entry, set value.Value) {
			if p.isKeyedBy(name, telltale) {
				p.addClaim(e, set)
			} else if other, ok := p.identityOfElement(e, name); ok && other == id {
				p.addClaim(e, set)
			}
		})
		return
	}
	if list.items.claims == nil {
		index := map[string][]fieldSet{}
		p.eachItemClaim("", func(name string, e *entry, set value.Value) {
			if id, ok := p.identityOfElement(e, name); ok {
				index[id] = append(index[id], fieldSet{e, set})
			}
		})
		list.items.claims = index
	}
	for _, c := range list.items.claims[id] {
		p.addClaim(c.entry, c.set)
	}
}

func (p *Cursor) identity(item value.Value) string {
	return p.view.Identity(p.view.ItemHolding(&p.parent.items.bare, 0, item), p.keys)
}

// telltale returns a text that any key of p's item has in it, unless that has an escape: DEBUG for k:{"name":"DEBUG"}.
func (p *Cursor) telltale() string {
	for _, key := range p.keys {
		f := p.live.Type.Field(key)
		if f != nil && f.Type != nil && f.Type.Kind == schema.String && f.Default.Kind() == value.Null && f.DefaultIf == nil {
			return p.live.Written.Get(key).Text()
		}
	}
	return ""
}

// isKeyedBy reports whether name is k:{"key":"telltale"} to the letter, for p's only key. Then it need not be decoded.
func (p *Cursor) isKeyedBy(name, telltale string) bool {
	return len(p.keys) == 1 && telltale != "" && !strings.ContainsAny(telltale, `"\`) && name == `k:{"`+p.keys[0]+`":"`+telltale+`"}`
}

func (p *Cursor) identityOfElement(e *entry, name string) (id string, isItem bool) {
	item, _, isItem := p.element(e, name)
	if !isItem {
		return "", false
	}
	return p.identity(item), true
}

// eachItemClaim visits the members of the field sets of p's list. It passes over names that lack a telltale.
func (p *Cursor) eachItemClaim(telltale string, visit func(name string, e *entry, set value.Value)) {
	for _, c := range p.parent.claims {
		for name := range c.set.Names() {
			if strings.Contains(name, telltale) || strings.Contains(name, `\`) {
				visit(name, c.entry, c.set.Get(name))
			}
		}
	}
}

// Shape is what managedFields reveal of how the server merges a list or object.
type Shape struct {
	Known    bool // someone has a claim on it
	Granular bool // on its parts, not on the whole
	Keys     []string
}

// Shape tells how the server merges a value that no schema describes.
func (p *Cursor) Shape() Shape {
	if p == nil {
		return Shape{}
	}
	p.resolve()
	shape := Shape{Known: len(p.claims) > 0}
	var keys value.Members
	for _, c := range p.claims {
		for _, m := range c.set.Members(nil) {
			shape.Granular = true
			if item, keyed, ok := p.element(c.entry, m.Name); ok && keyed {
				for _, key := range item.Members(nil) {
					keys = keys.Set(key.Name, key.Value)
				}
			}
		}
	}
	for _, key := range keys {
		shape.Keys = append(shape.Keys, key.Name)
	}
	return shape
}
