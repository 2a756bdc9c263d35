package diff_test

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// watchedObject plays a controller, its watchdog and a server that holds one object.
type watchedObject struct {
	t       *testing.T
	dog     *diff.Watchdog
	now     time.Time
	every   time.Duration // between passes
	version int
	live    object

	passes int
	first  int // the first pass that raised an alarm, counted from 1
	alarm  *diff.LoopError
}

func widgetWith(spec object) object {
	return object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": object{"name": "w"}, "spec": spec}
}

// store makes x the next version of the object.
func (w *watchedObject) store(x object) {
	w.version++
	w.live = decode(w.t, marshal(w.t, x))
	w.live["metadata"].(object)["resourceVersion"] = strconv.Itoa(w.version)
}

// send is a pass whose write has no effect that the next pass sees.
func (w *watchedObject) send(desired object, rules ...normalize.Rule) diff.Report {
	report, err := diff.Drift(desired, w.live, diff.Writer{}, rules...)
	require.NoError(w.t, err)
	w.passes++
	w.now = w.now.Add(w.every)
	if err := w.dog.Observe("default/w", report, w.now); err != nil && w.alarm == nil {
		require.ErrorAs(w.t, err, &w.alarm)
		w.first = w.passes
	}
	return report
}

// write is a pass whose write the server keeps.
func (w *watchedObject) write(desired object, rules ...normalize.Rule) {
	if !w.send(desired, rules...).Empty() {
		w.store(desired)
	}
}

