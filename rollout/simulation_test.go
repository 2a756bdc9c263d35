package rollout_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/steady/steady/rollout"
)

// A trial is one world under test. Its checks avoid testify, which would take most of the time.
type trial struct {
	*world
	t      *testing.T
	seed   uint64
	plan   rollout.Plan
	proved bool // by a recount, once plan is carried out
}

func (x *trial) decide(s rollout.Strategy, state rollout.State, now time.Time) rollout.Plan {
	plan, err := rollout.Decide(s, state, now)
	x.check(err == nil, "%v", err)
	return plan
}

func (x *trial) check(ok bool, format string, args ...any) {
	if !ok {
		x.t.Helper()
		x.t.Fatalf("seed %d: %s\n%+v\n%+v\n%s", x.seed, fmt.Sprintf(format, args...), x.strategy, x.state, x.plan)
	}
}

func (x *trial) step(laws ...func(*trial)) {
	x.plan = x.decide(x.strategy, x.state, x.now)
	x.proved = true // A recorded gate is proof if it survives with all that proof would excuse.
	x.proved = slices.ContainsFunc(x.plan.Partitions, func(p rollout.PartitionStatus) bool {
		c := x.census(x.index(p.Name))
		return c.proved > 0 || x.state.Passed[p.Name] == x.state.Revision && c.failed-c.gone <= c.tolerance
	})
	for _, law := range laws {
		law(x)
	}
	x.state = x.carryOut(x.plan)
}

func simulate(t *testing.T, worlds uint64, run func(*trial)) {
	t.Helper()
	t.Parallel()
	for seed := range worlds {
		run(&trial{world: newWorld(seed), t: t, seed: seed})
		run(&trial{world: newWorld(seed).constrain(), t: t, seed: seed})
		sleepy := newWorld(seed).misspell()
		sleepy.sleepy = true
		run(&trial{world: sleepy, t: t, seed: seed})
	}
	for _, seed := range rareWorlds {
		run(&trial{world: newWorld(seed), t: t, seed: seed})
	}
}

// In these, one block's Fix could undo another's.
var rareWorlds = []uint64{21_359, 137_841}

func TestLawsHoldAndAGoodRevisionArrives(t *testing.T) {
	simulate(t, 2000, func(x *trial) {
		for range 10 {
			x.step(keepsLimits, keepsTotal, keepsWindows, keepsGates, explainsWaiting, settles, fixesFree, prefersTolerate,
				pick(x.world, ignoresOrder, keepsUntilRecheck, keepsPartitions, timeLifts))
			x.work(60, 25)
			x.disturb()
		}
		x.calm()
		x.work(100, 0)
		for i := 0; i == 0 || x.plan.Phase != rollout.PhaseDone; i++ {
			x.step(keepsLimits, keepsTotal, keepsWindows, keepsGates)
			x.check(i < 200 && x.plan.Phase != rollout.PhaseStuck, "a good revision does not arrive")
			x.work(100, 0)
		}
		for _, t := range x.state.Targets {
			x.check(t.Applied == x.state.Revision, "%s was left out", t.Name)
		}
	})
}

func TestABadRevisionStopsInTheFirstPartition(t *testing.T) {
	simulate(t, 1000, func(x *trial) {
		x.calm()
		for range 10 {
			x.step(keepsLimits)
			first := slices.IndexFunc(x.plan.Partitions, func(p rollout.PartitionStatus) bool { return p.Size > 0 })
			for _, d := range x.plan.Targets {
				x.check(d.Reason != rollout.ReasonUpdate || first < 0 || x.index(d.Partition) <= first, "%s got it", d.Name)
			}
			x.check(first < 0 || x.plan.Phase != rollout.PhaseDone, "a bad revision is done")
			x.work(80, 100)
		}
	})
}

