package kubesync

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

const (
	soon  = time.Second      // for a cache to catch up
	later = 10 * time.Second // for what no watch on the owner's children reports
)

// pass is one call of Sync or Preview.
type pass struct {
	*Syncer
	isPreview bool
	number    int // among the owner's passes, from 1
	now       time.Time
	owner     client.Object
	ownerKind *kind
	ownerRef  children.Ref
	reference metav1.OwnerReference
	current   *unstructured.Unstructured // the owner as read past the cache, once that was needed
	known     *family                    // what earlier passes have left

	children []child // in the order of desired
	byRef    map[children.Ref]*child
	others   map[children.Ref]*object // unwanted children, and inputs
	planner  *children.Planner
	planned  []*child // by the planner's index

	unmapped, unreadable map[*kind]error
	defined              map[*kind]*definition

	outcome
}

// object is what a pass knows of one stored object.
type object struct {
	ref  children.Ref
	kind *kind // nil if desired is no object
	note note

	live       client.Object              // as the cache has it or will; nil if there is none. It may share memory with the cache
	whole      *unstructured.Unstructured // the same, as the server has sent it; nil if only the cache was asked
	isVerified bool                       // the server was asked about it in this pass, which memory can spare the next
	isBehind   bool                       // the cache has not seen our last write
}

// child is a desired object on its way through a pass.
type child struct {
	object
	children.Child
	index      int         // in the planner; -1 if it is not there
	recipe     *recipe     // if it comes from From
	definition *definition // of a custom kind
	isNew      bool        // this pass has created it

	isPrepared bool  // Object is ready for the planner
	buildErr   error // of its recipe

	verdict     health.Verdict // empty while it has its own health
	isOver      bool           // it has its last step
	isHeld      bool           // that step is none of the plan's, or it is a refusal
	isRedefined bool           // its CRD was read for it
	wasPatched  bool
}

// isTyped reports whether desired has no field that the cache's Go type lacks.
func (c *child) isTyped() bool {
	if _, isConfiguration := c.Object.(applyConfiguration); isConfiguration {
		return !c.kind.isCustom
	}
	return reflect.TypeOf(c.Object).Elem() == c.kind.goType
}

// inFormOfLive returns the answer to a dry run as the planner has the live object, or nil if it is no answer.
func (c *child) inFormOfLive(answer *unstructured.Unstructured) any {
	if answer == nil || answer.GetUID() == "" { // a fake client does not answer
		return nil
	}
	if cached, err := c.kind.asCached(answer); c.whole == nil && err == nil {
		return cached
	}
	return answer
}

// patience is for how long a kind that was not served is not looked for again.
func (c *child) patience() time.Duration {
	if c.Optional {
		return time.Minute
	}
	return 0
}

// step returns a step about o that no plan has made.
func (o *object) step() children.Step {
	step := children.Step{Kind: o.ref.Kind, Namespace: o.ref.Namespace, Name: o.ref.Name}
	if o.kind != nil {
		step.APIVersion = o.kind.apiVersion
	}
	return step
}

// stored returns the most complete form of o for the planner, which takes an untyped nil for none.
func (o *object) stored() any {
	switch {
	case o.whole != nil:
		return o.whole
	case o.live != nil:
		return o.live
	}
	return nil
}

