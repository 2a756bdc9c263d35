package health

import (
	"cmp"
	"slices"
)

// The Gateway API's controllers first accept an object, and then program a data plane with it.

func accepted(o *object) Verdict { return acceptance(o, o.status, false) }

// programmed judges a Gateway or a ListenerSet, which is programmed as soon as one of its listeners works.
func programmed(o *object) Verdict {
	v := acceptance(o, o.status, true)
	stated := map[string]bool{}
	for _, l := range o.spec.get("listeners").items() {
		stated[l.get("name").text()] = true
	}
	for _, l := range o.status.get("listeners").items() {
		if name := l.get("name").text(); stated[name] || len(stated) == 0 { // A former listener's entry may linger.
			own := listener(o, l)
			own.Message = about("listener "+name, own.Message)
			v = worse(v, own)
		}
	}
	if accepted := o.condition(o.status, "Accepted"); accepted.reason == "ListenersNotValid" {
		return worse(v, accepted.as(Progressing))
	}
	return v
}

func listener(o *object, holder node) Verdict {
	if conflicted := o.condition(holder, "Conflicted"); conflicted.holds() {
		return conflicted.as(Failed)
	}
	if accepted := o.condition(holder, "Accepted"); rejects(accepted) {
		return accepted.as(Failed)
	}
	// A listener that is not programmed may only lack its certificate, which is often still being issued.
	return o.ifReported(holder, entry.progress, "Accepted", "ResolvedRefs", "Programmed")
}

func rejects(accepted entry) bool {
	return accepted.isFalse() && !accepted.outdated && accepted.reason != "Pending"
}

// acceptance judges the conditions of holder. Where Programmed is not required, it still counts if it is there.
func acceptance(o *object, holder node, requireProgrammed bool) Verdict {
	accepted, programmed := o.condition(holder, "Accepted"), o.condition(holder, "Programmed")
	switch {
	case accepted.outdated || programmed.outdated:
		return unobserved
	case rejects(accepted):
		return accepted.as(Failed)
	case !accepted.isTrue():
		return accepted.as(Progressing)
	case programmed.isFalse() && programmed.reason == "Invalid":
		return programmed.as(Failed)
	case !programmed.isTrue() && (programmed.reported() || requireProgrammed):
		return programmed.as(Progressing)
	}
	if dropped := o.condition(holder, "PartiallyInvalid"); dropped.holds() {
		return dropped.as(Failed)
	}
	return o.ifReported(holder, entry.progress, "ResolvedRefs")
}

// route asks each parent in the spec. A former parent's entry may linger in the status, and does not count.
func route(o *object) Verdict {
	refs, entries := o.spec.get("parentRefs").items(), o.status.get("parents").items()
	if len(refs) == 0 { // it may be attached to default gateways
		return byAll(o, entries, "parentRef")
	}
	answers := map[parent][]node{}
	for _, entry := range entries {
		p := readParent(o, entry.get("parentRef"))
		answers[p] = append(answers[p], entry)
	}
	v := ready
	for _, ref := range refs {
		p := readParent(o, ref)
		forPort := slices.DeleteFunc(slices.Clone(answers[p]), func(entry node) bool { return portsDiffer(ref, entry.get("parentRef")) })
		if len(forPort) == 0 {
			v = worse(v, progressing("Pending", p.String()+" has not accepted it yet"))
		} else {
			v = worse(v, byAll(o, forPort, "parentRef"))
		}
	}
	return v
}

// portsDiffer reports whether two references each state a port, and not the same. A controller may leave it out.
func portsDiffer(a, b node) bool {
	x, y := a.get("port").integer(), b.get("port").integer()
	return x != 0 && y != 0 && x != y
}

func policy(o *object) Verdict { return byAll(o, o.status.get("ancestors").items(), "ancestorRef") }

// byAll judges entries that each hold conditions, and under the name ref the parent that they are about.
func byAll(o *object, entries []node, ref string) Verdict {
	if len(entries) == 0 {
		return progressing("Pending", "no parent has accepted it yet")
	}
	all := ready
	for _, entry := range entries {
		v := acceptance(o, entry, false)
		v.Message = about(readParent(o, entry.get(ref)).String(), v.Message)
		all = worse(all, v)
	}
	return all
}

// A parent is a ParentReference with its defaults, which a controller may spell out in the status.
type parent struct{ group, kind, namespace, name, section string }

func readParent(o *object, ref node) parent {
	p := parent{
		group:     gatewayGroup,
		kind:      cmp.Or(ref.get("kind").text(), "Gateway"),
		namespace: cmp.Or(ref.get("namespace").text(), o.metadata.get("namespace").text()),
		name:      ref.get("name").text(),
		section:   ref.get("sectionName").text(),
	}
	if group := ref.get("group"); !group.absent() { // "" is the core group
		p.group = group.text()
	}
	return p
}

func (p parent) String() string {
	if p.section != "" {
		return p.kind + " " + p.name + ", section " + p.section
	}
	return p.kind + " " + p.name
}
