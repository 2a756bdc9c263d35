package view

import (
	"bytes"
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Encode returns the canonical JSON of n, which is valid until the next call on v.
//
// This is a stored format, through Hash: its output for a given input never changes.
func (v *View) Encode(n Node) []byte {
	v.graph.beginEncoding()
	start := len(v.buf)
	v.encode(&n)
	out := v.buf[start:]
	v.buf = v.buf[:start]
	return out
}

// EncodeBlind is like [View.Encode], but no list and no text of several lines has an order.
func (v *View) EncodeBlind(n Node) []byte {
	v.blind = true
	defer func() { v.blind = false }()
	return v.Encode(n)
}

func (v *View) encode(n *Node) {
	switch kind := n.Kind(); {
	case n.is(labeled) && n.Written.HasLabel():
		v.encodeLabeled(*n)
	case v.err != nil || kind == value.Null:
		v.buf = append(v.buf, "null"...)
	case v.graph != nil && (kind == value.Object || kind == value.List) && !n.is(verbatim):
		v.encodeInGraph(n)
	case kind == value.Object:
		v.encodeObject(n)
	case kind == value.List:
		v.encodeList(n)
	case n.format() != nil:
		v.encodeText(*n)
	default:
		v.encodeScalar(n)
	}
}

func (v *View) encodeParts(n *Node) {
	if n.Kind() == value.Object {
		v.encodeObject(n)
	} else {
		v.encodeList(n)
	}
}

func (v *View) encodeObject(n *Node) {
	var o Object
	o.Node = *n
	v.open(&o)
	first, mayBePlain := len(v.buf), v.mayHavePlainMembers(n)
	for i := range o.Members {
		m, start := &o.Members[i], len(v.buf)
		if cap(v.buf)-start < start/16 {
			v.buf = slices.Grow(v.buf, start) // append grows a large buffer by a quarter, and so copies it five times over
		}
		if m.Field != nil {
			v.buf = append(append(append(v.buf, ',', '"'), m.Name...), '"', ':') // no Go field's name needs an escape
		} else {
			v.buf = append(appendString(append(v.buf, ','), m.Name), ':')
		}
		if wasPlain := mayBePlain && v.encodePlain(n.Type, m); !wasPlain && !v.encodeMember(&o, m) {
			v.buf = v.buf[:start]
		}
	}
	if len(v.buf) == first {
		v.buf = append(v.buf, ',')
	}
	v.buf[first] = '{'
	v.buf = append(v.buf, '}')
	v.Release(&o)
}

// encodeMember reports whether the member means more than its absence would.
func (v *View) encodeMember(o *Object, m *value.Member) bool {
	var child Node
	if v.written(&child, o, m, true); child.Absent() {
		return false
	}
	start := len(v.buf)
	v.encode(&child)
	end := len(v.buf)

	fallback := v.defaultOf(o, &child)
	if fallback.Kind() == value.Null {
		return child.is(explicit) || string(v.buf[start:]) != "null"
	}
	if fallback.Is(value.EmptyObject()) && (child.Type == nil || child.Type.Rewrite == nil && child.Type.Resource == nil) {
		return string(v.buf[start:]) != "{}"
	}
	child.fill(fallback)
	v.encode(&child)
	differs := !bytes.Equal(v.buf[start:end], v.buf[end:])
	v.buf = v.buf[:end]
	return differs
}

func (v *View) mayHavePlainMembers(n *Node) bool {
	return n.rules == nil && n.Type != nil && !n.goType.HasTags() && v.takesShortcuts()
}

// encodePlain encodes a member without a node if it can, as it can a container's image: a scalar
// other than zero, of the kind that its schema declares, with no default, rule or tag.
func (v *View) encodePlain(in *schema.Type, m *value.Member) (did bool) {
	var kind value.Kind
	if m.Field != nil {
		kind = v.lookups.of(in, m.Field).plain
	} else {
		kind = plainKind(in.Field(m.Name))
	}
	switch {
	case kind == value.Null || kind != m.Value.PlainKind():
		return false
	case kind == value.String:
		v.encodeString(m.Value.Text())
	case kind == value.Number:
		v.buf = m.Value.AppendNumber(v.buf)
	default:
		v.buf = append(v.buf, "true"...)
	}
	return true
}

// plainKind returns the kind of scalar that stands for itself in a field, or Null.
func plainKind(f *schema.Field) value.Kind {
	if f == nil || f.Type == nil || f.Has(schema.Bookkeeping) || f.DefaultIf != nil || f.Default.Kind() != value.Null {
		return value.Null
	}
	switch f.Type.Kind {
	case schema.Bool:
		return value.Bool
	case schema.Number:
		return value.Number
	case schema.String:
		return value.String
	default:
		return value.Null
	}
}

// encodeItem reports whether the item counts.
func (v *View) encodeItem(list *Node, i int) bool {
	var item Node
	if v.item(&item, list, i, list.Value.Index(i)); item.is(ignored) {
		return false
	}
	v.encode(&item)
	return true
}

func (v *View) encodeList(n *Node) {
	start := len(v.buf)
	if length := n.Value.Len(); length > 1 && (v.Unordered(n) || n.PartlyOrdered()) {
		mark := v.sort(n)
		unsorted := len(v.buf)
		for _, s := range v.spans[mark:] {
			v.buf = append(append(v.buf, ','), v.buf[s.item:s.end]...)
		}
		v.buf, v.spans = append(v.buf[:start], v.buf[unsorted:]...), v.spans[:mark]
	} else if n.IsCommandLine() {
		for _, i := range v.flagOrder(n) {
			v.buf = append(v.buf, ',')
			v.encodeItem(n, i)
		}
	} else {
		for i := range length {
			if v.buf = append(v.buf, ','); !v.encodeItem(n, i) {
				v.buf = v.buf[:len(v.buf)-1]
			}
		}
	}
	switch {
	case len(v.buf) > start:
		v.buf[start] = '['
		v.buf = append(v.buf, ']')
	case n.keepsEmptyList():
		v.buf = append(v.buf, "[]"...)
	default:
		v.buf = append(v.buf, "null"...)
	}
}

// span locates in the buffer an item's keys, each ended by a zero byte, and then the item.
type span struct{ index, keys, item, end int }

// sort encodes the items of a list and pushes their spans: by rank if it is partly
// ordered, then by keys, then by whole value. It returns the mark that pops them.
func (v *View) sort(list *Node) (mark int) {
	mark = len(v.spans)
	keys, n := list.Keys(), list.Value.Len()
	if v.blind {
		keys = nil // nobody reads this order, so any will do
	}
	v.spans = slices.Grow(v.spans, n)
	for i := range n {
		v.pushItem(list, i, keys)
	}
	var ranks []int
	if list.PartlyOrdered() && !v.Unordered(list) {
		ranks = v.ranks(list)
	}
	buf := v.buf
	slices.SortFunc(v.spans[mark:], func(a, b span) int {
		if ranks != nil && ranks[a.index] != ranks[b.index] {
			return ranks[a.index] - ranks[b.index]
		}
		for x, y := buf[a.keys:a.item], buf[b.keys:b.item]; len(x) > 0; {
			i, j := bytes.IndexByte(x, 0), bytes.IndexByte(y, 0)
			if order := compareEncoded(x[:i], y[:j]); order != 0 {
				return order
			}
			x, y = x[i+1:], y[j+1:]
		}
		if order := compareEncoded(buf[a.item:a.end], buf[b.item:b.end]); order != 0 {
			return order
		}
		return a.index - b.index
	})
	v.rememberOrder(list, v.spans[mark:])
	return mark
}

func (v *View) pushItem(list *Node, i int, keys []string) {
	var item Node
	if v.item(&item, list, i, list.Value.Index(i)); item.is(ignored) {
		return
	}
	s := span{index: i, keys: len(v.buf)}
	v.encodeKeys(&item, keys)
	s.item = len(v.buf)
	v.encode(&item)
	s.end = len(v.buf)
	v.spans = append(v.spans, s)
}

// encodeKeys writes the scalar keys of an item. One that is a list or an object
// counts as null: encoding it twice at every level would be exponential.
func (v *View) encodeKeys(item *Node, keys []string) {
	for _, field := range keys {
		v.encodeKey(item, field)
	}
}

func (v *View) encodeKey(item *Node, field string) {
	if v.mayHavePlainMembers(item) && item.Type.Rewrite == nil {
		m := value.Member{Name: field}
		m.Value, m.Field = item.Value.Member(field)
		if v.encodePlain(item.Type, &m) {
			v.buf = append(v.buf, 0)
			return
		}
	}
	key := v.keyField(*item, field)
	if kind := key.Kind(); kind == value.List || kind == value.Object {
		key.Value = value.Value{}
	}
	v.encode(&key)
	v.buf = append(v.buf, 0)
}

// compareEncoded orders numbers by value, strings by content, and the rest by their bytes.
func compareEncoded(a, b []byte) int {
	isNumber := func(c byte) bool { return c == '-' || '0' <= c && c <= '9' }
	switch {
	case a[0] == '"' && b[0] == '"':
		return bytes.Compare(a[:len(a)-1], b[:len(b)-1])
	case isNumber(a[0]) && isNumber(b[0]):
		x, _ := value.ParseDecimal(string(a))
		y, _ := value.ParseDecimal(string(b))
		if order := x.Compare(y); order != 0 {
			return order
		}
	}
	return bytes.Compare(a, b)
}
