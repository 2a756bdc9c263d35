package view

import "github.com/steady/steady/internal/value"

// Face returns two nodes that stand in one place as they are to be compared: a Go value that faces decoded JSON is read as its JSON.
func (v *View) Face(a, b Node) (Node, Node) {
	if v.mayFace(&a, &b) && v.faces(&a, &b) {
		v.readAsJSON(&a, true)
		v.readAsJSON(&b, true)
	}
	if both := a.traits | b.traits; v.strict && both&keysCount != 0 && both&byFields == 0 {
		// A null counts as a map's key, but not as a struct's field, and only the Go side knows which it is.
		a.borrowGoType(&b)
		b.borrowGoType(&a)
	}
	return a, b
}

// mayFace goes by types alone.
func (v *View) mayFace(a, b *Node) bool {
	if both := a.traits | b.traits; both&byFields == 0 || both&imported != 0 || a.Kind() == value.Null || b.Kind() == value.Null {
		return false
	}
	sameType := a.Value.Type() == b.Value.Type() && a.Label() == b.Label()
	if v.strict {
		return !sameType && a.Label().IsZero() && b.Label().IsZero()
	}
	// Of two decoded objects one may hold Go values. Each level asks again, which must not become quadratic.
	return !sameType || a.Value.Type().MayHoldInterface() && !a.goType.IsStruct() && a.depth < shortcutDepth && !v.graph.isTangled()
}

// faces reports whether one node is decoded JSON throughout, and the other can be read as JSON.
func (v *View) faces(a, b *Node) bool {
	switch decodedA, decodedB := a.isDecoded(), b.isDecoded(); {
	case decodedA && decodedB:
		return !v.strict // which means the same, and spares all below this question
	case decodedA:
		return b.mayStandForJSON(a)
	default:
		return decodedB && a.mayStandForJSON(b)
	}
}

func (n *Node) isDecoded() bool { return !n.is(byFields) || n.Label().IsZero() && n.held().IsDecoded() }

// held returns the Go value behind what n means.
func (n *Node) held() value.Value {
	if n.is(defaulted) {
		return n.Value
	}
	return n.Written
}

// mayStandForJSON reports whether n has a JSON form, and decoded was not written for n's hidden fields.
func (n *Node) mayStandForJSON(decoded *Node) bool {
	return n.held().AsJSON().SoundExported() && !n.held().Type().NamesHiddenField(decoded.Value)
}

// readAsJSON interprets n again, as JSON.
func (v *View) readAsJSON(n *Node, present bool) {
	if n.is(redacted) {
		n.traits &^= secret
	}
	n.traits &^= byFields | labeled | redacted
	if !v.strict {
		n.traits &^= keysCount
	}
	if n.is(defaulted) {
		n.Value = n.Value.AsJSON().Resolve()
		return
	}
	n.Written, n.goType, n.traits = n.Written.AsJSON(), nil, n.traits&^(explicit|nullCounts|emptyCounts)
	v.interpret(n, present)
}

func (n *Node) borrowGoType(other *Node) {
	if n.goType == nil && n.Kind() == other.Kind() {
		n.goType = other.goType
	}
}
