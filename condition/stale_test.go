package condition_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// A watch is a clock that only a test moves.
type watch struct{ now time.Time }

func (w *watch) read() time.Time         { return w.now }
func (w *watch) advance(d time.Duration) { w.now = w.now.Add(d) }

// link returns a Set of the condition Up, with the settings of d. Its only check is Down, unless d lists others.
func link(w *watch, d condition.Definition) *condition.Set {
	d.Type, d.Reason = "Up", "Fine"
	if d.Checks == nil {
		d.Checks = []string{"Down"}
	}
	return condition.MustDefine(d).WithClock(w.read)
}

const silent = "Unknown Undetermined: check Down of Up has had no result for 1m0s"

// The model knows only each check's latest result and when it came.
func TestRandomReportsAndClockSteps(t *testing.T) {
	for seed := range uint64(400) {
		r, w := rand.New(rand.NewPCG(seed, 2)), &watch{start.Add(300 * time.Millisecond)}
		defs, assumeHealthy := appDefinitions(), r.IntN(2) == 0
		limits := map[string]time.Duration{}
		for i := range defs {
			defs[i].AssumeHealthy, defs[i].KeepMessage = assumeHealthy, r.IntN(4) == 0
			defs[i].StaleAfter = time.Duration(r.IntN(4)) * 1500 * time.Millisecond
			limits[defs[i].Type] = defs[i].StaleAfter
		}
		m := condition.MustDefine(defs...).WithClock(w.read).NewMachine()
		var latest [3]byte
		heard := [3]time.Time{w.now, w.now, w.now}
		var stored []condition.Condition
		apply(t, m, &stored)

		for step := range 40 {
			where, before := fmt.Sprintf("seed %d, step %d", seed, step), slices.Clone(stored)
			w.advance(time.Second + time.Duration(r.IntN(3))*500*time.Millisecond)
			var transitions []condition.Transition
			reports := r.IntN(4) > 0
			if reports {
				s := lawSteps[r.IntN(len(lawSteps))]
				var err error
				transitions, err = s.reportTo(m)
				require.NoError(t, err)
				latest[s.check], heard[s.check] = s.result, w.now
			}
			for i, c := range lawChecks {
				if limit := limits[c.conditionType]; limit > 0 && w.now.Sub(heard[i]) >= limit {
					latest[i] = 'u'
				}
			}
			want := expected(latest, assumeHealthy)

			// Each way to read must notice by itself.
			switch r.IntN(3) {
			case 0:
				require.Equal(t, want[0] == "True AllGood", m.Err() == nil, where)
			case 1:
				require.Equal(t, want[0], string(m.Conditions()[0].Status)+" "+m.Conditions()[0].Reason, where)
			}
			changed := apply(t, m, &stored)
			require.Equal(t, !slices.Equal(before, stored), changed, where)
			require.False(t, apply(t, m, &stored), where)
			for i, c := range stored {
				require.Equal(t, want[i], string(c.Status)+" "+c.Reason, where)
				require.Equal(t, c.Status != before[i].Status, c.LastTransitionTime.After(before[i].LastTransitionTime), where)
				require.Equal(t, reports && c != before[i], slices.Contains(transitions, condition.Transition{From: before[i], To: c}), where)
			}
		}
	}
}

func TestThresholdsAndSilence(t *testing.T) {
	w := &watch{start}
	m := link(w, condition.Definition{FailAfter: 2, RecoverAfter: 2, StaleAfter: time.Minute}).NewMachine()
	const failedOnce = "Unknown Undetermined: check Down of Up has failed, but not yet 2 times in a row: boom"
	for i, step := range []struct {
		after  time.Duration
		report []error
		want   string
	}{
		{time.Hour, nil, "Unknown Undetermined: no result yet for check Down of Up"},
		{0, []error{errBoom}, failedOnce},
		{time.Minute, nil, silent},
		{0, []error{nil}, "True Fine: "},
		{59 * time.Second, []error{errBoom}, "True Fine: "},
		{59 * time.Second, nil, "True Fine: "},
		{time.Hour, []error{errBoom}, failedOnce}, // Neither the old pass nor the old failure counts.
		{time.Minute, nil, silent},
		{0, []error{errBoom, errBoom}, "False Down: boom"},
		{time.Minute, nil, silent},
		{0, []error{nil}, "Unknown Undetermined: check Down of Up has passed, but not yet 2 times in a row"},
		{0, []error{nil}, "True Fine: "},
	} {
		w.advance(step.after)
		for _, result := range step.report {
			report(t, m, "Up", "Down", result)
		}
		assert.Equal(t, step.want, brief(m.Conditions()[0]), "step %d", i)
	}
}