func TestARevisionThatCutsTargetsOffStaysWithinTheFirstLimits(t *testing.T) {
	simulate(t, 1000, func(x *trial) {
		for round := range 12 {
			if round == 4 {
				x.approve()
			}
			x.step(keepsLimits, keepsGates, settles, fixesFree, prefersTolerate)
			first := slices.IndexFunc(x.plan.Partitions, func(p rollout.PartitionStatus) bool { return p.Size > 0 })
			if first < 0 {
				return
			}
			reached := 0
			for _, t := range x.state.Targets {
				if t.Assigned == x.state.Revision && !t.Exempt {
					reached++
					x.check(x.index(x.decision(t.Name).Partition) == first, "%s got it", t.Name)
				}
			}
			x.check(reached <= int(x.plan.Partitions[first].MaxUnavailable)+x.census(first).tolerance, "%d got it", reached)
			x.check(x.plan.Phase != rollout.PhaseDone, "it is done without proof")
			if x.sleepy {
				x.doze()
			}
			x.cutOff()
		}
	})
}

func (x *trial) index(partition string) int {
	return slices.IndexFunc(x.plan.Partitions, func(p rollout.PartitionStatus) bool { return p.Name == partition })
}

func (x *trial) decision(name string) rollout.Decision {
	return x.plan.Targets[slices.IndexFunc(x.plan.Targets, func(d rollout.Decision) bool { return d.Name == name })]
}

func isBroken(t rollout.Target) bool {
	return t.Assigned != "" && (t.Failed || !t.Ready || t.Applied != t.Assigned)
}

// A census recounts one partition from the targets alone, as they are after the plan.
type census struct {
	size, unproven, unavailable, failed, pending, waiting, proved int
	gone                                                          int // of the failed, those that were ready and are offline
	tolerance                                                     int
	startedHealthy, startedBroken                                 bool
}

func (x *trial) census(i int) (c census) {
	var p rollout.Partition
	if i < len(x.strategy.Partitions) {
		p = x.strategy.Partitions[i]
	}
	since := func(t time.Time, seconds int32) bool { return x.now.Sub(t) >= time.Duration(seconds)*time.Second }
	for j, t := range x.carryOut(x.plan).Targets {
		d := x.decision(t.Name)
		if t.Exempt || x.index(d.Partition) != i {
			continue
		}
		c.size++
		handed := t.Assigned == x.state.Revision
		ready := t.Applied == x.state.Revision && t.Ready
		late := x.strategy.DeadlineSeconds > 0 && since(t.AssignedAt, x.strategy.DeadlineSeconds)
		excused := t.Offline && (x.strategy.Offline == rollout.IgnoreOffline && x.proved || !handed && x.strategy.Offline != rollout.CountOffline)
		switch {
		case excused || t.Paused && !handed:
		case !handed && x.isEarly(t):
			c.pending++
		case !handed:
			c.pending++
			if !t.Offline {
				c.waiting++
			}
			if t.Offline || isBroken(t) {
				c.unavailable++
			}
		case t.Failed || !ready && late:
			c.failed++
		case t.Offline && late:
			c.failed++
			c.gone++
		case ready && !t.Offline && since(t.AssignedAt, p.SoakSeconds) && since(t.ReadyAt, p.SoakSeconds):
			c.proved++
		default:
			c.pending++
			c.unproven++
			if before := x.state.Targets[j]; d.Reason == rollout.ReasonUpdate && !x.repairs(before) {
				c.startedBroken = c.startedBroken || isBroken(before)
				c.startedHealthy = c.startedHealthy || !isBroken(before)
			}
		}
	}
	c.tolerance = map[rollout.Limit]int{"1": 1, "50%": max(1, c.size/2)}[p.Tolerate]
	c.unproven += max(0, c.failed-c.tolerance)
	c.unavailable += c.unproven
	return c
}

func (x *trial) repairs(t rollout.Target) bool {
	return x.state.Repair == x.state.Revision && isBroken(t)
}

func keepsLimits(x *trial) {
	for i, status := range x.plan.Partitions {
		c, limit := x.census(i), int(status.MaxUnavailable)
		x.check(c.size == int(status.Size) && c.proved == int(status.Done) && c.unavailable == int(status.Unavailable),
			"%s is miscounted: %+v", status.Name, c)
		x.check(!c.startedHealthy || c.unavailable <= limit, "%s has too many unavailable", status.Name)
		x.check(!c.startedBroken || c.unproven <= limit, "%s has too many unproven", status.Name)
	}
}

