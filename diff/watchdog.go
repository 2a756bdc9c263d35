package diff

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/redact"
)

const (
	defaultLimit  = 3
	defaultWindow = 10 * time.Minute

	maxWatched   = 16      // changes of one report
	maxSightings = 128     // of one key, unless Limit or Churn needs more
	maxCount     = 1 << 20 // for Limit and Churn
)

// Watchdog finds write loops: objects that a controller keeps writing for the same reason.
// Its zero value is ready, and it is safe for concurrent use. Set its fields before the
// first use, and do not copy it afterwards.
//
// Its memory is bounded: it keeps no values, only digests of the first 16 changes
// of each recent report, for at most 4,096 keys. If more keys than that are written
// within one window, it finds the loops among only some of them.
type Watchdog struct {
	Limit  int           // writing one change this many times within Window is a loop; 3 by default, and at least 2
	Window time.Duration // 10 minutes by default
	Churn  int           // writing one path this many times within Window is a loop, whatever the values; 0 is off, and otherwise at least 2

	mu        sync.Mutex
	histories histories
}

// Observe records a successful write of the object called key, and the report r that
// caused it. It returns a [*LoopError] when one change has been written Limit times
// within Window, even if passes without a write came between.
//
// Writes of different desired values are counted separately, unless the values differ
// only in order. A repeat within five seconds for the same resourceVersion is not
// counted, since it comes from a stale cache.
//
// A value that is new on every pass, such as a salted hash, therefore looks like a
// series of real edits. To find that loop too, set Churn above the number of real
// edits that one path may get within Window.
//
// The error is advice: log it, or put it in an event, but never skip a write because of it.
// A nil Watchdog always returns nil.
func (w *Watchdog) Observe(key string, r Report, now time.Time) error {
	if w == nil || r.Empty() {
		return nil
	}
	limit, churn, window := w.settings()
	w.mu.Lock()
	defer w.mu.Unlock()

	h := w.histories.touch(maphash.String(seed, key), now, window)
	loop := LoopError{Key: key}
	for _, c := range watched(r.Changes) {
		seen := h.add(r.sighting(c, now))
		if seen.repeats >= limit || churn > 0 && seen.writes >= churn {
			loop.Paths, loop.Flapping = append(loop.Paths, redact.Inline(c.Path)), loop.Flapping || seen.alternates
			loop.churning = loop.churning || seen.repeats == 1
		}
	}
	h.keep(max(maxSightings, 2*maxWatched*max(limit, churn)))
	if loop.Paths == nil {
		return nil
	}
	return &loop
}

func (w *Watchdog) settings() (limit, churn int, window time.Duration) {
	limit, window = defaultLimit, defaultWindow
	if w.Limit > 0 {
		limit = min(max(w.Limit, 2), maxCount)
	}
	if w.Churn > 0 {
		churn = min(max(w.Churn, 2), maxCount)
	}
	if w.Window > 0 {
		window = w.Window
	}
	return limit, churn, window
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

// LoopError says that an object keeps being written for the same reason.
type LoopError struct {
	Key      string
	Paths    []string // at most 16
	Flapping bool     // the desired value alternates; if false, one write is repeated, or Churn was reached

	churning bool // a value has not been written before
}

// Error names the paths and the likely cause.
func (e *LoopError) Error() string {
	cause := "the same write keeps being needed at %s: the server drops it, or another writer undoes it"
	switch {
	case e.churning:
		cause = "the desired value keeps changing at %s: look for a salted hash, a time or a random value"
	case e.Flapping:
		cause = "the desired value keeps alternating at %s: look for map iteration, goroutine order or a second controller"
	}
	paths := printable.List(len(e.Paths), 5, func(i int) string { return e.Paths[i] })
	return printable.Escape(fmt.Sprintf("diff: %s does not settle: "+cause, e.Key, paths))
}
