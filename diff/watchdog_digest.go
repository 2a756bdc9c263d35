package diff

import (
	"hash/maphash"
	"time"

	"github.com/steady/steady/internal/compare"
)

// sighting is one change in one write.
type sighting struct {
	path, to, toBlind, edit, version uint64
	at                               time.Time
}

func (r Report) sighting(c Change, now time.Time) sighting {
	d, ok := r.details[c.Path]
	if !ok { // the caller made this change up
		d.to = maphash.Bytes(seed, compare.AppendValue(nil, c.To))
		d.toBlind = d.to
	}
	return sighting{maphash.String(seed, c.Path), d.to, d.toBlind, r.edit, r.version, now}
}
