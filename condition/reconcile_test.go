package condition_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// server holds one object as JSON, and hands out a new copy for each pass.
type server struct {
	t      *testing.T
	set    *condition.Set
	shape  func() any
	stored map[string]any
	writes int
}

func newServer(t *testing.T, shape func() any) *server {
	t.Helper()
	s := &server{t: t, set: app(), shape: shape, stored: map[string]any{}}
	s.setGeneration(1)
	return s
}

func (s *server) setGeneration(n int) { s.stored["metadata"] = map[string]any{"generation": n} }
func (s *server) fetch() any          { return decode(s.t, encode(s.t, s.stored), s.shape()) }
func (s *server) ready() string       { return brief(get(s.t, s.stored, "Ready")) }

func (s *server) reconcile(work func(*condition.Machine) error) ([]condition.Transition, error) {
	object := s.fetch()
	return s.set.Reconcile(object, work, func() error {
		s.writes++
		s.stored = *decode(s.t, encode(s.t, object), new(map[string]any))
		return nil
	})
}

func (s *server) mustReconcile(work func(*condition.Machine) error) []condition.Transition {
	transitions, err := s.reconcile(work)
	require.NoError(s.t, err)
	return transitions
}

func nothing(*condition.Machine) error { return nil }
func written() error                   { return nil }

func TestReconcile(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, shape)
			transitions := s.mustReconcile(passAll)
			require.Len(t, transitions, 3)
			assert.Equal(t, condition.Condition{Type: "Ready", Status: condition.Unknown}, transitions[0].From)
			assert.Equal(t, "True AllGood: ", s.ready())
			since := get(t, s.stored, "Ready").LastTransitionTime

			assert.Empty(t, s.mustReconcile(passAll))
			assert.Empty(t, s.mustReconcile(nothing))
			assert.Equal(t, 1, s.writes, "nothing was new")

			s.setGeneration(2)
			assert.Equal(t, condition.Unknown, get(t, s.stored, "Ready").Status)
			assert.Empty(t, s.mustReconcile(passAll))
			assert.Equal(t, 2, s.writes, "a new generation alone is written")
			assert.Equal(t, "True AllGood: ", s.ready())
			assert.Equal(t, since, get(t, s.stored, "Ready").LastTransitionTime)

			s.setGeneration(3)
			assert.Len(t, s.mustReconcile(nothing), 3)
			assert.Equal(t, "Unknown Undetermined: no result yet for check BadSpec of Deployed", s.ready())
			assert.EqualValues(t, 3, s.stored["status"].(map[string]any)["observedGeneration"])
		})
	}
}

func TestReconcileAssumesNothing(t *testing.T) {
	defs := appDefinitions()
	for i := range defs {
		defs[i].AssumeHealthy = true
	}
	s := newServer(t, shapes["typed"])
	s.set = condition.MustDefine(defs...)
	for range 2 {
		s.mustReconcile(nothing)
		assert.Equal(t, condition.Unknown, get(t, s.stored, "Ready").Status)
	}
}

func TestReconcileKeepsAnAwaitedCheck(t *testing.T) {
	s := newServer(t, shapes["typed"])
	s.mustReconcile(func(m *condition.Machine) error {
		_, err := m.Report("Deployed", "BadSpec", nil)
		return err
	})
	s.mustReconcile(nothing)
	assert.Equal(t, 1, s.writes)
	assert.Equal(t, "Unknown Undetermined: no result yet for check ApplyFailed of Deployed", s.ready())
}

func TestFailedPassHoldsBackRollUps(t *testing.T) {
	failLate := func(m *condition.Machine) error { return errors.Join(passAll(m), errBoom) }
	s := newServer(t, shapes["typed"])
	s.mustReconcile(passAll)

	_, err := s.reconcile(failLate)
	require.ErrorIs(t, err, errBoom)
	assert.Equal(t, "True AllGood: ", s.ready(), "this generation was applied before")

	s.setGeneration(2)
	transitions, err := s.reconcile(failLate)
	require.ErrorIs(t, err, errBoom)
	assert.Len(t, transitions, 1)
	assert.Equal(t, "Unknown Undetermined: boom", s.ready())

	s.mustReconcile(nothing)
	assert.Equal(t, "Unknown Undetermined: boom", s.ready(), "an early return proves nothing")
	s.mustReconcile(passAll)
	assert.Equal(t, "True AllGood: ", s.ready())
}

func TestReconcileReturnsEveryErrorOnce(t *testing.T) {
	errConflict := errors.New("conflict")
	_, err := app().Reconcile(&widget{}, func(m *condition.Machine) error {
		_, _ = m.Report("Deployed", "Ignored", nil)
		_ = m.Restore(&widget{})
		_, err := m.Report("Deployed", "Returned", nil)
		return errors.Join(err, errBoom)
	}, func() error { return errConflict })

	require.ErrorIs(t, err, errBoom)
	require.ErrorIs(t, err, errConflict)
	for _, want := range []string{`"Ignored"`, `"Returned"`, "Restore is not for use"} {
		assert.Equal(t, 1, strings.Count(err.Error(), want), want)
	}
}

