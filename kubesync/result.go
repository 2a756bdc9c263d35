package kubesync

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
)

// Result says what a pass did, and how the children are. It is complete also when Sync returns an error.
type Result struct {
	// Plan is what was done, as the server's answers show it, and without the bodies. A write that failed is a Refuse.
	Plan children.Plan
	// Children is in the order of desired. A refused child is Failed with the reason "Refused", and one that waits is Progressing.
	Children []health.Verdict
	// Health is the worst of Children.
	Health health.Verdict
	// RequeueAfter is when to call Sync again. It is zero if a watch on the children will do.
	RequeueAfter time.Duration

	get   func(client.Object) bool // a function, so that no way of printing reaches a Secret
	loops []string                 // the kind of each object whose writes were newly found not to settle
}

// Get copies a desired child, as this pass left it, into the object that names it. That
// needs no namespace if it is the owner's. It is false if there is none, or if into cannot hold it.
func (r Result) Get(into client.Object) bool { return r.get != nil && r.get(into) }

const reasonRefused = "Refused"

// outcome is what a pass has come to so far.
type outcome struct {
	done         []children.Step
	errs         []error
	loops        []string
	requeueAfter time.Duration
	halted       string // why nothing more is written
	isIncomplete bool   // some child is not known to be as desired, so nothing is pruned
	isUnlisted   bool   // some unwanted child may have been missed
}

// record adds a step to the result, with nothing in it that holds a body.
func (p *pass) record(s children.Step) {
	p.done = append(p.done, children.Step{
		Action: s.Action, APIVersion: s.APIVersion, Kind: s.Kind, Namespace: s.Namespace, Name: s.Name,
		UID: s.UID, ResourceVersion: s.ResourceVersion, Orphan: s.Orphan, Foreground: s.Foreground, Report: s.Report, Why: s.Why,
		Adopts: s.Adopts, Poll: s.Poll, Temporary: s.Temporary,
	})
}

// A delay is a reason to wait, as an error. It is no failure.
type delay struct {
	why   string
	after time.Duration
}

func (d delay) Error() string { return d.why }

// fail records why a step was not carried out. Like wait and refuse, it takes a nil child for what is not desired.
func (p *pass) fail(c *child, step children.Step, err error) {
	var d delay
	switch {
	case errors.As(err, &d):
		p.postpone(c, step, delay{err.Error(), d.after})
	case isOverload(err):
		p.interrupt(fmt.Errorf("%v: %w", step.Ref(), err))
		p.postpone(c, step, delay{p.halted, soon})
	default:
		step.Why, step.Temporary = err.Error(), isTemporary(err)
		p.refuse(c, step, err)
	}
}

// interrupt stops a pass whose further requests would fail too.
func (p *pass) interrupt(cause error) {
	if p.halted == "" {
		p.halted = "the pass was cancelled, or the server is busy or out of reach"
		p.errs = append(p.errs, fmt.Errorf("the pass has stopped, and must be tried again: %w", cause))
	}
}

func (p *pass) refuse(c *child, step children.Step, cause error) {
	step.Action = children.Refuse
	p.record(step)
	p.errs, p.isIncomplete = append(p.errs, fmt.Errorf("%v: %w", step.Ref(), cause)), true
	p.announce(step)
	c.conclude(health.Failed, reasonRefused, cause.Error())
	c.hold()
}

// refusal returns the error for a plan's Refuse.
func refusal(step children.Step) error { return errors.New(step.Why + changedPaths(step.Report)) }

// changedPaths returns a text such as " (spec.replicas, metadata.labels.app)". It shows no value, since any may be a secret.
func changedPaths(r diff.Report) string {
	const most, limit = 5, 400
	if r.Empty() {
		return ""
	}
	var paths []string
	for _, c := range r.Changes {
		paths = append(paths, c.Path)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths) // an item may go, and another come, at one index
	text := cutTo(strings.Join(paths[:min(len(paths), most)], ", "), limit)
	if rest := len(paths) - most; rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return " (" + text + ")"
}

// postpone leaves to a later pass a child that is not known to be as desired.
func (p *pass) postpone(c *child, step children.Step, d delay) {
	step.Why, step.Poll = d.why, d.after > 0
	p.wait(c, step)
	p.requeue(d.after)
	p.isIncomplete = true
	c.hold()
}

func (p *pass) wait(c *child, step children.Step) {
	step.Action = children.Wait
	p.record(step)
	c.conclude(health.Progressing, "Waiting", step.Why)
}

// await records a plan's Wait.
func (p *pass) await(c *child, step children.Step) {
	p.wait(c, step)
	if step.Poll {
		p.requeue(later)
	}
	if c != nil && c.Paused {
		c.conclude(health.Suspended, "Paused", step.Why)
	}
}

func (p *pass) requeue(after time.Duration) { p.requeueAfter = soonest(p.requeueAfter, after) }

// soonest takes zero for never.
func soonest(a, b time.Duration) time.Duration {
	if b > 0 && (a == 0 || b < a) {
		return b
	}
	return a
}

func (c *child) conclude(state health.State, reason, message string) {
	if c != nil {
		c.verdict, c.isOver = health.Verdict{Object: c.ref.String(), State: state, Reason: reason, Message: message}, true
	}
}

func (c *child) hold() {
	if c != nil {
		c.isHeld = true
	}
}

func (p *pass) result() (Result, error) {
	r := Result{
		Plan: children.Plan{Steps: p.done}, Children: make([]health.Verdict, len(p.children)),
		RequeueAfter: p.requeueAfter, get: p.get, loops: p.loops,
	}
	for i := range p.children {
		c := &p.children[i]
		if r.Children[i] = c.verdict; c.verdict.State == "" {
			r.Children[i] = p.planner.Health(c.index)
		}
	}
	r.Health = health.Worst(r.Children...)
	if len(p.errs) > 0 {
		return r, fmt.Errorf("kubesync: %w", errors.Join(p.errs...))
	}
	return r, nil
}

// get is [Result.Get].
func (p *pass) get(into client.Object) bool {
	gvk, err := p.kindOf(into)
	if err != nil {
		return false
	}
	k := p.kind(gvk)
	ref := k.ref(into)
	ref.Namespace = p.namespaceFor(k, k.mapping.Load(), ref.Namespace)
	c := p.byRef[ref]
	if c == nil || c.kind != k || c.live == nil || !p.isMarked(c.live) {
		return false
	}
	stored, _ := c.stored().(client.Object)
	return convert(stored, into) == nil
}

// refuseAll returns the outcome of a pass that could not begin. It has failed even if it has no children.
func refuseAll(n int, cause error) (Result, error) {
	r := Result{Children: make([]health.Verdict, n), Health: health.Verdict{State: health.Failed, Reason: reasonRefused, Message: cause.Error()}}
	for i := range r.Children {
		r.Children[i] = r.Health
		r.Children[i].Object = placeholder("", i).String()
	}
	return r, fmt.Errorf("kubesync: %w", cause)
}
