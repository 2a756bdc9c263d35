package condition_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/condition"
)

func hold(m *condition.Machine) error {
	m.Hold()
	return nil
}

// holdWith is a paused pass that still watches the disk.
func holdWith(disk error) func(*condition.Machine) error {
	return func(m *condition.Machine) error {
		_, err := m.Report("Pressure", "DiskFull", disk)
		m.Hold()
		return err
	}
}

func TestHoldWritesNothing(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, shape)
			assert.Empty(t, s.mustReconcile(hold))
			assert.Zero(t, s.writes, "an object that starts paused gets no conditions")

			s.mustReconcile(passAll)
			s.setGeneration(2)
			assert.Empty(t, s.mustReconcile(hold))
			_, err := s.reconcile(func(m *condition.Machine) error {
				return errors.Join(hold(m), m.SetMessage("Ready", "3 of 3"), errBoom)
			})
			assert.ErrorIs(t, err, errBoom)
			assert.Equal(t, 1, s.writes)
			assert.Equal(t, "Unknown Undetermined: describes generation 1, but the object is at 2", s.ready())

			assert.Empty(t, s.mustReconcile(passAll), "a pause is no transition")
			assert.Equal(t, "True AllGood: ", s.ready())
		})
	}
}

func TestHoldKeepsEvenWhatIsInvalid(t *testing.T) {
	const kept = `{"type":"Deployed","status":"True","reason":"not valid","lastTransitionTime":"2020-01-01T01:00:00.5+01:00"},{"type":"Deployed"}`
	object := decode(t, `{"metadata":{"generation":2},"status":{"observedGeneration":1,"conditions":[`+kept+`]}}`, new(map[string]any))
	transitions, err := app().WithClock(fixed).Reconcile(object, holdWith(nil), written)
	assert.NoError(t, err)
	assert.Len(t, transitions, 1)
	assert.JSONEq(t, `{"observedGeneration":1,"conditions":[`+kept+`,{"type":"Pressure","status":"False","reason":"Room",
		"message":"","observedGeneration":2,"lastTransitionTime":"2030-01-02T03:04:05Z"}]}`, encode(t, (*object)["status"]))
}

func TestHoldHidesNoFailure(t *testing.T) {
	s := newServer(t, shapes["typed"])
	s.mustReconcile(passAll)
	assert.Empty(t, s.mustReconcile(holdWith(nil)))

	assert.Len(t, s.mustReconcile(holdWith(errBoom)), 2)
	assert.Equal(t, "False DiskFull: boom", s.ready())

	s.mustReconcile(holdWith(nil))
	assert.Equal(t, "Unknown Undetermined: reconciliation is paused", s.ready(), "the reason does not outlive its failure")
	s.mustReconcile(passAll)
	assert.Equal(t, "True AllGood: ", s.ready())
}

func TestWhatAHeldPassSawAppliesNoSpec(t *testing.T) {
	s := newServer(t, shapes["typed"])
	s.mustReconcile(passAll)
	s.setGeneration(2)
	s.mustReconcile(func(m *condition.Machine) error { return errors.Join(hold(m), passAll(m)) })
	assert.Equal(t, condition.Unknown, get(t, s.stored, "Ready").Status)

	s.mustReconcile(nothing)
	assert.Equal(t, "Unknown Undetermined: no pass has applied this generation", s.ready())
}

func TestHoldOutsideReconcile(t *testing.T) {
	m := app().NewMachine()
	m.Hold()
	var w widget
	apply(t, m, &w)
	assert.Len(t, w.Status.Conditions, 3)
	assert.NotPanics(t, (*condition.Machine)(nil).Hold)
}
