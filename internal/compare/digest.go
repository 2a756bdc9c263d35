package compare

import (
	"hash/maphash"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/view"
)

// seed is random, so that a digest that is printed by accident gives no secret away.
var seed = maphash.MakeSeed()

// Digests tell the values of changes apart within one process, masked values too.
type Digests struct {
	From, To uint64
	ToBlind  uint64 // without regard to order
}

func digestsOf(v *view.View, from, to view.Node) Digests {
	return Digests{maphash.Bytes(seed, v.Encode(from)), maphash.Bytes(seed, v.Encode(to)), maphash.Bytes(seed, v.EncodeBlind(to))}
}

// Identify records which version of an object the result is about, and what was wanted of it.
func (r *Result) Identify(v *view.View, old, wanted view.Node) {
	if version := old.Value.Get("metadata", "resourceVersion").Text(); version != "" {
		r.Version = maphash.String(seed, version)
	}
	r.Edit = r.digestEdit(v, wanted)
}

// digestEdit returns what tells one edit of the wanted value from another.
//
// A value with a resourceVersion is an edited copy of the live object. Its status and
// metadata may move with every write of a loop, so of those only the reported changes count.
func (r *Result) digestEdit(v *view.View, wanted view.Node) (digest uint64) {
	if wanted.Value.Get("metadata", "resourceVersion").Text() == "" {
		return maphash.Bytes(seed, v.EncodeBlind(wanted))
	}
	moves := func(place path.Place) bool { return place.Within("metadata") || place.Within("status") }
	add := func(place path.Place, value uint64) {
		digest += maphash.Comparable(seed, [2]uint64{maphash.String(seed, string(place)), value})
	}
	o := v.Open(wanted)
	defer v.Release(&o)
	for _, m := range o.Members {
		if place := path.Place("").Member(m.Name); !moves(place) {
			add(place, maphash.Bytes(seed, v.EncodeBlind(v.Child(&o, view.Slot{Member: m, Present: true}))))
		}
	}
	for _, c := range r.Changes {
		if moves(c.Place) {
			add(c.Place, c.Digests.ToBlind)
		}
	}
	return digest
}

// DigestsOfTexts returns the digests for a change that no comparison has found.
func DigestsOfTexts(from, to string) Digests {
	return Digests{maphash.String(seed, from), maphash.String(seed, to), maphash.String(seed, to)}
}
