package condition_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// The host has a roll-up of a roll-up, one with a check of its own, and both polarities.
func hostDefinitions() []condition.Definition {
	return []condition.Definition{
		{Type: "Ready", Reason: "Fine", Needs: []string{"Serving", "Plugins"}},
		{Type: "Serving", Reason: "Fine", Checks: []string{"NoAddress"}, Needs: []string{"Deployed", "Pressure"}},
		{Type: "Deployed", Reason: "Fine", Checks: []string{"BadSpec", "ApplyFailed"}, Reasons: []string{"Progressing"}},
		{Type: "Pressure", Reason: "Fine", Problem: true, Checks: []string{"Full"}},
		{Type: "Plugins", Reason: "Fine", Checks: []string{"PluginFailed"}, Reasons: []string{"DiskFull"}},
	}
}

// call is one call of a Machine: Report if it has a check, else SetMessage if it
// has a message, else Omit.
type call struct {
	conditionType, check, message string
	result                        error
}

func (c call) omits() bool { return c.check == "" && c.message == "" }

// script is what one pass does.
type script struct {
	calls  []call
	held   bool
	result error
}

func randomScript(r *rand.Rand) script {
	plugin := app().NewMachine()
	_, _ = lawSteps[r.IntN(len(lawSteps))].reportTo(plugin)
	troubles := []error{errBoom, errors.New("other"), condition.Unsure(errBoom), plugin.Err()}

	s := script{held: r.IntN(4) == 0}
	if r.IntN(5) == 0 {
		s.result = errBoom
	}
	thoroughness := []float64{0, 0.5, 1, 1}[r.IntN(4)]
	for _, d := range hostDefinitions() {
		if r.IntN(5) == 0 {
			s.calls = append(s.calls, call{conditionType: d.Type, message: fmt.Sprint(r.IntN(2), " ready")})
		}
		if r.IntN(10) == 0 {
			s.calls = append(s.calls, call{conditionType: d.Type})
			continue
		}
		for _, check := range d.Checks {
			c := call{conditionType: d.Type, check: check}
			if r.IntN(8) == 0 {
				c.result = troubles[r.IntN(len(troubles))]
			}
			if r.Float64() < thoroughness {
				s.calls = append(s.calls, c)
			}
		}
	}
	r.Shuffle(len(s.calls), func(i, j int) { s.calls[i], s.calls[j] = s.calls[j], s.calls[i] })
	return s
}

func (s script) work(m *condition.Machine) error {
	for _, c := range s.calls {
		switch {
		case c.omits():
			_ = m.Omit(c.conditionType)
		case c.check == "":
			_ = m.SetMessage(c.conditionType, c.message)
		default:
			_, _ = m.Report(c.conditionType, c.check, c.result)
		}
	}
	if s.held {
		m.Hold()
	}
	return s.result
}

func (s script) has(f func(call) bool) bool { return slices.ContainsFunc(s.calls, f) }

func (s script) omits(conditionType string) bool {
	return s.has(func(c call) bool { return c.conditionType == conditionType && c.omits() })
}

// touches reports whether the script reports or omits d or anything that d needs.
func (s script) touches(d condition.Definition) bool {
	return s.has(func(c call) bool { return c.conditionType == d.Type && c.message == "" }) ||
		slices.ContainsFunc(hostDefinitions(), func(need condition.Definition) bool {
			return slices.Contains(d.Needs, need.Type) && s.touches(need)
		})
}

// observed is a status, read from JSON without the package's help.
type observed struct {
	Generation int64                 `json:"observedGeneration"`
	Conditions []condition.Condition `json:"conditions"`
}

func (o observed) find(conditionType string) (c condition.Condition) {
	if i := slices.IndexFunc(o.Conditions, func(c condition.Condition) bool { return c.Type == conditionType }); i >= 0 {
		c = o.Conditions[i]
	}
	return c
}

func isHealthy(c condition.Condition) bool {
	return c.Status == condition.True && c.Type != "Pressure" || c.Status == condition.False && c.Type == "Pressure"
}

// history is one object over a sequence of passes.
type history struct {
	*server
	path       string // for At, if any
	generation int64
	applied    bool // a pass has succeeded on this generation, and has reported or omitted something
}

func (h *history) observe() observed {
	status := decode(h.t, encode(h.t, h.stored["status"]), new(struct {
		observed
		Parents []observed `json:"parents"`
	}))
	if h.path != "" {
		return status.Parents[1]
	}
	return status.observed
}

