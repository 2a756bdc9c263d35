package health

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
)

// A Probe says which conditions or which phase tell the health of a kind, in place of what [Of] knows about it.
// A Probe that names neither makes the kind ready once it exists. Deletion and an outdated status still come first.
//
// All that a Probe names counts, as do all probes for one kind, and the worst verdict wins.
//
// A custom Go type without TypeMeta does not show its group, so it is matched by its name alone. It is an error if
// probes of several groups have that Kind.
type Probe struct {
	// Group is empty for the core group, and has no version: "cert-manager.io".
	Group, Kind string
	// Ready is the type of a condition that is True once the object is ready. False is Progressing, and anything else
	// Unknown. If Ready is empty, the object is ready unless it has failed.
	Ready string
	// Failed is the type of a condition that is True if the object has failed.
	Failed string
	// Phase is the path of a word that tells the state, such as "status.phase". A boolean there reads as "true" or
	// "false". If the path selects several items of a list, as "status.shards[*].state" does, each one counts.
	Phase string
	// ReadyPhase and FailedPhase are values of Phase, matched exactly. Several are joined with "|". Any other value
	// is Progressing, and a missing one is Unknown. If ReadyPhase is empty, the object is ready unless it has failed.
	ReadyPhase, FailedPhase string
}

// A probe is a valid Probe.
type probe struct {
	Probe
	phase []path.Step
}

// probesFor checks all the probes, and returns those for one kind.
func probesFor(k kind, all []Probe) (found []probe, err error) {
	for i, given := range all {
		switch p, err := given.compile(i); {
		case err != nil:
			return nil, err
		case !p.names(k):
		case len(found) > 0 && found[0].Group != p.Group:
			return nil, fmt.Errorf("there are probes for the groups %.80q and %.80q: set the object's apiVersion and kind", found[0].Group, p.Group)
		default:
			found = append(found, p)
		}
	}
	return found, nil
}

// compile checks p, which is at this index among the probes.
func (p Probe) compile(index int) (probe, error) {
	fail := func(field string, cause error) (probe, error) {
		return probe{}, fmt.Errorf("probes[%d].%s: %w", index, field, cause)
	}
	hasValues := p.ReadyPhase != "" || p.FailedPhase != ""
	switch {
	case p.Kind == "":
		return fail("Kind", errors.New("is empty"))
	case p.Phase == "" && hasValues:
		return fail("Phase", errors.New("is empty, so there is nowhere to read ReadyPhase or FailedPhase"))
	case p.Phase == "":
		return probe{Probe: p}, nil
	case !hasValues:
		return fail("Phase", errors.New("needs ReadyPhase or FailedPhase"))
	}
	steps, err := path.Parse(p.Phase)
	if err != nil {
		return fail("Phase", err)
	}
	if slices.ContainsFunc(steps, func(s path.Step) bool { return s.Kind == path.AnyDepth || len(s.Name) > 1 }) {
		return fail("Phase", fmt.Errorf("%.80q has a wildcard in place of a field's name", p.Phase))
	}
	return probe{p, steps}, nil
}

func (p probe) names(k kind) bool {
	if p.Kind != k.name || k.group != unknownGroup {
		return kind{p.Group, p.Kind} == k
	}
	// These groups' Go types are all recognized, so this one is another kind: Knative's Service is not the core one.
	_, listed := table[kind{p.Group, p.Kind}]
	recognized := builtIn[p.Group] || p.Group == gatewayGroup || p.Group == gatewayExperiments
	return !listed || !recognized
}

func byProbes(probes []probe) func(*object) Verdict {
	return func(o *object) Verdict {
		v := ready
		for _, p := range probes {
			v = worse(v, p.judge(o))
		}
		return v
	}
}

func (p probe) judge(o *object) Verdict {
	v := p.judgeConditions(o)
	if p.Phase != "" {
		for _, phase := range o.at(p.phase) {
			v = worse(v, p.judgePhase(phase))
		}
	}
	return v
}

func (p probe) judgeConditions(o *object) Verdict {
	if p.Failed != "" {
		switch failed := o.condition(o.status, p.Failed); {
		case failed.holds():
			return failed.as(Failed)
		case failed.outdated && p.Ready == "":
			return unobserved
		}
	}
	if p.Ready == "" {
		return ready
	}
	return o.condition(o.status, p.Ready).readiness()
}

func (p probe) judgePhase(phase node) Verdict {
	word := phase.word()
	isAmong := func(values string) bool {
		return word != "" && slices.ContainsFunc(strings.Split(values, "|"), func(v string) bool { return strings.TrimSpace(v) == word })
	}
	switch {
	case isAmong(p.FailedPhase):
		return inPhase(phase, Failed)
	case isAmong(p.ReadyPhase), p.ReadyPhase == "":
		return ready
	case word == "":
		return Verdict{State: Unknown, Reason: string(Unknown), Message: p.Phase + " is not reported yet"}
	}
	return inPhase(phase, Progressing)
}