// isEarly reports whether t's window is the first thing that keeps it from the revision.
func (x *trial) isEarly(t rollout.Target) bool {
	return t.Assigned != x.state.Revision && !t.Paused && !t.Offline && x.now.Before(t.NotBefore)
}

func keepsWindows(x *trial) {
	for _, t := range x.state.Targets {
		if d := x.decision(t.Name); x.isEarly(t) {
			x.check(d.Reason == rollout.ReasonWaiting && d.Blocks[0].Until.Equal(t.NotBefore), "%s does not wait for its window", t.Name)
			x.check(x.plan.Phase == rollout.PhaseProgressing, "a window is ahead, but the plan does not progress")
			x.check(!x.plan.Recheck.IsZero() && !x.plan.Recheck.After(t.NotBefore), "the window of %s would be missed", t.Name)
		}
	}
}

// keepsTotal recounts the unavailable of all partitions from the targets alone, as they are after the plan.
func keepsTotal(x *trial) {
	var down []string
	size, startedHealthy := 0, false
	for i, t := range x.carryOut(x.plan).Targets {
		if t.Exempt {
			continue
		}
		size++
		if x.isDown(t) {
			down = append(down, t.Name)
			startedHealthy = startedHealthy || !x.isDown(x.state.Targets[i])
		}
	}
	slices.Sort(down)
	limit, limited := map[rollout.Limit]int{"1": 1, "2": 2, "3": 3, "50%": max(1, size/2)}[x.strategy.MaxUnavailableTotal]
	x.check(!limited || !startedHealthy || len(down) <= limit, "too many are unavailable in all: %v", down)
	for _, d := range x.plan.Targets {
		for _, b := range d.Blocks {
			counted := limited && b.Limit == limit && slices.Equal(b.By, down)
			x.check(b.Setting != "maxUnavailableTotal" || counted, "%+v does not blame %v", b, down)
		}
	}
}

func (x *trial) isDown(t rollout.Target) bool {
	if t.Offline {
		return x.strategy.Offline != rollout.IgnoreOffline || t.Assigned == x.state.Revision && !x.proved
	}
	if isBroken(t) || t.Assigned != x.state.Revision {
		return isBroken(t)
	}
	var soak time.Duration
	if i := x.index(x.decision(t.Name).Partition); i < len(x.strategy.Partitions) {
		soak = time.Duration(x.strategy.Partitions[i].SoakSeconds) * time.Second
	}
	return x.now.Sub(t.AssignedAt) < soak || x.now.Sub(t.ReadyAt) < soak
}

func keepsGates(x *trial) {
	last, passedOver := len(x.strategy.Partitions), 0 // last is the last partition that may start
	for i, p := range x.strategy.Partitions {
		c := x.census(i)
		named := len(p.Names) == 0 || slices.ContainsFunc(x.state.Targets, func(t rollout.Target) bool {
			return slices.Contains(p.Names, t.Name)
		})
		skippable := x.state.Approved[p.Name] == x.state.Revision || !p.Manual && (p.SoakSeconds == 0 || x.proved)
		earned := c.pending == 0 && c.proved > 0 && c.failed <= c.tolerance || c.size == 0 && named && skippable
		open := earned || x.state.Passed[p.Name] == x.state.Revision && c.failed-c.gone <= c.tolerance
		x.check(open == x.plan.Partitions[i].Passed, "the gate of %s is misjudged", p.Name)
		if open {
			continue
		}
		allowed := map[rollout.Limit]int{"1": 1, "50%": len(x.plan.Partitions) / 2}[x.strategy.MaxUnavailablePartitions]
		excess, slots := max(0, c.failed-c.tolerance), int(x.plan.Partitions[i].MaxUnavailable)
		approved := !p.Manual || x.state.Approved[p.Name] == x.state.Revision
		onlyFailures := c.failed > 0 && c.pending == c.waiting && (c.waiting == 0 || approved && excess >= slots)
		provedElsewhere := slices.ContainsFunc(x.plan.Partitions, func(o rollout.PartitionStatus) bool {
			return o.Name != p.Name && (o.Done > 0 || x.index(o.Name) < i && x.plan.Passed[o.Name] != "")
		})
		if passedOver++; !onlyFailures || !provedElsewhere || passedOver > allowed {
			last = i
			break
		}
	}
	for _, t := range x.state.Targets {
		if d := x.decision(t.Name); d.Reason == rollout.ReasonUpdate {
			i := x.index(d.Partition)
			approved := d.Partition == "rest" || !x.strategy.Partitions[i].Manual || x.state.Approved[d.Partition] == x.state.Revision
			x.check(i <= last && approved || x.repairs(t), "%s is assigned behind a closed gate", t.Name)
		}
	}
}

