package fleet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/printable"
)

// Explain says in a line what the pass did about a target and why. If it waits, that is who holds it, the limit in
// effect and its source, and a change that would move the rollout on. It names the quirks of Fleet that play a part.
// Long lists are abridged, and control characters escaped. The text is for people and may change between releases.
func (r Result) Explain(target string) string {
	if p := r.pass; p != nil {
		i, found := slices.BinarySearchFunc(p.clusters, target, func(c *cluster, name string) int {
			return strings.Compare(c.name, name)
		})
		if found {
			c := p.clusters[i]
			return fmt.Sprintf("%s (%s) %s%s", printable.Name(c.name), c.state(p.revision), p.explain(c), p.quirks(c))
		}
	}
	return printable.Name(target) + " is not a target of this rollout."
}

func (p *pass) explain(c *cluster) string {
	revision := "revision " + printable.Name(p.revision)
	switch {
	case c.outcome == tookSlot:
		return "is assigned " + revision + " now."
	case c.outcome == installed:
		return "is assigned " + revision + " now: first installs skip maxUnavailable."
	case c.outcome == repaired:
		return "is assigned " + revision + " now: it was unavailable already, so it skips maxUnavailable."
	case !c.behind(p.revision):
		return "is ready on " + revision + "."
	case c.assigned == p.revision:
		return "was assigned " + revision + " and holds a slot until it is ready on it. " +
			"Fleet has no deadline, and does not know whether a cluster is offline."
	case c.partitions == 0:
		return "matches no partition, so Fleet never updates it. A last partition with clusterSelector: {} would take it in."
	case c.paused:
		return "is paused. It still counts as behind in its partition."
	case !c.staged:
		return "waits: " + p.explainGate()
	case !c.deployed:
		n := p.spec.maxNew()
		return fmt.Sprintf("waits: %d first installs in this pass, %s. maxNew: %d would create one more.",
			p.created, describeLimit(n, "maxNew", strconv.Itoa(n), p.spec.MaxNew == nil), p.created+1)
	}
	return "waits: " + p.explainRefusal(c)
}

func (p *pass) explainRefusal(c *cluster) string {
	part := c.partition
	var causes, fixes []string
	fleetFull := c.fleetUsed >= p.budget.max
	if fleetFull {
		causes = append(causes, p.describeBudget(&p.budget, "fleet-wide"))
	}
	ownSetting := part.budget.path != p.budget.path
	sameAsFleet := fleetFull && !ownSetting && len(part.members) == len(p.clusters) // as the partition "All" is
	if part.budget.full() && !sameAsFleet {
		causes = append(causes, p.describeBudget(&part.budget, "in "+part.title()))
	}

	// An automatic partition has no setting of its own: maxUnavailable: 3 sets its limit and the fleet's.
	if fleetFull || part.path == "" {
		fixes = append(fixes, fmt.Sprintf("maxUnavailable: %d", c.fleetUsed+1))
	}
	if part.budget.full() && part.path != "" && (ownSetting || !fleetFull) {
		fixes = append(fixes, fmt.Sprintf("%s.maxUnavailable: %d", part.path, len(part.budget.holders)+1))
	}
	return fmt.Sprintf("%s. %s would start one more. Raising maxUnavailablePartitions would not help it.",
		strings.Join(causes, "; and "), strings.Join(fixes, " with "))
}

func (p *pass) describeBudget(b *budget, where string) string {
	return fmt.Sprintf("%d unavailable %s, %s%s", len(b.holders), where, b.bound, p.list(b.holders))
}

func (p *pass) explainGate() string {
	last := p.unavailable[len(p.unavailable)-1]
	text := fmt.Sprintf("the pass stopped at %s, which has %d behind, %s%s. Unavailable partitions: %d, %s. "+
		"maxUnavailablePartitions: %[5]d would let the pass go on.",
		last.title(), len(last.behind), last.budget.bound, p.list(last.behind), len(p.unavailable), p.gate)
	if last.path == "" {
		text += " Automatic partitions shift when clusters join."
	}
	return text
}

func (p *pass) quirks(c *cluster) string {
	var text string
	if c.partitions > 1 && c.behind(p.revision) {
		text += fmt.Sprintf(" It is in %d partitions, and each works from counts taken before the pass.", c.partitions)
	}
	if c.updated() && c.partition.lenient != nil {
		earlier := c.partition.lenient
		text += fmt.Sprintf(" Nobody in %s is ready on it, but %d behind is within its %s: "+
			"one number is both pace and tolerance.", earlier.title(), len(earlier.behind), earlier.budget.bound)
	}
	return text
}

func (p *partition) title() string {
	switch {
	case p.path == "":
		return strconv.Quote(p.name)
	case p.name == "":
		return p.path
	}
	return "partition " + printable.Name(p.name)
}

// list names the first few clusters with their states, after a colon.
func (p *pass) list(clusters []*cluster) string {
	if len(clusters) == 0 {
		return ""
	}
	return ": " + printable.List(len(clusters), 3, func(i int) string {
		c := clusters[i]
		return fmt.Sprintf("%s (%s%s)", printable.Name(c.name), c.state(p.revision), p.beyondReach(c))
	})
}

// beyondReach says why the revision cannot come to a cluster that holds others up.
func (p *pass) beyondReach(c *cluster) string {
	switch {
	case c.assigned == p.revision:
	case c.partitions == 0:
		return ", in no partition"
	case c.paused:
		return ", paused"
	case !c.staged:
		return ", behind a closed gate"
	}
	return ""
}
