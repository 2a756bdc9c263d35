package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/steady/steady/diff"
)

// tally counts what a run has covered. It is safe for concurrent use.
type tally struct {
	mu                           sync.Mutex
	objects, accepted, untouched int
	verdicts                     map[verdict]int
	errands, exempt              int
	remedies                     map[diff.Remedy]int
	fields                       map[string]bool // whether an accepted object has set it
}

func newTally() *tally {
	return &tally{verdicts: map[verdict]int{}, remedies: map[diff.Remedy]int{}, fields: map[string]bool{}}
}

func (t *tally) generated(accepted, atOnce bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.objects++; accepted {
		t.accepted++
	}
	if accepted && atOnce {
		t.untouched++
	}
}

func (t *tally) judged(v verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.verdicts[v]++
}

func (t *tally) followed(remedies []diff.Remedy, exempt bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.errands++; exempt {
		t.exempt++
	}
	for _, remedy := range remedies {
		t.remedies[remedy]++
	}
}

func (t *tally) canReach(fields []string) { t.mark(fields, false) }

func (t *tally) reached(fields []string) { t.mark(fields, true) }

func (t *tally) mark(fields []string, reached bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range fields {
		t.fields[name] = t.fields[name] || reached
	}
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var b strings.Builder
	fmt.Fprintf(&b, "%d objects, %d accepted, %d of those without repair\n", t.objects, t.accepted, t.untouched)
	cases := 0
	for _, v := range slices.Sorted(maps.Keys(t.verdicts)) {
		fmt.Fprintf(&b, "%7d %s\n", t.verdicts[v], v)
		cases += t.verdicts[v]
	}
	missed := slices.DeleteFunc(slices.Sorted(maps.Keys(t.fields)), func(name string) bool { return t.fields[name] })
	fmt.Fprintf(&b, "%7d cases of a verdict\n", cases)
	fmt.Fprintf(&b, "%7d cases of following the remedies, %d with Ignore or Initial: %v\n", t.errands, t.exempt, t.remedies)
	fmt.Fprintf(&b, "%d of %d fields set; not %s", len(t.fields)-len(missed), len(t.fields), strings.Join(missed, " "))
	return b.String()
}
