package compare

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// NoteKindless notes the first place where one side is a Kubernetes object, and the other is
// JSON with no kind, as that of a typed object usually is. Defaults then apply to one side only.
func (r *Result) NoteKindless(v *view.View, a, b view.Node, place path.Place) (noted bool) {
	const deepest = 8 // objects are kept in a list or a map, near the top
	known, other := &a, &b
	if !known.Described() {
		known, other = other, known
	}
	switch t := a.Written.Type(); {
	case t == b.Written.Type() && !t.MayHoldInterface():
	case a.Kind() != b.Kind() || a.Depth() > deepest || a.Secret() || b.Secret():
	case known.Described():
		if other.Type == nil && other.Kind() == value.Object && other.Value.Get("kind").IsZero() && !v.Equal(a, b) {
			r.Note(Remark, place, "one side is a %s, but the other has no kind, so it gets no defaults: give it apiVersion and kind", known.Type.Resource.Kind)
			return true
		}
	case v.IsGraph():
	case a.Kind() == value.List:
		for i := 0; i < min(a.Value.Len(), b.Value.Len()) && !noted; i++ {
			x, y := v.Item(&a, i), v.Item(&b, i)
			noted = !v.Equal(x, y) && r.NoteKindless(v, x, y, place.Index(i))
		}
	case a.Kind() == value.Object && a.Type == nil && b.Type == nil:
		x, y := v.Open(a), v.Open(b)
		defer v.Release(&x)
		for _, m := range x.Members {
			s, t := view.Slot{Member: m, Present: true}, y.Slot(m.Name)
			noted = noted || !v.Identical(&x, &s, &t) && r.NoteKindless(v, v.Child(&x, s), v.Child(&y, t), place.Member(m.Name))
		}
	}
	return noted
}
