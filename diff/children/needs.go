package children

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
)

// progress is how far a child has come in this pass, for those that need it.
type progress struct {
	action       Action         // of its latest step; Keep once it is stored as desired
	verdict      health.Verdict // of live; empty until it is asked for
	wasWritten   bool
	isGated      bool // it is paused, or waits for a need
	holdsPruning bool

	after []*child // the needs that After names
	unmet error    // why those cannot be met

	obstacle      *obstacle // what keeps a child that comes after it waiting
	knowsObstacle bool
}

// An obstacle is a child that others wait for, and what is wrong with it.
type obstacle struct {
	*child
	state string // such as "does not exist yet"
}

// Order returns the index of each child, so that what a child needs comes before it.
func (p *Planner) Order() []int {
	all, hasNeeds := make([]*child, len(p.children)), false
	for i := range p.children {
		all[i] = &p.children[i]
		p.resolveNeeds(all[i])
		hasNeeds = hasNeeds || len(all[i].after) > 0
	}
	slices.SortFunc(all, func(a, b *child) int { return compareByStage(a.desired.Ref, b.desired.Ref) })
	s := sorter{Planner: p, hasNeeds: hasNeeds, depth: make([]int, len(all)), order: make([]int, 0, len(all))}
	for _, c := range all {
		s.visit(c)
	}
	return s.order
}

func (p *Planner) resolveNeeds(c *child) {
	c.after, c.unmet = nil, nil
	for i, x := range c.Needs {
		ref, err := p.nameOf(x, c)
		switch need := p.byRef[ref]; {
		case err != nil:
			c.unmet = fmt.Errorf("need %d of After: %w", i+1, err)
		case need == nil:
			c.unmet = fmt.Errorf("it is to come after %v, which is not desired", ref)
		default:
			c.after = append(c.after, need)
		}
	}
}

// nameOf names a need or an input of c.
func (p *Planner) nameOf(x any, c *child) (Ref, error) {
	if ref, ok := x.(Ref); ok {
		return ref, nil
	}
	o, err := p.kinds.object(asChild(x).Object, c.rules)
	if err == nil && o.Namespace == "" && p.byRef[o.Ref] == nil && !IsClusterScoped(o.apiVersion, o.Kind) {
		o.Namespace = c.desired.Namespace
	}
	return o.Ref, err
}

// podNeeds returns the children that c's pods need.
func (p *Planner) podNeeds(c *child) (needs []*child) {
	for _, r := range slices.Concat(c.desired.podReferences(), p.statedInputs(c)) {
		if need := p.byRef[r.Ref]; need != nil {
			needs = append(needs, need)
		}
	}
	return needs
}

// sorter puts needs first, by a depth-first search.
type sorter struct {
	*Planner
	hasNeeds bool     // without After, the stages put each pod template's needs first
	stack    []*child // the children that are being visited
	depth    []int    // by index: 0 until it is visited, then its position in stack from 1, then -1
	order    []int
}

func (s *sorter) visit(c *child) {
	if depth := s.depth[c.index]; depth != 0 {
		if depth > 0 {
			refuseCycle(s.stack[depth-1:])
		}
		return
	}
	if s.hasNeeds {
		s.stack = append(s.stack, c)
		s.depth[c.index] = len(s.stack)
		for _, need := range slices.Concat(c.after, s.podNeeds(c)) {
			s.visit(need)
		}
		s.stack = s.stack[:len(s.stack)-1]
	}
	s.depth[c.index], s.order = -1, append(s.order, c.index)
}

func refuseCycle(cycle []*child) {
	err := fmt.Errorf("a cycle of needs, in which each waits for the next: %s",
		printable.List(len(cycle), 6, func(i int) string { return cycle[i].desired.String() }))
	for _, c := range cycle {
		c.unmet = err
	}
}

// gate holds a step back if the child is paused, or what it needs is not there yet.
func (p *Planner) gate(d *draft, step Step) Step {
	why, poll := p.reasonToWait(d, step)
	if why != "" && step.writes() && step.found != nil && step.found.Next() == judge.None {
		step = d.step(Keep, "") // only the record of its inputs is out of date
		why, poll = p.reasonToWait(d, step)
	}
	d.isGated = why != ""
	if !d.isGated {
		return step
	}
	return step.heldBack(why, poll)
}

func (p *Planner) reasonToWait(d *draft, step Step) (why string, poll bool) {
	switch {
	case step.Action == Reread:
		return "", false
	case d.Paused && step.Action == Keep:
		return "", false
	case d.Paused && d.live == nil:
		return "it is paused, and does not exist", false
	case d.Paused:
		return "it is paused, and differs from desired", false
	}
	if step.writes() || step.inPlace != nil {
		if o := p.firstObstacle(d.after); o != nil {
			return p.describe(o)
		}
		if o := p.podObstacle(d.child); o != nil && d.startsPods(step) {
			return p.describe(o)
		}
	}
	if missing := d.restart.missing; len(missing) > 0 && step.Action != Refuse {
		return fmt.Sprintf("it waits for its input %v, which does not exist", missing[0]), true
	}
	return "", false
}

// startsPods reports whether a step creates a workload, or gives it another pod template.
func (d *draft) startsPods(step Step) bool {
	if d.live == nil || step.Action == Delete || step.found == nil {
		return true
	}
	names, _ := d.desired.templatePath()
	template := path.Place(strings.Join(names, "."))
	if template == "" {
		template = "spec"
	}
	return slices.ContainsFunc(step.found.Changes, func(c compare.Change) bool { return c.Place.Within(template) || template.Within(c.Place) })
}

func (p *Planner) describe(o *obstacle) (why string, poll bool) {
	const limit = 600
	return printable.Line(fmt.Sprintf("it waits for %v, which %s", o.desired.Ref, o.state), limit), !p.isWatched(o.child)
}

// isWatched reports whether a watch on what the owner controls shows a child's changes.
func (p *Planner) isWatched(c *child) bool {
	return c.live == nil || c.live.isControlledBy(p.policy.Owner)
}

// podObstacle returns a child without which c's pods must not start. A PVC or an account
// need only exist, since a PVC may be waiting for that very pod.
func (p *Planner) podObstacle(c *child) *obstacle {
	for _, need := range p.podNeeds(c) {
		if need.action != Keep && (need.desired.groupKind().isData() || need.live == nil || need.live.isBeingDeleted()) {
			return &obstacle{need, need.notStored()}
		}
	}
	return nil
}

func (p *Planner) firstObstacle(needs []*child) *obstacle {
	for _, need := range needs {
		if !need.knowsObstacle {
			need.knowsObstacle = true // first, since a cycle comes back here
			need.obstacle = p.obstacleOf(need)
		}
		if need.obstacle != nil {
			return need.obstacle
		}
	}
	return nil
}

// obstacleOf returns nil if a child, and all that it needs, is as desired and Ready.
func (p *Planner) obstacleOf(c *child) *obstacle {
	if c.action != Keep {
		return &obstacle{c, c.notStored()}
	}
	if v := p.health(c); v.State != health.Ready {
		return &obstacle{c, fmt.Sprintf("is %s: %s", v.State, v.Message)}
	}
	if o := p.firstObstacle(c.after); o != nil {
		return o
	}
	return p.podObstacle(c)
}

func (c *child) notStored() string {
	switch {
	case c.Paused:
		return "is paused"
	case c.action == Refuse:
		return "is refused"
	case c.live == nil:
		return "does not exist yet"
	}
	return "is not stored as desired yet"
}
