package fleet

import (
	"errors"
	"fmt"

	"github.com/steady/steady/rollout/internal/byname"
)

// Result is what one pass of Fleet's controller does. It may be read concurrently.
type Result struct {
	// Update lists the targets that are assigned the revision, sorted.
	Update []string
	// States gives the state of each target's BundleDeployment after the pass: Pending, ErrApplied, WaitApplied,
	// NotReady, OutOfSync, Modified or Ready. The Bundle's summary may count a held one as WaitApplied, not OutOfSync.
	States     map[string]string
	Partitions []Partition
	// MaxUnavailable and MaxUnavailablePartitions are the fleet-wide limits in effect.
	// UnavailablePartitions counts only partitions that the pass reached.
	MaxUnavailable, MaxUnavailablePartitions, UnavailablePartitions int

	pass *pass
}

// A Partition is a listed or automatic group of targets. A target is in every partition that it matches.
type Partition struct {
	Name           string
	Targets        []string // sorted
	MaxUnavailable int      // the limit in effect
	Unavailable    int      // before the pass: deployed, but not ready on what it was assigned
	Behind         int      // after the pass: anything short of ready on the revision
}

// Decide works out one pass of Fleet's controller towards revision. The targets may come in any order, and are not
// modified. Settings that Fleet would refuse are errors, as are an empty revision and an empty or repeated name.
func Decide(s Strategy, revision string, targets []Target) (Result, error) {
	if len(targets) == 0 {
		s = Strategy{} // Fleet finds the strategy through the first target
	}
	p, err := newPass(s.spec, revision, targets)
	if err != nil {
		return Result{}, fmt.Errorf("fleet: %w", err)
	}
	p.run()
	return p.result(), nil
}

type pass struct {
	spec       strategySpec
	revision   string
	clusters   []*cluster // sorted by name
	partitions []*partition

	budget      budget // fleet-wide
	gate        bound
	unavailable []*partition
	created     int
}

func newPass(spec strategySpec, revision string, targets []Target) (p *pass, err error) {
	if revision == "" {
		return nil, errors.New("revision: is empty")
	}
	ranks, err := byname.Rank(targets, func(t *Target) string { return t.Name })
	if err != nil {
		return nil, err
	}

	p = &pass{spec: spec, revision: revision, clusters: make([]*cluster, len(targets))}
	sorted, store := make([]*Target, len(targets)), make([]cluster, len(targets))
	for i, rank := range ranks {
		sorted[rank], store[rank] = &targets[i], newCluster(&targets[i])
	}
	for i := range store {
		p.clusters[i] = &store[i]
	}

	if p.budget, err = newBudget(spec.maxUnavailable(), p.clusters); err != nil {
		return nil, err
	}
	if p.partitions, err = spec.divide(sorted, p.clusters); err != nil {
		return nil, err
	}
	p.gate, err = spec.maxUnavailablePartitions().resolve(len(p.partitions))
	return p, err
}

func (p *pass) run() {
	var lenient *partition
	for _, part := range p.partitions {
		part.lenient = lenient
		for _, c := range part.members {
			p.visit(c, part)
		}
		switch part.behind = part.membersBehind(p.revision); {
		case len(part.behind) > part.budget.max:
			p.unavailable = append(p.unavailable, part)
		case len(part.behind) > 0 && len(part.behind) == len(part.members):
			lenient = part
		}
		if len(p.unavailable) > p.gate.max {
			return
		}
	}
}

func (p *pass) visit(c *cluster, part *partition) {
	if !c.deployed && p.created < p.spec.maxNew() {
		c.deployed = true
		p.created++
	}
	c.staged = true
	if !c.deployed || c.paused || c.assigned == p.revision {
		return
	}

	c.partition = part
	switch {
	case c.assigned == "":
		c.outcome = installed
	case c.unavailable():
		c.outcome = repaired
	case p.budget.full() || part.budget.full():
		c.outcome, c.fleetUsed = refused, len(p.budget.holders)
		return
	default:
		c.outcome = tookSlot
		p.budget.holders = append(p.budget.holders, c)
		part.budget.holders = append(part.budget.holders, c)
	}
	c.assigned = p.revision
}

func (p *pass) result() Result {
	r := Result{
		Update:                   []string{},
		States:                   make(map[string]string, len(p.clusters)),
		MaxUnavailable:           p.budget.max,
		MaxUnavailablePartitions: p.gate.max,
		UnavailablePartitions:    len(p.unavailable),
		pass:                     p,
	}
	for _, c := range p.clusters {
		r.States[c.name] = c.state(p.revision)
		if c.updated() {
			r.Update = append(r.Update, c.name)
		}
	}
	for _, part := range p.partitions {
		names := make([]string, len(part.members))
		for i, c := range part.members {
			names[i] = c.name
		}
		r.Partitions = append(r.Partitions, Partition{
			Name:           part.name,
			Targets:        names,
			MaxUnavailable: part.budget.max,
			Unavailable:    part.before,
			Behind:         len(part.membersBehind(p.revision)),
		})
	}
	return r
}