func (h *history) run(s script) {
	object := h.fetch()
	target := object
	if h.path != "" {
		target = condition.At(object, h.path)
	}
	_, err := h.set.Reconcile(target, s.work, func() error {
		h.writes++
		h.stored = *decode(h.t, encode(h.t, object), new(map[string]any))
		return nil
	})
	require.Equal(h.t, s.result, err)
	h.applied = h.applied || !s.held && err == nil && s.has(func(c call) bool { return c.message == "" })
}

// brokenLaw says what is wrong with one condition after a pass, if anything.
func (h *history) brokenLaw(d condition.Definition, s script, before, after observed) string {
	old, c := before.find(d.Type), after.find(d.Type)
	generation := cmp.Or(c.ObservedGeneration, after.Generation)
	fails := s.has(func(call call) bool { return call.conditionType == d.Type && call.result != nil })
	switch {
	case s.held && !s.touches(d) && c != old:
		return "a held pass changed what it did not report"
	case s.omits(d.Type) && len(d.Checks) > 0 && c.Type != "":
		return "it was omitted, but is there"
	case c.Type == "" && !s.held && !s.omits(d.Type):
		return "it is missing"
	case c.Type == "":
		return ""
	case isHealthy(c) != (c.Reason == "Fine"), (c.Status == condition.Unknown) != (c.Reason == "Undetermined"):
		return "its reason contradicts its status"
	case fails && isHealthy(c):
		return "it hides a failure"
	case len(d.Needs) > 0 && isHealthy(c) && generation == h.generation && !h.applied:
		return "it is healthy for a spec that was not applied"
	case c.ObservedGeneration < old.ObservedGeneration:
		return "its generation went back"
	case !s.held && generation != h.generation:
		return "its generation stayed behind"
	case (c.Status == old.Status) != c.LastTransitionTime.Equal(old.LastTransitionTime):
		return "its time and its status did not move together"
	}
	for _, need := range d.Needs {
		if n := after.find(need); isHealthy(c) && n.Type != "" && !isHealthy(n) {
			return "it is healthy, and its need is not"
		}
	}
	return ""
}

func TestRandomPasses(t *testing.T) {
	names := []string{"typed", "knative", "pointers", "unstructured", "mixed"}
	for seed := range uint64(250) {
		r := rand.New(rand.NewPCG(seed, 0))
		defs := hostDefinitions()
		for i := range defs {
			defs[i].KeepMessage = r.IntN(4) == 0
		}
		h := &history{server: newServer(t, shapes[names[r.IntN(len(names))]]), generation: 1}
		if r.IntN(4) == 0 {
			h.path, h.stored = ours, *decode(t, routeJSON, new(map[string]any))
			h.shape = []func() any{shapes["unstructured"], func() any { return new(route) }}[r.IntN(2)]
		}
		h.set = condition.MustDefine(defs...).WithClock(ticking())

		for pass := range 12 {
			if r.IntN(3) == 0 {
				h.generation, h.applied = h.generation+1, false
			}
			h.setGeneration(int(h.generation))
			s, before := randomScript(r), h.observe()
			h.run(s)
			after, writes := h.observe(), h.writes
			fail := func(what string) {
				t.Fatalf("seed %d, pass %d, generation %d: %s\n%+v\nbefore: %v\nafter:  %v\nnow:    %v", seed, pass, h.generation, what, s, before, after, h.observe())
			}

			for _, d := range defs {
				if law := h.brokenLaw(d, s, before, after); law != "" {
					fail(d.Type + ": " + law)
				}
			}
			want := h.generation
			if s.held || h.path != "" {
				want = before.Generation
			}
			if after.Generation != want {
				fail("status.observedGeneration is wrong")
			}
			if h.run(s); h.writes != writes {
				fail("the same pass wrote again")
			}
		}
	}
}

// A kept Machine is a function of the latest calls: Apply stores just its
// conditions, Err agrees with them, and a second Apply changes nothing.
func TestRandomCallsOnAKeptMachine(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := condition.MustDefine(hostDefinitions()...).WithClock(ticking()).NewMachine()
		var list []condition.Condition
		for range 10 {
			s := randomScript(r)
			_ = s.work(m)
			apply(t, m, &list)
			require.ElementsMatch(t, typesOf(m.Conditions()), typesOf(list), "seed %d", seed)
			for _, c := range list {
				require.Equal(t, isHealthy(c), c.Reason == "Fine", "seed %d: %v", seed, c)
				require.Equal(t, c.Status == condition.Unknown, c.Reason == "Undetermined", "seed %d: %v", seed, c)
			}
			allHealthy := !slices.ContainsFunc(list, func(c condition.Condition) bool { return !isHealthy(c) })
			require.Equal(t, allHealthy, m.Err() == nil, "seed %d: %v", seed, list)
			require.False(t, apply(t, m, &list), "seed %d", seed)
		}
	}
}
