package difftest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/view"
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
	tr := &trial{rules: strictly(rules), size: len(in), render: func(order []int) any {
		items := slices.Clone(in)
		for i, from := range order {
			items[i] = in[from]
		}
		return render(items)
	}}
	message := explain(tr.run())
	return message == "" || assert.Fail(t, message)
}

// A trial renders one input in several orders, each a list of its indexes.
type trial struct {
	rules  []normalize.Rule
	size   int
	render func(order []int) any
}

// run returns what is unstable, or "" if nothing is.
func (t *trial) run() (string, error) {
	given := make([]int, t.size)
	for i := range given {
		given[i] = i
	}
	random := rand.New(rand.NewPCG(1, 2))
	shuffled, err := t.find(given, func() []int { return random.Perm(t.size) })
	if shuffled == nil {
		return "", err
	}
	repeated, err := t.find(given, func() []int { return given })
	switch {
	case err != nil:
		return "", err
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
	asReturned, err := snapshot(first, t.rules)
	if err != nil {
		return nil, err
	}
	for range renders {
		order := next()
		second := t.render(order)
		equal, errEqual := diff.Equal(first, second, t.rules...)
		now, errNow := snapshot(first, t.rules) // this call may have overwritten what the first returned
		if err := cmp.Or(errEqual, errNow); err != nil {
			return nil, err
		}
		if !equal || now != asReturned {
			return &mismatch{first, second, order}, nil
		}
	}
	return nil, nil
}

// snapshot returns a string that changes when the meaning of output does.
func snapshot(output any, rules []normalize.Rule) (text string, err error) {
	err = withView(rules, func(v *view.View) error {
		v.ShowNothing()
		root := v.RootOf(output)
		v.Survey(root, view.Node{})
		text = string(v.Encode(root))
		return v.Err(view.Input{Name: "the output", Root: root})
	})
	return text, err
}

func (t *trial) explain(headline string, m *mismatch) (string, error) {
	report, err := diff.Diff(m.first, m.second, t.rules...)
	if report.Empty() {
		return headline + ".\nrender overwrites its earlier results: return a new value to see the paths", err
	}
	return describe(headline, report, t.rules, m.first, m.second), nil
}

func describeOrder(order []int) string {
	shown := min(len(order), 12)
	return fmt.Sprintf("items %v%s", order[:shown], printable.AndMore(len(order)-shown))
}
