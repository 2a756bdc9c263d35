package kubesync

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// maxAttempts is how often a pass sends one child's write while it meets conflicts.
const maxAttempts = 3

var errConflict = delay{"it has changed since it was read", soon}

// run takes one child through the pass, and tells the planner what came of it.
func (p *pass) run(ctx context.Context, c *child) {
	if !c.isOver {
		if step, err := p.settle(ctx, c); err != nil {
			p.failChild(c, step, err)
		}
	}
	switch {
	case c.verdict.State == health.Ready:
		p.planner.Skip(c.index)
	case c.isHeld:
		p.planner.Hold(c.index)
	}
}

// settle decides and acts until a child has its last step. With an error it returns the step that has failed.
func (p *pass) settle(ctx context.Context, c *child) (step children.Step, err error) {
	if err := p.readInputs(ctx, c); err != nil {
		return c.step(), err
	}
	for conflicts, patches := 0, 0; ; {
		step, err = p.decide(ctx, c)
		switch {
		case err != nil:
		case conflicts > 0 && step.Action == children.Refuse:
			return step, errConflict // the object may be gone or ours again by the next pass, which refuses it if not
		default:
			err = p.act(ctx, c, step)
		}
		switch {
		case c.buildErr == nil && isRace(step, err), apierrors.IsConflict(err):
			if conflicts++; conflicts == maxAttempts {
				return step, errConflict
			}
			if err := p.refresh(ctx, c); err != nil {
				return step, err
			}
		case err != nil || step.Action != children.Patch || c.isOver:
			return step, err
		default:
			if patches++; patches > 2 { // one hands over fields, and one sets marks
				return step, errors.New("the server did not keep the metadata that was patched")
			}
		}
	}
}

// decide returns a child's step, once the planner has all that the step should rest on.
func (p *pass) decide(ctx context.Context, c *child) (children.Step, error) {
	for {
		step := p.planner.Step(c.index)
		if p.isOwnerLeaving() {
			return step, nil
		}
		if c.buildErr != nil && step.Action != children.Patch && (step.Action != children.Reread || !c.Retained) {
			return c.step(), c.buildErr
		}
		if again, err := p.verify(ctx, c, step); !again || err != nil {
			return step, err
		}
	}
}

// verify asks the server for one thing that a step should not do without, and reports whether it did.
func (p *pass) verify(ctx context.Context, c *child, step children.Step) (again bool, err error) {
	trial, hasTrial := p.planner.Trial(c.index, p.now.Sub(c.note.rechecked) >= lifetime)
	switch {
	case c.live != nil && c.whole == nil && (c.isIncompleteFor(step) || hasTrial && c.isIncompleteFor(trial)):
		return true, p.refresh(ctx, c)
	case c.mayRestOnOldDefinition(step) && !p.planner.IsSettled(c.index):
		c.definition, c.isRedefined, c.isVerified = p.redefine(ctx, c.kind), true, true
		p.planner.Want(c.index, p.wanted(c))
		return true, nil
	case hasTrial:
		answer, err := p.try(ctx, trial)
		if isOverload(err) || errors.As(err, &delay{}) || apierrors.IsConflict(err) {
			return false, err
		}
		p.planner.Tried(c.index, c.inFormOfLive(answer))
		c.note.rechecked, c.isVerified = p.now, true
		return true, nil
	case step.Action == children.Wait && c.live == nil && p.hasReader && !c.isVerified && c.note.absent.IsZero():
		return true, p.refresh(ctx, c) // the cache may have a selector, and no conflict will show that
	}
	return p.verifyInputs(ctx, c, step)
}

// isIncompleteFor reports whether a step needs more of the live object than the cache may have. A write needs managedFields,
// so as to take no field from another manager. An update would also erase the fields that a Go type lacks.
func (c *child) isIncompleteFor(step children.Step) bool {
	if pending, ok := step.Pending(); ok {
		step = pending
	}
	if write, ok := step.InPlace(); ok {
		step = write
	}
	switch step.Action {
	case children.Reread, children.Patch:
		return true
	case children.Apply, children.Update, children.Delete:
		return len(c.live.GetManagedFields()) == 0 || c.kind.goType != nil && (step.Action != children.Apply || !c.isTyped())
	default:
		return false
	}
}

