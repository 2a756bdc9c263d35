package compare

import (
	"fmt"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// maxDepth is how far a report follows a difference; below it a value changes as a whole.
// Each level compares what is below it, so this keeps the work linear.
const maxDepth = 128

// Nodes returns the differences between two nodes.
func Nodes(v *view.View, a, b view.Node) Result {
	w := walker{view: v}
	if w.compare(a, b, position{}); w.Empty() && w.excused > 0 {
		w.add(Modified, a, b, position{})
	}
	return w.Result
}

type walker struct {
	Result
	view    *view.View
	excused int // differences that only follow from a change elsewhere

	byPosition bool // ordered lists are not aligned
}

// position is where the walker stands.
type position struct {
	place path.Place
	named path.Path // as in [Change]
	lock  lock
}

func (at position) member(name string) position {
	next := position{at.place.Member(name), at.named, at.lock.member(name)}
	if at.named.Place == at.place {
		next.named = at.named.Member(name)
	}
	return next
}

// item returns the position of a list's item, by its keys if they can name it.
func (at position) item(v *view.View, e *view.Entry, keys []string) position {
	texts, ok := v.KeyTexts(e, keys)
	if !ok {
		return position{at.place.Index(e.Index), at.named, at.lock}
	}
	next := position{at.place.Match(keys, texts), at.named, at.lock}
	if at.named.Place == at.place {
		next.named = at.named.Match(keys, texts)
	}
	return next
}

func (w *walker) compare(a, b view.Node, at position) {
	if w.view.Equal(a, b) || w.view.Failed() {
		return
	}
	a, b = w.view.Face(a, b)
	before := len(w.Changes) + w.excused
	at.lock = at.lock.enter(&a, &b)
	w.view.Explain(&a, &b, func() {
		if a.Depth() < maxDepth && a.Label() == b.Label() {
			w.descend(a, b, at)
			if kind := a.Kind(); w.view.IsGraph() && kind == b.Kind() && (kind == value.Object || kind == value.List) {
				w.excused++ // what made them differ may have been reported by another path
			}
		}
		// Equal has the last word, so no difference goes unreported for want of a better place.
		if len(w.Changes)+w.excused == before {
			w.add(kindOf(&a, &b), a, b, at)
		}
	})
}

func kindOf(a, b *view.Node) Kind {
	switch {
	case a.Absent():
		return Added
	case b.Absent():
		return Removed
	}
	return Modified
}

func (w *walker) descend(a, b view.Node, at position) {
	keyedList := func(list, other *view.Node) bool {
		return list.Kind() == value.List && list.Keys() != nil && other.Absent()
	}
	switch x, y := w.view.Text(&a), w.view.Text(&b); {
	case a.Kind() == value.Object && b.Kind() == value.Object:
		w.objects(a, b, at)
	case a.Kind() == value.List && b.Kind() == value.List, keyedList(&a, &b), keyedList(&b, &a):
		w.lists(a, b, at)
	case x != nil && y != nil && x.IsTree && y.IsTree && !a.Secret() && !b.Secret():
		w.compare(w.view.Tree(&a, x), w.view.Tree(&b, y), at)
	}
}

func (w *walker) objects(a, b view.Node, at position) {
	x, y := w.view.Open(a), w.view.Open(b)
	defer w.view.Release(&x)
	alike := view.Alike(&a, &b)
	for zip := (view.Zip{A: x.Members, B: y.Members}); ; {
		s, t, ok := zip.Next()
		if !ok {
			return
		}
		if alike && w.view.Identical(&x, &s, &t) {
			continue
		}
		from, to := w.view.Child(&x, s), w.view.Child(&y, t)
		if from.Field.Has(schema.Inherited) && !from.Ignored() {
			if x, y, ok := at.lock.member(s.Name).asStored(&from, &to); ok {
				from, to = from.Holding(x), to.Holding(y)
				w.excused++
			}
		}
		unwritten := func(n *view.Node) bool { return n.Absent() || n.Defaulted() }
		switch {
		case unwritten(&from) && unwritten(&to):
			// A default that comes or goes unwritten follows from a change elsewhere.
		case from.Absent() != to.Absent() && at.lock.member(s.Name).writtenAlike():
			w.excused++ // so does a value that both have, and that counts as the server's in only one
		default:
			before := len(w.Changes)
			w.compare(from, to, at.member(s.Name))
			if len(w.Changes) > before && at.lock.inBuiltIn() && a.Described() && from.Field == nil {
				w.Undeclared = append(w.Undeclared, at.place.Member(s.Name))
			}
		}
	}
}

func (w *walker) add(kind Kind, a, b view.Node, at position) {
	a, b = a.MaskedLike(b), b.MaskedLike(a)
	// A mask would hide a cycle until the search for immutable parts had followed all its branches.
	w.view.Validate(a)
	w.view.Validate(b)
	from, to := w.view.ShowPair(a, b)
	x, y := w.view.Text(&a), w.view.Text(&b)
	w.Changes = append(w.Changes, Change{
		Place: at.place, Named: at.named, Kind: kind, From: from, To: to,
		Lock:      at.lock.cause(w.view, a, b),
		Masked:    w.hasSecret(a) || w.hasSecret(b),
		Canonical: (x != nil || y != nil) && (x == nil || x.Err == nil) && (y == nil || y.Err == nil),
		Secrecy:   redact.Context{InText: w.view.ShowsKeys(&a) || w.view.ShowsKeys(&b)},
		Digests:   digestsOf(w.view, a, b),
	})
	if offset, ok := view.FirstDifference(&a, &b); ok {
		w.hint(fmt.Sprintf("the first difference is at offset %d", offset))
	}
	if isReadable := !b.Secret() && !w.view.Failed(); isReadable && at.lock.inBuiltIn() && kind != Reordered {
		b.Type.Declared(b.Value, at.place, func(place path.Place) { w.Undeclared = append(w.Undeclared, place) })
	}
}

func (w *walker) hasSecret(n view.Node) (found bool) {
	w.view.Walk(n, "", func(part view.Node, _ path.Place) bool {
		found = found || part.Secret() && !part.Absent() || part.MayHoldSecret() && w.view.Text(&part) != nil
		return !found
	})
	return found
}
