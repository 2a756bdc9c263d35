package children

import (
	"fmt"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
)

// isOurs holds for a live object that is marked as this very owner's, and not retained.
func (p *Planner) isOurs(o *object) bool {
	return o.isControlledBy(p.policy.Owner) || p.isLabelled(o) && o.label(OwnerUIDLabel) == p.policy.Owner
}

func (p *Planner) isLabelled(o *object) bool {
	return o.label(OwnerLabel) == p.ownerLabel && !o.hasController()
}

// isUnowned holds for a live object that a write would adopt.
func (p *Planner) isUnowned(o *object) bool { return !p.isOurs(o) && !p.isLabelled(o) }

// isNamesakes holds for an object whose controller has the owner's kind and name, but another UID.
func (p *Planner) isNamesakes(o *object) bool {
	controller, owner := o.controllerName(), p.policy.OwnerName
	return !p.isOutside(o.Ref) && controller.groupKind() == owner.groupKind() && controller.Name == owner.Name
}

// barred returns the step for a live object that must be left alone.
func (p *Planner) barred(c *child) (step Step, isBarred bool) {
	switch live := c.live; {
	case live.isBeingDeleted():
		step = c.step(Wait, "it is being deleted, and is created again once it has gone")
		step.Poll = !live.isControlledBy(p.policy.Owner)
		c.holdsPruning = c.holdsPruning || !p.isOurs(live)
	case live.isControlledBy(p.policy.Owner), p.isLabelled(live), p.policy.Adopt && p.isNamesakes(live):
		return Step{}, false
	case live.hasController():
		controller := live.controllerName()
		step = c.step(Refuse, fmt.Sprintf("it has another controller: %s %s, with the UID %s", printable.Name(controller.Kind),
			printable.Name(controller.Name), printable.Name(live.controller().Get("uid").Text())))
		if p.isNamesakes(live) {
			step.Why, step.Temporary = step.Why+", which is an earlier owner of this name: wait for the garbage collector, or set Adopt", true
		}
	case live.label(OwnerLabel) != "":
		step = c.step(Refuse, "it belongs to another owner, whom its label "+OwnerLabel+" names")
	case !p.policy.Adopt:
		step = c.step(Refuse, "it exists and has no controller: set Adopt to take it")
	default:
		return Step{}, false
	}
	return step, true
}

// handOver returns the step that takes over former managers' fields. That is done only once: many
// programs share a name such as "manager", and what one of them writes later is its own.
func (p *Planner) handOver(c *child) (_ Step, due bool, _ error) {
	if len(p.policy.Formerly) == 0 {
		return Step{}, false, nil
	}
	entries := c.live.metadata.Get("managedFields").Items()
	if len(entries) == 0 || slices.ContainsFunc(entries, p.isOurEntry) {
		return Step{}, false, nil
	}
	patch, err := diff.Handover(c.live.given, diff.Writer{Manager: p.policy.Manager, Apply: p.policy.Apply}, p.policy.Formerly...)
	step := c.step(Patch, "takes over the fields of a former manager")
	step.Body = patch
	return step, patch != nil, err
}

func (p *Planner) isOurEntry(entry value.Value) bool {
	// A manager that moves from update to apply names itself as a former one.
	isFormer := p.policy.Apply && entry.Get("operation").Text() != fieldset.Apply && slices.Contains(p.policy.Formerly, p.policy.Manager)
	return entry.Get("manager").Text() == p.policy.Manager && entry.Get("subresource").IsZero() && !isFormer
}

// mayMissHandover holds if a write could give Manager an entry before it has taken over from the former ones.
func (p *Planner) mayMissHandover(live *object) bool {
	return len(p.policy.Formerly) > 0 && !p.guesses(live) && !live.hasManagedFields()
}

// wasWrittenByUs reports whether Manager, or one of Formerly, has an entry in an object's managedFields.
func (p *Planner) wasWrittenByUs(o *object) bool {
	return slices.ContainsFunc(o.metadata.Get("managedFields").Items(), func(entry value.Value) bool {
		manager := entry.Get("manager").Text()
		return entry.Get("subresource").IsZero() && (manager == p.policy.Manager || slices.Contains(p.policy.Formerly, manager))
	})
}