// mayRestOnOldDefinition guards against a CRD that has gained a field or changed a default since it was read.
func (c *child) mayRestOnOldDefinition(step children.Step) bool {
	isHeld := step.Action == children.Wait || step.Action == children.Refuse
	return c.definition != nil && c.definition.found && c.live != nil && !c.isRedefined && !isHeld
}

// refresh rereads a child, and builds it again if it comes from [From].
func (p *pass) refresh(ctx context.Context, c *child) error {
	if err := p.reread(ctx, &c.object); err != nil || c.recipe == nil {
		return err
	}
	c.buildErr = p.build(c)
	p.planner.Want(c.index, p.wanted(c))
	return nil
}

// act carries out a step, and records it unless there is an error.
func (p *pass) act(ctx context.Context, c *child, step children.Step) error {
	switch {
	case step.Action == children.Keep:
		if err := p.protect(ctx, c); err != nil {
			return err
		}
		p.record(step)
	case p.isOwnerLeaving():
		return delay{why: ownerLeaving}
	case step.Action == children.Wait:
		p.await(c, p.foresee(ctx, c, step))
	case step.Action == children.Refuse, step.Action == children.Delete:
		return p.replace(ctx, c, step)
	default:
		done, err := p.store(ctx, c, step)
		if err != nil {
			return err
		}
		p.wrote(ctx, done)
	}
	return nil
}

// store sends a child's write, and returns the step as the server's answer shows it.
func (p *pass) store(ctx context.Context, c *child, step children.Step) (done children.Step, _ error) {
	if err := p.protect(ctx, c); err != nil {
		return step, err
	}
	wasWhole := c.whole != nil || !c.isTyped()
	answer, err := p.write(ctx, &c.object, step)
	switch {
	case p.isPreview && (err == nil && answer.GetResourceVersion() == "" || apierrors.IsNotFound(err) && creates(step) && !isNotServed(err)):
		return p.assume(c, step), nil // a fake client does not answer a dry run, and the namespace may be due in this pass
	case err != nil:
		return step, err
	}
	if err := c.set(answer); err != nil {
		return step, err
	}
	if !wasWhole {
		c.whole = nil // what it was before is known only as the Go type shows it
	}
	c.isNew = c.isNew || creates(step)
	c.note.rechecked = p.now
	if c.kind.GroupKind() == crdKind.GroupKind() && !p.isPreview {
		p.forgetDefinition(answer)
	}
	if p.isPreview && c.wasPatched && step.Action != children.Patch {
		return p.assume(c, step), nil // the dry run did not see the patch
	}
	c.wasPatched = step.Action == children.Patch
	return p.planner.Wrote(c.index, step, c.stored()), nil
}

// assume tells the planner of a preview that a step's body would be stored.
func (p *pass) assume(c *child, step children.Step) children.Step {
	if step.Action != children.Patch {
		return p.planner.Wrote(c.index, step, nil)
	}
	c.conclude(health.Progressing, "Waiting", step.Why)
	return step
}

// foresee has a preview try the write that a Wait holds back, so that the step and those after it show what that will do.
func (p *pass) foresee(ctx context.Context, c *child, wait children.Step) children.Step {
	pending, ok := wait.Pending()
	if !p.isPreview || !ok {
		return wait
	}
	if pending.Action == children.Delete {
		if pending, ok, _ = p.tryInPlace(ctx, c, pending); !ok {
			p.assumeReplaced(c, pending)
			return wait
		}
	}
	if c.Paused && !wait.Report.Restarts() { // it stays as it is, so nothing may restart for it
		return wait
	}
	if done, err := p.store(ctx, c, pending); err == nil {
		wait.Report = done.Report
	}
	return wait
}

func isRace(step children.Step, err error) bool {
	// For a new object, what is not found is its namespace.
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) && !creates(step) && !isNotServed(err)
}

func creates(step children.Step) bool {
	return step.Action == children.Create || step.Action == children.Apply && step.ResourceVersion == ""
}