func explainsWaiting(x *trial) {
	for _, t := range x.state.Targets {
		d := x.decision(t.Name)
		x.check((d.Reason == rollout.ReasonUpdate) == slices.Contains(x.plan.Update, t.Name), "Update disagrees on %s", t.Name)
		x.check(d.Reason != rollout.ReasonUpdate || !t.Paused && !t.Offline, "%s is paused or offline", t.Name)
		x.check((d.Reason == rollout.ReasonWaiting) == (len(d.Blocks) > 0), "%s is %s", t.Name, d.Reason)
		for i, b := range d.Blocks {
			x.check(!slices.Contains(d.Blocks[:i], b), "%s has a block twice", t.Name)
			x.check(b.Fix != "" && b.Setting != "" && b.Used >= b.Limit && slices.IsSorted(b.By), "block %+v", b)
		}
	}
}

func settles(x *trial) {
	again := x.decide(x.strategy, x.carryOut(x.plan), x.now)
	x.check(len(again.Update) == 0, "deciding again assigns %v", again.Update)
	x.check(slices.Equal(again.Partitions, x.plan.Partitions) && maps.Equal(again.Passed, x.plan.Passed),
		"deciding again changes the status:\n%s", again)
}

func ignoresOrder(x *trial) {
	state := x.state
	state.Targets = slices.Clone(state.Targets)
	x.Shuffle(len(state.Targets), reflect.Swapper(state.Targets))
	before := slices.Clone(state.Targets)
	x.check(reflect.DeepEqual(x.plan, x.decide(x.strategy, state, x.now)), "order matters")
	x.check(reflect.DeepEqual(before, state.Targets), "the input was modified")
}

func keepsUntilRecheck(x *trial) {
	last := x.now.Add(1000 * time.Hour)
	if recheck := x.plan.Recheck; !recheck.IsZero() {
		last = recheck.Add(-1)
		x.check(recheck.After(x.now), "Recheck has passed")
		x.check(!reflect.DeepEqual(x.plan, x.decide(x.strategy, x.state, recheck)), "nothing happens at Recheck")
	}
	x.check(reflect.DeepEqual(x.plan, x.decide(x.strategy, x.state, last)), "the answer changes before Recheck")
}

func keepsPartitions(x *trial) {
	state := x.state
	state.Targets = append(slices.Clone(state.Targets), x.newTarget())
	for _, d := range x.decide(x.strategy, state, x.now).Targets {
		x.check(d.Name == state.Targets[len(state.Targets)-1].Name || d.Partition == x.decision(d.Name).Partition, "%s moved", d.Name)
	}
}

// timeLifts checks that by a block's Until, one of those responsible has stopped being so.
func timeLifts(x *trial) {
	for i, d := range x.plan.Targets {
		for _, b := range d.Blocks {
			if b.Until.IsZero() {
				continue
			}
			then := x.decide(x.strategy, x.state, b.Until).Targets[i]
			x.check(!slices.ContainsFunc(then.Blocks, func(o *rollout.Block) bool {
				return o.Partition == b.Partition && o.Setting == b.Setting && slices.Equal(o.By, b.By)
			}), "%+v outlasts its Until", b)
		}
	}
}