func TestAFailureBelowTheThresholdIsShownAndRestored(t *testing.T) {
	set := link(&watch{start}, condition.Definition{Checks: []string{"Slow", "Down"}, FailAfter: 3})
	const want = "Unknown Undetermined: check Down of Up has failed, but not yet 3 times in a row: "
	m := set.NewMachine()
	require.Len(t, report(t, m, "Up", "Down", errBoom), 1)
	assert.Empty(t, report(t, m, "Up", "Down", errBoom), "a count would be a write")
	assert.Equal(t, want+"boom", brief(m.Conditions()[0]))

	restarted := set.NewMachine()
	require.NoError(t, restarted.Restore(m.Conditions()))
	assert.Equal(t, m.Conditions(), restarted.Conditions())
	report(t, restarted, "Up", "Down", errors.New("other"))
	assert.Equal(t, want+"other", brief(restarted.Conditions()[0]))
	report(t, restarted, "Up", "Down", nil)
	report(t, restarted, "Up", "Slow", nil)
	assert.NoError(t, restarted.Err())
}

func TestARestoredResultAgesFromRestore(t *testing.T) {
	w := &watch{start}
	m := link(w, condition.Definition{StaleAfter: time.Minute}).NewMachine()
	sent := []condition.Condition{{Type: "Up", Status: condition.True, Reason: "Fine", LastTransitionTime: start}}
	w.advance(time.Hour)
	require.NoError(t, m.Restore(sent))
	w.advance(59 * time.Second)
	assert.Equal(t, sent, m.Conditions())
	w.advance(time.Second)
	assert.Equal(t, silent, brief(m.Conditions()[0]))

	w.advance(time.Hour)
	back := w.now
	for range 2 {
		require.NoError(t, m.Restore(sent))
		assert.Equal(t, condition.True, m.Conditions()[0].Status)
		assert.Equal(t, back, m.Conditions()[0].LastTransitionTime, "the time must not go back to before the silence")
		w.advance(time.Second)
	}
}

func TestAnOmittedConditionDoesNotAge(t *testing.T) {
	w := &watch{start}
	m := link(w, condition.Definition{Checks: []string{"Slow", "Down"}, AssumeHealthy: true, StaleAfter: time.Minute}).NewMachine()
	require.NoError(t, m.Omit("Up"))
	w.advance(time.Hour)
	require.NoError(t, m.Err())
	report(t, m, "Up", "Slow", nil)
	assert.NoError(t, m.Err())
}

func TestStaleAfterIsRefused(t *testing.T) {
	_, err := condition.Define(condition.Definition{Type: "Up", Reason: "Fine", Checks: []string{"Down"}, StaleAfter: -time.Second})
	require.EqualError(t, err, `condition: definitions[0].StaleAfter ("Up"): -1s is negative`)

	set := link(&watch{start}, condition.Definition{StaleAfter: time.Minute})
	_, err = set.Reconcile(new(widget), func(*condition.Machine) error { return nil }, func() error { return nil })
	assert.ErrorContains(t, err, "Up has StaleAfter")
}

func TestAgingAllocatesNothing(t *testing.T) {
	m := link(&watch{start}, condition.Definition{StaleAfter: time.Minute}).NewMachine()
	var w widget
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = m.Report("Up", "Down", nil)
		_, _ = m.Apply(&w)
	}))
}
