package diff

import (
	"container/list"
	"slices"
	"time"
)

const (
	// cacheLag is how long a cache may go on showing the version that a write has replaced.
	cacheLag = 5 * time.Second

	tierSize = 2048 // keys
)

// histories holds a history for a bounded number of keys, in two tiers. One alone
// would miss loops: if the least recent always gave way, a larger fleet that loops
// in turn would evict each key before it came back; if it never did, a burst of
// other writes would lock a new loop out.
type histories struct {
	byKey map[uint64]*list.Element

	// Of *history, the latest first. A settled key gives way only once it has been quiet for a window.
	settled, passing list.List
}

// history is what was written to one key, the oldest first.
type history struct {
	key       uint64
	tier      *list.List
	seen      time.Time
	sightings []sighting
}

func historyIn(e *list.Element) *history {
	h, _ := e.Value.(*history)
	return h
}

// touch returns the history of key within the window that ends now.
func (all *histories) touch(key uint64, now time.Time, window time.Duration) *history {
	e := all.byKey[key]
	if e == nil {
		e = all.admit(key, now.Add(-window))
	}
	h := historyIn(e)
	h.tier.MoveToFront(e)
	h.seen = now
	h.sightings = slices.DeleteFunc(h.sightings, func(s sighting) bool { return now.Sub(s.at) > window })
	return h
}

func (all *histories) admit(key uint64, windowStart time.Time) *list.Element {
	tier := &all.settled
	if tier.Len() == tierSize && !historyIn(tier.Back()).seen.Before(windowStart) {
		tier = &all.passing
	}
	if oldest := tier.Back(); tier.Len() == tierSize {
		delete(all.byKey, historyIn(oldest).key)
		tier.Remove(oldest)
	}
	if all.byKey == nil {
		all.byKey = map[uint64]*list.Element{}
	}
	all.byKey[key] = tier.PushFront(&history{key: key, tier: tier})
	return all.byKey[key]
}

// tally is what a history knows of one change, itself included.
type tally struct {
	writes     int  // of its path
	repeats    int  // of those, the ones that made this change
	alternates bool // the path had another value in between
}

// add records s. An echo from a stale cache is not recorded, and has the zero tally.
func (h *history) add(s sighting) tally {
	t := tally{writes: 1, repeats: 1}
	for _, earlier := range h.sightings {
		if earlier.path != s.path {
			continue
		}
		t.writes++
		if earlier.edit == s.edit && earlier.toBlind == s.toBlind {
			if s.version != 0 && earlier.version == s.version && s.at.Sub(earlier.at).Abs() < cacheLag {
				return tally{}
			}
			t.repeats++
		}
		t.alternates = t.alternates || t.repeats > 1 && earlier.to != s.to
	}
	h.sightings = append(h.sightings, s)
	return t
}

// keep forgets all but the latest n sightings.
func (h *history) keep(n int) {
	h.sightings = slices.Delete(h.sightings, 0, max(len(h.sightings)-n, 0))
}