// fixesFree applies every fix of one waiting target, if a program can.
func fixesFree(x *trial) {
	d := pick(x.world, x.plan.Targets...)
	s, state := x.strategy.DeepCopy(), x.state
	state.Approved, state.Targets = maps.Clone(state.Approved), slices.Clone(state.Targets)
	for _, b := range d.Blocks {
		if !x.applyFix(b, s, state) {
			return
		}
	}
	if len(d.Blocks) > 0 {
		fixed := x.decide(*s, state, x.now)
		freed := slices.ContainsFunc(fixed.Update, func(name string) bool { return !slices.Contains(x.plan.Update, name) })
		x.check(freed, "nobody is freed: %s", x.plan.Explain(d.Name))
	}
}

// prefersTolerate checks that offline: Ignore is advised only where no tolerance would ever lift the block, and that
// advice which waits for a deadline does lift it then.
func prefersTolerate(x *trial) {
	d := pick(x.world, x.plan.Targets...)
	for _, b := range d.Blocks {
		if b.Setting != "offline" || b.Fix == "offline: Skip" || strings.HasPrefix(b.Fix, "bring ") {
			continue
		}
		s, ignore := x.strategy.DeepCopy(), b.Fix == "offline: Ignore"
		p, n := &s.Partitions[x.index(b.Partition)], 0
		if _, err := fmt.Sscanf(b.Fix, "raise partitions["+b.Partition+"].tolerate to %d,", &n); err == nil {
			p.Tolerate = rollout.Limit(strconv.Itoa(n))
		} else if ignore {
			p.Tolerate = "100%"
		}
		// Only the targets that are blamed grow late, so that no other failure uses up the tolerance.
		state := x.carryOut(x.plan)
		for i := range state.Targets {
			if t := &state.Targets[i]; slices.Contains(b.By, t.Name) {
				t.AssignedAt = t.AssignedAt.Add(-time.Hour)
			}
		}
		blamed := slices.ContainsFunc(x.decide(*s, state, x.now).Targets, func(then rollout.Decision) bool {
			return slices.ContainsFunc(then.Blocks, func(o *rollout.Block) bool {
				own := o.Partition == b.Partition && (o.Setting == "offline" || strings.HasSuffix(o.Setting, ".tolerate"))
				return own && slices.ContainsFunc(b.By, func(name string) bool { return slices.Contains(o.By, name) })
			})
		})
		x.check(blamed == ignore, "wrong advice: %+v", b)
	}
}

func (x *trial) applyFix(b *rollout.Block, s *rollout.Strategy, state rollout.State) bool {
	setting, value, _ := strings.Cut(b.Fix, ": ")
	_, err := strconv.Atoi(value)
	switch {
	case strings.HasPrefix(b.Fix, "approve "):
		state.Approved[b.Partition] = x.state.Revision
	case b.Setting == "notBefore":
		for i := range state.Targets {
			if t := &state.Targets[i]; slices.Contains(b.By, t.Name) {
				t.NotBefore = time.Time{}
			}
		}
	case setting == "offline":
		if s.Offline != rollout.IgnoreOffline {
			s.Offline = rollout.OfflinePolicy(value)
		}
	case err != nil:
		return false
	case setting == "maxUnavailable":
		s.MaxUnavailable = rollout.Limit(value)
	case setting == "maxUnavailableTotal":
		s.MaxUnavailableTotal = rollout.Limit(value)
	case setting == "maxUnavailablePartitions":
		s.MaxUnavailablePartitions = rollout.Limit(value)
	case setting == "partitions["+b.Partition+"].maxUnavailable":
		s.Partitions[x.index(b.Partition)].MaxUnavailable = rollout.Limit(value)
	default:
		x.check(setting == "partitions["+b.Partition+"].tolerate", "unknown fix %q", b.Fix)
		s.Partitions[x.index(b.Partition)].Tolerate = rollout.Limit(value)
	}
	return true
}
