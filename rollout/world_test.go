package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

// A world is a small random fleet under a random strategy.
type world struct {
	*rand.Rand
	strategy rollout.Strategy
	state    rollout.State
	now      time.Time
	joined   int
	windows  bool // targets may have a NotBefore
	sleepy   bool // targets often go offline for a while
}

func pick[T any](w *world, from ...T) T { return from[w.IntN(len(from))] }

func (w *world) chance(percent int) bool { return w.IntN(100) < percent }

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), now: noon}
	w.state = rollout.State{Revision: "v2", Approved: map[string]string{}}
	for range 2 + w.IntN(10) {
		t := w.newTarget()
		if w.chance(90) {
			t.Assigned, t.Applied, t.Ready, t.AssignedAt, t.ReadyAt = "v1", "v1", w.chance(90), noon, noon
		}
		w.state.Targets = append(w.state.Targets, t)
	}
	w.strategy = rollout.Strategy{
		MaxUnavailable:           pick[rollout.Limit](w, "", "1", "2", "50%", "100%"),
		MaxUnavailablePartitions: pick[rollout.Limit](w, "", "", "1", "50%"),
		Offline:                  pick(w, "", rollout.SkipOffline, rollout.CountOffline, rollout.IgnoreOffline),
		DeadlineSeconds:          pick[int32](w, 0, 100),
	}
	for i := range w.IntN(4) {
		p := rollout.Partition{
			Name:           fmt.Sprint("p", i),
			MaxUnavailable: pick[rollout.Limit](w, "", "", "1", "3", "34%"),
			Tolerate:       pick[rollout.Limit](w, "", "", "1", "50%"),
			SoakSeconds:    pick[int32](w, 0, 0, 50),
			Manual:         w.chance(15),
		}
		switch w.IntN(3) {
		case 0:
			p.Names = []string{pick(w, w.state.Targets...).Name, pick(w, w.state.Targets...).Name}
		case 1:
			p.Selector = &selector.Spec{MatchLabels: selector.Labels{"ring": fmt.Sprint(i)}}
		default:
			p.Share = int32(25 * (i + 1))
		}
		w.strategy.Partitions = append(w.strategy.Partitions, p)
	}
	return w
}

// constrain adds a total limit, windows or both.
func (w *world) constrain() *world {
	w.strategy.MaxUnavailableTotal = pick[rollout.Limit](w, "", "1", "2", "3", "50%")
	w.windows = w.strategy.MaxUnavailableTotal == "" || w.chance(50)
	for i := range w.state.Targets {
		if w.windows && w.chance(25) {
			w.state.Targets[i].NotBefore = w.nextWindow()
		}
	}
	return w
}

// misspell makes the selectors of some partitions match nobody.
func (w *world) misspell() *world {
	for i := range w.strategy.Partitions {
		if p := &w.strategy.Partitions[i]; w.chance(30) {
			p.Names, p.Selector = nil, &selector.Spec{MatchLabels: selector.Labels{"rign": "0"}}
		}
	}
	return w
}

// doze lets some targets fall asleep or wake up.
func (w *world) doze() {
	for i := range w.state.Targets {
		if t := &w.state.Targets[i]; w.chance(20) {
			t.Offline = !t.Offline
		}
	}
}

// cutOff plays a revision that takes each target off the network for good, perhaps just after it has reported ready.
func (w *world) cutOff() {
	w.now = w.now.Add(time.Duration(1+w.IntN(60)) * time.Second)
	for i := range w.state.Targets {
		if t := &w.state.Targets[i]; t.Assigned == w.state.Revision {
			if !t.Offline && t.Applied != t.Assigned {
				t.Applied, t.Ready, t.ReadyAt, t.Failed = pick(w, t.Applied, t.Assigned), w.chance(70), w.now, w.chance(10)
			}
			t.Offline = true
		}
	}
}

func (w *world) nextWindow() time.Time { return w.now.Add(time.Duration(w.IntN(200)) * time.Second) }

func (w *world) newTarget() rollout.Target {
	w.joined++
	return rollout.Target{
		Name:   fmt.Sprintf("t%d-%d", w.IntN(100), w.joined),
		Labels: selector.Labels{"ring": fmt.Sprint(w.IntN(4))},
		Exempt: w.chance(5),
	}
}

// carryOut returns the state after a controller has acted on plan.
func (w *world) carryOut(plan rollout.Plan) rollout.State {
	state := w.state
	state.Passed, state.Targets = plan.Passed, slices.Clone(state.Targets)
	for i := range state.Targets {
		if t := &state.Targets[i]; slices.Contains(plan.Update, t.Name) {
			t.Assigned, t.AssignedAt, t.Failed = state.Revision, w.now, false
		}
	}
	return state
}

// work lets some time pass, in which online targets may answer, and fail that often in a hundred.
func (w *world) work(answering, failing int) {
	w.now = w.now.Add(time.Duration(1+w.IntN(60)) * time.Second)
	for i := range w.state.Targets {
		t := &w.state.Targets[i]
		if t.Offline || t.Assigned == "" || t.Applied == t.Assigned && t.Ready && !t.Failed || !w.chance(answering) {
			continue
		}
		if t.Failed = w.chance(failing); !t.Failed {
			t.Applied, t.Ready, t.ReadyAt = t.Assigned, true, w.now
		}
	}
}

// disturb makes one thing happen that the rollout did not ask for.
func (w *world) disturb() {
	if w.sleepy {
		w.doze()
	}
	i := w.IntN(len(w.state.Targets))
	switch t := &w.state.Targets[i]; w.IntN(12) {
	case 0:
		w.state.Targets = append(w.state.Targets, w.newTarget())
	case 1:
		if len(w.state.Targets) > 1 {
			w.state.Targets = slices.Delete(w.state.Targets, i, i+1)
		}
	case 2, 3:
		t.Offline = !t.Offline
	case 4:
		t.Paused = !t.Paused
	case 5:
		t.Ready = false
	case 6:
		t.Failed = t.Assigned != ""
	case 7:
		w.state.Revision = pick(w, "v1", "v2", "v3")
		w.state.Repair = pick(w, "", w.state.Revision)
	case 8:
		w.approve()
	case 9:
		if w.windows {
			t.NotBefore = w.nextWindow()
		}
	}
}

func (w *world) approve() {
	for _, p := range w.strategy.Partitions {
		w.state.Approved[p.Name] = w.state.Revision
	}
}

// calm leaves nothing that a rollout may rightly stop for.
func (w *world) calm() {
	w.approve()
	for i := range w.state.Targets {
		w.state.Targets[i].Offline, w.state.Targets[i].Paused = false, false
	}
	for _, p := range w.strategy.Partitions {
		for _, name := range p.Names {
			if !slices.ContainsFunc(w.state.Targets, func(t rollout.Target) bool { return t.Name == name }) {
				w.state.Targets = append(w.state.Targets, rollout.Target{Name: name})
			}
		}
	}
}