func TestMisuseAloneFailsThePass(t *testing.T) {
	s := newServer(t, shapes["typed"])
	_, err := s.reconcile(func(m *condition.Machine) error {
		_, _ = m.Report("Deployed", "Misspelt", errBoom)
		return passAll(m)
	})
	require.Error(t, err)
	assert.Contains(t, s.ready(), `Unknown Undetermined: condition: Deployed has no check "Misspelt"`)

	_, err = s.reconcile(func(*condition.Machine) error { return (*fs.PathError)(nil) })
	require.EqualError(t, err, "error is a nil *fs.PathError")
}

func TestFailedWriteIsUndone(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, shape)
			for generation := 1; generation <= 2; generation++ { // without a status, then with one
				s.setGeneration(generation)
				object := s.fetch()
				transitions, err := s.set.Reconcile(object, passAll, func() error { return errBoom })
				require.ErrorIs(t, err, errBoom)
				assert.Empty(t, transitions)
				assert.Equal(t, s.fetch(), object)
				s.mustReconcile(passAll)
			}
		})
	}
}

func TestCallersOwnFields(t *testing.T) {
	set := app()
	w := &widget{Status: widgetStatus{Endpoints: map[string]string{"web": "a"}, Replicas: new(int32)}}
	_, err := set.Reconcile(w, passAll, written)
	require.NoError(t, err)

	for name, change := range map[string]func(){
		"in a map":          func() { w.Status.Endpoints["web"] = "b" },
		"through a pointer": func() { *w.Status.Replicas = 3 },
	} {
		writes := 0
		for _, writeErr := range []error{errBoom, nil, nil} {
			_, err := set.Reconcile(w, func(*condition.Machine) error { change(); return nil }, func() error { writes++; return writeErr })
			require.ErrorIs(t, err, writeErr)
		}
		assert.Equal(t, 2, writes, "%s: one failed write, its retry, and no more", name)
	}
}

func TestWorkMayReplaceTheObject(t *testing.T) {
	set := app()
	w := &widget{Metadata: objectMeta{Generation: 1}}
	_, err := set.Reconcile(w, passAll, written)
	require.NoError(t, err)
	before := encode(t, w.Status)

	_, err = set.Reconcile(w, func(m *condition.Machine) error {
		*w = widget{Metadata: objectMeta{Generation: 2}}
		report(t, m, "Pressure", "DiskFull", errBoom)
		return passAll(m)
	}, func() error { return errors.New("needless write") })
	require.NoError(t, err)
	assert.Equal(t, before, encode(t, w.Status), "the generation is the one that work began with")
}

func TestUndoKeepsWhatJSONDoesNotSee(t *testing.T) {
	var object struct {
		Status struct {
			widgetStatus
			Client *int `json:"-"`
			cache  map[string]int
		} `json:"status"`
	}
	client := new(int)
	object.Status.Client, object.Status.cache = client, map[string]int{"a": 1}
	_, err := app().Reconcile(&object, passAll, func() error { return errBoom })
	require.ErrorIs(t, err, errBoom)
	assert.Empty(t, object.Status.Conditions)
	assert.Same(t, client, object.Status.Client)
	assert.Equal(t, map[string]int{"a": 1}, object.Status.cache)
}

// ring is a cycle that its marshaler hides.
type ring struct{ Next *ring }

func (*ring) MarshalJSON() ([]byte, error) { return json.Marshal("ring") }

func TestStatusWithAHiddenCycle(t *testing.T) {
	r := &ring{}
	r.Next = r
	object := map[string]any{"status": map[string]any{"ring": r}}
	_, err := app().Reconcile(object, passAll, func() error { return errBoom })
	require.ErrorIs(t, err, errBoom)
	assert.JSONEq(t, `{"status": {"ring": "ring"}}`, encode(t, object))
}

func TestReconcileRefuses(t *testing.T) {
	type narrow struct {
		Metadata objectMeta `json:"metadata"`
		Status   struct {
			ObservedGeneration int8            `json:"observedGeneration"`
			Conditions         []nodeCondition `json:"conditions"`
		} `json:"status"`
	}
	defs := appDefinitions()
	defs[2].FailAfter = 2
	for _, tt := range []struct {
		set    *condition.Set
		object any
		want   string
	}{
		{condition.MustDefine(defs...), &widget{}, "Pressure has FailAfter or RecoverAfter above 1"},
		{app(), widget{}, "want a pointer"},
		{app(), &[]metaCondition{}, "not a slice of conditions"},
		{app(), map[string]any{"metadata": map[string]any{"generation": "2"}}, `metadata.generation: want a whole number that is not negative, got the string "2"`},
		{app(), map[string]any{"status": map[string]any{"observedGeneration": "abc"}}, "status.observedGeneration: want a whole number"},
		{app(), map[string]any{"status": map[string]any{"load": math.NaN()}}, "status: json: unsupported value: NaN"},
		{app(), &narrow{Metadata: objectMeta{Generation: 300}}, "status.observedGeneration: int8 cannot hold 300"},
	} {
		_, err := tt.set.Reconcile(tt.object, passAll, func() error { return errBoom })
		assert.ErrorContains(t, err, tt.want)
		assert.NotErrorIs(t, err, errBoom, "nothing may be written")
	}
	_, err := app().Reconcile(&widget{}, nil, nil)
	assert.ErrorContains(t, err, "needs both a work and a write function")
}
