package diff

import (
	"hash/maphash"
	"strings"
	"time"

	"github.com/steady/steady/internal/view"
)

// sighting is one change in one write.
type sighting struct {
	path, to, toBlind, edit, version uint64
	at                               time.Time
}

func (r Report) sighting(c Change, now time.Time) sighting {
	d, ok := r.details[c.Path]
	if !ok { // the caller made this change up
		d.to = maphash.Bytes(seed, appendValue(nil, c.To))
		d.toBlind = d.to
	}
	return sighting{maphash.String(seed, c.Path), d.to, d.toBlind, r.edit, r.version, now}
}

// digestEdit returns what tells one edit of the wanted value from another.
//
// A value with a resourceVersion is an edited copy of the live object. Its status and
// metadata may move with every write of a loop, so of those only the reported changes count.
func (r *Report) digestEdit(v *view.View, wanted view.Node) (digest uint64) {
	if wanted.Value.Get("metadata", "resourceVersion").Text() == "" {
		return maphash.Bytes(seed, v.EncodeBlind(wanted))
	}
	moves := func(path string) bool {
		return strings.HasPrefix(path, "metadata") || strings.HasPrefix(path, "status")
	}
	add := func(path string, value uint64) {
		digest += maphash.Comparable(seed, [2]uint64{maphash.String(seed, path), value})
	}
	o := v.Open(wanted)
	defer v.Release(&o)
	for _, m := range o.Members {
		if !moves(m.Name) {
			add(m.Name, maphash.Bytes(seed, v.EncodeBlind(v.Child(&o, view.Slot{Member: m, Present: true}))))
		}
	}
	for path, d := range r.details {
		if moves(path) {
			add(path, d.toBlind)
		}
	}
	return digest
}
