package view

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/steady/steady/internal/value"
)

// ShowPair returns both sides of a change for people: plain JSON values in the
// order and spelling that were written, without what is ignored or absent, and
// with the secrets of either masked in both.
//
// A string under a Text rule shows as what its format made of it. But beside a
// text that does not parse, the other is shown as written too: its canonical
// form would differ in every comment and indent.
//
// A value that an interface holds shows as {"lb.roundRobin": {}}, unless the pair has that type in common.
func (v *View) ShowPair(a, b Node) (from, to any) {
	x, y := v.Text(&a), v.Text(&b)
	unparsed := x != nil && y != nil && (x.Err != nil || y.Err != nil)
	if unparsed && !v.holdsSecret(a) && !v.holdsSecret(b) {
		return x.Source, y.Source
	}
	if unparsed && !a.MayHoldSecret() && !b.MayHoldSecret() {
		return Mask, Mask // the side that parses has a Secret, so the other may too
	}
	first, second := printer{View: v, top: a}, printer{View: v, top: b}
	if a.Label() == b.Label() {
		a, b = a.Unlabeled(), b.Unlabeled()
	} else if x, y := a.Label(), b.Label(); x.Name == y.Name {
		first.qualifies, second.qualifies = true, true
	}
	first.binary = a.isBinary() || b.isBinary()
	second.binary = first.binary
	from, to = first.show(a, b.counterpart()), second.show(b, a.counterpart())
	if name, ok := from.(string); ok && to == name && a.goType.IsEnum() && !a.Secret() {
		return a.PlainScalar(), b.PlainScalar() // its String method has one name for both
	}
	if a.is(redacted) && b.is(redacted) && reflect.DeepEqual(from, to) {
		return Mask, Mask
	}
	return from, to
}

// A printer shows one side of a change.
type printer struct {
	*View
	top       Node
	qualifies bool // the two sides have different types of one name
	binary    bool // either side is bytes that are no text
	seen      visits
}

func (p *printer) show(n Node, other counterpart) any {
	switch {
	case p.err != nil || n.Absent():
		return nil
	case n.Secret() && !n.is(redacted):
		return Mask
	case !n.Label().IsZero():
		name := n.Label().Name
		if p.qualifies && n.depth == p.top.depth {
			name += " in " + n.Label().Package
		}
		return map[string]any{name: p.show(n.Unlabeled(), other)}
	}
	if mention := p.mention(&n); mention != "" {
		return mention
	}
	switch kind := n.Kind(); {
	case n.is(redacted):
		if output, _ := p.disclosure(&n).Output.Plain(); output != nil {
			return output
		}
		return Mask
	case kind == value.Object:
		o := p.Open(n)
		defer p.Release(&o)
		shown := make(map[string]any, len(o.Members))
		for _, m := range o.Members {
			var child Node
			p.written(&child, &o, &m, true)
			switch part, isSecret := other.member(m.Name); {
			case child.Absent():
			case isSecret:
				shown[m.Name] = Mask
			default:
				shown[m.Name] = p.show(child, part)
			}
		}
		if message, ok := shown[value.MessageName]; ok && n.Written.Type().IsError() {
			delete(shown, value.MessageName)
			return []any{message, shown} // the message first, since the end of a long value is cut
		}
		return shown
	case kind == value.List:
		shown := []any{}
		for _, e := range p.Entries(&n) {
			shown = append(shown, p.show(e.Node, other.item()))
		}
		return shown
	}
	switch t := p.Text(&n); {
	case t == nil:
		return p.goScalar(&n)
	case t.IsTree:
		return p.show(p.Tree(&n, t), counterpart{})
	case t.Err == nil:
		return t.Canonical
	case n.MayHoldSecret():
		return Mask // the secret inside cannot be found
	default:
		return t.Source
	}
}

// mention returns the words that stand for a part of a graph that is not shown in this place, or "".
func (p *printer) mention(n *Node) string {
	address, ok := n.address()
	if p.graph == nil || !ok {
		return ""
	}
	if p.seen == nil {
		p.seen = visits{}
	}
	t, below := n.Written.Type(), n.depth-p.top.depth
	isSubject := below == 0 || below == 1 && p.top.Kind() == value.List // the change itself, or an item of a reorder
	switch {
	case p.graph.isShared(n, address) && (t.HasLock() || !isSubject && !t.IsSound()):
		return fmt.Sprintf("(shared *%v)", t.Go())
	case t.IsSound():
		return ""
	case below > 0 && p.graph.pins[address] > 0:
		return fmt.Sprintf("(the %v above)", t.Go())
	case p.seen.again(n, address):
		return fmt.Sprintf("(the %v shown before)", t.Go())
	}
	return ""
}

// goScalar returns a scalar as a Go programmer knows it: an enum by its name, and bytes as text or in hexadecimal.
func (p *printer) goScalar(n *Node) any {
	if data, ok := n.goBytes(); ok {
		if n.isBinary() || p.binary && n.depth == p.top.depth {
			return "0x" + hex.EncodeToString(data)
		}
		return string(data)
	}
	if name, ok := n.goType.EnumName(n.Value); ok && n.is(byFields) {
		return name
	}
	return n.PlainScalar()
}

// goBytes returns the content of a []byte that is read as a Go value.
func (n *Node) goBytes() ([]byte, bool) {
	if !n.is(byFields) || !n.goType.IsBytes() || n.Type != nil || n.Kind() != value.String {
		return nil, false
	}
	return n.decodeBytes()
}

// isBinary reports whether n is a []byte that is no text.
func (n *Node) isBinary() bool {
	data, _ := n.goBytes()
	return !utf8.Valid(data) || bytes.ContainsFunc(data, func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}

// FirstDifference returns the offset at which two byte slices begin to differ, if they are shown in hexadecimal.
func FirstDifference(a, b *Node) (offset int, ok bool) {
	x, okA := a.goBytes()
	y, okB := b.goBytes()
	if !okA || !okB || a.Secret() || b.Secret() || !a.isBinary() && !b.isBinary() {
		return 0, false
	}
	for offset < min(len(x), len(y)) && x[offset] == y[offset] {
		offset++
	}
	return offset, true
}

// PlainScalar returns a scalar as plain JSON, and a duration as Go writes it.
func (n *Node) PlainScalar() any {
	if nanoseconds, ok := n.Value.Int(); ok && n.goType.IsDuration() {
		return time.Duration(nanoseconds).String()
	}
	if n.is(verbatim) && n.Kind() == value.Number && n.Value.Spelling() != string(n.Value.AppendNumber(nil)) {
		return json.Number(n.Value.Spelling())
	}
	plain, _ := n.Value.Plain() // a scalar that was interpreted has a plain form
	return plain
}
