package children

import (
	"slices"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Trial returns a write to send by dry run before the child's latest step is carried out, if one is due.
// Pass its answer to [Planner.Tried], and take the step again. Admission may change, so
// set recheck now and then: the trial then shows what the server has begun to take as asked.
func (p *Planner) Trial(i int, recheck bool) (write Step, ok bool) {
	c := &p.children[i]
	if c.live == nil || len(c.excused) == 0 && len(c.revoked) == 0 && !c.isDoubtful {
		return Step{}, false
	}
	var err error
	defer view.Recover("children", &err)
	d := p.draft(c)
	isDoubtful := c.isDoubtful && c.memory.tried != d.state()
	mayRevoke := c.isUnproved || recheck && slices.ContainsFunc(c.excused, c.isRevocable)
	switch {
	case !c.trials.write && !c.isLocked && (isDoubtful || mayRevoke && !c.isGated):
		c.isTryingSibling = false
		write, err = p.asAsked(d)
	case !c.trials.sibling && (isDoubtful || len(c.revoked) > 0 && c.desired.hasTemplate()):
		c.isTryingSibling = true // a webhook may act only on creation
		write, err = p.sibling(d)
	default:
		return Step{}, false
	}
	return write, err == nil
}

// state is what a trial's outcome depends on, besides admission itself.
func (d *draft) state() quiet {
	return quiet{uid: d.live.uid(), resourceVersion: d.live.resourceVersion(), desired: d.digest()}
}

// asAsked returns the write that sends desired's own value wherever admission may have changed its mind.
func (p *Planner) asAsked(d *draft) (Step, error) {
	j, err := p.judge(d, ignoring(d.rules, slices.DeleteFunc(slices.Clone(d.excused), d.isRevocable)))
	if err != nil {
		return Step{}, err
	}
	return p.write(d, j)
}

// sibling returns the creation of an object like desired under another name.
func (p *Planner) sibling(d *draft) (step Step, err error) {
	step = Step{Action: Create, APIVersion: d.desired.apiVersion, Kind: d.desired.Kind, Namespace: d.desired.Namespace}
	body := d.creation().With(value.Value{}, "metadata", "name").With(value.Of(d.desired.Name+"-"), "metadata", "generateName")
	step.Body, err = p.encode(d, body)
	return step, err
}

// Tried tells the server's answer to the latest trial, which is nil if the server has refused it.
func (p *Planner) Tried(i int, answer any) {
	c := &p.children[i]
	defer view.Recover("children", &c.err)
	left, ok := p.leftIn(c, answer)
	isRewritten := func(place path.Place) bool {
		return !ok || slices.ContainsFunc(left, func(l compare.Change) bool { return l.Place.Within(place) || place.Within(l.Place) })
	}
	if c.isTryingSibling {
		c.trials.sibling, c.memory.tried = true, p.draft(c).state()
		c.revoked = slices.DeleteFunc(c.revoked, isRewritten)
	} else {
		c.trials.write = true
		for _, change := range c.excused {
			if c.isRevocable(change) && !isRewritten(change.Named.Place) {
				c.revoked = append(c.revoked, change.Named.Place)
			}
		}
	}
	if ok {
		c.excused = slices.DeleteFunc(c.excused, func(e compare.Change) bool { return slices.ContainsFunc(c.revoked, e.Place.Within) })
		c.memory.admit(c.live, slices.Concat(c.excused, left))
	}
}

// leftIn returns the differences from desired that are left in the server's answer to a write.
func (p *Planner) leftIn(c *child, answer any) (left []compare.Change, ok bool) {
	var err error
	defer view.Recover("children", &err)
	stored, err := p.kinds.object(answer, c.rules)
	if err != nil {
		return nil, false
	}
	after := *c
	after.live, stored.isComplete = &stored, true
	d := p.draft(&after)
	j, err := p.judge(d, d.rules)
	if err != nil {
		return nil, false
	}
	defer j.Close()
	return j.Changes, true
}