func TestWatchdog(t *testing.T) {
	var (
		either    = func(i int, a, b any) any { return []any{a, b}[i%2] }
		flap      = func(w *watchedObject, i int) { w.write(widgetWith(object{"leader": either(i, "a", "b")})) }
		dropped   = func(w *watchedObject, _ int) { w.send(widgetWith(object{"unknown": true})) }
		secretFor = func(password any) object {
			data := object{"password": base64.StdEncoding.EncodeToString(fmt.Append(nil, password))}
			return object{"apiVersion": "v1", "kind": "Secret", "metadata": object{"name": "w"}, "data": data}
		}
		// copyOfLive returns the object as a controller gets it, after the server's own controllers have reacted.
		copyOfLive = func(w *watchedObject, i int) object {
			w.live["status"] = object{"observedGeneration": i}
			w.live["metadata"].(object)["annotations"] = object{"revision": strconv.Itoa(i)}
			return decode(w.t, marshal(w.t, w.live))
		}
	)
	for name, c := range map[string]struct {
		limit         int
		window, every time.Duration
		start         object
		pass          func(w *watchedObject, i int)

		first    int // 0 if it must stay quiet
		paths    []string
		flapping bool
	}{
		"a value flaps":         {pass: flap, first: 5, paths: []string{"spec.leader"}, flapping: true},
		"a value flaps quickly": {every: time.Millisecond, pass: flap, first: 5, paths: []string{"spec.leader"}, flapping: true},
		"quiet passes between":  {pass: func(w *watchedObject, i int) { flap(w, i/3) }, first: 13, paths: []string{"spec.leader"}, flapping: true},
		"a field comes and goes": {
			pass:  func(w *watchedObject, i int) { w.write(widgetWith(object{"n": 1, "debug": either(i, true, nil)})) },
			first: 5, paths: []string{"spec.debug"}, flapping: true,
		},
		"a list in a new order each time": {
			pass: func(w *watchedObject, i int) {
				w.write(widgetWith(object{"hosts": []any{i % 5, (i + 1) % 5, (i + 2) % 5, (i + 3) % 5, (i + 4) % 5}}))
			},
			first: 3, paths: []string{"spec.hosts"}, flapping: true,
		},
		"lines in a new order each time": {
			pass: func(w *watchedObject, i int) {
				w.write(widgetWith(object{"file": fmt.Sprintf("%d\n%d\n%d\n", i%3, (i+1)%3, (i+2)%3)}))
			},
			first: 3, paths: []string{"spec.file"}, flapping: true,
		},
		"a secret flaps": {
			start: secretFor(0), pass: func(w *watchedObject, i int) { w.write(secretFor(either(i, "a", "b"))) },
			first: 5, paths: []string{"data.password"}, flapping: true,
		},
		"the server drops a field":  {pass: dropped, first: 3, paths: []string{"spec.unknown"}},
		"it does so in a hot loop":  {every: time.Second, pass: dropped, first: 11, paths: []string{"spec.unknown"}},
		"a higher limit":            {limit: 12, pass: dropped, first: 12, paths: []string{"spec.unknown"}},
		"one write is never a loop": {limit: 1, pass: dropped, first: 2, paths: []string{"spec.unknown"}},
		"a longer window":           {window: time.Hour, every: 20 * time.Minute, pass: dropped, first: 3, paths: []string{"spec.unknown"}},
		"negative settings":         {limit: -1, window: -1, pass: dropped, first: 3, paths: []string{"spec.unknown"}},
		"another writer fights": {
			every: time.Millisecond,
			pass: func(w *watchedObject, i int) {
				w.store(widgetWith(object{"replicas": 5 + i, "size": 2, "image": "v1"}))
				w.write(widgetWith(object{"replicas": 3, "size": 1, "image": "v1"}))
			},
			first: 3, paths: []string{"spec.replicas", "spec.size"},
		},
		"it fights an edited copy of live": {
			pass: func(w *watchedObject, i int) {
				w.store(widgetWith(object{"replicas": 5}))
				desired := copyOfLive(w, i)
				desired["spec"] = object{"replicas": 3}
				w.write(desired)
			},
			first: 3, paths: []string{"spec.replicas"},
		},

		"distinct edits": {pass: func(w *watchedObject, i int) { w.write(widgetWith(object{"image": i})) }},
		"distinct edits that switch a flag": {
			pass: func(w *watchedObject, i int) { w.write(widgetWith(object{"image": i / 2, "paused": i%2 == 0})) },
		},
		"distinct edits that shorten a list": {
			pass: func(w *watchedObject, i int) { w.write(widgetWith(object{"queue": make([]int, 50-i)})) },
		},
		"distinct edits to the metadata of a copy": {
			pass: func(w *watchedObject, i int) {
				desired := copyOfLive(w, i)
				desired["spec"], desired["metadata"].(object)["labels"] = object{"paused": i%2 == 0}, object{"run": strconv.Itoa(i)}
				w.write(desired)
			},
		},
		"rotated secrets": {start: secretFor(-1), pass: func(w *watchedObject, i int) { w.write(secretFor(i)) }},
		"rotated under a Secret rule": {
			pass: func(w *watchedObject, i int) { w.write(widgetWith(object{"token": i}), normalize.Secret("spec.token")) },
		},
		"a stale cache":       {every: 100 * time.Millisecond, pass: dropped},
		"slower than a loop":  {every: 6 * time.Minute, pass: dropped},
		"nothing is written":  {pass: func(w *watchedObject, _ int) { w.write(widgetWith(object{})) }},
		"a change, then back": {pass: func(w *watchedObject, i int) { flap(w, min(i, 2)) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := &watchedObject{t: t, dog: &diff.Watchdog{Limit: c.limit, Window: c.window}, every: 10 * time.Second}
			if c.every != 0 {
				w.every = c.every
			}
			if w.store(widgetWith(object{})); c.start != nil {
				w.store(c.start)
			}
			for i := range 40 {
				c.pass(w, i)
			}
			require.Equal(t, c.first, w.first, "the first pass with an alarm: %v", w.alarm)
			if c.first > 0 {
				assert.Equal(t, &diff.LoopError{Key: "default/w", Paths: c.paths, Flapping: c.flapping}, w.alarm)
				assert.ErrorContains(t, w.alarm, c.paths[0])
			}
		})
	}
}

