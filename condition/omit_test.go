package condition_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func typesOf(conditions []condition.Condition) (types []string) {
	for _, c := range conditions {
		types = append(types, c.Type)
	}
	return types
}

func TestOmitInAPass(t *testing.T) {
	withoutDisk := func(m *condition.Machine) error { return errors.Join(passAll(m), m.Omit("Pressure", "Retired")) }
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, shape)
			s.stored["status"] = decode(t, `{"conditions":[{"type":"Retired"},{"type":"Other"},{"type":"Retired"}]}`, new(any))
			s.mustReconcile(func(m *condition.Machine) error {
				_ = passAll(m)
				_, err := m.Report("Pressure", "DiskFull", errBoom)
				return err
			})

			transitions := s.mustReconcile(withoutDisk)
			require.Len(t, transitions, 1)
			assert.Equal(t, "True AllGood: ", brief(transitions[0].To))
			left := decode(t, encode(t, s.stored), new(Database)).Status.Conditions
			assert.Equal(t, []string{"Other", "Ready", "Deployed"}, typesOf(left))
			s.mustReconcile(withoutDisk)
			assert.Equal(t, 2, s.writes)

			s.mustReconcile(nothing)
			assert.Equal(t, "Unknown Undetermined: no result yet for check DiskFull of Pressure", s.ready(), "Omit lasts for one pass")
		})
	}
}

func TestOmittingHealthEndsDoubtOnlyIfNoCheckIsLeft(t *testing.T) {
	s := newServer(t, shapes["typed"])
	_, err := s.reconcile(func(m *condition.Machine) error { return errors.Join(passAll(m), errBoom) })
	require.ErrorIs(t, err, errBoom)
	s.mustReconcile(func(m *condition.Machine) error { return m.Omit("Pressure") })
	assert.Equal(t, "Unknown Undetermined: boom", s.ready())
	s.mustReconcile(func(m *condition.Machine) error { return m.Omit("Pressure", "Deployed") })
	assert.Equal(t, "True AllGood: ", s.ready())
}

func TestOmittingAnUnknownNeedMeetsIt(t *testing.T) {
	s := newServer(t, shapes["typed"])
	s.mustReconcile(func(m *condition.Machine) error {
		_ = passAll(m)
		_, err := m.Report("Pressure", "DiskFull", condition.Unsure(errBoom))
		return err
	})
	withoutDisk := func(m *condition.Machine) error { return m.Omit("Pressure") }
	s.mustReconcile(withoutDisk)
	assert.Equal(t, "True AllGood: ", s.ready())

	s = newServer(t, shapes["typed"])
	_, err := s.reconcile(func(m *condition.Machine) error { return errors.Join(passAll(m), withoutDisk(m), errBoom) })
	require.ErrorIs(t, err, errBoom)
	s.mustReconcile(withoutDisk)
	assert.Equal(t, "Unknown Undetermined: boom", s.ready(), "omitting it again says nothing new")
}

func TestOmitLastsUntilAReport(t *testing.T) {
	m := app().NewMachine()
	require.NoError(t, passAll(m))
	var list []condition.Condition
	apply(t, m, &list)
	before := slices.Clone(list)

	require.NoError(t, m.Omit("Deployed", "Ready"))
	require.NoError(t, m.Restore(before))
	report(t, m, "Pressure", "DiskFull", nil)
	assert.True(t, apply(t, m, &list))
	assert.False(t, apply(t, m, &list))
	assert.Equal(t, []string{"Pressure"}, typesOf(list))
	assert.Equal(t, list, m.Conditions())

	transitions := report(t, m, "Deployed", "BadSpec", nil)
	require.Len(t, transitions, 2, "the roll-up returns with its need")
	assert.Equal(t, condition.Condition{Type: "Deployed", Status: condition.Unknown}, transitions[0].From)
	assert.Equal(t, "Unknown Undetermined: no result yet for check ApplyFailed of Deployed", brief(transitions[0].To))
}

func TestOmitAPluginThatComesBack(t *testing.T) {
	clock := ticking()
	plugin := diskMachine(clock)
	host := condition.MustDefine().WithClock(clock).NewMachine()
	var stored []condition.Condition
	apply(t, plugin, &stored)

	require.NoError(t, host.Omit("Pressure"))
	for range 2 { // The first write fails.
		list := slices.Clone(stored)
		assert.True(t, apply(t, host, &list))
		assert.Empty(t, list)
	}

	var list []condition.Condition
	assert.Zero(t, testing.AllocsPerRun(5, func() { _, _ = host.Apply(&list) }))
	apply(t, diskMachine(clock), &list)
	assert.False(t, apply(t, host, &list))
	assert.Len(t, list, 1)
}

func TestMisusedOmit(t *testing.T) {
	m := app().NewMachine()
	assert.ErrorContains(t, m.Omit("Pressure", ""), `omit: "" is not a valid condition type`)
	assert.Len(t, m.Conditions(), 3)
	assert.ErrorContains(t, (*condition.Machine)(nil).Omit("A"), "the Machine is nil")

	_, err := app().Reconcile(&widget{}, func(m *condition.Machine) error {
		_, _ = m.Omit("a b"), m.SetMessage("Redy", "")
		return nil
	}, written)
	assert.ErrorContains(t, err, `"a b" is not a valid`)
	assert.ErrorContains(t, err, `type "Redy" is not defined`)
}

func TestAnOmittedCheckIsNotAwaited(t *testing.T) {
	m := app().NewMachine()
	require.NoError(t, m.Omit("Deployed"))
	assert.Equal(t, "no result yet for check DiskFull of Pressure", m.Conditions()[0].Message)
}
