package diff

import (
	"container/list"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/steady/steady/internal/linediff"
)

const (
	defaultLimit  = 3
	defaultWindow = 10 * time.Minute

	// cacheLag is how long a cache may go on showing the version that a write has replaced.
	cacheLag = 5 * time.Second

	maxKeys      = 4096 // the least recently observed are forgotten
	maxWatched   = 16   // changes of one report
	maxSightings = 128  // of one key, unless Limit needs more
)

// Watchdog notices writes that do not converge. Its zero value is ready, and it
// is safe for concurrent use. Set its fields before the first use, and do not copy it after.
//
// Its memory is bounded: it keeps digests of the latest changes to the 4,096
// keys that were observed last, and no values.
type Watchdog struct {
	Limit  int           // how often one change is written before that is a loop; default 3, at least 2
	Window time.Duration // within which time; default 10 minutes

	mu     sync.Mutex
	keys   map[uint64]*list.Element
	recent list.List // of *history, the latest first
}

// history is what was written to one key, the oldest first.
type history struct {
	key       uint64
	sightings []sighting
}

// sighting is one change in one write.
type sighting struct {
	path, to, toBlind, edit, version uint64
	at                               time.Time
}

// Observe records a successful write of the object called key, for which r was
// the reason. It returns a [*LoopError] when one change has been written Limit
// times within Window, with or without quiet passes between.
//
// Writes for different desired values are not counted together, unless they
// differ only in order. Nor are repeats within five seconds for one
// resourceVersion, which come from a stale cache.
//
// The error is advice: log it, or put it in an event, but never skip a write for it.
func (w *Watchdog) Observe(key string, r Report, now time.Time) error {
	if r.Empty() {
		return nil
	}
	limit, window := w.settings()
	w.mu.Lock()
	defer w.mu.Unlock()

	h := w.history(maphash.String(seed, key))
	h.sightings = slices.DeleteFunc(h.sightings, func(s sighting) bool { return now.Sub(s.at) > window })
	loop := LoopError{Key: key}
	for _, c := range watched(r.Changes) {
		times, alternates := h.add(r.sighting(c, now))
		if times >= limit {
			loop.Paths, loop.Flapping = append(loop.Paths, c.Path), loop.Flapping || alternates
		}
	}
	if excess := len(h.sightings) - max(maxSightings, 2*maxWatched*limit); excess > 0 {
		h.sightings = slices.Delete(h.sightings, 0, excess)
	}
	if loop.Paths == nil {
		return nil
	}
	return &loop
}

func (w *Watchdog) settings() (limit int, window time.Duration) {
	limit, window = defaultLimit, defaultWindow
	if w.Limit > 0 {
		limit = min(max(w.Limit, 2), 1<<20)
	}
	if w.Window > 0 {
		window = w.Window
	}
	return limit, window
}

func (w *Watchdog) history(key uint64) *history {
	element := w.keys[key]
	if element == nil {
		if w.keys == nil {
			w.keys = map[uint64]*list.Element{}
		}
		if len(w.keys) == maxKeys {
			oldest, _ := w.recent.Remove(w.recent.Back()).(*history)
			delete(w.keys, oldest.key)
		}
		element = w.recent.PushFront(&history{key: key})
		w.keys[key] = element
	}
	w.recent.MoveToFront(element)
	h, _ := element.Value.(*history)
	return h
}

// watched returns the first changes of a report, one for each path.
func watched(changes []Change) []Change {
	var first []Change
	for _, c := range changes {
		if len(first) == maxWatched {
			break
		}
		if !slices.ContainsFunc(first, func(other Change) bool { return other.Path == c.Path }) {
			first = append(first, c)
		}
	}
	return first
}

func (r Report) sighting(c Change, now time.Time) sighting {
	d, ok := r.details[c.Path]
	if !ok { // the caller made this change up
		d.to = maphash.Bytes(seed, appendValue(nil, c.To))
		d.toBlind = d.to
	}
	return sighting{maphash.String(seed, c.Path), d.to, d.toBlind, r.edit, r.version, now}
}

// add records s. It returns how often that change has been written, or 0 for
// an echo from a stale cache, and whether its path had another value in between.
func (h *history) add(s sighting) (times int, alternates bool) {
	for _, earlier := range h.sightings {
		if earlier.path != s.path {
			continue
		}
		if earlier.edit == s.edit && earlier.toBlind == s.toBlind {
			if s.version != 0 && earlier.version == s.version && s.at.Sub(earlier.at) < cacheLag {
				return 0, false
			}
			times++
		}
		alternates = alternates || times > 0 && earlier.to != s.to
	}
	h.sightings = append(h.sightings, s)
	return times + 1, alternates
}

// LoopError says that writes to an object do not converge.
type LoopError struct {
	Key      string
	Paths    []string // at most 16
	Flapping bool     // a value alternates; otherwise the same write keeps being needed
}

// Error names the paths and the likely cause.
func (e *LoopError) Error() string {
	cause := "the same write keeps being needed at %s: the server drops it, or another writer undoes it"
	if e.Flapping {
		cause = "the desired value keeps alternating at %s: look for map iteration, goroutine order or a second controller"
	}
	return linediff.Escape(fmt.Sprintf("diff: %s does not settle: "+cause, e.Key, listOf(e.Paths)))
}
