package condition_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/steady/steady/condition"
)

// step is a report to the conditions of appDefinitions.
type step struct {
	check  int  // in lawChecks
	result byte // pass, fail, because or unsure
}

var lawChecks = [...]struct{ conditionType, name string }{
	{"Deployed", "BadSpec"}, {"Deployed", "ApplyFailed"}, {"Pressure", "DiskFull"},
}

var lawSteps = []step{
	{0, 'p'}, {0, 'f'}, {0, 'u'},
	{1, 'p'}, {1, 'f'}, {1, 'u'}, {1, 'b'},
	{2, 'p'}, {2, 'f'}, {2, 'u'},
}

func (s step) String() string { return fmt.Sprintf("%s:%c", lawChecks[s.check].name, s.result) }

func (s step) reportTo(m *condition.Machine) ([]condition.Transition, error) {
	c := lawChecks[s.check]
	err := errors.New(c.name + " said so")
	switch s.result {
	case 'p':
		err = nil
	case 'u':
		err = condition.Unsure(err)
	case 'b':
		err = condition.Because("Progressing", err)
	}
	return m.Report(c.conditionType, c.name, err)
}

// sequences calls f with every sequence of n steps.
func sequences(n int, prefix []step, f func([]step)) {
	if n == 0 {
		f(prefix)
		return
	}
	for _, s := range lawSteps {
		sequences(n-1, append(prefix, s), f)
	}
}

// expected is the table of the package comment, written out for appDefinitions.
// It sees only the latest results, not their order.
func expected(latest [3]byte, assumeHealthy bool) [3]string {
	decide := func(healthy, unhealthy string, checks ...int) string {
		for _, i := range checks {
			switch latest[i] {
			case 'f':
				return unhealthy + " " + lawChecks[i].name
			case 'b':
				return unhealthy + " Progressing"
			}
		}
		for _, i := range checks {
			if latest[i] == 'u' || latest[i] == 0 && !assumeHealthy {
				return "Unknown Undetermined"
			}
		}
		return healthy
	}
	return [3]string{
		decide("True AllGood", "False", 0, 1, 2),
		decide("True Applied", "False", 0, 1),
		decide("False Room", "True", 2),
	}
}

func TestEverySequence(t *testing.T) {
	for _, variant := range []struct{ assumeHealthy, keepMessage bool }{{false, false}, {true, false}, {false, true}} {
		defs := appDefinitions()
		for i := range defs {
			defs[i].AssumeHealthy, defs[i].KeepMessage = variant.assumeHealthy, variant.keepMessage
		}
		set := condition.MustDefine(defs...).WithClock(ticking())
		messages := map[[3]byte][3]string{}

		sequences(4, nil, func(steps []step) {
			m := set.NewMachine()
			var latest [3]byte
			for _, s := range steps {
				before := m.Conditions()
				transitions, err := s.reportTo(m)
				if err != nil {
					t.Fatal(steps, err)
				}
				latest[s.check] = s.result
				after, want := m.Conditions(), expected(latest, variant.assumeHealthy)

				for i, c := range after {
					if got := string(c.Status) + " " + c.Reason; got != want[i] {
						t.Fatalf("%v %v: %s is %s, want %s", variant, steps, c.Type, got, want[i])
					}
					if moved := !c.LastTransitionTime.Equal(before[i].LastTransitionTime); moved != (c.Status != before[i].Status) {
						t.Fatalf("%v %v: time and status did not move together: %v to %v", variant, steps, before[i], c)
					}
					if slices.Contains(transitions, condition.Transition{From: before[i], To: c}) != (c != before[i]) {
						t.Fatalf("%v %v: %v to %v, but the transitions are %v", variant, steps, before[i], c, transitions)
					}
				}
				got := [3]string{after[0].Message, after[1].Message, after[2].Message}
				if other, ok := messages[latest]; ok && other != got && !variant.keepMessage {
					t.Fatalf("%v %v: the messages are %q, but %q in another order", variant, steps, got, other)
				}
				messages[latest] = got
			}
		})
	}
}

func TestRestartChangesNothing(t *testing.T) {
	set := app()
	sequences(3, nil, func(steps []step) {
		old := set.NewMachine()
		for _, s := range steps {
			_, _ = s.reportTo(old)
		}
		var w widget
		_, applyErr := old.Apply(&w)
		m := set.NewMachine()
		if err := errors.Join(applyErr, m.Restore(w)); err != nil {
			t.Fatal(steps, err)
		}
		if !slices.Equal(old.Conditions(), m.Conditions()) {
			t.Fatalf("%v: restored %v, want %v", steps, m.Conditions(), old.Conditions())
		}
	})
}

// Whatever one pass left behind, the next, with or without a new generation or
// an error, is honest and needs no further write when repeated.
func TestEveryPairOfPasses(t *testing.T) {
	set := app()
	var passes [][]step
	for _, results := range []string{"", "p", "f", "u", "pp", "pb", "pu", "ppp", "ppf", "ppu", "fup", "upf"} {
		var steps []step
		for i := range results {
			steps = append(steps, step{i, results[i]})
		}
		passes = append(passes, steps)
	}
	run := func(w *widget, steps []step, result error) (writes int) {
		_, err := set.Reconcile(w, func(m *condition.Machine) error {
			for _, s := range steps {
				_, _ = s.reportTo(m)
			}
			return result
		}, func() error { writes++; return nil })
		if !errors.Is(err, result) {
			t.Fatal(steps, err)
		}
		return writes
	}

	for _, first := range passes {
		for _, second := range passes {
			for flags := range 8 {
				newGeneration, errs := flags&1 != 0, [2]error{nil, errBoom}
				firstErr, secondErr := errs[flags>>1&1], errs[flags>>2]
				name := fmt.Sprint(first, firstErr, second, secondErr, newGeneration)

				w := &widget{Metadata: objectMeta{Generation: 1}}
				run(w, first, firstErr)
				before := slices.Clone(w.Status.Conditions)
				if newGeneration {
					w.Metadata.Generation++
				}
				if writes := run(w, second, secondErr); newGeneration && writes != 1 {
					t.Fatalf("%s: a new generation was not written", name)
				}
				for i, c := range w.Status.Conditions {
					if c.ObservedGeneration != w.Metadata.Generation || w.Status.ObservedGeneration != w.Metadata.Generation {
						t.Fatalf("%s: observedGeneration stayed behind in %v", name, w.Status)
					}
					if (c.LastTransitionTime != before[i].LastTransitionTime) != (c.Status != before[i].Status) {
						t.Fatalf("%s: time and status did not move together: %v to %v", name, before[i], c)
					}
				}
				if w.Status.Conditions[0].Status == "True" && (newGeneration || before[0].Status != "True") {
					proved := slices.Equal(second, []step{{0, 'p'}, {1, 'p'}, {2, 'p'}})
					if secondErr != nil || len(second) == 0 || newGeneration && !proved {
						t.Fatalf("%s: Ready without proof", name)
					}
				}
				if run(w, second, secondErr) != 0 {
					t.Fatalf("%s: the same pass wrote again", name)
				}
			}
		}
	}
}
