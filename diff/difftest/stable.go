package difftest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// renders is how many outputs are compared with the first. A map of two keys
// swaps them in one iteration of eight, which this many miss once in 26 million.
const renders = 128

// Stable asserts that what render makes of in means the same whatever the order
// of in, and however often it is called. A failure names the paths that differ,
// and says whether the order is to blame or something else, such as map iteration.
//
// It calls render over a hundred times, each time with a new shallow copy of
// in. The orders are seeded, so they are the same in every run.
func Stable[In, Out any](t assert.TestingT, in []In, render func([]In) Out, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	if render == nil {
		return assert.Fail(t, "difftest: render is nil")
	}
	tr := &trial{size: len(in), render: func(order []int) any {
		items := slices.Clone(in)
		for i, from := range order {
			items[i] = in[from]
		}
		return render(items)
	}}
	_, tr.watchFields = t.(logger)
	f, _, err := judge(tr.run).decide(rules)
	if f == nil && err == nil {
		logUnseen(t, tr.unseen)
	}
	message := explain(f, err)
	return message == "" || assert.Fail(t, message)
}

// A trial renders one input in several orders, each a list of its indexes.
type trial struct {
	rules  []normalize.Rule
	size   int
	render func(order []int) any

	watchFields bool     // look for unseen
	unseen      *failure // the first outputs that are equal as JSON, but not by their fields
}

// run returns what is unstable, or nil if nothing is.
func (t *trial) run(rules []normalize.Rule) (*failure, error) {
	t.rules, t.unseen = rules, nil
	given := make([]int, t.size)
	for i := range given {
		given[i] = i
	}
	random := rand.New(rand.NewPCG(1, 2))
	shuffled, err := t.find(given, func() []int { return random.Perm(t.size) })
	if shuffled == nil {
		return nil, err
	}
	repeated, err := t.find(given, func() []int { return given })
	switch {
	case err != nil:
		return nil, err
	case repeated != nil:
		return t.explain("The output differs between calls with one input: look for map iteration, goroutines or a clock", repeated)
	}
	return t.explain("The output depends on the order of the input (as given → "+describeOrder(shuffled.order)+")", shuffled)
}

// A mismatch is two outputs that differ, and the order that gave the second.
type mismatch struct {
	first, second any
	order         []int
}

// find renders the given order and then others, until an output differs from the first.
func (t *trial) find(given []int, next func() []int) (*mismatch, error) {
	first := t.render(given)
	// Taken at once, since a later call may overwrite what this one returned.
	want, err := snapshot(first, t.rules)
	if err != nil {
		return nil, err
	}
	for range renders {
		order := next()
		second := t.render(order)
		got, err := snapshot(second, t.rules)
		if err != nil {
			return nil, err
		}
		if got != want {
			return &mismatch{first, second, order}, nil
		}
		if t.watchFields && t.unseen == nil && !readsFields(t.rules) {
			t.unseen, _ = equality(first, second)(withGoFields(t.rules)) // an error leaves nothing to tell
		}
	}
	return nil, nil
}

// snapshot returns a string that two outputs share if they are equal.
func snapshot(output any, rules []normalize.Rule) (string, error) {
	canonical, err := normalize.Canonical(output, rules...)
	if readsFields(rules) { // the canonical form leaves out the type of the whole
		canonical = append(canonical, value.GoFields.Of(output).Label()...)
	}
	return string(canonical), err
}

func (t *trial) explain(headline string, m *mismatch) (*failure, error) {
	report, err := diff.Diff(m.first, m.second, t.rules...)
	if report.Empty() {
		message := headline + ".\nrender overwrites its earlier results: return a new value to see the paths"
		return &failure{message: func() string { return message }}, err
	}
	return newFailure(headline, report, t.rules, m.first, m.second), nil
}

func describeOrder(order []int) string {
	shown := min(len(order), 12)
	return fmt.Sprintf("items %v%s", order[:shown], printable.AndMore(len(order)-shown))
}