// sameWrite returns a report of n changes.
func sameWrite(t *testing.T, n int) diff.Report {
	t.Helper()
	fields := object{}
	for i := range n {
		fields[fmt.Sprintf("f%03d", i)] = i
	}
	report, err := diff.Diff(object{}, fields)
	require.NoError(t, err)
	return report
}

func TestWatchdogCalmsDown(t *testing.T) {
	var dog diff.Watchdog
	report, now := sameWrite(t, 1), time.Now()
	require.NoError(t, dog.Observe("a", report, now))
	require.NoError(t, dog.Observe("a", report, now))
	require.NoError(t, dog.Observe("b", report, now), "keys are counted apart")
	require.Error(t, dog.Observe("a", report, now))
	require.NoError(t, dog.Observe("a", diff.Report{}, now), "no write, no alarm")
	require.Error(t, dog.Observe("a", report, now.Add(10*time.Minute)))
	require.NoError(t, dog.Observe("a", report, now.Add(11*time.Minute)))
}

func TestWatchdogOddInput(t *testing.T) {
	assert.NoError(t, (*diff.Watchdog)(nil).Observe("a", sameWrite(t, 1), time.Time{}))

	dog := diff.Watchdog{Limit: 2}
	madeUp := func(to int) diff.Report { return diff.Report{Changes: []diff.Change{{Path: "n", To: to}}} }
	require.NoError(t, dog.Observe("a\n", madeUp(1), time.Time{}))
	require.NoError(t, dog.Observe("a\n", madeUp(2), time.Time{}))
	assert.ErrorContains(t, dog.Observe("a\n", madeUp(1), time.Time{}), `diff: a\n does not settle`)

	var loop *diff.LoopError
	require.NoError(t, dog.Observe("b", sameWrite(t, 500), time.Time{}))
	require.ErrorAs(t, dog.Observe("b", sameWrite(t, 500), time.Time{}), &loop)
	assert.Len(t, loop.Paths, 16)
	assert.ErrorContains(t, loop, "f004 and 11 more")
}

func TestWatchdogOverMoreKeysThanItHolds(t *testing.T) {
	var dog diff.Watchdog
	report, now := sameWrite(t, 1), time.Now()
	loops := func(prefix string, keys int) (alarms int) {
		for i := range 3 * keys {
			if dog.Observe(prefix+strconv.Itoa(i%keys), report, now) != nil {
				alarms++
			}
		}
		return alarms
	}
	assert.Equal(t, 2048, loops("fleet", 10_000), "a fleet that loops in turn")
	assert.Equal(t, 2048, loops("late", 2048), "loops that start when it is full")
	now = now.Add(time.Hour)
	assert.Equal(t, 4096, loops("later", 4096), "quiet keys make room")
}

func TestWatchdogMemoryIsBounded(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var dog diff.Watchdog
	small, large, now := sameWrite(t, 1), sameWrite(t, 100), time.Now()
	before := heap()
	for i := range 100_000 {
		require.NoError(t, dog.Observe(strconv.Itoa(i), small, now))
	}
	for range 3_000 {
		_ = dog.Observe("busy", large, now)
	}
	assert.Less(t, heap()-before, int64(2<<20))
	runtime.KeepAlive(&dog)
}

func TestWatchdogIsSafeForConcurrentUse(t *testing.T) {
	const workers, keys = 8, 200
	var (
		dog    diff.Watchdog
		alarms atomic.Int32
		group  sync.WaitGroup
	)
	report, now := sameWrite(t, 3), time.Now()
	for range workers {
		group.Add(1)
		go func() {
			defer group.Done()
			for key := range keys {
				if dog.Observe(strconv.Itoa(key), report, now) != nil {
					alarms.Add(1)
				}
			}
		}()
	}
	group.Wait()
	assert.EqualValues(t, (workers-2)*keys, alarms.Load(), "all but the first two writes to each key")
}
