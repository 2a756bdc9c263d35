package health

import "fmt"

// A Probe names the condition types that tell the health of a kind, in place of what [Of] knows about it.
// With neither Ready nor Failed, the kind is ready once it exists. Deletion and an outdated status still come first.
//
// A custom Go type without TypeMeta does not show its group, so it is matched by its name alone. It is an error if
// probes of several groups have that Kind.
type Probe struct {
	// Group is empty for the core group, and has no version: "cert-manager.io".
	Group, Kind string
	// Ready is True once the object is. False is Progressing, and anything else Unknown.
	// If Ready is empty, the object is ready unless it has failed.
	Ready string
	// Failed is True if the object has failed. It outweighs Ready.
	Failed string
}

func probeFor(k kind, probes []Probe) (found *Probe, err error) {
	for i := range probes {
		switch p := &probes[i]; {
		case p.Kind == "":
			return nil, fmt.Errorf("probes[%d].Kind: is empty", i)
		case !p.names(k):
		case found == nil:
			found = p
		case found.Group != p.Group:
			return nil, fmt.Errorf("there are probes for the groups %.80q and %.80q: set the object's apiVersion and kind", found.Group, p.Group)
		}
	}
	return found, nil
}

func (p *Probe) names(k kind) bool {
	if p.Kind != k.name || k.group != unknownGroup {
		return kind{p.Group, p.Kind} == k
	}
	_, isAnother := table[kind{p.Group, p.Kind}] // Knative's Go type Service is not the core one
	return !isAnother
}

func (p *Probe) judge(o *object) Verdict {
	if p.Failed != "" {
		switch failed := o.condition(o.status, p.Failed); {
		case failed.isTrue() && !failed.outdated:
			return failed.as(Failed)
		case failed.outdated && p.Ready == "":
			return unobserved
		}
	}
	if p.Ready == "" {
		return ready
	}
	return readiness(o.condition(o.status, p.Ready))
}

// custom follows the convention of kstatus, which Flux and others write.
func custom(o *object) Verdict {
	stalled, reconciling := o.condition(o.status, "Stalled"), o.condition(o.status, "Reconciling")
	switch {
	case stalled.isTrue() && !stalled.outdated:
		return stalled.as(Failed)
	case reconciling.isTrue() && !reconciling.outdated:
		return reconciling.as(Progressing)
	}
	return readiness(o.condition(o.status, "Ready"))
}

func readiness(e entry) Verdict {
	switch {
	case e.outdated:
		return unobserved
	case e.isTrue():
		return ready
	case e.isFalse():
		return e.as(Progressing)
	}
	return e.as(Unknown)
}
