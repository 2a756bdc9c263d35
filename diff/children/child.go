package children

import (
	"slices"

	"github.com/steady/steady/normalize"
)

// Child is a desired object, and what is said about it. The functions of this package fill it in.
type Child struct {
	Object any
	Rules  []normalize.Rule // see [With]
	Needs  []any            // see [After]
	Inputs []any            // see [RestartOnChange]

	Paused, Retained, Optional, RestartsOnChange bool

	// Derived says that Object was built from the live object, as by kubesync.From.
	// Such a child is never replaced, since its successor would be built from nothing.
	Derived bool
	// Fingerprint, unless it is zero, differs whenever Object or Rules do. A [Planner] then need not judge the child on every pass.
	Fingerprint uint64
}

// With gives an object rules, which come after those for all children.
// If object is a [Child], it keeps the rules that it has.
func With(object any, rules ...normalize.Rule) Child {
	c := asChild(object)
	c.Rules = join(c.Rules, rules)
	return c
}

// After has an object written only once each need is as desired and Ready. Use it for tiers, and for a
// migration before a rollout. A need is another desired object, or a [Child]; only its kind, namespace and name count.
//
// An object that is already as desired does not wait, but passes its needs on, so that a third tier waits for the first.
// A need that is not desired is refused, and so is a cycle, also one through a pod template.
func After(object any, needs ...any) Child {
	c := asChild(object)
	c.Needs = join(c.Needs, needs)
	return c
}

// Pause has an object neither written nor pruned. Its step shows the change that waits.
// It is Suspended if it is missing or differs, and otherwise has its own health.
func Pause(object any) Child {
	c := asChild(object)
	c.Paused = true
	return c
}

// Retain has an object outlive its owner, and never pruned. Use it for data, and for the password to it.
//
// The object gets the label steady/owner in place of an owner reference. An owner of the same kind,
// namespace and name takes it up again. A desired Namespace or CRD that holds it outlives the owner too.
// Adding or dropping Retain changes only these marks, which are written even while the object is paused or waits.
func Retain(object any) Child {
	c := asChild(object)
	c.Retained = true
	return c
}

// Optional has an object skipped while the server does not serve its kind. A skipped child
// is Ready, and holds back no pruning. [Decide] does not know what is served, and disregards this.
func Optional(object any) Child {
	c := asChild(object)
	c.Optional = true
	return c
}

// RestartOnChange restarts the pods of a Deployment, StatefulSet or DaemonSet when the stored data of an input changes.
// An input is a ConfigMap or a Secret, desired or not; only its kind, namespace and name count.
// With none, the inputs are all that the pod template names.
//
// Data is compared by meaning, under the rules of the input if that is a child, except that no key is ignored.
// Adding or dropping RestartOnChange restarts nothing. A Secret that is made anew may count as changed.
// A missing input makes the workload wait, unless the pod template calls it optional.
func RestartOnChange(workload any, inputs ...any) Child {
	c := asChild(workload)
	c.RestartsOnChange, c.Inputs = true, join(c.Inputs, inputs)
	return c
}

// asChild returns x as a Child whose Object is none.
func asChild(x any) Child {
	if c, ok := x.(*Child); ok && c != nil {
		x = *c
	}
	outer, ok := x.(Child)
	if !ok {
		return Child{Object: x}
	}
	c := asChild(outer.Object)
	return Child{
		Object: c.Object, Rules: join(c.Rules, outer.Rules), Needs: join(c.Needs, outer.Needs), Inputs: join(c.Inputs, outer.Inputs),
		Paused: c.Paused || outer.Paused, Retained: c.Retained || outer.Retained, Optional: c.Optional || outer.Optional,
		RestartsOnChange: c.RestartsOnChange || outer.RestartsOnChange, Derived: c.Derived || outer.Derived, Fingerprint: outer.Fingerprint,
	}
}

// join appends to a slice that another Child may share.
func join[T any](a, b []T) []T { return append(slices.Clip(a), b...) }
