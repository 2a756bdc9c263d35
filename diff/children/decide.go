package children

import (
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Policy says who writes the children, and what may be done to them. Manager and Owner
// are required. With no more than those, nothing is adopted, replaced or deleted.
type Policy struct {
	Manager  string                  // the field manager of every write
	Apply    bool                    // server-side apply with force, not create and update
	Owner    string                  // the parent's UID; each desired object has a controller reference to it
	Formerly []string                // field managers to take over from, while Manager has no entry on an object
	Adopt    bool                    // take an object of a wanted name that has no controller
	Guess    bool                    // as in diff.Writer
	Replace  []string                // kinds that may be replaced, as "Job.batch" or "Service"
	Prune    []string                // kinds that live lists in full, and that may be deleted
	Receipts map[string]diff.Receipt // by UID, each made with Decide's rules and then the child's
}

// Child is a desired object with rules of its own.
type Child struct {
	Object any
	Rules  []normalize.Rule
}

// With gives an object rules, which come after those for all children.
// If object is a [Child], it keeps the rules that it has.
func With(object any, rules ...normalize.Rule) Child {
	if c, ok := object.(*Child); ok && c != nil {
		object = *c
	}
	if c, ok := object.(Child); ok {
		return With(c.Object, slices.Concat(c.Rules, rules)...)
	}
	return Child{object, rules}
}

// Decide returns a step for each desired object, and for each live one that is to be pruned.
//
// An object is typed, unstructured, an apply configuration or decoded JSON, and a desired one
// may be a [Child]. It is known by its group, kind, namespace and name. One of a custom Go type
// needs its apiVersion and kind, or a [normalize.CRD] rule. Live has every desired object that
// exists, whoever controls it, and may have others; of two with one identity the first counts.
//
// An object that another controls is never written or deleted. Pruning goes by the UID in the
// controller reference. ConfigMaps, Secrets, service accounts and claims are pruned only once
// every desired workload is unchanged and ready, since old pods may still use them.
//
// An object is replaced only for [diff.RemedyReplace] or [diff.RemedyOrphan], and if its kind is in
// Policy.Replace. Each write of such a kind, other than a Secret, sets the annotation
// steady/written-from to a hash of desired. While that matches, a new object would be no different,
// so the immutable differences that no other manager has made are left as they are.
//
// It is an error if two desired objects have one identity, or one has no controller reference
// to Policy.Owner. With an error the plan is empty.
func Decide(p Policy, desired, live []any, rules ...normalize.Rule) (plan Plan, err error) {
	defer view.Recover("children", &err)
	steps, err := decide(p, desired, live, rules)
	if err != nil {
		return Plan{}, fmt.Errorf("children: %w", err)
	}
	return Plan{steps}, nil
}

func decide(p Policy, desired, live []any, rules []normalize.Rule) ([]Step, error) {
	switch {
	case p.Manager == "":
		return nil, errors.New("Policy.Manager is empty")
	case p.Owner == "":
		return nil, errors.New("Policy.Owner is empty: it takes the parent's UID")
	}
	family, err := gather(p.Owner, desired, live, rules)
	if err != nil {
		return nil, err
	}
	steps := make([]placed, 0, len(family.wanted))
	for i := range family.wanted {
		c := &family.wanted[i]
		step, err := p.step(c)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", c.desired.identity, err)
		}
		steps = append(steps, place(step, &c.desired, step.Action == Delete))
	}
	return inOrder(append(steps, p.prune(family, steps)...)), nil
}
