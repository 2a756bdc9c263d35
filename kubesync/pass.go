package kubesync

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

const (
	soon  = time.Second      // for a cache to catch up
	later = 10 * time.Second // for what no watch on the owner's children reports
)

// pass is one call of Sync.
type pass struct {
	*Syncer
	owner     client.Object
	ownerKey  key
	reference metav1.OwnerReference

	children []child // in the order of desired
	byKey    map[key]*child
	unwanted []any // what the owner controls besides

	unreadable map[*kind]error
	defined    map[*kind]*definition

	done         []children.Step
	errs         []error
	incomplete   bool // some child is not known to be as desired, so nothing is pruned
	requeueAfter time.Duration
}

// key identifies an object.
type key struct {
	schema.GroupKind
	client.ObjectKey
}

func keyOf(step children.Step) key {
	gvk := schema.FromAPIVersionAndKind(step.APIVersion, step.Kind)
	return key{gvk.GroupKind(), client.ObjectKey{Namespace: step.Namespace, Name: step.Name}}
}

// String returns a name such as "Deployment shop/web".
func (k key) String() string {
	name := k.Kind + " " + k.Name
	if k.Namespace != "" {
		name = k.Kind + " " + k.Namespace + "/" + k.Name
	}
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}

// child is a desired object on its way through a pass.
type child struct {
	key        key
	kind       *kind // nil if it is no object
	desired    any
	rules      []normalize.Rule
	definition *definition // of a custom kind

	live       client.Object // nil if there is none; may share memory with the cache
	cached     version       // of what the cache gave
	isVerified bool          // live or the CRD was read for this pass, which a receipt can spare the next

	verdict health.Verdict // empty until the pass is through with it
}

func (c *child) isOpen() bool { return c.verdict.State == "" }

func (c *child) isDefined() bool { return c.definition != nil && c.definition.found }

func (c *child) allRules() []normalize.Rule {
	if !c.isDefined() {
		return c.rules
	}
	return slices.Concat([]normalize.Rule{c.definition.rule}, c.rules)
}

// step returns a step about c that no plan has made.
func (c *child) step() children.Step {
	step := children.Step{Kind: c.key.Kind, Namespace: c.key.Namespace, Name: c.key.Name}
	if c.kind != nil {
		step.APIVersion = c.kind.apiVersion
	}
	return step
}

func newPass(s *Syncer, owner client.Object, desired []any) (*pass, error) {
	if s == nil || s.client == nil {
		return nil, errors.New("the Syncer was not made by New")
	}
	p := &pass{
		Syncer: s, owner: owner, children: make([]child, len(desired)), byKey: make(map[key]*child, len(desired)),
		unreadable: map[*kind]error{}, defined: map[*kind]*definition{}, done: make([]children.Step, 0, len(desired)),
	}
	if err := p.identifyOwner(); err != nil {
		return nil, fmt.Errorf("the owner: %w", err)
	}
	for i, x := range desired {
		c, given := &p.children[i], children.With(x)
		c.rules = given.Rules
		err := p.prepare(c, given.Object)
		if c.key.Name == "" {
			c.key = placeholder(c.key.Kind, i)
		}
		switch twin := p.byKey[c.key]; {
		case twin != nil:
			// Neither is written, since nothing says which is meant.
			p.refuse(c, c.step(), errors.New("it is desired twice"))
			twin.verdict = c.verdict
		case err != nil:
			p.refuse(c, c.step(), err)
		}
		p.byKey[c.key] = c
	}
	return p, nil
}

// placeholder names a desired object that has no name, by its place.
func placeholder(kind string, i int) (k key) {
	k.Kind, k.Name = cmp.Or(kind, "object"), fmt.Sprintf("desired[%d]", i)
	return k
}

// refuseAll returns the outcome of a pass that could not begin. It has failed even if it has no children.
func refuseAll(n int, cause error) (Result, error) {
	r := Result{Children: make([]health.Verdict, n), Health: health.Verdict{State: health.Failed, Reason: "Refused", Message: cause.Error()}}
	for i := range r.Children {
		r.Children[i] = r.Health
		r.Children[i].Object = placeholder("", i).String()
	}
	return r, fmt.Errorf("kubesync: %w", cause)
}

func (p *pass) identifyOwner() error {
	gvk, err := p.kindOf(p.owner)
	if err != nil {
		return err
	}
	p.ownerKey = key{gvk.GroupKind(), client.ObjectKeyFromObject(p.owner)}
	if p.owner.GetUID() == "" {
		return fmt.Errorf("%v has no UID: read it from the server, or give it one in a test", p.ownerKey)
	}
	p.reference = *metav1.NewControllerRef(p.owner, gvk)
	return nil
}

// record adds a step to the result, with nothing in it that holds a body.
func (p *pass) record(s children.Step) {
	p.done = append(p.done, children.Step{
		Action: s.Action, APIVersion: s.APIVersion, Kind: s.Kind, Namespace: s.Namespace, Name: s.Name,
		UID: s.UID, ResourceVersion: s.ResourceVersion, Orphan: s.Orphan, Report: s.Report, Why: s.Why,
	})
}

// refuse records that a step failed. Like wait, it takes a nil child for what is not desired.
func (p *pass) refuse(c *child, step children.Step, cause error) {
	step.Action, step.Why = children.Refuse, cause.Error()
	p.record(step)
	p.errs, p.incomplete = append(p.errs, fmt.Errorf("%v: %w", keyOf(step), cause)), true
	p.announce(step)
	c.conclude(health.Failed, "Refused", step.Why)
}

// wait records that a step is left to a later pass. With no delay, a watch brings that about.
func (p *pass) wait(c *child, step children.Step, why string, delay time.Duration) {
	step.Action, step.Why = children.Wait, why
	p.record(step)
	p.requeue(delay)
	c.conclude(health.Progressing, "Waiting", why)
}

func (p *pass) requeue(delay time.Duration) {
	if delay > 0 && (p.requeueAfter == 0 || delay < p.requeueAfter) {
		p.requeueAfter = delay
	}
}

func (c *child) conclude(state health.State, reason, message string) {
	if c != nil {
		c.verdict = health.Verdict{Object: c.key.String(), State: state, Reason: reason, Message: message}
	}
}

func (p *pass) result() (Result, error) {
	r := Result{Plan: children.Plan{Steps: p.done}, Children: make([]health.Verdict, len(p.children)), RequeueAfter: p.requeueAfter}
	for i := range p.children {
		c := &p.children[i]
		if r.Children[i] = c.verdict; c.isOpen() {
			r.Children[i], _ = health.Of(c.live, p.probes...) // what cannot be read is Unknown, with the cause
		}
	}
	r.Health = health.Worst(r.Children...)
	if len(p.errs) > 0 {
		return r, fmt.Errorf("kubesync: %w", errors.Join(p.errs...))
	}
	return r, nil
}