func newPass(s *Syncer, owner client.Object, desired []any, isPreview bool) (*pass, error) {
	if s == nil || s.client == nil {
		return nil, errors.New("the Syncer was not made by New")
	}
	p := &pass{
		Syncer: s, isPreview: isPreview, now: s.clock.Now(), owner: owner, children: make([]child, len(desired)),
		byRef: make(map[children.Ref]*child, len(desired)), others: map[children.Ref]*object{},
		unmapped: map[*kind]error{}, unreadable: map[*kind]error{}, defined: map[*kind]*definition{},
	}
	p.done = make([]children.Step, 0, len(desired))
	if err := p.identifyOwner(); err != nil {
		return nil, fmt.Errorf("the owner: %w", err)
	}
	for i, x := range desired {
		c := &p.children[i]
		c.Child, c.index = children.With(x), -1
		err := p.prepare(c, c.Object)
		c.isPrepared = err == nil
		if c.ref.Name == "" {
			c.kind, c.ref = nil, placeholder(c.ref.Kind, i)
		}
		twin := p.byRef[c.ref]
		if twin != nil {
			err = errors.New("it is desired twice") // neither is written, since nothing says which is meant
		}
		if err != nil {
			p.fail(c, c.step(), err)
		}
		if twin != nil {
			twin.verdict, twin.isOver = c.verdict, true
		}
		p.byRef[c.ref] = c
	}
	for i := range p.children {
		if c := &p.children[i]; len(c.Needs)+len(c.Inputs) > 0 {
			var needsErr, inputsErr error
			c.Needs, needsErr = p.names("After's need", c.Needs)
			c.Inputs, inputsErr = p.names("RestartOnChange's input", c.Inputs)
			if err := cmp.Or(needsErr, inputsErr); err != nil && !c.isOver {
				p.fail(c, c.step(), err)
			}
		}
	}
	return p, nil
}

// placeholder names a desired object that has no name, by its place.
func placeholder(kind string, i int) children.Ref {
	return children.Ref{Kind: cmp.Or(kind, "object"), Name: fmt.Sprintf("desired[%d]", i)}
}

// plan makes the planner. A child that is over already is there too, so that others wait for it.
func (p *pass) plan() (err error) {
	desired, live := make([]any, 0, len(p.children)), make([]any, 0, len(p.children)+len(p.others))
	policy := p.policy
	policy.Owner, policy.OwnerName, policy.Finalizer = string(p.reference.UID), p.ownerRef, p.finalizer != ""
	for i := range p.children {
		c := &p.children[i]
		if c.kind == nil || p.byRef[c.ref] != c {
			continue
		}
		c.index, p.planned, desired = len(desired), append(p.planned, c), append(desired, p.wanted(c))
		if c.live != nil {
			live = append(live, c.live)
		}
	}
	for _, o := range p.others {
		if o.live != nil {
			live = append(live, o.live)
		}
	}
	if p.planner, err = children.NewPlanner(policy, desired, live); err != nil {
		return err
	}
	for _, c := range p.planned {
		p.recall(&c.object)
	}
	for _, o := range p.others {
		p.recall(o)
	}
	return nil
}

func (p *pass) recall(o *object) {
	if o.whole != nil {
		_ = p.planner.See(o.ref, o.whole) // the server has sent an object
	}
	p.planner.Recall(o.ref, o.note.Memory)
}

// wanted returns a child for the planner.
func (p *pass) wanted(c *child) children.Child {
	wanted := c.Child
	switch {
	case !c.isPrepared:
		stub := c.kind.named(c.ref.Namespace, c.ref.Name)
		stub.SetOwnerReferences([]metav1.OwnerReference{p.reference})
		wanted.Object = stub
	case c.definition != nil && c.definition.found:
		wanted.Rules = slices.Concat([]normalize.Rule{c.definition.rule}, c.Rules)
	}
	wanted.Fingerprint = c.fingerprint()
	return wanted
}

var seed = maphash.MakeSeed()

// fingerprint is zero unless it costs much less than a judgement. So it is for the Go types of
// Kubernetes, which marshal to protobuf in a fixed order. Rules cannot be compared, so there must be none.
func (c *child) fingerprint() uint64 {
	typed, ok := c.Object.(client.Object)
	if !ok || !c.isPrepared || c.live == nil || len(c.Rules) > 0 || !strings.HasPrefix(reflect.TypeOf(typed).Elem().PkgPath(), "k8s.io/api/") {
		return 0
	}
	message, ok := typed.DeepCopyObject().(interface{ Marshal() ([]byte, error) }) // to marshal a Quantity modifies it
	if !ok {
		return 0
	}
	encoded, err := message.Marshal()
	if err != nil {
		return 0
	}
	return maphash.Bytes(seed, encoded)
}
